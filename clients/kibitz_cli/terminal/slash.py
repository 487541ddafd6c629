"""The commands that begin with a slash."""

from kibitz_cli.terminal.games.view import Mistake
from kibitz_cli.terminal.text import harmless
from kibitz_protocol import RoomView
from kibitz_protocol.views import Json


def commands(view: RoomView, own: str | None) -> str:
    """Those that are of use to this seat in this room."""
    room = view.room
    if own is None:
        return "/quit closes this screen." + " /say TEXT speaks in the chat." * bool(room.get("chat"))
    has_company, role = room["mode"] not in ("solo", "crowd"), " [ROLE]" * ("roles" in room)
    lines = ["/quit closes this screen, and says how to come back."]
    if room["game"] == "wordle":
        lines[0] += " /peek shows the answer, and the game is not ranked."
    if has_company:
        lines[0] += " /leave gives up your seat."
        lines.append("/seats, /rematch [off]" + ", /pick ROLE, /unpick" * bool(role))
    if own == room["host"] and has_company:
        lines.append(
            f"As the host: /start [SECONDS], /end, /again, /bot{role}, /lock, /unlock, /sit, /play, /public, /private, "
            "/host SEAT, /rename SEAT NAME, /remove SEAT, /code SEAT"
        )
    elif own == room["host"]:
        lines.append("/again, /end, /public, /private, /rename 1 NAME")
    if room.get("chat"):
        lines[0] += " /say TEXT speaks in the chat."
    if own == room["host"]:
        lines[-1] += ", /chat [off], /delay SECONDS" + ", /slow SECONDS, /unsay N, /mute N, /unmute N" * bool(
            room.get("chat")
        )
    return "\n".join(lines)


def moderation(command: str, line_id: str) -> Json:
    if command == "/unsay":
        return {"kind": "room.unsay", "line": line_id}
    return {"kind": "room.mute", "line": line_id, "on": command == "/mute"}


def slash_action(line: str, view: RoomView, own: str | None) -> Json:
    command, *words = line.split(maxsplit=2)
    rest = " ".join(" ".join(words).split())
    match command.lower(), words:
        case "/start", []:
            return {"kind": "room.start"}
        case "/start", [seconds] if seconds.isdecimal() and len(seconds) < 9:
            return {"kind": "room.start", "time_limit_ms": int(seconds) * 1000}
        case "/again", [] if own == view.room["host"]:
            return {"kind": "room.restart"}
        case "/again" | "/rematch", [] | ["off"]:
            return {"kind": "room.again", "on": not words}
        case "/leave", []:
            return {"kind": "room.leave"}
        case "/pick", _:
            return {"kind": "room.pick", "role": _role(rest, view)}
        case "/unpick", []:
            return {"kind": "room.pick", "role": None}
        case "/bot", _:
            return {"kind": "room.add_bot", "role": _role(rest, view) if rest else None}
        case "/host", [_, *_]:
            return {"kind": "room.hand_over", "seat": _seat(rest, view)}
        case "/end", []:
            return {"kind": "room.end"}
        case "/lock" | "/unlock" as which, []:
            return {"kind": "room.lock", "on": which == "/lock"}
        case "/play" | "/sit" as which, []:
            return {"kind": "room.play", "on": which == "/play"}
        case "/rename", [seat, name]:
            return {"kind": "room.rename", "seat": _seat(seat, view), "name": name}
        case "/remove", [_, *_]:
            return {"kind": "room.remove", "seat": _seat(rest, view)}
        case "/code", [_, *_]:
            return {"kind": "room.relink", "seat": _seat(rest, view)}
        case "/public" | "/private" as which, []:
            return {"kind": "room.update", "public": which == "/public"}
        case "/chat", [] | ["on"] | ["off"]:
            return {"kind": "room.update", "chat": words != ["off"]}
        case "/slow" | "/delay" as which, [seconds] if seconds.isdecimal() and len(seconds) < 4 and int(seconds) <= 600:
            return {"kind": "room.update", f"{which[1:]}_ms": int(seconds) * 1000}
        case "/peek", []:
            return {"kind": "peek"}
    raise Mistake("That is not a command. /help lists them.")


def _seat(text: str, view: RoomView) -> str:
    """By its number, or else its name. The server refuses one that is neither."""
    seats = view.room["seats"]
    named = (seat for seat in seats if seats[seat]["name"].casefold() == text.casefold())
    return text if text in seats or text.isdecimal() else next(named, text)


def _role(text: str, view: RoomView) -> str:
    """By its name, or a start that only one has."""
    names: list[str] = [role["name"] for role in view.room.get("roles", ())]
    if not names:
        raise Mistake("This game has no roles.")
    for matches in (
        [name for name in names if name == text],
        [name for name in names if name.casefold() == text.casefold()],
        [name for name in names if name.casefold().startswith(text.casefold())],
    ):
        if len(matches) == 1:
            return matches[0]
    raise Mistake(harmless(f"Name one of the roles: {', '.join(names)}."))
