"""The moves. Their docstrings become the descriptions in the JSON Schema."""

from typing import Annotated

from msgspec import Meta

from kibitz_engines import Action

# The integers that every JSON reader holds exactly.
_SAFE = 2**53 - 1


class Attack(Action):
    """Solve pages, once the book has moved."""


class Sleep(Action):
    """Regain willpower. The book does not move."""


class Flee(Action):
    """Swap the book for another, and regain all willpower, at a cost to its maximum."""


class Review(Action):
    """Make the next attack worth two and a half times its roll."""


class Guard(Action):
    """Block whatever the book would take today."""


class Answer(Action):
    """Answer the maths question."""

    value: Annotated[int, Meta(ge=-_SAFE, le=_SAFE)]


class Rest(Action):
    """As a reward, gain willpower."""


class Enhance(Action):
    """As a reward, pay levels for a chance to improve the weapon."""


class Draw(Action):
    """As a reward, pay levels to be offered another weapon."""


class Take(Action):
    """Swap the weapon for the one on offer."""


class Keep(Action):
    """Turn the offer down."""


BattleAction = Attack | Sleep | Flee | Review | Guard
RewardAction = Rest | Enhance | Draw | Take | Keep
RoguelikeAction = BattleAction | Answer | RewardAction
