import argparse

import pytest

from kibitz_cli.errors import CommandError
from kibitz_cli.word_flags import add_word_flags, apply_word_flags
from kibitz_engines import Prep, Randomness, Refusal
from kibitz_engines.minesweeper import MinesweeperGame
from kibitz_engines.wordle import WordleGame, WordleOptions, bundled_answers
from support.word_service import WordService


def wordle(*flags):
    parser = argparse.ArgumentParser()
    add_word_flags(parser)
    other, game = apply_word_flags(parser.parse_args(map(str, flags)), [MinesweeperGame, WordleGame])
    assert other is MinesweeperGame
    return game


async def answer_of(game, **options):
    """The answer of a new round, or the code of its refusal."""
    try:
        return (await game.prepare(WordleOptions(**options), Prep(Randomness.from_seed("key")))).answer
    except Refusal as refusal:
        return refusal.code


@pytest.fixture
def saved(tmp_path):
    def save(content, name="words.txt"):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return save


def test_no_flag_changes_nothing():
    assert wordle() is WordleGame


@pytest.mark.parametrize(
    "text",
    ["äpfel\nbirne\n", "\ufeffÄPFEL\r\nBirne\r\n", "\n äpfel\t\n\n \nbirne", "birne\ra\u0308pfel\rbirne\r"],
)
def test_a_word_file_is_read_as_people_save_it(saved, text):
    assert wordle("--answers", saved(text.encode())).vocabulary.answers == ["birne", "äpfel"]


async def test_words_replace_the_dictionary_and_the_answers(saved):
    game = wordle("--words", saved(b"birne"))
    assert (await answer_of(game), await answer_of(game, answer="apple")) == ("birne", "unknown_word")


async def test_answers_join_the_dictionary(saved, monkeypatch):
    monkeypatch.setenv("KIBITZ_ANSWERS", str(saved(b"birne")))
    game = wordle()
    assert [await answer_of(game, answer=word) for word in (None, "birne", "apple")] == ["birne", "birne", "apple"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\n\npear\n", "no words that can be played. Line 3, 'pear': A word has exactly 5 letters"),
        (b"\x1b[2Ja", r"Line 1, '\\x1b\[2Ja'"),
        ("apple\näpfel".encode("cp1252"), "Line 2 is not UTF-8 text. Save the file as UTF-8"),
        ("apple".encode("utf-16"), "Line 1 is not UTF-8"),
        (b"\r\n", "has no words"),
    ],
)
def test_a_bad_word_file_names_the_line_and_the_cause(saved, content, cause):
    with pytest.raises(CommandError, match=cause):
        wordle("--words", saved(content))


def test_words_that_cannot_be_played_are_skipped_and_told(saved, capsys):
    game = wordle("--words", saved(b"Spelling list\n1. apple\n2. pear\n3. Lemon - Zitrone"))
    assert (game.vocabulary.answers, game.vocabulary.language) == (["apple", "lemon"], None)
    told = capsys.readouterr().err
    assert "cannot be played: 2." in told and "Line 3, '2. pear': A word has exactly 5 letters." in told


@pytest.mark.parametrize(
    ("flags", "answers", "language"),
    [
        ([], ["kitap"], None),
        (["--language", "TR"], ["kitap", "sınır"], "tr"),
        (["--language", "tr", "--word-lengths", "2-5"], ["ev", "kitap", "sınır"], "tr"),
        (["--word-lengths", "7"], ["pencere"], "und"),
    ],
)
def test_a_file_keeps_to_five_letters_unless_a_flag_widens_it(saved, flags, answers, language):
    words = "ev\nkitap\npencere\n" + ("SINIR" if language == "tr" else "")
    vocabulary = wordle("--words", saved(words.encode()), *flags).vocabulary
    assert (vocabulary.answers, vocabulary.language) == (answers, language)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--language", "es"], "needs --words"),
        (["--language", "Spanish"], "BCP 47"),
        (["--word-lengths", "4"], "needs --words"),
        *((["--words", "any", "--word-lengths", bad], "within 2-10") for bad in ("1-5", "7-4", "11", "four")),
    ],
)
def test_a_bad_language_or_length_is_named(flags, cause):
    with pytest.raises(CommandError, match=cause):
        wordle(*flags)


def test_a_missing_file_or_a_bad_url_is_named(tmp_path):
    with pytest.raises(CommandError, match=r"cannot read .*absent"):
        wordle("--answers", tmp_path / "absent")
    with pytest.raises(CommandError, match="--online-words takes a URL"):
        wordle("--online-words", "words")


def test_a_service_needs_no_url_and_its_variable_can_turn_it_off(monkeypatch):
    monkeypatch.setenv("KIBITZ_ONLINE_WORDS", "false")
    assert wordle() is WordleGame
    assert wordle("--online-words").vocabulary.suggestions is not None


async def test_the_online_dictionary_is_asked_only_about_words_that_the_list_lacks():
    async with WordService().running() as service:
        game = wordle("--online-dictionary", service.url)
        assert [await answer_of(game, answer=word) for word in ("every", "birne")] == ["every", "birne"]
        service.answer = 404, {}
        assert await answer_of(game, answer="zzzzz") == "unknown_word"
        service.answer = 429, {}
        assert await answer_of(game, answer="apfel") == "unavailable"
        assert service.asked == ["/birne", "/zzzzz", "/apfel"]


async def test_the_list_stands_in_when_online_words_fail_or_are_all_rare():
    async with WordService().running() as service:
        game = wordle("--online-words", service.url)
        service.answer = 200, ["xylyl", "zebra"]
        assert await answer_of(game) == "zebra"
        for service.answer in [(403, {}), (200, []), (200, ["xylyl"])]:
            assert await answer_of(game) == await answer_of(WordleGame) in bundled_answers()
