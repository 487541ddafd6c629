import re

import pytest

from kibitz_engines import Stopwatch
from kibitz_engines.wordle import Row, Wordle, WordleGame, bundled_answers, bundled_words, dictionary_of
from support.grids import Guessing, at_once, refusal


def test_answers_are_common_clean_words_that_the_dictionary_knows():
    answers, words = set(bundled_answers()), bundled_words()
    assert len(answers) == len(bundled_answers()) > 1900
    assert len(words) > 11_000
    assert all(re.fullmatch("[a-z]{5}", word) for word in words)
    assert {"apple", "every", "their", "tight", "chess", "speed"} <= answers <= words
    assert {"books", "cried", "baked"} <= words - answers
    assert answers.isdisjoint(
        ["bitch", "chink", "darky", "dildo", "fagot", "gypsy", "negro", "pussy", "squaw", "whore"]
    )


def test_the_answer_follows_from_the_seed_or_else_from_the_secret_key():
    assert Guessing(seed="1", key="a").answer() == Guessing(seed="1", key="b").answer()
    answers = {Guessing(shared=True, key=str(key)).answer() for key in range(20)}
    assert len(answers) > 15
    assert answers <= set(bundled_answers())


def test_a_game_can_have_other_words():
    german = WordleGame.with_words(dictionary=dictionary_of(["Apfel", "Birne"]), answers=["BIRNE"])
    assert refusal(Guessing, game=german, answer="apple").code == "unknown_word"
    game = Guessing(game=german, known_words_only=True)
    assert refusal(game.guess, "apple").code == "unknown_word"
    game.guess("apfel", "birne")
    assert game.fields["status"] == "won"
    assert Guessing(answer="apple").answer() == "apple"
    with pytest.raises(ValueError, match="no words"):
        WordleGame.with_words(answers=[])


def test_outside_words_are_used_only_where_the_answer_need_not_repeat():
    async def suggestions():
        return ["xylyl", "Zebra"]

    game = WordleGame.with_words(suggestions=suggestions)
    assert Guessing(game=game).answer() == Guessing("race", game=game).answer() == "zebra"
    for repeatable in [{"seed": "1"}, {"shared": True}]:
        assert Guessing(game=game, **repeatable).answer() == Guessing(**repeatable).answer() != "zebra"


def test_the_library_asks_its_dictionary_about_the_answer():
    async def only_names(word):
        return word == "sofia"

    assert not at_once(Wordle.create(" Sofia", only_names)).over
    assert refusal(at_once, Wordle.create("apple", only_names)).code == "unknown_word"
    assert refusal(at_once, Wordle.create("zzzzz")).code == "unknown_word"
    assert not at_once(Wordle.create("zzzzz", any_answer=True)).over


def test_the_library_plays_a_game_and_hides_the_answer_until_the_end():
    game = at_once(Wordle.create("apple", hard=True))
    marks = game.guess("ALLEE")
    assert marks == ("correct", "partial", "incorrect", "incorrect", "correct")
    assert refusal(game.guess, "crane").code == "hard_mode"
    game.rows.clear()
    assert (game.rows, game.result, game.keys["l"]) == ([Row("allee", marks)], None, "partial")
    assert not any("apple" in repr(getattr(game, name)) for name in dir(game) if not name.startswith("_"))
    game.guess("apple")
    assert (game.over, game.result, game.answer) == (True, "won", "apple")
    assert refusal(game.guess, "apple").code == "game_over"


def test_the_stopwatch_ignores_a_second_start_and_resets_to_a_given_time():
    watch = Stopwatch()
    watch.start(100)
    watch.start(200)
    watch.stop(350)
    assert watch.read(9000) == 250
    watch.reset(1000)
    watch.start(9000)
    assert watch.read(9005) == 1005
