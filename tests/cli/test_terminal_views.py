"""What the screen shows and what typing sends, with a real room behind them."""

import asyncio

import pytest

from kibitz_cli.autoplay import play_round
from kibitz_cli.terminal import keys
from kibitz_client import Refused
from kibitz_client.bots import STRATEGIES
from kibitz_engines import Action, Game, IllegalMove, Options, View
from kibitz_engines.minesweeper import MinesweeperGame
from kibitz_engines.roguelike import RoguelikeGame
from kibitz_engines.wordle import WordleGame
from kibitz_testing.table import open_table
from support.authored_games import Cards
from support.terminal import terminals

HOSTILE = "[b]x[/b]:smile:\x1b]0;t\x07\x9b2J\u202e"
TAMED = "[b]x[/b]:smile:�]0;t��2J�"


class Write(Action):
    row: int
    col: int
    text: str


class Wall(Game[Options, Write]):
    """Has no menu, and shows what it is told everywhere."""

    name = "wall"
    title = HOSTILE
    notes: list[Write] = []

    def apply(self, action, turn):
        if not action.text:
            raise IllegalMove(HOSTILE)
        self.notes.append(action)
        turn.log("write", HOSTILE)
        return {"told": HOSTILE}

    def view(self):
        cells = [{"row": note.row, "col": note.col, "text": note.text + HOSTILE} for note in self.notes]
        return View({"status": "playing", HOSTILE: {HOSTILE: [HOSTILE, None, True]}}, cells)


class Quiz(Wall):
    name = "quiz"

    def view(self):
        items = [
            {"label": HOSTILE, "action": Write(0, 0, "")},
            {"label": "Say", "action": Write(0, 1, ""), "input": "text"},
        ]
        return View({"status": "playing", "said": [note.text for note in self.notes], "actions": items})


async def test_wordle_shows_typing_to_spectators_and_keeps_a_refused_word():
    async with terminals(WordleGame, {"answer": "apple"}) as (player, spectator):
        assert "> cra" in await player.enter("c1ra")
        await spectator.room.until(lambda: len(spectator.room.board.cells) == 3)
        assert "_C_ _R_ _A_" in spectator.shown()
        assert "(A)  N  [E]" in await player.enter("nes")
        for letter in "xyz":
            await player.enter(letter * 5)
        assert "answer: apple" in await player.confirm("ab/peek")
        assert "round 2" in await player.confirm("/again")


async def test_wordle_warns_of_a_word_that_was_tried_and_spends_nothing():
    async with terminals(WordleGame, {"answer": "apple"}) as (player, _):
        await player.enter("crane")
        shown = await player.enter("CRANE")
        assert "tried already" in shown and "> CRANE" in shown
        assert player.room.board.fields["guesses"] == 1


@pytest.mark.parametrize(
    ("language", "answer", "typed", "row"),
    [
        ("es", "árbol", "arbol", "[Á] [R] [B] [O] [L]"),
        ("tr", "sinirli", "SİNİRLİ", "[S] [İ] [N] [İ] [R] [L] [İ]"),
        ("de", "stoße", "stoße", "[S] [T] [O] [ẞ] [E]"),
        ("hi", "किताब", "किताबघ", "[कि] [ता] [ब"),
        ("ko", "한글", "한글", "[한] [글]"),
        ("he", "ספר", "ספר", "[ר\u200e] [פ\u200e] [ס\u200e]"),
    ],
)
async def test_wordle_is_typed_and_drawn_in_any_language(language, answer, typed, row):
    async with terminals(WordleGame, {"words": [answer], "language": language}) as (player, _):
        shown = await player.enter(typed)
        assert "You won!" in shown and row in shown


async def test_coop_wordle_shows_each_seats_draft_and_who_guessed():
    async with terminals(WordleGame, {"answer": "apple"}, mode="coop", seats=2) as (first, second, _):
        await first.enter("sloth")
        for terminal, key in ((first, "c"), (second, "m"), (second, "o")):
            await terminal.prompt.press(key)
        await first.room.until(lambda: first.room.board.fields["drafts"] == {"1": "c", "2": "mo"})
        assert all(text in first.shown() for text in ("H   Player 1", "_C_  · ", "Player 2: MO"))


async def test_a_whole_roguelike_run_is_played_from_its_menu():
    phases = set()
    async with terminals(RoguelikeGame, {"seed": "terminal"}) as (player, _):
        assert "Willpower ████████████████████ 100/100" in player.shown()
        while not (board := player.room.board).finished:
            phases.add(board.fields["phase"])
            action = STRATEGIES["roguelike"](board)
            if action["kind"] == "answer":
                assert "not a whole number" in await player.enter("1.5")
                await player.enter(f"{action['value']:,}")
                assert any(entry["event"] == "right_answer" for entry in player.room.board.log[-8:])
            else:
                drawing = "offer" not in phases and any(i["action"]["kind"] == "draw" for i in board.fields["actions"])
                await player.enter("DRAW" if drawing else action["kind"])
        assert f"{board.fields['summary']['days']} days" in player.shown()
    assert phases == {"battle", "question", "reward", "offer"}


async def test_the_largest_board_follows_the_cursor_and_a_wrong_place_asks_again():
    async with terminals(MinesweeperGame, {"rows": 128, "cols": 128, "mines": 9}) as (player, _):
        assert "Rows go from 1 to 128" in await player.enter("0 5")
        assert "such as 3 5" in await player.enter("5")
        assert "128  ■ ■" in (shown := await player.enter("128,128 f")) and "■ F" in shown
        assert player.shown(height=3)


@pytest.mark.parametrize("game", [MinesweeperGame, RoguelikeGame, WordleGame])
@pytest.mark.parametrize("width", [40, 120])
async def test_a_race_shows_standings_masked_and_then_the_winner(game, width):
    async with terminals(game, mode="race", seats=2, width=width) as (host, rival, spectator):
        await host.room.move(STRATEGIES[game.name](host.room.board))
        assert "2 racing" in spectator.shown() and "2 racing" in rival.shown(height=40)
        assert "Type /again" in (await host.confirm("/end")).replace("\n", "")
        assert "/start" in await host.enter("/again")


async def test_a_command_that_loses_progress_asks_first_and_any_key_but_y_is_no():
    async with terminals(WordleGame, {"answer": "apple"}, mode="coop", seats=2, width=120) as (host, _, _):
        for word in ("crane", "moist", "dumpy", "fight"):
            await host.enter(word)
        before = host.room.view.seq
        asked = {"/again": "everyone", "/end": "Play stops", "/remove 2": "Player 2?", "/peek": "answer?"}
        for command, words in asked.items():
            assert words in await host.enter(command)
            await host.prompt.press(keys.ENTER)
            assert words not in host.shown()
        assert host.room.view.seq == before
        await host.confirm("/remove 2")
        assert list(host.room.view.room["seats"]) == ["1"]


async def test_a_pipe_is_asked_nothing():
    async with terminals(WordleGame) as (player, _):
        player.screen.keyboard = False
        for line in ("crane", "/again"):
            await player.prompt.submit(line)
        assert player.room.view.room["round"] == 2


async def test_when_both_choose_at_once_one_day_is_spent_and_the_other_is_told():
    async with terminals(RoguelikeGame, {"seed": "terminal"}, mode="coop", seats=2) as (first, second, spectator):
        shown = await asyncio.gather(first.enter("1"), second.enter("1"))
        assert sum("Someone else moved first" in each for each in shown) == 1
        await spectator.room.until(lambda: spectator.room.view.seq >= first.room.view.seq)
        assert all(text in spectator.shown() for text in ("1 of 100 days", "Last move: Player", "Gives"))


async def test_a_race_that_nobody_solves_has_no_winner_and_shows_its_word_however_long_the_standings():
    async with terminals(WordleGame, {"answer": "apple"}, mode="race", seats=3) as (host, *_):
        await host.confirm("/end")
        assert "Nobody wins. The answer was apple." in host.shown(height=8)


async def test_a_winner_who_is_renamed_and_removed_still_wins_under_the_new_name():
    async with terminals(WordleGame, {"answer": "apple"}, mode="race", seats=2) as (host, winner, _):
        await winner.enter("apple")
        await host.confirm("/end")
        await host.enter("/rename 2 Ruth")
        shown = await host.confirm("/remove 2")
        assert "Ruth wins." in shown and "Player 2" not in shown


async def test_a_hidden_hand_is_shown_to_its_owner_and_played_from_its_menu():
    async with terminals(Cards) as (first, second, _, spectator):
        card = first.room.view.boards["private"].fields["cards"][1]
        assert card in first.shown() and "Your turn" in first.shown()
        assert card not in second.shown() + spectator.shown() and "Player 1 to move" in spectator.shown()
        assert "nothing for you to choose" in await second.enter("1")
        assert f"Player 1 plays {card}." in await first.enter("2")


async def test_a_game_with_no_menu_is_played_by_its_schema_and_its_text_stays_text():
    async with terminals(Wall, width=200) as (player, _):
        assert "write ROW COL TEXT" in await player.enter("scribble")
        shown = await player.enter('Write 2 3 "12"')
        assert player.room.board.cells[1, 2]["text"].startswith("12")
        # The title, a field's name, a key and a value in it, the log and the private answer.
        assert shown.lower().count(TAMED.lower()) == 6
        assert (await player.enter('write 1 1 ""')).endswith(f"{TAMED}\n>  /help")


async def test_a_choice_with_an_input_asks_for_it():
    async with terminals(Quiz) as (player, _):
        assert f"1 {TAMED}" in player.shown()
        assert "Say: type the text." in await player.enter("sa")
        assert "Said: 007" in await player.enter("007")


async def test_a_bot_that_is_always_refused_gives_up():
    async with open_table(Quiz) as table:
        with pytest.raises(Refused, match="illegal_move"):
            await play_round(table.players[0], speed=10_000)
