"""What the client raises."""

from kibitz_protocol import Close

_WHY_CLOSED: dict[int, str] = {
    Close.TOO_LARGE: "A message was too large for the server.",
    Close.BAD_HELLO: "The server does not speak this client's protocol.",
    Close.FORBIDDEN: "The server refused this seat or spectator: a wrong token, or it was removed.",
    Close.NO_ROOM: "There is no such room, or it was deleted.",
    Close.SEAT_TAKEN: "This seat was opened somewhere else.",
}


class KibitzError(Exception):
    """Base of everything that the client raises."""


class Refused(KibitzError):
    """The server turned down a move or a request, which changed nothing."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.message} ({self.code})"


class Unreachable(KibitzError):
    """No Kibitz server answered."""


class Closed(KibitzError):
    """The room's socket closed for good, with this close code. A move that was in flight may have been applied."""

    def __init__(self, code: int) -> None:
        super().__init__(code)
        self.code = code

    def __str__(self) -> str:
        return _WHY_CLOSED.get(self.code, "The room was left.")
