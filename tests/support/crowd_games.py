"""Games that a crowd plays in a browser, with no code for voting."""

from kibitz_engines import Action, Crowd, Game, IllegalMove, Options, View
from support.browser_games import Garden


class Allotment(Garden):
    """It has only the generic view."""

    name = "allotment"
    crowd = Crowd(refuses_options=("crop",))


class Climb(Action):
    steps: int = 1


class Stairs(Game[Options, Climb]):
    name = "stairs"
    view_module = "support:stairs-view.js"

    height: int = 0

    def apply(self, action, turn):
        self.height += action.steps

    def view(self):
        return View({"status": "playing", "height": self.height, "turn": "1"})


class Roped(Stairs):
    """Its refusal has a word that those of the chat have too."""

    name = "roped"
    crowd = Crowd()

    @classmethod
    def check_vote(cls, action, board):
        raise IllegalMove("Stay behind that line.")


class Stuck(Stairs):
    name = "stuck"

    def apply(self, action, turn):
        while True:
            pass
