import unicodedata
from urllib.parse import parse_qs

import pytest

from kibitz_engines.wordle import WordleGame, decode_answer, encode_answer, score
from support.grids import Guessing, refusal

MARKS = {"G": "correct", "y": "partial", ".": "incorrect"}
MISSES = ["crane", "sloth", "dumpy", "fight", "vowel", "brick"]
HANGUL = "가나다라마"


@pytest.mark.parametrize(
    ("answer", "guess", "marks"),
    [
        ("apple", "allee", "Gy..G"),
        ("those", "geese", "...GG"),
        ("dread", "added", "yy.yG"),
        ("abbey", "kebab", ".yGyy"),
        ("apple", "apple", "GGGGG"),
    ],
)
def test_letters_in_place_are_scored_first_and_the_rest_from_the_left(answer, guess, marks):
    assert score(answer, guess) == tuple(MARKS[mark] for mark in marks)
    assert Guessing(answer=answer).guess(guess).diff["cells"] == [
        {"row": 0, "col": col, "char": guess[col], "status": MARKS[mark]} for col, mark in enumerate(marks)
    ]


def test_the_right_word_wins_even_on_the_last_row():
    game = Guessing(answer="apple")
    game.guess(*MISSES[:5])
    assert "answer" not in game.fields
    game.guess("apple")
    assert (game.fields["status"], game.fields["guesses"], game.fields["answer"]) == ("won", 6, "apple")


def test_a_sixth_wrong_word_loses():
    game = Guessing(answer="apple")
    game.guess(*MISSES)
    assert (game.fields["status"], game.fields["answer"]) == ("lost", "apple")
    assert refusal(game.guess, "apple").code == refusal(game.play, "type", text="a").code == "game_over"


def test_a_key_never_goes_down():
    game = Guessing(answer="abbey")
    game.guess("about", "crane")
    assert [game.fields["keys"][letter] for letter in "aec"] == ["correct", "partial", "incorrect"]


@pytest.mark.parametrize("typed", ["APPLE", " Apple ", "apple\r\n", "\xa0apple", "ａｐｐｌｅ"])
def test_case_width_and_surrounding_space_make_no_difference(typed):
    for answer, guess in [(typed, "apple"), ("apple", typed)]:
        assert Guessing(answer=answer).guess(guess).diff["fields"]["status"] == "won"


def test_hangul_is_five_characters_composed_or_decomposed():
    game = Guessing(answer=unicodedata.normalize("NFD", HANGUL), any_answer=True)
    assert [cell["char"] for cell in game.guess(HANGUL).diff["cells"]] == list(HANGUL)
    assert game.fields["status"] == "won"


@pytest.mark.parametrize(
    ("word", "code"),
    [
        ("", "answer_required"),
        ("   ", "answer_required"),
        ("pear", "wrong_length"),
        ("a" * 10_000, "wrong_length"),
        ("app1e", "not_letters"),
        ("ap le", "not_letters"),
        ("zzzzz", "unknown_word"),
    ],
    ids=lambda value: value[:15],
)
def test_a_bad_word_has_its_own_code_uses_no_turn_and_keeps_the_draft(word, code):
    assert refusal(Guessing, answer=word).code == code
    game = Guessing(answer="apple", known_words_only=True)
    game.play("type", text="pe")
    before = game.board.view()
    assert refusal(game.guess, word).code == code
    assert game.board.view() == before


def test_any_five_letters_are_a_guess_by_default_and_the_answer_always_is():
    assert Guessing(answer="apple").guess("zzzzz").diff["fields"]["guesses"] == 1
    game = Guessing(answer="qwxyz", any_answer=True, known_words_only=True)
    game.guess("crane", "qwxyz")
    assert game.fields["status"] == "won"


@pytest.mark.parametrize(
    ("answer", "earlier", "guess", "message"),
    [
        ("cynic", ["cecum"], "candy", "The guess must use C 2 times."),
        ("apple", ["angry"], "plead", "Letter 1 must be A."),
        ("apple", ["sloth", "lucky"], "crane", "The guess must use L."),
    ],
)
def test_hard_mode_refuses_a_guess_that_drops_a_hint_also_after_reopening(answer, earlier, guess, message):
    game = Guessing(answer=answer, hard=True)
    game.guess(*earlier)
    game.reopen()
    refused = refusal(game.guess, guess)
    assert (refused.code, refused.message) == ("hard_mode", message)
    Guessing(answer=answer).guess(*earlier, guess)


def test_hard_mode_does_not_add_up_proofs_or_forbid_grey_letters():
    game = Guessing(answer="apple", hard=True)
    game.guess("pious", "pithy", "chomp")
    assert game.fields["guesses"] == 3


def test_typing_sends_only_the_letters_that_changed():
    game = Guessing(answer="apple")
    game.guess("crane")
    game.play("type", text="SL")
    assert game.play("type", text="slo").diff == {"cells": [{"row": 1, "col": 2, "char": "o", "status": "typing"}]}
    assert game.play("type", text="s").diff == {"cells": [{"row": 1, "col": 1}, {"row": 1, "col": 2}]}
    assert game.play("type", text="s").diff == {}
    assert refusal(game.play, "type", text="sloths").code == "wrong_length"
    assert refusal(game.play, "type", text="s1").code == "not_letters"


def test_the_clock_starts_at_the_first_letter_and_runs_on_when_it_is_erased():
    game = Guessing(answer="apple")
    assert game.play("type", 500, text="").diff == {}
    game.play("type", 1000, text="a")
    game.play("type", 2000, text="")
    assert game.fields["status"] == "playing"
    game.guess("apple", now=4000)
    assert game.fields["elapsed_ms"] == 3000


def test_show_answer_is_private_comes_after_four_guesses_and_unranks_the_game():
    game = Guessing(answer="apple")
    game.guess(*MISSES[:3])
    assert refusal(game.play, "peek").code == "illegal_move"
    game.guess(MISSES[3])
    step = game.play("peek")
    assert (step.private, step.diff) == ({"answer": "apple"}, {"fields": {"assisted": True}})
    game.guess("apple")
    assert (game.fields["status"], game.board.standing()) == ("won", ((1,), "5/6, assisted"))


@pytest.mark.parametrize("code", ["YXBwbGU=", "YXBwbGU", " YXBwbGU=\n"])
def test_a_code_sets_the_answer(code):
    assert encode_answer("apple") == "YXBwbGU="
    assert Guessing(code=code).answer() == "apple"


@pytest.mark.parametrize("word", ["слово", "たまごやき", "こんにちま"])
def test_a_code_with_a_plus_survives_a_query_string(word):
    code = encode_answer(word)
    assert "+" in code
    assert decode_answer(parse_qs(f"code={code}")["code"][0]) == decode_answer(code.replace("+", "-")) == word


@pytest.mark.parametrize(
    "options",
    [
        {"code": "!!!"},
        {"code": "////"},
        {"code": "한"},
        {"answer": "apple", "code": "YXBwbGU="},
        {"answer": "apple", "seed": ""},
        {"code": "YXBwbGU=", "seed": "1"},
    ],
)
def test_a_broken_code_or_two_secrets_are_bad_options(options):
    assert refusal(Guessing, **options).code == "bad_options"


def test_a_race_hides_the_answer_from_a_loser_and_every_letter_from_rivals():
    game = Guessing("race", answer="apple")
    game.guess(*MISSES[:5])
    game.play("type", text="b")
    assert refusal(game.play, "peek").code == "illegal_move"
    assert game.masked.cells[0, 4] == {"row": 0, "col": 4, "status": "correct"}
    assert game.masked.cells[5, 0] == {"row": 5, "col": 0, "status": "typing"}
    game.guess(MISSES[5])
    assert (game.fields["status"], game.fields.get("answer")) == ("lost", None)
    assert game.answer() == "apple"


def test_a_finished_daily_puzzle_stays_masked():
    game = Guessing(shared=True, answer="apple")
    game.guess("apple")
    assert game.fields["answer"] == "apple"
    assert set(game.masked.fields) == {"status", "guesses", "hard", "assisted", "elapsed_ms"}
    assert all(set(cell) == {"row", "col", "status"} for cell in game.masked.cells.values())


def test_racers_rank_by_guesses_and_then_time():
    def racer(words, now):
        game = Guessing("race", answer="apple")
        game.guess(*words, now=now)
        return game.masked.fields["rank"], game.masked.fields["rank_text"]

    ranked = [
        racer(["apple"], 9000),
        racer(["crane", "apple"], 1500),
        racer(["crane", "apple"], 1600),
        racer(MISSES, 1),
    ]
    assert ranked[0][0] < ranked[1][0] < ranked[2][0] < ranked[3][0] == racer(["crane"], 1)[0]
    assert (ranked[1][1], ranked[3][1]) == ("2/6 in 1.50 s", "X/6")


def test_hard_mode_has_its_own_leaderboard():
    assert [WordleGame.category(Guessing(hard=hard).prepared) for hard in (False, True)] == ["normal", "hard"]
