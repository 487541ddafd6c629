"""What a client keeps of a room's chat, poll and analysis."""

from kibitz_protocol.views import Json

LINES_KEPT = 200


class Audience:
    def __init__(self) -> None:
        self.lines: list[Json] = []
        self.poll: Json | None = None
        self.analysis: Json | None = None

    def follow(self, message: Json) -> None:
        match message["type"]:
            case "poll":
                self.poll = message
            case "analysis":
                self.analysis = message
            case "snapshot":
                self.analysis = None
            case "chat":
                gone = {*message["removed"], *(line["id"] for line in message["lines"])}
                kept = [] if message.get("whole") else [line for line in self.lines if line["id"] not in gone]
                self.lines = sorted([*kept, *message["lines"]], key=lambda line: line["at"])[-LINES_KEPT:]
