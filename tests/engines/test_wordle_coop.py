import msgspec

from kibitz_engines import Board
from kibitz_engines.wordle import Guess, Type, WordleGame, WordleOptions

SEATS = {"1": "Ann", "2": "Bo"}


def coop(seats=SEATS):
    return Board.start(WordleGame, WordleOptions(answer="apple"), mode="coop", seats=seats)


def shared_draft(board):
    return "".join(cell["char"] for cell in board.view()["cells"] if cell["status"] == "typing")


def test_each_seat_has_a_draft_and_the_cells_show_the_last_one_typed():
    board = coop()
    board.play(Type("CRA"), seat="1")
    board.play(Type("mo"), seat="2")
    assert (board.fields["drafts"], shared_draft(board)) == ({"1": "cra", "2": "mo"}, "mo")
    board.play(Guess("crane"), seat="1")
    assert (board.fields["drafts"], shared_draft(board), board.fields["guessed_by"]) == ({"2": "mo"}, "", ["1"])


def test_a_lone_player_has_neither_field_until_a_friend_has_joined():
    board = coop({"1": "Ann"})
    board.play(Guess("crane"))
    board.play(Type("mo"))
    assert not {"drafts", "guessed_by"} & board.fields.keys()
    board.play(Guess("sloth"), seat="2", seats=SEATS)
    assert (board.fields["drafts"], board.fields["guessed_by"]) == ({"1": "mo"}, ["1", "2"])


def test_a_removed_seats_draft_goes():
    board = coop()
    board.play(Type("rude"), seat="2")
    board.play(Type("a"), seat="1", seats={"1": "Ann"})
    assert board.fields["drafts"] == {"1": "a"}


def test_rows_from_a_checkpoint_that_names_no_seats_are_nobodys():
    board = coop()
    board.play(Guess("crane"), seat="1")
    saved = msgspec.json.decode(board.save())
    del saved["state"]["game"]["partners"]
    board = Board.load(WordleGame, msgspec.json.encode(saved))
    board.play(Guess("sloth"), seat="2")
    assert board.fields["guessed_by"] == ["", "2"]
