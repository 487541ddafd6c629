"""Checks what a game's class says about itself, before any play."""

from collections.abc import Iterator
from typing import get_args

import msgspec

from kibitz_engines import Action, Game, Mode, Options
from kibitz_engines.game import AnyGame, declared_types, overrides
from kibitz_testing.failures import ContractError, blaming


def check_declaration(game: type[AnyGame]) -> None:
    if not (isinstance(game, type) and issubclass(game, Game)):
        raise ContractError("declaration", f"{game!r} is not a subclass of kibitz_engines.Game.")
    with blaming("declaration", "Reading the game's options and actions"):
        problems = list(_problems(game))
        msgspec.json.schema_components(declared_types(game))
    if problems:
        raise ContractError("declaration", "\n".join(problems))
    # The server has the last word. It is imported late, as the process that replays the rounds has no use for it.
    from kibitz_server.games.catalogue import Catalogue
    from kibitz_server.games.errors import GameError

    try:
        Catalogue([game])
    except GameError as error:
        raise ContractError("declaration", str(error)) from error


def action_classes(game: type[AnyGame]) -> tuple[type[Action], ...]:
    actions = declared_types(game)[1]
    return get_args(actions) or (actions,)


def _problems(game: type[AnyGame]) -> Iterator[str]:
    name = getattr(game, "name", None)
    if not isinstance(name, str) or not name:
        yield 'It needs a name, set with no annotation: `name = "my_game"`.'
    if not issubclass(declared_types(game)[0], Options):
        yield "Its options must subclass kibitz_engines.Options."
    for action in action_classes(game):
        if not issubclass(action, Action):
            yield f"{action.__name__} must subclass kibitz_engines.Action."
        elif "." in str(action.__struct_config__.tag):
            yield f"The kind of {action.__name__} has a dot, which only the room's own actions may have."
    if not game.modes or not set(game.modes) <= set(get_args(Mode)):
        yield f"`modes` is {game.modes!r}. It must be a tuple of one or more of {get_args(Mode)}."
    elif "race" in game.modes and not overrides(game, "masked_view"):
        yield "A game with the mode `race` needs `masked_view`."
    if game.min_seats < 1 or (game.max_seats is not None and game.max_seats < game.min_seats):
        yield "`min_seats` must be from 1 to `max_seats`."
