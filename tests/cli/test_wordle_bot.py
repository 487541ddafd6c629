import pytest

from kibitz_client.bots import wordle
from support.command import kibitz
from support.grids import Guessing

SPANISH = ["árbol", "señal", "niños", "jamón", "lápiz", "fácil", "güero"]
ONE_ROUND = ["bot", "wordle", "--speed=1000", "--rounds=1"]


def played(game, words=()):
    while not game.view.finished:
        game.play(**wordle.choose(game.view, words))
    return game.fields["status"]


@pytest.mark.parametrize("hard", [False, True])
@pytest.mark.parametrize(
    ("language", "answer"),
    [
        ("es", "mañanas"),
        ("he", "מחברת"),
        ("ru", "ёж"),
        ("hi", "किताब"),
        ("ko", "도서관"),
        ("fr", "cœur"),
        (None, "bookkeeper"),
    ],
)
def test_with_no_words_for_a_round_it_still_plays_to_the_end(language, answer, hard):
    assert played(Guessing(words=[answer], language=language, hard=hard)) in ("won", "lost")
    assert played(Guessing(words=[answer], language=language, hard=hard), ("zz", answer)) == "won"


def test_it_uses_its_english_words_on_a_hosts_english_list():
    assert played(Guessing(words=["plant"], known_words_only=True)) == "won"


@pytest.mark.parametrize("flags", [[], ["--language", "es"]], ids=["five characters", "spanish"])
async def test_where_only_known_words_count_it_says_why_it_cannot_play_and_with_the_list_it_wins(
    serve, tmp_path, flags
):
    (file := tmp_path / "palabras.txt").write_text("\n".join(SPANISH), encoding="utf-8")
    server = serve("--words", file, "--no-rate-limits", *flags)
    stuck = await kibitz(server.url, *ONE_ROUND, "-o", "known_words_only")
    assert "takes only known words" in stuck.err and "--words FILE" in stuck.err
    helped = await kibitz(server.url, *ONE_ROUND, "-o", "known_words_only", "--words", file)
    assert (helped.status, "Round 1: won" in helped.out) == (0, True)


async def test_the_load_tester_plays_a_hosts_list(one_server):
    words = ["-o", "words=किताब, नमस्ते, घर", "-o", "language=hi"]
    load = ["--rooms=2", "--rate=40", "--ramp=0.2", "--duration=1", "--max-errors=0"]
    run = await kibitz(one_server.url, "load", "--game=wordle", *words, *load)
    assert run.status == 0, run.out + run.err
