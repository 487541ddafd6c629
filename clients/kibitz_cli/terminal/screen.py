"""Lays out one frame: the room's state above, the board between, and the prompt below."""

from collections.abc import Iterator
from math import ceil

from rich.console import Console, Group, RenderableType
from rich.segment import Segment, SegmentLines
from rich.text import Text

from kibitz_cli.terminal.analysis import analysed, in_words
from kibitz_cli.terminal.audience import ChatLines, is_voter, takes_part, tally
from kibitz_cli.terminal.games.view import GameView, Scene
from kibitz_cli.terminal.links import links_to
from kibitz_cli.terminal.match_notes import match_notes
from kibitz_cli.terminal.next_step import after_round, before_start
from kibitz_cli.terminal.outcome import outcome, why_ended
from kibitz_cli.terminal.parts import SEEN_SEATS, clock, dotted, name_of
from kibitz_cli.terminal.refusals import PAUSED
from kibitz_cli.terminal.roster import cast, notes, roster
from kibitz_cli.terminal.standings import ranking, standings
from kibitz_cli.terminal.text import plain
from kibitz_client import Room
from kibitz_client.turns import can_move
from kibitz_protocol import BoardView, RoomView
from kibitz_protocol.views import Json

Lines = list[list[Segment]]

STANDINGS_WIDTH = 40
GUTTER = 3
UNBOUNDED = 1_000
PRINTED_LOG_LINES, CHAT_LINES = 6, 6
LOG_STYLES = {"hurt": "red", "attack": "green", "cleared": "bold green", "level_up": "cyan", "due_soon": "yellow"}


class Screen:
    def __init__(self, console: Console, room: Room, game: GameView, base: str, *, keyboard: bool) -> None:
        """Links begin with `base`. Without one, none is shown."""
        self.console, self.room, self.game, self.keyboard = console, room, game, keyboard
        self._base, self._host = base, room.view.room["host"]
        self._seen_seats: Json = {}
        self.line = ""
        self.message: RenderableType = Text()
        self.news = Text()
        """A change of host, which stays until the next line is entered."""
        self.chat, self.notice = ChatLines(room), ""
        """The notice is the operator's last."""
        self.is_leaving = False
        self.in_question: Json | None = None
        """The action that waits for a yes."""

    @property
    def is_host(self) -> bool:
        return bool(self.room.seat == self.room.view.room["host"])

    def scene(self) -> Scene:
        room, board = self.room, self.room.board
        self._seen_seats |= room.view.room["seats"]
        view = RoomView(room.view.seq, {**room.view.room, SEEN_SEATS: self._seen_seats}, room.view.boards)
        if not board.fields and view.room["phase"] == "finished" and (placed := ranking(view)):
            board = view.boards.get(placed[0].seat, board)
        own = view.room["host"] if is_voter(room) and self.keyboard else room.seat
        seat = own if own and can_move(view, own) else None
        colour = self.console.color_system is not None and not self.console.no_color
        return Scene(view, board, seat, self.console.width, UNBOUNDED, colour, self.keyboard, analysed(room))

    def frame(self, height: int = UNBOUNDED) -> SegmentLines:
        self._notice_new_host()
        scene = self.scene()
        header, footer = self._lines(self._header()), self._lines(Group(*self._footer(scene)))
        # What the player asked to see, such as the help, may cover the board.
        footer = footer[-max(3, height // 2, len(self._lines(self.message)) + 1) :]
        space = max(1, height - len(header) - len(footer))
        body = self._body(scene._replace(height=space))[:space]
        for extra, above in ((self._link_lines(), True), ([[]], True), ([[]], False)):
            if len(body) + len(extra) <= space:
                header, footer = (header + extra, footer) if above else (header, extra + footer)
                space -= len(extra)
        spare = PRINTED_LOG_LINES if height == UNBOUNDED else space - len(body) - 1
        if spare > 0 and self.room.lines and self.room.view.room.get("chat"):
            chat = self._lines(self.chat.latest(CHAT_LINES))[-min(spare, CHAT_LINES) :]
            footer, spare = chat + footer, spare - len(chat) if height < UNBOUNDED else spare
        if spare > 0 and (log := self._log(scene.board, spare)):
            body += [[], *log]
        return SegmentLines([*header, *body, *footer][-height:], new_lines=True)

    def _notice_new_host(self) -> None:
        if self._host != (host := self.room.view.room["host"]):
            self._host = host
            who = "You are" if self.is_host else name_of(self.room.view, host) + " is"
            self.news = Text.assemble(who, " the host now.", " /help lists your commands." * self.is_host, style="bold")

    def _lines(self, renderable: RenderableType, width: int | None = None) -> Lines:
        options = self.console.options.update(width=width or self.console.width, height=None)
        return self.console.render_lines(renderable, options, pad=False)

    def _header(self) -> Text:
        room, shown = self.room, self.room.view.room
        ends = [shown.get("ends_at"), room.board.fields.get("deadline")] if shown["phase"] == "playing" else []
        placed, role = ranking(room.view), shown["seats"].get(room.seat, {}).get("role", "")
        header = dotted(
            [
                Text("" if room.connected else "Paused" if room.paused else "Reconnecting…", "bold yellow"),
                plain(self.game.game["title"], "bold cyan"),
                Text(clock(room.elapsed_ms), "bold"),
                *(Text(f"{clock(end - room.now + 999)} left", "yellow") for end in ends if end),
                plain(role, "bold"),
                *(f"place {place} of {len(placed)}" for place, seat in placed if seat == room.seat),
                plain(f"daily {shown['daily']}") if "daily" in shown else "",
                "rated" if shown.get("rated") else "unrated" if shown.get("matched") else "",
                f"{clock(shown['delay_ms'] + 999)} behind" if shown.get("delay_ms") and not room.seat else "",
                _why_unranked(shown),
                f"round {shown['round']}" if shown["round"] > 1 else "",
                "public" if shown.get("public") and room.seat else "",
                f"{room.viewers} watching" if room.viewers else "",
                self._names() if shown["mode"] != "race" and (room.seat is None or len(shown["seats"]) > 1) else "",
            ]
        )
        header.no_wrap, header.overflow = True, "ellipsis"
        return header

    def _names(self) -> Text:
        return Text(", ").join(name_of(self.room.view, seat) for seat in self.room.view.room["seats"])

    def links(self, *, every: bool = True) -> Iterator[Text]:
        for label, link in (links_to(self.room, self._base, big_screen=every) if self._base else {}).items():
            yield Text.assemble((f"{label} ", "dim"), plain(link))

    def _link_lines(self) -> Lines:
        return self._lines(Group(*self.links(every=self.room.view.room["phase"] == "waiting")))

    def _body(self, scene: Scene) -> Lines:
        shown = scene.view.room
        if not shown["seats"] and shown.get("delay_ms"):
            return self._lines(Text("The game will show here once the delay has passed."))
        if shown["phase"] in ("waiting", "countdown"):
            return self._lines(Group(*self._lobby()))
        # A round that was cut short before it had boards has only a status.
        has_board = len(scene.board.fields) > 1 or bool(scene.board.cells) or "private" in scene.view.boards
        board = self._lines(self.game.draw(scene)) if has_board else []
        if shown["mode"] != "race":
            return self._above_company(board, scene)
        used = max(map(Segment.get_line_length, board), default=0) + GUTTER
        if board and scene.width - used >= STANDINGS_WIDTH:
            table = self._lines(standings(scene, self.game, self.room.seat), scene.width - used)
            rows = max(len(board), len(table))
            left = Segment.set_shape(board, used, rows)
            return [line + (table[row] if row < len(table) else []) for row, line in enumerate(left)]
        if self.room.seat not in scene.view.boards or shown["phase"] == "finished":
            table = self._lines(standings(scene, self.game, self.room.seat))
            return table + ([[], *board] if len(table) + len(board) < scene.height else [])
        return self._above_standings(board, scene)

    def _above_company(self, board: Lines, scene: Scene) -> Lines:
        if roles := cast(scene.view, self.room.seat):
            board = board + self._lines(roles)
        return self._above_standings(board, scene) if ranking(scene.view) else board

    def _above_standings(self, board: Lines, scene: Scene) -> Lines:
        gap: Lines = [[]] if board else []
        below = scene._replace(height=scene.height - len(board) - len(gap))
        return board + (gap + self._lines(standings(below, self.game, self.room.seat)) if below.height > 1 else [])

    def _lobby(self) -> Iterator[RenderableType]:
        view = self.room.view
        if view.room["phase"] == "countdown":
            yield Text(f"Starting in {max(1, ceil((view.room['starts_at'] - self.room.now) / 1000))}…", "bold yellow")
        else:
            yield Text(f"{len(view.room['seats'])} here" + ", and locked" * view.room.get("locked", False), "bold")
        yield from roster(view, self.room.seat)

    def _log(self, board: BoardView, most: int) -> Lines:
        entries = [*board.log, *self.room.view.boards.get("private", BoardView()).log][-most:]
        lines: Lines = []
        for entry in reversed(entries):
            text = plain(entry.get("text", ""), LOG_STYLES.get(entry.get("event"), ""))
            is_signed = isinstance(entry.get("by"), str) and entry["by"] in self.room.view.room["seats"]
            author = (name_of(self.room.view, entry["by"]), ": ") if is_signed else ()
            wrapped = self._lines(Text.assemble(*author, text))
            if len(lines) + len(wrapped) > most:
                break
            lines = wrapped + lines
        return lines

    def _footer(self, scene: Scene) -> Iterator[RenderableType]:
        phase = scene.view.room["phase"]
        for move in scene.view.room.get("last_moves", [])[-1:]:
            place = f", at {move['row'] + 1} {move['col'] + 1}" if "row" in move else ""
            yield Text.assemble("Last move: ", name_of(scene.view, move["seat"]), place, style="dim")
        if self.room.paused:
            yield Text(PAUSED, "yellow")
        if scene.view.room.get("ended_by"):
            yield why_ended(scene.view)
        yield from notes(scene.view, self.room.seat)
        yield from match_notes(scene.view, self.room.seat, self.room.now)
        if self.notice:
            yield Text.assemble(("From the operator: ", "bold reverse"), plain(self.notice, "bold"))
        yield from in_words(scene.analysis, scene.view.room["game"])
        yield from tally(self.room)
        if self.news:
            yield self.news
        if scene.seat:
            yield self.game.ask(scene)
        elif phase == "waiting" and scene.view.room["seats"]:
            yield Text(before_start(scene.view, self.room.seat, self.game.game))
        elif phase == "finished" or scene.board.finished:
            more = after_round(scene.view, self.room.seat) if phase == "finished" else ""
            yield Text.assemble(outcome(scene, self.room.seat), more and f" {more}")
        if self.message:
            yield self.message
        if self.keyboard and not takes_part(self.room):
            yield Text("Q quits.", "dim")
        elif self.keyboard:
            tail = plain(self.line[-(scene.width - 4) :])
            hint = "/help says how to play" if self.game.how_to_play(scene) else "/help"
            if self.room.seat is None:
                to_voter = "Your move is a vote. " + ("/say TEXT chats." if scene.view.room.get("chat") else "/help")
                hint = to_voter if is_voter(self.room) else "Type to chat. /quit quits."
            yield Text.assemble(("> ", "bold cyan"), tail, (" ", "reverse"), ("" if self.line else hint, "dim"))


def _why_unranked(shown: Json) -> str:
    is_second_attempt = not (shown.get("delay_ms") or shown.get("analysis"))
    return "" if not shown.get("unranked") else "second attempt, unranked" if is_second_attempt else "unranked"
