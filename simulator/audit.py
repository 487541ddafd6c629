"""The checks that must hold once all is quiet. They read the store directly, as a request might finish its work."""

import re
from collections.abc import Iterator
from typing import Any

import orjson

from kibitz_protocol import Close
from kibitz_server.rooms.recording import FinishedRound
from kibitz_server.rooms.room import Room
from kibitz_server.rooms.starting import all_ask_again
from simulator.database import Database
from simulator.history import History, marks_in
from simulator.ledger import Ledger
from simulator.party import Gathering
from simulator.people import Player
from simulator.server import Site

Failures = Iterator[str]
PLAYERS_TABLES = ("pool:", "ladder:", "ratings-of:", "meetings-of:")


class Audit:
    def __init__(
        self,
        database: Database,
        ledger: Ledger,
        site: Site,
        gatherings: list[Gathering],
        rooms_without_rules: set[str],
        had_halts: bool,
    ) -> None:
        self._database, self._ledger, self._site, self._gatherings = database, ledger, site, gatherings
        self._without_rules, self._had_halts = rooms_without_rules, had_halts
        # Not the journal's word: it can lose the entry that deleted a room, while the erasing goes on.
        self._deleted = {gathering.made["room"] for gathering in gatherings if gathering.deleting}
        self.histories = {
            room: History(journal, has_its_rules=room not in rooms_without_rules)
            for room, journal in database.journals.items()
            if journal
        }

    def failures(self) -> Failures:
        yield from (wrong for history in self.histories.values() for wrong in history.wrong_entries)
        yield from self._moves()
        yield from self._rounds()
        yield from self._results_read()
        for gathering in self._gatherings:
            yield from self._people(gathering)

    def _moves(self) -> Failures:
        played: dict[int, str] = {}
        for room, history in self.histories.items():
            for mark in (mark for marks in history.marks.values() for mark in marks):
                if mark in played:
                    yield f"Mark {mark} counted twice in {room}."
                played[mark] = room
        for mark, room in self._ledger.acknowledged.items():
            if mark not in played and mark not in self._database.lost_marks and self._has_its_rules(room):
                yield f"Mark {mark} was acknowledged, and is not in {room}."
        for mark, room in self._ledger.refused.items():
            if mark in played and room not in self._database.rooms_that_lost and self._has_its_rules(room):
                yield f"Mark {mark} was refused, and is in {room}."

    def _rounds(self) -> Failures:
        for room, history in self.histories.items():
            for finished in history.finished if self._has_its_rules(room) else ():
                # A halted room is deleted without being played, so a round that had just finished is not reported.
                if not (self._had_halts and room in self._deleted) and finished.ended_by != "no_show":
                    yield from self._reported(room, finished)
                if room not in self._deleted:
                    yield from self._archived(room, finished, history.marks[finished.number])
                    yield from self._ranked(history.room, finished)

    def _results_read(self) -> Failures:
        for room, number, horizon in self._ledger.results_read:
            if room in self._database.rooms_that_lost or not self._has_its_rules(room):
                continue
            if not any(each.number == number and each.finished_at <= horizon for each in self.histories[room].finished):
                yield f"The results of round {number} of {room} were read early."

    def _people(self, gathering: Gathering) -> Failures:
        room = gathering.made["room"]
        connected = [person for person in gathering.everyone if person.socket]
        for person in gathering.everyone:
            if not person.socket and not self._was_rightly_stopped(gathering, person.seat, person.told_to_stop):
                yield f"{person.name} is not connected, and was last told {person.told_to_stop}."
            if isinstance(person, Player) and person.socket and person.unanswered:
                yield f"{person.name} still waits for answers to {list(person.unanswered)}."
        connected += [player for player in gathering.replaced if player.socket]
        viewers = sum(person.seat is None for person in connected)
        online = sorted((person.seat for person in connected if person.seat), key=int)
        for person in connected:
            if person.presence != {"type": "presence", "viewers": viewers, "online": online}:
                yield f"{person.name} holds {person.presence}, with {viewers} watching and {online} online."
            if person.poll.get("ends_at") or "next_round_at" in person.poll:
                yield f"{person.name} still waits on {person.poll}."
        history = self.histories.get(room)
        if history and room not in self._deleted and history.room.profile.game == "table":
            yield from self._table(history.room, {seat for seat in online if seat})
        if history and history.room.profile.public and room not in self._deleted:
            listed = self._row("lobby", room) or {}
            right = 1 if room in self._ledger.delays else history.room.round.number, viewers, len(online)
            if (listed.get("round"), listed.get("viewers"), listed.get("online")) != right:
                yield f"The lobby has {listed} for {room}, where the round, viewers and online are {right}."

    def _table(self, room: Room, online: set[str]) -> Failures:
        current, seats = room.round, room.seats.by_id
        if all_ask_again(room, online):
            yield f"Everyone in {room.id} has asked for a rematch, and none began."
        if current.phase == "playing" and online:
            if bots := current.players.keys() & room.seats.server_bots():
                yield f"The bots {bots} of {room.id} have stopped playing."
            if set(current.state.away) != (
                missing := {each for each in current.players if not seats[each].bot} - online
            ):
                yield f"In {room.id}, {current.state.away} are away, and {missing} have no connection."

    def leftovers(self) -> Failures:
        """For when every room has expired."""
        for table in ("rooms", "entries", "checkpoints", "replays"):
            for (room,) in self._database.sql.execute(f"SELECT room FROM {table}"):
                yield f"{room} is still in the store's {table}."
        for table, key in self._database.sql.execute("SELECT name, key FROM rows"):
            if not table.startswith(("meta", "dailies", "categories:", "processes")) and not self._may_outlive(
                table, key
            ):
                yield f"The row {key} of {table} outlived its room."

    def _may_outlive(self, table: str, key: str) -> bool:
        """Erasing takes many ops. A row can slip through if the store loses one, or if its writer is late and dies."""
        rooms = re.findall(
            r"[0-9a-f]{24}", f"{table} {key} {self._database.value(table, key) if table == 'codes' else ''}"
        )
        lost = self._database.lost_writes | self._database.rooms_that_lost
        is_players = table.startswith(PLAYERS_TABLES)
        lost_part = any(room in each for each in lost for room in rooms) or (is_players and self._database.timeline > 0)
        return lost_part or not all(writer.alive for writer in self._database.late_writers[f"{table} {key}"])

    def _was_lost(self, table: str, key: str) -> bool:
        """The store can lose a row, and then take the trim that says that the row is written."""
        return f"{table} {key}" in self._database.lost_writes

    def _has_its_rules(self, room: str) -> bool:
        return room in self.histories and room not in self._without_rules

    def _was_rightly_stopped(self, gathering: Gathering, seat: str | None, code: int | None) -> bool:
        if code is not None and gathering.made["room"] in self._database.rooms_that_lost:
            return True
        reasons: dict[int | None, bool] = {
            Close.NO_ROOM: gathering.deleting,
            Close.FORBIDDEN: seat in gathering.removed_seats or (seat is None and self._database.timeline > 0),
            Close.SEAT_TAKEN: any(player.seat == seat for player in gathering.replaced),
        }
        return reasons.get(code, False)

    def _reported(self, room: str, finished: FinishedRound) -> Failures:
        heard = self._site.heard.get(key := f"{room}:{finished.number}", [])
        places = [(placing.seat, placing.place) for placing in finished.placings]
        wrong = [result for result in heard if [(seat.seat, seat.place) for seat in result.seats] != places]
        if not heard and not self._was_lost("outbox", key):
            yield f"The site never heard of round {finished.number} of {room}."
        elif wrong and room not in self._database.rooms_that_lost:
            yield f"The site heard {wrong[0]}, where the places are {places}."

    def _archived(self, room: str, finished: FinishedRound, marks: list[int]) -> Failures:
        query = "SELECT replay FROM replays WHERE room = ? AND round = ?"
        stored = self._database.sql.execute(query, (room, finished.number)).fetchone()
        if (shown := stored and marks_in(orjson.dumps(orjson.loads(stored[0])["open"]))) != marks:
            yield f"Round {finished.number} of {room} has the marks {marks}, and its replay has {shown}."
        if self._was_lost(*(place := (f"results:{room}", str(finished.number)))):
            return
        rows = self._row(*place)
        right = [(placing.seat, placing.place, placing.elapsed_ms) for placing in finished.placings]
        if rows is None or [(row["seat"], row["place"], row["elapsed_ms"]) for row in rows] != right:
            yield f"Round {finished.number} of {room} has the results {rows}, and not {right}."

    def _ranked(self, room: Room, finished: FinishedRound) -> Failures:
        won = room.profile.mode == "solo" and not finished.plan.unranked and finished.placings[0].status == "won"
        table = f"leaders:{room.profile.game}:{'daily' if finished.plan.daily else 'all'}:all"
        row = self._row(table, key := f"{room.id}:{finished.number}")
        # A win in a tail that the store lost can leave its row, which is in another table and written later.
        if self._was_lost(table, key) or (row and room.id in self._database.rooms_that_lost):
            return
        if (row and row["elapsed_ms"]) != (finished.placings[0].elapsed_ms if won else None):
            yield f"Round {finished.number} of {room.id} has the leaderboard row {row}."

    def _row(self, table: str, key: str) -> Any:
        return (value := self._database.value(table, key)) and orjson.loads(value)
