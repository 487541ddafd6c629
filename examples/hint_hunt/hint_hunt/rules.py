from typing import Annotated, Any, Self

from msgspec import Meta

from hint_hunt.bot import choose
from hint_hunt.cards import KEY, SHADES, WORDS
from kibitz_engines import Action, Bot, Cell, Game, IllegalMove, Options, Role, Seating, Turn, View

SIDE, GRID, OTHER = 4, {"rows": 4, "cols": 4}, {"red": "blue", "blue": "red"}
ROLES = tuple(Role(f"{team} {job}", team, most=n) for team in OTHER for job, n in (("hinter", 1), ("guesser", 5)))
RULES = "Hinters name a word and how many of their team's cards it fits. Tan ends the turn, and black loses."


class Hint(Action):
    word: Annotated[str, Meta(min_length=1, max_length=24)]
    count: Annotated[int, Meta(ge=1, le=6)]


class Guess(Action):
    row: Annotated[int, Meta(ge=0, lt=SIDE)]
    col: Annotated[int, Meta(ge=0, lt=SIDE)]


class Stop(Action): ...


class HintHunt(Game[Options, Hint | Guess | Stop]):
    name = "hint_hunt"
    modes = ("versus",)
    seating = Seating(late_join=True, roles=ROLES, bot_seconds=3)

    words: list[str]
    key: list[str]
    roles: dict[str, str]
    found: list[int] = []
    team: str = "red"
    hint: str = ""
    guesses_left: int = 0
    winning_team: str | None = None

    @classmethod
    def start(cls, options: Options, turn: Turn) -> Self:
        return cls(turn.random().sample(WORDS.split(), len(KEY)), turn.random().shuffled(KEY), dict(turn.roles))

    def apply(self, action: Hint | Guess | Stop, turn: Turn) -> None:
        if self.roles[turn.seat] != self.role_to_move() or isinstance(action, Hint) == bool(self.hint):
            raise IllegalMove(f"It is the {self.role_to_move()}'s turn.")
        if isinstance(action, Hint):
            if len(said := action.word.split()) != 1 or said[0].casefold() in self.words:
                raise IllegalMove("A hint is one word that is not on the table.")
            self.hint, self.guesses_left = said[0], action.count
            turn.log("hint", f"{turn.seats[turn.seat]} hints {said[0]}, for {action.count}.", word=said[0])
        elif isinstance(action, Stop) or not self.turn_over(SIDE * action.row + action.col, turn):
            self.team, self.hint = OTHER[self.team], ""

    def turn_over(self, card: int, turn: Turn) -> bool:  # Whether the team may guess again.
        if card in self.found:
            raise IllegalMove("That card is already turned.")
        self.found.append(card)
        self.guesses_left, colour = self.guesses_left - 1, self.key[card]
        turn.log("guess", f"{turn.seats[turn.seat]} turns {self.words[card]}, which is {colour}.")
        if colour == "black" or (colour in OTHER and not self.hidden(colour)):
            self.winning_team = OTHER[self.team] if colour == "black" else colour
        return colour == self.team and self.guesses_left > 0

    def on_join(self, turn: Turn) -> None:
        self.roles = dict(turn.roles)
        turn.log("join", f"{turn.seats[turn.seat]} joins as a {turn.roles[turn.seat]}.")

    def on_leave(self, turn: Turn) -> None:
        turn.log("leave", f"{turn.seats[turn.seat]} left. Someone can join as a {self.roles.pop(turn.seat)}.")

    def role_to_move(self) -> str:
        return f"{self.team} {'guesser' if self.hint else 'hinter'}"

    def hidden(self, colour: str | None = None) -> list[int]:
        return [card for card, own in enumerate(self.key) if card not in self.found and colour in (None, own)]

    def cell(self, card: int, *, shown: bool) -> Cell:
        place = {"row": card // SIDE, "col": card % SIDE, "text": self.words[card]}
        return {**place, "color": SHADES[self.key[card]]} if shown else place

    def view(self) -> View:
        cells = [self.cell(card, shown=card in self.found or bool(self.winning_team)) for card in range(len(KEY))]
        fields = {**GRID, "help": RULES, **{f"{team}_to_find": len(self.hidden(team)) for team in OTHER}}
        if self.winning_team:
            winners = [seat for seat, role in self.roles.items() if role.startswith(self.winning_team)]
            return View({**fields, "status": "ended", "winners": winners}, cells)
        task = f"guesses “{self.hint}”: {self.guesses_left} to go" if self.hint else "thinks of a hint"
        return View({**fields, "status": "playing", "prompt": f"{self.team.title()} {task}"}, cells)

    def private_view(self, seat: str) -> View | None:
        if self.winning_team:
            return None
        is_to_move = self.roles[seat] == self.role_to_move()
        fields = {"turn": seat if is_to_move else None}
        if self.roles[seat].endswith("hinter"):
            menu = [{"label": "Give hint", "action": {"kind": "hint"}, "input": ["word", "count"]}]
            key = [self.cell(card, shown=True) for card in self.hidden()]
            return View({**fields, **GRID, "actions": menu if is_to_move else []}, key)
        guesses = [{"label": self.words[card], "action": Guess(*divmod(card, SIDE))} for card in self.hidden()]
        menu = [*guesses, {"label": "Stop guessing", "action": Stop()}]
        return View({**fields, "actions": menu if is_to_move else []})

    @classmethod
    async def bot_move(cls, bot: Bot) -> dict[str, Any] | None:
        return choose(bot)
