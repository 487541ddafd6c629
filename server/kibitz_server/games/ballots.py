"""Decides which actions a crowd may vote for. It is given the public view alone, so no vote can probe a secret."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import msgspec
from msgspec import Raw

from kibitz_engines import Refusal, Sight
from kibitz_engines.diffing import detached
from kibitz_protocol.views import Json
from kibitz_server.games.rules import Rules

LARGEST_VOTE_BYTES = 512
REMEMBERED = 4_096


class Ballot:
    """For one poll."""

    def __init__(self, rules: Rules, public_view: Json) -> None:
        self._rules, self._view = rules, public_view
        self._accepted: dict[bytes, str] = {}

    def read(self, given: Raw) -> str:
        """The action as JSON that is the same however it was spelt, or a `Refusal`."""
        if len(given) > LARGEST_VOTE_BYTES:
            raise Refusal("too_large", f"A vote's action may have {LARGEST_VOTE_BYTES} bytes.")
        if (action := self._accepted.get(spelling := bytes(given))) is None:
            action = self._checked(given)
            if len(self._accepted) < REMEMBERED:
                self._accepted[spelling] = action
        return action

    def _checked(self, given: Raw) -> str:
        rules = self._rules
        action = rules.action(given)
        if action.__struct_config__.tag in rules.game.draft_kinds:
            raise Refusal("not_allowed", "A crowd cannot vote for a draft.")
        if rules.checks_votes:
            action = rules.call(rules.game.check_vote, action, self._sight)
        text = msgspec.json.encode(action, order="deterministic")
        if not rules.crowd.free_text and not self._known_texts.issuperset(_texts(msgspec.json.decode(text))):
            raise Refusal("not_allowed", "A vote cannot hold text of its own.")
        return text.decode()

    @cached_property
    def _sight(self) -> Sight:
        return Sight.of(detached(self._view))

    @cached_property
    def _known_texts(self) -> set[str]:
        """What the game's author wrote: the names and choices of its actions, and all that its menu offers."""
        offered = [item.get("action") for item in self._view["fields"].get("actions", ())]
        return {"", *_texts(detached(offered)), *_schema_texts(self._rules.action_schema)}


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.items() if isinstance(value, dict) else value:
            yield from _texts(list(part) if isinstance(part, tuple) else part)


def _schema_texts(schema: Any) -> Iterator[str]:
    if isinstance(schema, list):
        for part in schema:
            yield from _schema_texts(part)
    elif isinstance(schema, dict):
        for keyword, part in schema.items():
            if keyword == "properties":
                yield from part
            yield from _texts(part) if keyword in ("enum", "const", "default") else _schema_texts(part)
