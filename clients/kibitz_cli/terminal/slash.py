"""The commands that begin with a slash."""

from kibitz_cli.terminal.games.view import Mistake
from kibitz_protocol.views import Json

HELP = "/quit leaves, and says how to come back. /peek shows Wordle's answer, and the game is not ranked."
HOST_HELP = (
    "/start [SECONDS], /end, /again, /lock, /unlock, /sit, /play, /public, /private, "
    "/rename SEAT NAME, /remove SEAT, /code SEAT"
)


def slash_action(line: str) -> Json:
    command, *words = line.split(maxsplit=2)
    match command.lower(), words:
        case "/start", []:
            return {"kind": "room.start"}
        case "/start", [seconds] if seconds.isdecimal() and len(seconds) < 9:
            return {"kind": "room.start", "time_limit_ms": int(seconds) * 1000}
        case "/again", []:
            return {"kind": "room.restart"}
        case "/end", []:
            return {"kind": "room.end"}
        case "/lock" | "/unlock" as which, []:
            return {"kind": "room.lock", "on": which == "/lock"}
        case "/play" | "/sit" as which, []:
            return {"kind": "room.play", "on": which == "/play"}
        case "/rename", [seat, name]:
            return {"kind": "room.rename", "seat": seat, "name": name}
        case "/remove", [seat]:
            return {"kind": "room.remove", "seat": seat}
        case "/code", [seat]:
            return {"kind": "room.relink", "seat": seat}
        case "/public" | "/private" as which, []:
            return {"kind": "room.update", "public": which == "/public"}
        case "/peek", []:
            return {"kind": "peek"}
    raise Mistake("That is not a command. /help lists them.")
