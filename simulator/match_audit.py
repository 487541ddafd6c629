"""The checks of tickets and ratings, for when all is quiet."""

from collections import Counter
from itertools import combinations
from math import isclose
from typing import Any

import orjson

from kibitz_server.players.meetings import MOST_A_DAY
from kibitz_server.players.skill import Skill
from kibitz_server.rooms.room import VOID_ENDINGS
from simulator.audit import Failures
from simulator.database import Database
from simulator.history import History
from simulator.strangers import Stranger


class MatchAudit:
    def __init__(self, database: Database, histories: dict[str, History], strangers: list[Stranger]) -> None:
        self._database, self._strangers = database, strangers
        self.matches = {room: history for room, history in histories.items() if history.room.profile.match}
        self.rated = {room: history for room, history in self.matches.items() if history.room.state.rating_changes}

    def failures(self) -> Failures:
        if not self._database.timeline:  # A store that loses its tail can lose anything.
            yield from self._tickets()
            yield from self._rounds()
            for stranger in self._strangers:
                yield from self._rating(stranger)

    def _tickets(self) -> Failures:
        for ticket, rooms in self._database.claims.items():
            if missing := [room for room in rooms if room not in self.matches]:
                yield f"The ticket {ticket} was matched, and {missing} was never made."
            elif len(played := [room for room in rooms if not self._was_called_off(room)]) > 1:
                yield f"The ticket {ticket} was matched twice: {played}."
        for stranger in self._strangers:
            for ticket, told in stranger.told.items():
                claims = self._database.claims.get(ticket, {})
                if set(told) - set(claims) or (
                    ticket in stranger.cancelled and not all(map(self._was_called_off, claims))
                ):
                    yield f"{stranger.name} was told {told} of {ticket}, which was matched in {list(claims)}."
            for ticket in stranger.dropped:
                if not any(self._has_missed(stranger.id, room) for room in self._database.claims.get(ticket, {})):
                    yield f"{stranger.name} lost the ticket {ticket}."
        for terms, count in Counter(orjson.dumps(each.terms) for each in self._strangers if each.is_waiting).items():
            if count >= orjson.loads(terms).get("seats", 2):
                yield f"{count} people still wait for {terms!r}."

    def _rounds(self) -> Failures:
        met = Counter(pair for history in self.rated.values() for pair in _pairs(history))
        if too_often := [pair for pair, count in met.items() if count > MOST_A_DAY]:
            yield f"{too_often} have had too many rated rounds."
        for room, history in self.matches.items():
            match, finished = history.room.profile.match, history.finished[:1]
            is_owed = match and match.rated and finished and finished[0].ended_by not in VOID_ENDINGS
            if is_owed and room not in self.rated and not any(self._has_met_enough(*pair) for pair in _pairs(history)):
                yield f"The round in {room} was never rated."
            if room in self.rated and not is_owed:
                yield f"The round in {room} was rated, and should not be."

    def _rating(self, stranger: Stranger) -> Failures:
        player, game, mu, shown = stranger.id, stranger.terms["game"], Skill().mu, []
        for room, history in self.rated.items():
            for seat, share in (self._row(f"shifts:{room}", room) or {}).items():
                if share["player"] == player:
                    mu += share["shift"]["mu"]
                    shown.append((history.room.state.rating_changes or {})[seat].change)
        rating = self._row(f"ratings-of:{player}", game) or {"skill": {"mu": Skill().mu}, "rounds": 0}
        is_right = rating["rounds"] == len(shown) and isclose(rating["skill"]["mu"], mu)
        if not is_right or Skill(rating["skill"]["mu"]).rating != Skill().rating + sum(shown):
            yield f"{stranger.name} has the rating {rating} after the changes {shown}."
        if shown and (listed := self._row(f"ladder:{game}", player)) != rating:
            yield f"{stranger.name} has the rating {rating}, and the ladder says {listed}."

    def _was_called_off(self, room: str) -> bool:
        return self.matches[room].room.round.state.ended_by == "no_show"

    def _has_missed(self, player: str, room: str) -> bool:
        called_off = self.matches[room].room
        seats = called_off.seats.former_players | {seat: each.player for seat, each in called_off.seats.by_id.items()}
        return any(seats[seat] == player for seat in called_off.round.state.absent)

    def _has_met_enough(self, player: str, rival: str) -> bool:
        days = self._row(f"meetings-of:{player}", "met") or {}
        return any(len(rivals.get(rival, ())) >= MOST_A_DAY for rivals in days.values())

    def _row(self, table: str, key: str) -> Any:
        return (value := self._database.value(table, key)) and orjson.loads(value)


def _pairs(history: History) -> list[tuple[str, str]]:
    return list(combinations(sorted(history.room.seats.by_player()), 2))
