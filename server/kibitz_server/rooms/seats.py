"""Who is in a room, and which connection holds each seat."""

from collections.abc import Iterable

from msgspec import Struct

from kibitz_engines import Refusal
from kibitz_protocol.messages import ClientInfo
from kibitz_protocol.views import Json
from kibitz_server.rooms.commands import Member, Sit

FIRST_SEAT = "1"
"""The seat of whoever made the room."""
MOST_DEVICES = 16
NAMES_KEPT = 1_000
SEAT_TAKEN = "seat_taken"


class Seat(Struct, omit_defaults=True):
    name: str
    token_hashes: list[str]
    user: str | None = None
    bot: bool = False
    plays: bool = True
    points: int | None = None
    last_move: int = 0
    holder: str = ""
    """The `sender` of the one connection whose moves count."""
    client: ClientInfo | None = None
    role: str | None = None
    again: bool = False
    player: str | None = None
    rating: int | None = None
    """Only in a match."""

    @property
    def is_played_by_server(self) -> bool:
        """A program that joins as a `bot` has a token, and plays by itself."""
        return self.bot and not self.token_hashes

    def view(self) -> Json:
        shown: Json = {"name": self.name}
        if self.bot:
            shown["bot"] = True
        if not self.plays:
            shown["plays"] = False
        if self.points is not None:
            shown["points"] = self.points
        if self.role is not None:
            shown["role"] = self.role
        if self.again:
            shown["again"] = True
        if self.rating is not None and self.player is not None:
            shown.update(player=self.player, rating=self.rating)
        return shown

    def add_token(self, token_hash: str) -> None:
        self.token_hashes = [*self.token_hashes, token_hash][-MOST_DEVICES:]

    def check_claim(self, new: ClientInfo | None) -> None:
        """Only a person who opens the seat on purpose takes it from another client."""
        old = self.client
        if new is None or not self.holder:
            return
        is_delayed_hello = old is not None and old.id == new.id and new.attempt <= old.attempt
        is_displaced_client = new.resume and (old is None or old.id != new.id)
        if is_delayed_hello or is_displaced_client:
            raise Refusal(SEAT_TAKEN, "This seat is open elsewhere.")

    def take(self, sit: Sit) -> None:
        self.check_claim(sit.client)
        self.holder, self.client = sit.sender, sit.client


class Seats(Struct):
    by_id: dict[str, Seat] = {}
    ever_added: int = 0
    host: str = FIRST_SEAT
    """Empty in a match."""
    last_names: dict[str, str] = {}
    """Of the latest seats that were renamed or removed. Stored results and replays hold older names."""
    former_players: dict[str, str] = {}
    """By seat: the latest players who left it, or lost it to another device."""

    def add(self, member: Member, *, scored: bool) -> str:
        self.ever_added += 1
        seat_id = str(self.ever_added)
        name = member.name or f"Player {seat_id}"
        tokens = [member.token_hash] if member.token_hash else []
        seat = self.by_id[seat_id] = Seat(name, tokens, member.user, member.bot, points=0 if scored else None)
        seat.player, seat.rating = member.player, member.rating
        return seat_id

    def rename(self, seat_id: str, name: str) -> None:
        if seat_id in self.by_id:
            self.by_id[seat_id].name = name
        self._keep_name(seat_id, name)

    def remove(self, seat_id: str) -> None:
        self._keep_player(seat_id)
        self._keep_name(seat_id, self.by_id.pop(seat_id).name)

    def relink(self, seat_id: str, token_hash: str) -> None:
        """Only the new token opens it from now on, or its user's login."""
        seat = self.by_id[seat_id]
        seat.token_hashes, seat.holder, seat.client = [token_hash], "", None
        if seat.user is None:
            self._keep_player(seat_id)
            seat.player = None

    def names(self, *, but: str = "") -> dict[str, str]:
        return {seat_id: seat.name for seat_id, seat in self.by_id.items() if seat_id != but}

    def _keep_name(self, seat_id: str, name: str) -> None:
        others = [pair for pair in self.last_names.items() if pair[0] != seat_id]
        self.last_names = dict([*others, (seat_id, name)][-NAMES_KEPT:])

    def _keep_player(self, seat_id: str) -> None:
        if (player := self.by_id[seat_id].player) is not None:
            self.former_players = dict([*self.former_players.items(), (seat_id, player)][-NAMES_KEPT:])

    def named(self, seat_id: str) -> Seat:
        if seat_id not in self.by_id:
            raise Refusal("illegal_move", "`seat` is not a seat of this room.")
        return self.by_id[seat_id]

    def with_token(self, token_hash: str) -> str:
        for seat_id, seat in self.by_id.items():
            if token_hash in seat.token_hashes:
                return seat_id
        raise Refusal("not_allowed", "This token opens no seat in this room.")

    def of_member(self, member: Member) -> str | None:
        """The seat that this user or player already has."""
        for seat_id, seat in self.by_id.items():
            if (member.user is not None and seat.user == member.user) or (
                member.player and seat.player == member.player
            ):
                return seat_id
        return None

    def by_player(self) -> dict[str, str | None]:
        """Each player's seat, or None for one who has left."""
        seated = {seat.player: seat_id for seat_id, seat in self.by_id.items() if seat.player is not None}
        return {**dict.fromkeys(self.former_players.values()), **seated}

    def players(self) -> dict[str, str]:
        """The name of each seat that plays."""
        return {seat_id: seat.name for seat_id, seat in self.by_id.items() if seat.plays}

    def people(self) -> list[str]:
        """Whoever has been here longest comes first."""
        return [seat_id for seat_id, seat in self.by_id.items() if not seat.bot]

    def server_bots(self) -> list[str]:
        return [seat_id for seat_id, seat in self.by_id.items() if seat.is_played_by_server]

    def roles(self, seat_ids: Iterable[str]) -> dict[str, str]:
        return {seat_id: role for seat_id in seat_ids if (role := self.by_id[seat_id].role) is not None}
