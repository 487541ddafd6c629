import itertools
import sys
import unicodedata

import pytest

from kibitz_engines import Board, Prep, Randomness, Refusal
from kibitz_engines.wordle import WordleGame, WordleOptions, parse_word
from kibitz_engines.wordle.lists import read_list
from support.grids import Guessing, at_once, refusal

WORDS = ["house", "tree", "señal"]


def preview(words, language=None):
    options = WordleOptions(words=words, language=language)
    return at_once(WordleGame.preview_options(options, Prep(Randomness.fresh())))


@pytest.mark.parametrize(
    "text",
    [
        "house\ntree\nseñal",
        "\ufeff HOUSE\r\n\r\nTree\xa0\r\nsen\u0303al\r\n",
        "house\rtree\x0bseñal\u200e",
        "1. house\n2) tree\n(3) señal",
        "1 house\n2\ttree\n10.señal",
        "a) house\nb. tree\n(c) señal",
        "א. house\nб) tree\n가. señal",
        "i.\thouse\nii.\ttree\nIII. señal",
        "- house\n• tree\n* ¡señal!",
        "house, tree, señal.",
        "house,tree,señal",
        "house; tree; señal",
        "house tree  señal\n",
        "house\ttree\tseñal",
        "1. house 2. tree 3. señal",
        "house,\ntree,\nseñal",
        '["house", "tree", "se\\u00f1al"]',
        '[\n  "house",\n  "tree",\n  "señal"\n]',
        "['house', 'tree', 'señal',]",
        "house 90\ntree 0.5\nseñal\t7",
        "house;Haus\ntree;Baum, Stamm\nseñal;Zeichen",
        "house,Haus,noun\ntree,Baum,noun\n,,\nseñal,Zeichen,noun",
        '"1","house","das Haus"\n"2","tree","der Baum"\n"3","señal","das Zeichen"',
        "house - Haus\ntree = Baum\nseñal: Zeichen",
        "house - Haus, Gebäude, Heim\ntree - Baum\nseñal - Zeichen",
        "house\ntree (trees, treed, treeing)\nseñal",
        "house (n.)\ntree   Baum\nseñal → Zeichen",
        "# Exported, today\n#1 house\n#2 tree\n#3 señal",
        '```json\n// Words, three\n["house", "tree", "señal"]\n```',
        "sep=;\nhouse;Haus\ntree;Baum\nseñal;Zeichen",
        "3\nhouse/SM\ntree/M\nseñal",
        "house\ntree\nHouse\nseñal",
        ["1. House", " tree;Baum", "", "señal"],
    ],
    ids=ascii,
)
def test_a_list_is_read_as_people_keep_it(text):
    assert preview(text)["words"] == WORDS


@pytest.mark.parametrize("line", ["house;Haus", "house 90", "house/SM", "house,90", "house\tHaus"])
def test_a_list_of_one_word_may_have_a_second_column(line):
    assert preview(line)["words"] == ["house"]


def test_a_title_is_not_guessed_at():
    assert preview("Spelling\nhouse\ntree\nseñal")["words"] == ["spelling", *WORDS]
    assert preview("Spelling\nhouse, tree, señal")["words"] == ["spelling", *WORDS]
    assert preview("Spelling\nhouse, tree, señal, sun\nFriday")["words"] == ["spelling", *WORDS, "sun", "friday"]
    assert preview("Spelling: house, tree, señal")["words"] == ["spelling", *WORDS]


def test_all_that_is_left_out_is_told_with_a_count_and_a_few_examples():
    found = preview("house, home\nel perro\n1st\nI\nextraordinary\ntree;Baum\ntree")
    assert (found["words"], found["skipped"]) == (["house", "tree"], 4)
    assert found["notes"] == [
        "Lines of which only the first column was read: 2.",
        "Repeats left out: 1.",
        "Skipped, as they cannot be played: 4.",
        "Line 2, 'el perro': A word has only letters.",
        "Line 3, '1st': A word has only letters.",
        "Line 4, 'I': A word has 2 to 10 letters.",
    ]
    assert preview(WORDS)["notes"] == []


def test_a_list_takes_its_case_from_its_language():
    assert preview("ILIK\nİKİ", "tr")["words"] == ["ılık", "iki"]


def many(count):
    return ["".join("abcdefghij"[int(digit)] for digit in f"{number:04}") for number in range(count)]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "The list has no words."),
        (" \r\n", "The list has no words."),
        ("\nice cream\nx", "no words that can be played. Line 2, 'ice cream': A word has only letters."),
        (["", "a"], "Item 2, 'a': A word has 2 to 10 letters."),
        ("\n\n" + "\n".join(many(501)), "500 words, and this one has more from line 503 on"),
        ("1\n" * 3000, "2,000 entries, and this one goes on at line 2001"),
        ("a" * 200_001, "200,000 characters"),
        ("house\nse\ufffdal", "Line 2 is not UTF-8 text. Save the file as UTF-8"),
        ("h\0o\0", "Line 1 is not UTF-8"),
        ('[{"word": "house"}]', "must be an array of words"),
        ('{\n"words": ["house"]}', "must be an array of words"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_list_that_cannot_be_used_is_refused_with_the_cause_and_the_place(words, cause):
    refused = refusal(Guessing, words=words)
    assert refused.code == "bad_options" and cause in refused.message


def test_a_list_may_have_500_words():
    assert Guessing(words=many(500)).fields["word_count"] == 500


@pytest.mark.parametrize("work", [WordleGame.prepare, WordleGame.preview_options], ids=["round", "preview"])
def test_reading_a_list_makes_way_after_each_entry_and_stops_when_its_sender_has_had_enough(work):
    pauses = itertools.count(1)

    async def pause():
        if next(pauses) == 1000:
            raise Refusal("rate_limited", "Enough.")

    reading = work(WordleOptions(words=["ice cream"] * 1000), Prep(Randomness.fresh(), pause=pause))
    assert refusal(at_once, reading).code == "rate_limited"


def test_a_word_that_grows_too_long_as_it_is_normalised_is_skipped_and_does_not_stop_a_later_round():
    assert [options.answer for options in rounds(2, words=["house", "a" + "\u0344" * 60 + "b"])] == ["house"] * 2


def test_a_racers_stored_board_is_small_however_long_the_lists_words():
    game = Guessing("race", words=[word + "\u0316" * 90 for word in many(500)], known_words_only=True)
    assert len(game.board.save()) < 10_000


def test_every_line_that_is_five_characters_gives_the_word_that_it_always_did():
    def strictly(line):
        try:
            return parse_word(line)
        except Refusal:
            return None

    # A letter that is its own normal form is nothing special, so a sample of those will do.
    odd = [
        char
        for char in map(chr, range(sys.maxunicode + 1))
        if unicodedata.normalize("NFKC", char) != char or char.isspace() or (char.isalpha() and ord(char) % 50 == 0)
    ]
    lines = [line for char in odd for n in range(1, 6) for line in (char + "a" * n, "b" * n + char) if strictly(line)]
    assert len(lines) > 5000
    assert read_list("\n".join(lines), parse_word).words == list(dict.fromkeys(map(strictly, lines)))


def rounds(count, again=None, **options):
    """The options that each round of a room starts with, when it is restarted with none."""
    prepared = [at_once(WordleGame.prepare(WordleOptions(**options), Prep(Randomness.from_seed("first"))))]
    while len(prepared) < count:
        prep = Prep(Randomness.fresh(), previous=prepared[-1])
        prepared.append(at_once(WordleGame.prepare(WordleOptions(**again or {}), prep)))
    return prepared


def test_a_list_is_shuffled_once_taken_in_order_and_begun_again():
    played = rounds(41, words=many(20))
    answers = [options.answer for options in played]
    assert answers[:20] != many(20) == sorted(answers[:20])
    assert answers[20:] == answers[:21]
    assert [Board.start(WordleGame, played[n]).fields["word_number"] for n in (0, 19, 20)] == [1, 20, 1]
    assert {WordleGame.category(options) for options in played} == {None}


def test_after_a_chosen_answer_in_another_language_the_next_round_has_the_servers_words():
    kept = {"language": "he", "any_answer": True}
    first, second = rounds(2, kept, answer="שלום", **kept)
    assert (first.language, second.language, second.answer.isascii()) == ("he", None, True)


def test_a_list_and_an_answer_do_not_go_together():
    assert refusal(Guessing, words=WORDS, answer="house").code == "bad_options"


def test_with_known_words_only_the_list_is_known_too():
    game = Guessing(words=["árbol", "señal"], language="es", known_words_only=True)
    assert refusal(game.guess, "zzzzz").code == "unknown_word"
    other = {"árbol": "SEÑAL", "señal": "arbol"}[game.prepared.answer]
    assert game.guess("crane", other).diff["fields"]["guesses"] == 2


def test_the_view_does_not_depend_on_the_lists_other_words():
    games = [Guessing(words=["house", other], key="b") for other in ("tree", "żółć")]
    assert [game.prepared.answer for game in games] == ["house", "house"]
    assert games[0].board.view() == games[1].board.view()
