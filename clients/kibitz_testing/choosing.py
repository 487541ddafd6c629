"""Finds the next move: from the author's function, else from the menu, else from the action types."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Any, NamedTuple

import msgspec

from kibitz_engines import Action, Bot, Randomness, Sight
from kibitz_engines.game import AnyGame, declared_types
from kibitz_protocol import BoardView
from kibitz_testing.declaration import action_classes
from kibitz_testing.failures import blaming
from kibitz_testing.generating import Generator

_ATTEMPTS = 10
_CELLS_SAMPLED = 10


@dataclass(frozen=True)
class Player:
    """What one seat knows when it chooses a move."""

    seat: str
    board: BoardView
    hand: BoardView
    """Its private view, which is empty in a game that has none."""
    random: Random


Choose = Callable[[Player], Mapping[str, Any] | None]


class Choice(NamedTuple):
    action: Action
    promised: bool = False
    """The menu listed exactly this, so the game must accept it."""
    by_bot: bool = False


def next_move(game: type[AnyGame], player: Player, choose: Choose | None) -> Choice | None:
    if choose is not None:
        chosen = choose(player)
        with blaming("no_move", f"Decoding {chosen}, which `choose` returned,"):
            return None if chosen is None else Choice(decode_action(game, chosen))
    menus = [view.fields["actions"] for view in (player.board, player.hand) if "actions" in view.fields]
    if not menus:
        return wild_move(game, player)
    items = [item for menu in menus for item in menu if item.get("seat", player.seat) == player.seat]
    if not items:
        return None
    item = player.random.choice(items)
    if "input" in item:
        return _filled_in(game, player, item)
    with blaming("menu", f"Decoding the menu's {item['action']}"):
        return Choice(decode_action(game, item["action"]), promised=True)


async def bots_move(game: type[AnyGame], player: Player, role: str | None) -> Choice | None:
    board, hand = (Sight(*deepcopy((view.fields, view.cells, view.log))) for view in (player.board, player.hand))
    with blaming("bot", f"`bot_move` for seat {player.seat}"):
        action = await game.bot_move(
            Bot(player.seat, role, board, hand, Randomness(player.random.randbytes(32)).stream())
        )
        return None if action is None else Choice(decode_action(game, action), by_bot=True)


def wild_move(game: type[AnyGame], player: Player) -> Choice | None:
    """Anything that a client could send."""
    generator = _generator(player)
    return _first_valid(game, lambda: generator.value(player.random.choice(_action_types(game))))


def decode_action(game: type[AnyGame], action: Any) -> Action:
    decoded: Action = msgspec.json.decode(msgspec.json.encode(action), type=declared_types(game)[1])
    return decoded


def _filled_in(game: type[AnyGame], player: Player, item: Mapping[str, Any]) -> Choice | None:
    generator, names = _generator(player), [item["input"]] if isinstance(item["input"], str) else item["input"]
    with blaming("menu", f"Looking for the field `{item['input']}` of the menu's {item['action']}"):
        kinds = {kind.tag: kind for kind in _action_types(game)}
        fields = {field.encode_name: field.type for field in kinds[item["action"]["kind"]].fields}
        asked = {name: fields[name] for name in names}
    return _first_valid(game, lambda: item["action"] | {name: generator.value(kind) for name, kind in asked.items()})


def _first_valid(game: type[AnyGame], make: Callable[[], Any]) -> Choice | None:
    for _ in range(_ATTEMPTS):
        try:
            return Choice(decode_action(game, make()))
        except msgspec.ValidationError:
            continue
    return None


def _generator(player: Player) -> Generator:
    cells = [*player.board.cells.values(), *player.hand.cells.values()]
    sampled = player.random.sample(cells, min(len(cells), _CELLS_SAMPLED))
    return Generator(player.random, [player.board.fields, player.hand.fields, sampled])


@cache
def _action_types(game: type[AnyGame]) -> list[msgspec.inspect.StructType]:
    kinds = msgspec.inspect.multi_type_info(action_classes(game))
    return [kind for kind in kinds if isinstance(kind, msgspec.inspect.StructType)]
