"""Someone who asks for a match, plays it, and asks again."""

import asyncio
from contextlib import suppress
from math import inf
from random import Random

from kibitz_client.client import Seat
from kibitz_client.errors import KibitzError, Refused
from kibitz_client.load.caller import Caller
from kibitz_client.load.errors import LoadError
from kibitz_client.load.link import Site
from kibitz_client.load.match_player import MatchPlayer
from kibitz_client.load.people import MadePerson
from kibitz_client.load.samples import Diary, Recorder, Visit, now, sleep_until
from kibitz_client.load.scenario import Scenario
from kibitz_protocol.views import Json

POLL_S, LAPSE_S, ARRIVE_S = 20, 30, 15
"""The server's times: for which it holds a poll, keeps a ticket with no poll, and usually waits for a player."""
PAUSE_S = 1.0
"""After a refusal."""
BAD_TERMS = ("bad_options", "bad_message", "too_large", "unknown_game")


class Person:
    def __init__(self, made: MadePerson, scenario: Scenario, recorder: Recorder) -> None:
        self._made, self._scenario, self._recorder = made, scenario, recorder
        self._group = scenario.groups[made.group]
        self._random = Random(f"{scenario.seed} {made.group} {made.number}")
        self._caller = Caller(scenario.url, scenario.headers, scenario.timeout, made.key)
        self._caller.move_on(made.number)
        self.diary = Diary(made.id)
        self.sites: list[Site] = []
        self.player: MatchPlayer | None = None
        self._ticket = ""
        """Its path, until its round has started."""
        self._answered_at = self._failed_at = self._ticket_in_doubt_at = -inf

    async def play(self, tasks: asyncio.TaskGroup) -> None:
        """Until it is cancelled. Call `finish` then. A seat runs in `tasks`, and so outlasts that."""
        schedule = self._recorder.schedule
        await sleep_until(schedule.began_at + self._scenario.ramp * self._made.number / self._group.clients)
        while True:
            try:
                await self._use_one_ticket(tasks)
            except Refused as refusal:
                self._recorder.error(self._made.group, refusal.code)
                self.diary.unheard += bool(self._ticket)
                await asyncio.sleep(PAUSE_S)
            self._ticket, self.diary.waiting_since = "", None
            self._caller.move_on()

    async def finish(self) -> None:
        """Leaves the match or the queue, so that every round has an end that can be checked."""
        with self._caller:
            if self.player:
                await self.player.leave()
                self._close_visit(self.player)
            if self._ticket:
                try:
                    await self._caller.call("DELETE", self._ticket)
                except KibitzError:
                    self.diary.unheard += 1  # It may have been matched just now.

    async def _use_one_ticket(self, tasks: asyncio.TaskGroup) -> None:
        asked_at = now()
        await self._ask_for_ticket()
        while self._ticket and (room := await self._wait_for_match(asked_at)):
            await self._visit(room, tasks)
            asked_at = now()

    async def _ask_for_ticket(self) -> None:
        group = self._group

        def on_failure(code: str) -> None:
            self._on_failure(code)
            self.diary.unheard += 1
            self._ticket_in_doubt_at = now()

        terms = {"game": group.game, "mode": group.mode, "options": group.options, "seats": group.players}
        self.diary.unheard += 1  # In case play ends before the answer.
        try:
            answer = await self._caller.insist(inf, "POST", "/api/tickets", terms, on_failure=on_failure)
        except Refused as refusal:
            self.diary.unheard -= 1
            if refusal.code in BAD_TERMS:
                raise LoadError(f"a ticket of {group.name}: {refusal}") from None
            raise
        self.diary.unheard -= 1
        self._ticket, self._answered_at = f"/api/tickets/{answer['ticket']}", now()
        self._count("tickets")

    async def _wait_for_match(self, since: float) -> str | None:
        self.diary.waiting_since = now()
        try:
            while (answer := await self._ask("GET", self._ticket, POLL_S))["state"] != "matched":
                pass
        except Refused as refusal:
            if refusal.code != "unknown_ticket":
                raise
            self._explain_missing_ticket()
            return None
        self.diary.waiting_since = None
        if any(visit.room == answer["room"] for visit in self.diary.visits):
            self.diary.findings.fail("tickets_lost", 1, f"a ticket still names {answer['room']}, which was called off")
            return None
        self._recorder.time(self._made.group, "time_to_match", since, now())
        self._count("matched")
        return str(answer["room"])

    def _explain_missing_ticket(self) -> None:
        """A request that timed out may arrive late and replace it. In a long outage it may lapse, or miss its match."""
        maybe_replaced = now() - self._ticket_in_doubt_at < LAPSE_S
        out_of_touch = self._failed_at > self._answered_at and now() - self._answered_at >= ARRIVE_S
        self.diary.unheard += 1
        if maybe_replaced or out_of_touch:
            self._count("lapsed")
        else:
            self.diary.findings.fail("tickets_lost", 1, "a ticket vanished while it was being polled")

    async def _visit(self, room: str, tasks: asyncio.TaskGroup) -> None:
        """It keeps the ticket only if that is to wait again."""
        self.diary.visits.append(visit := Visit(room))
        try:
            taken = await self._ask("POST", f"/api/rooms/{room}/seats")
        except Refused as refusal:
            if refusal.code == "rate_limited":
                raise
            self.diary.findings.fail("tickets_lost", 1, f"its match, {room}, had no seat for it: {refusal}")
            self._ticket = ""
            return
        visit.seat = taken["seat"]
        self.sites.append(site := Site(room, self._made.group, self._scenario, self._recorder, self._random))
        seat = Seat(room, taken["seat"], taken["token"])
        player = self.player = MatchPlayer(site, self._caller.address, seat, tasks)
        await player.until(lambda: player.view.room.get("phase", "waiting") != "waiting")
        if player.view.room.get("ended_by") == "no_show":
            self._count("called_off")
            if visit.seat in player.view.room["absent"]:
                self._ticket = ""
        else:
            ticket, self._ticket = self._ticket, ""
            await self._check_ticket_is_spent(ticket, room)
            await player.until(lambda: player.has_result)
            self._count("played")
        self._close_visit(player)

    async def _check_ticket_is_spent(self, ticket: str, room: str) -> None:
        with suppress(Refused):  # It may have lapsed.
            if (answer := await self._ask("GET", ticket, POLL_S)).get("room") != room:
                now_is = answer.get("room", "waiting")
                self.diary.findings.fail("tickets_twice", 1, f"a ticket started in {room}, and was then {now_is}")

    def _close_visit(self, player: MatchPlayer) -> None:
        self.diary.visits[-1].players = player.seated
        if player.view.room and not any(visit.players for visit in self.diary.visits[:-1]):
            self._count("clients_in")
        player.close()
        self.player = None

    async def _ask(self, method: str, path: str, held_s: float = 0) -> Json:
        body: Json | None = {} if method == "POST" else None
        answer = await self._caller.insist(inf, method, path, body, held_s=held_s, on_failure=self._on_failure)
        self._answered_at = now()
        return answer

    def _on_failure(self, code: str) -> None:
        self._failed_at = now()
        if self.diary.waiting_since is not None:
            self.diary.waiting_since = now()
        self._recorder.error(self._made.group, code)

    def _count(self, name: str) -> None:
        self._recorder.count(self._made.group, name)
