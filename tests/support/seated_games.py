"""Games that opt in to hearing of their seats, and some that only look as if they did."""

import asyncio
import logging
import time

from kibitz_engines import Action, Game, IllegalMove, Options, Role, Seating, Standing, View


class Say(Action):
    word: str = ""


class Finish(Action):
    winners: list[str] = []


class Plain(Game[Options, Say | Finish]):
    name = "plain"
    modes = ("versus",)
    min_seats = 2

    heard: list[list[str]] = []
    winners: list[str] | None = None
    about: dict = {}

    @classmethod
    def start(cls, options, turn):
        return cls(about={"round": turn.round, "roles": dict(turn.roles), "host": turn.host, "seats": list(turn.seats)})

    def apply(self, action, turn):
        if isinstance(action, Finish):
            self.winners = action.winners
        elif action.word == "illegal":
            raise IllegalMove("Not that.")
        else:
            self.heard.append([action.word, turn.seat])

    def view(self):
        status = "playing" if self.winners is None else "ended"
        return View({"status": status, "heard": self.heard, "winners": self.winners, **self.about})


class Lookalike(Plain):
    """Has no `Seating`, so all of these names are its own."""

    name = "lookalike"

    roles: list[str] = []
    hosted: bool = True
    seating: dict[str, int] = {}

    def on_leave(self, turn=None):
        raise AssertionError

    on_join = on_away = seat_standing = bot_move = on_leave


class Listening(Plain):
    name = "listening"
    modes = ("versus", "coop")
    seating = Seating(late_join=True, away_seconds=0.5, bot_seconds=0.05)

    def on_join(self, turn):
        if turn.seats[turn.seat] == "Unwelcome":
            raise IllegalMove("Not now.")
        self.heard.append(["join", turn.seat])

    def on_leave(self, turn):
        self.heard.append(["leave", turn.seat])
        if turn.seats[turn.seat] == "Clumsy":
            raise RuntimeError

    def on_away(self, turn):
        self.heard.append(["away", turn.seat])

    def on_back(self, turn):
        self.heard.append(["back", turn.seat])

    def private_view(self, seat):
        return View({"own": seat})

    @classmethod
    async def bot_move(cls, bot):
        said = sum(seat == bot.seat and word != "join" for word, seat in bot.board.fields["heard"])
        return Say(str(said)) if said < 20 else None


class Patient(Listening):
    name = "patient"
    seating = Seating(away_seconds=4)


class Teams(Plain):
    name = "teams"
    seating = Seating(roles=(Role("captain", "us"), Role("crew", "us", 0, None), Role("rival", "them", 1, 2)))


class Hosted(Plain):
    name = "hosted"
    min_seats = 1
    seating = Seating(hosted=True, late_join=True)

    def private_view(self, seat):
        return View({"own": seat})

    def seat_standing(self, seat):
        score = sum(int(word) for word, sayer in self.heard if sayer == seat)
        return Standing((-score,), f"{score} points")


class Menu(Plain):
    name = "menu"

    def private_view(self, seat):
        return View({"actions": [{"label": "Hello", "action": Say("hello")}]})


class TeamsByMenu(Menu):
    name = "teams_by_menu"
    seating = Teams.seating


class Trouble(Options):
    bot: str = "fine"


class Troubled(Game[Trouble, Say]):
    """The bot in seat 2 misbehaves as it is told, and any other plays well."""

    name = "troubled"
    modes = ("coop",)
    seating = Seating(bot_seconds=0.05)

    trouble: str
    moves: dict[str, int] = {}

    @classmethod
    def start(cls, options, turn):
        return cls(options.bot)

    def apply(self, action, turn):
        if action.word == "illegal":
            raise IllegalMove("Not that.")
        ends_at = time.thread_time() + (0.15 if action.word == "costly" else 0)
        while time.thread_time() < ends_at:
            pass
        self.moves[turn.seat] = self.moves.get(turn.seat, 0) + 1

    def view(self):
        return View({"status": "playing", "trouble": self.trouble, "moves": self.moves})

    @classmethod
    async def bot_move(cls, bot):
        trouble = bot.board.fields["trouble"] if bot.seat == "2" else "fine"
        if trouble in ("spins", "sleeps"):
            logging.getLogger("troubled").warning("A bot %s.", trouble)
        match trouble:
            case "raises":
                raise RuntimeError(" ".join(["a", "secret"]))
            case "spins":
                while True:
                    pass
            case "sleeps":
                time.sleep(1000)
            case "waits":
                await asyncio.Event().wait()
            case "exits":
                raise SystemExit
            case "interrupts":
                raise KeyboardInterrupt
            case "illegal":
                return Say("illegal")
            case "nonsense":
                return object()
            case "manages":
                return {"kind": "room.leave"}
        return Say()


NAMES = ["Plain", "Lookalike", "Listening", "Patient", "Teams", "Hosted", "Menu", "TeamsByMenu", "Troubled"]
MATCH_FLAGS = ["--match-away-seconds=1", "--match-arrive-seconds=5"]
FLAGS = ["--no-rate-limits", *MATCH_FLAGS, *(f"--game=support.seated_games:{name}" for name in NAMES)]
