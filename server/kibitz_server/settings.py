"""Everything that an operator can set. The `kibitz` command makes a flag and a variable of each field."""

import re
from dataclasses import dataclass, field, fields
from typing import TypeVar
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

T = TypeVar("T")
KIB, MIB = 1024, 1024 * 1024
DAY_MS = 86_400_000


def _setting(default: T, meaning: str, *, zero_is_off: bool = False, secret: bool = False) -> T:
    return field(default=default, repr=not secret, metadata={"meaning": meaning, "zero_is_off": zero_is_off})


@dataclass(frozen=True, kw_only=True)
class Settings:
    store: str = _setting("kibitz.db", "a SQLite file, or a redis://, redis+sentinel:// or redis+cluster:// URL")
    wait_for_replicas: int = _setting(0, "Redis replicas that must have a move before its ack", zero_is_off=True)
    public_url: str = _setting("", "the address at which others reach this server, for links and QR codes")
    lan_url: str = ""
    """This machine's own address, for the links on a page opened at loopback. `kibitz serve` works this out."""
    loopback_only: bool = False
    """No other device can connect, and a host's page should say so. `kibitz serve` works this out."""
    allowed_origins: tuple[str, ...] = _setting((), "the only other sites whose pages may use the API")
    login_url: str = _setting("", "the host site's login page, to which pages send a visitor whom it refuses")
    frame_ancestors: tuple[str, ...] = _setting((), "the other sites that may show the pages in a frame, or *")
    admin_token: str = _setting("", "opens the operator's console, which does not exist without it", secret=True)
    time_zone: str = _setting("UTC", "where midnight changes the daily puzzles, such as Europe/Paris")
    chat: bool = _setting(True, "chat and reactions, in the rooms that ask for them")
    log_error_text: bool = _setting(False, "log the text of a game's exceptions, which may hold its secret")

    rate_limits: bool = _setting(True, "the limits on rates and on connections from one address")
    messages_per_second: float = _setting(30.0, "messages a second from one seat or spectator")
    message_burst: int = _setting(200, "messages that one seat or spectator may send at once")
    address_messages_per_second: float = _setting(1_000.0, "messages a second from all sockets of one address")
    requests_per_minute: int = _setting(30_000, "HTTP requests a minute from one address; a new socket counts as 10")
    creations_per_minute: int = _setting(600, "new rooms, seats, players, tickets and so on a minute from one address")
    wrong_codes_per_minute: int = _setting(60, "wrong join or link codes a minute from one address")
    work_seconds_per_minute: float = _setting(20.0, "seconds a minute of slow work, such as replays, for one address")
    long_step_seconds_per_minute: float = _setting(0.4, "seconds a minute of long steps for one address")
    bot_seconds_per_minute: float = _setting(30.0, "CPU seconds a minute for the bots in the rooms of one address")
    stored_bytes_per_day: int = _setting(1024 * MIB, "bytes a day that one address may add to the store")
    buffered_bytes_per_address: int = _setting(32 * MIB, "bytes of HTTP bodies in memory, each way, for one address")
    connections_per_address: int = _setting(2_000, "open sockets from one address")
    waiting_per_address: int = _setting(500, "requests from one address that wait for a match")

    max_message_bytes: int = _setting(64 * KIB, "the size of a WebSocket message")
    max_body_bytes: int = _setting(MIB, "the size of an HTTP body, and of the options in a host's restart")
    hello_seconds: float = _setting(10.0, "how long a client may take over its hello, or an HTTP request")
    ping_seconds: float = _setting(20.0, "how often `kibitz serve` pings a socket, and how long it waits for the pong")
    max_seats: int = _setting(200, "seats in a room")
    max_bots: int = _setting(50, "seats in a room that the server plays")
    max_cells: int = _setting(200_000, "cells on all of a room's boards")
    max_name_length: int = _setting(32, "characters in a name")
    max_round_entries: int = _setting(100_000, "moves in one round; an end or a restart is always allowed")
    max_round_bytes: int = _setting(32 * MIB, "the size of all of one round's moves")
    max_idle_deadlines: int = _setting(100_000, "a game's deadlines in a row with no move, before the round is ended")
    max_replay_bytes: int = _setting(32 * MIB, "replays kept for one room; the oldest go first")
    max_game_seconds: float = _setting(1.0, "CPU time for one call of a game's code, before its room is halted")
    max_bot_seconds: float = _setting(20.0, "how long a bot may think about one move")
    seal_seconds: float = _setting(6.0, "how long a server that stops may take to seal the rounds of your own games")
    version_grace_seconds: float = _setting(20.0, "how long rounds wait for the last server with their version")
    max_unsent_bytes: int = _setting(MIB, "unsent bytes beyond its last snapshot before a viewer is skipped")
    stall_seconds: float = _setting(30.0, "how long a client with a full buffer may read nothing before it is dropped")
    idle_seconds: float = _setting(60.0, "how long a room with no connection stays in memory")
    heartbeat_seconds: float = _setting(10.0, "how often an open room checks its journal and renews its presence")
    keep_days: float = _setting(30.0, "days that a room is stored after its last move; 0 is for ever", zero_is_off=True)
    keep_unplayed_days: float = _setting(1.0, "days that a room with no move is stored, unless keep_days is 0")
    keep_player_days: float = _setting(365.0, "days that an idle player is stored; 0 is for ever", zero_is_off=True)
    match_arrive_seconds: float = _setting(15.0, "how long a match waits for its players to connect")
    match_away_seconds: float = _setting(30.0, "how long a match waits for a player who is shown as away")
    match_race_seconds: float = _setting(600.0, "the time limit of a race in a match")

    def __post_init__(self) -> None:
        for setting in fields(self):
            value = getattr(self, setting.name)
            if setting.type in (int, float) and not (value > 0 or (value == 0 and setting.metadata["zero_is_off"])):
                raise ValueError(f"{setting.name} must be above 0, not {value}")
        if self.wait_for_replicas and "://" not in self.store:
            raise ValueError("wait_for_replicas needs a Redis, as a file has no replicas")
        if self.public_url and urlsplit(self.public_url).scheme not in ("http", "https"):
            raise ValueError(f"public_url must start with http:// or https://, not {self.public_url!r}")
        if self.login_url and not self.login_url.startswith(("/", "http://", "https://")):
            raise ValueError(f"login_url must start with /, http:// or https://, not {self.login_url!r}")
        if self.admin_token and not (re.fullmatch(r" *[!-~][ -~]*", self.admin_token)):
            raise ValueError("admin_token must be printable ASCII, and not only spaces")
        for site in self.frame_ancestors:
            if not re.fullmatch(r"\*|https?://(\*\.)?[\w.-]+(:(\d+|\*))?/?", site, re.ASCII):
                raise ValueError(f"frame_ancestors takes origins such as https://example.org, not {site!r}")
        try:
            ZoneInfo(self.time_zone)
        except (KeyError, ValueError, OSError):
            raise ValueError(f"time_zone {self.time_zone!r} is not a name such as Europe/Paris") from None
