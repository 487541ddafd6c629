"""What is wrong with the author's code, in words for a page. Each server begins with none, so mending clears them."""

import os
import traceback
from itertools import count
from pathlib import Path
from typing import NamedTuple

from msgspec import ValidationError

from kibitz_protocol.views import Json
from kibitz_server.games.errors import Halted, UnreadableState

MOST_CHARACTERS = 20_000
_HERE = os.path.join(os.getcwd(), "")
_MACHINERY = {"kibitz_cli", "kibitz_engines", "kibitz_server", "msgspec"}
_STANDARD_LIBRARY = Path(os.__file__).parent


class Problem(NamedTuple):
    number: int
    kind: str
    """`not_loaded`, `raised`, `too_slow`, `unreadable` or `undrawable`."""
    text: str


class Problems:
    def __init__(self, not_loaded: str | None = None) -> None:
        self._numbers = count(1)
        self._not_loaded: Problem | None = None
        self._raised: Problem | None = None
        self._unreadable: dict[str, Problem] = {}
        """By room, since old rooms that no longer fit the code matter only to a page that has one open."""
        if not_loaded is not None:
            self.not_loaded(not_loaded)

    def not_loaded(self, text: str) -> None:
        self._not_loaded = self._new("not_loaded", text)

    def on_fault(self, error: BaseException, room_id: str | None) -> None:
        if isinstance(error, UnreadableState):
            if room_id is not None and room_id not in self._unreadable:
                # Opening a room decodes its state and then runs its views, and either can fail.
                kind = "unreadable" if isinstance(error.__cause__, ValidationError) else "undrawable"
                self._unreadable[room_id] = self._new(kind, explain(error.__cause__ or error))
        elif isinstance(error, Halted):
            self._raised = self._new("too_slow", explain(error.__cause__ or error))
        else:
            self._raised = self._new("raised", explain(error))

    def shown_in(self, room_id: str, *, with_text: bool) -> Json | None:
        problem = self._not_loaded or self._unreadable.get(room_id) or self._raised
        return None if problem is None else {**problem._asdict(), "text": problem.text if with_text else None}

    def _new(self, kind: str, text: str) -> Problem:
        if len(text) > MOST_CHARACTERS:
            text = f"{text[: MOST_CHARACTERS // 2]}\n…\n{text[-MOST_CHARACTERS // 2 :]}"
        return Problem(next(self._numbers), kind, text.encode(errors="backslashreplace").decode())


def explain(error: BaseException, *, otherwise: str | None = None) -> str:
    """A traceback without Kibitz's frames or Python's. `otherwise` is for an error that leaves none."""
    described = traceback.TracebackException.from_exception(error)
    own = [frame for frame in described.stack if not _is_machinery(frame.filename)]
    if otherwise is not None and not own and not isinstance(error, SyntaxError):
        return otherwise
    described.stack = traceback.StackSummary.from_list(own)
    return "".join(described.format()).replace(f'File "{_HERE}', 'File "').rstrip()


def _is_machinery(filename: str) -> bool:
    path = Path(filename)
    is_pythons = path.is_relative_to(_STANDARD_LIBRARY) and "site-packages" not in path.parts
    return filename.startswith("<frozen") or is_pythons or not _MACHINERY.isdisjoint(path.parts[-3:])
