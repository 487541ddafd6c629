"""The authored games in the golden stores. Their rounds are stored, so add to this file and change nothing in it."""

from kibitz_engines import Action, Game, Options, Role, Seating, Standing, View


class Say(Action):
    word: str


class Win(Action):
    pass


class Later(Action):
    ms: int


class Relay(Game[Options, Say | Win]):
    name = "relay"
    modes = ("versus",)
    min_seats = 2
    seating = Seating(
        late_join=True,
        away_seconds=2,
        roles=(Role("caller", "red"), Role("runner", "blue", most=3), Role("spare", fewest=0, most=None)),
        bot_seconds=0.05,
    )

    roles: dict[str, str] = {}
    round: int = 0
    said: dict[str, list[str]] = {}
    winners: list[str] | None = None

    @classmethod
    def start(cls, options, turn):
        return cls(roles=dict(turn.roles), round=turn.round)

    def apply(self, action, turn):
        self.roles = dict(turn.roles)
        if isinstance(action, Win):
            self.winners = [turn.seat]
        else:
            self.said.setdefault(turn.seat, []).append(action.word)
            turn.log("said", f"{action.word} in round {turn.round}, hosted by {turn.host or 'nobody'}")

    def on_join(self, turn):
        turn.log("join", turn.seats[turn.seat])

    def on_leave(self, turn):
        turn.log("leave", turn.seats[turn.seat])

    def on_away(self, turn):
        turn.log("away", turn.seats[turn.seat])

    def on_back(self, turn):
        turn.log("back", turn.seats[turn.seat])

    def view(self):
        status = "playing" if self.winners is None else "ended"
        return View(
            {"status": status, "said": self.said, "roles": self.roles, "round": self.round, "winners": self.winners}
        )

    def private_view(self, seat):
        return View({"own": seat, "words": len(self.said.get(seat, ()))})

    def seat_standing(self, seat):
        words = len(self.said.get(seat, ()))
        return Standing((-words,), f"{words} words")

    @classmethod
    async def bot_move(cls, bot):
        """It only echoes the first seat, so opening a store does not set it off."""
        said = bot.board.fields["said"]
        unechoed = said.get("1", [])[len(said.get(bot.seat, ())) :]
        return Say(unechoed[0]) if unechoed else None


class Quiz(Relay):
    name = "quiz"
    min_seats = 1
    seating = Seating(hosted=True)


class Sketch(Game[Options, Say | Win | Later]):
    name = "sketch"
    modes = ("solo", "race")

    words: list[str] = []
    won: bool = False

    def apply(self, action, turn):
        if isinstance(action, Win):
            self.won = True
        elif isinstance(action, Later):
            turn.deadline = turn.now + action.ms
        else:
            self.words.append(action.word)

    def on_deadline(self, turn):
        self.words.append("on time")

    def view(self):
        cells = [{"row": 0, "col": col, "word": word} for col, word in enumerate(self.words)]
        return View({"status": "won" if self.won else "playing"}, cells)

    def masked_view(self):
        return View({"status": "won" if self.won else "playing", "words": len(self.words)})

    def standing(self, elapsed_ms):
        return Standing((100 - len(self.words),), f"{len(self.words)} words")


class OldSketch(Sketch):
    """It is served only while a store's first rooms are written."""

    version = 7
