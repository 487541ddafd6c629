"""A game whose every move runs for ever."""

from kibitz_engines import Action, Game, Options, Turn, View


class Go(Action):
    pass


class Looping(Game[Options, Go]):
    name = "looping"

    def apply(self, action: Go, turn: Turn) -> None:
        while True:
            pass

    def view(self) -> View:
        return View({"status": "playing"})
