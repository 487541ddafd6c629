"""Games by an outside author, which a server loads with `--game support.authored_games:Class`."""

import os

from kibitz_engines import Action, Game, IllegalMove, Options, View

SECRET = "the alarm's secret"


class PlayCard(Action):
    card: str


class Peek(Action):
    pass


class Cards(Game[Options, PlayCard | Peek]):
    """Three seats play their cards in turn, and the highest card wins. Each card is a text that is easy to find."""

    name = "cards"
    modes = ("versus",)
    min_seats = max_seats = 3

    order: list[str]
    hands: dict[str, list[str]]
    deck: list[str]
    played: list[tuple[str, str]] = []

    @classmethod
    def start(cls, options, turn):
        deck = [f"card-{turn.random().below(16**12):012x}" for _ in range(12)]
        return cls(list(turn.seats), {seat: [deck.pop(), deck.pop()] for seat in turn.seats}, deck)

    @property
    def next_seat(self):
        return self.order[len(self.played) % 3]

    def apply(self, action, turn):
        hand = self.hands[turn.seat]
        if isinstance(action, Peek):
            return {"bottom": self.deck[self.order.index(turn.seat)]}
        if turn.seat != self.next_seat or action.card not in hand:
            raise IllegalMove(f"Wait for your turn, and then play one of {hand}.")
        hand.remove(action.card)
        self.played.append((action.card, turn.seat))
        turn.log("play", f"{turn.seats[turn.seat]} plays {action.card}.")
        if len(self.played) <= 3:
            hand.append(self.deck.pop())
        return None

    def view(self):
        if len(self.played) == 6:
            return View({"status": "ended", "winners": [max(self.played)[1]]})
        return View({"status": "playing", "turn": self.next_seat, "played": [card for card, _ in self.played]})

    def private_view(self, seat):
        hand = self.hands[seat]
        menu = [{"label": card, "action": PlayCard(card)} for card in hand if seat == self.next_seat]
        return View({"cards": hand, "actions": menu})


class Arm(Action):
    ms: int
    faulty: bool = False


class Poke(Action):
    pass


class Crash(Action):
    pass


class Finish(Action):
    pass


class Alarm(Game[Options, Arm | Poke | Crash | Finish]):
    """Writes down everything that happens to it, with the time."""

    name = "alarm"
    version = int(os.environ.get("ALARM_VERSION", 1))

    events: list[tuple[str, int]] = []
    faulty: bool = False
    finished: bool = False

    def apply(self, action, turn):
        self.events.append((type(action).__name__.lower(), turn.now))
        match action:
            case Arm(ms, faulty):
                turn.deadline, self.faulty = turn.now + ms, faulty
            case Crash():
                raise RuntimeError(SECRET)
            case Finish():
                self.finished = True

    def on_deadline(self, turn):
        self.events.append(("ring", turn.now))
        turn.log("ring", "Ring!")
        if self.faulty:
            raise RuntimeError(SECRET)

    def view(self):
        return View({"status": "won" if self.finished else "playing", "events": self.events})


class LastOrders(Alarm):
    """Ends when it rings."""

    name = "last_orders"

    def on_deadline(self, turn):
        super().on_deadline(turn)
        self.finished = True

    @classmethod
    def category(cls, options):
        return "all"
