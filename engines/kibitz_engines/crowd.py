"""How a game lets a crowd play it by voting. Most need to say nothing."""

from msgspec import Struct


class Crowd(Struct, frozen=True, kw_only=True):
    """A game opts in to more with the setting `crowd = Crowd(…)`. Only then is its `check_vote` called."""

    despite_private_view: bool = False
    """The crowd votes on the public view. Only the host sees the private one."""
    free_text: bool = False
    """A vote may hold any text, which everyone then sees in the tally."""
    refuses_options: tuple[str, ...] = ()
