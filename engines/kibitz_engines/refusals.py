"""How the rules say no."""


class Refusal(Exception):
    """A request that was turned down and changed nothing. Its sender sees the code and the message."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


class IllegalMove(Refusal):
    def __init__(self, message: str) -> None:
        super().__init__("illegal_move", message)


class BadOptions(Refusal):
    def __init__(self, message: str) -> None:
        super().__init__("bad_options", message)
