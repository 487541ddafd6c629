"""A group of people who make a room, play and watch round after round, and sometimes delete it and make another."""

from dataclasses import dataclass, field

from kibitz_protocol import RoomView
from kibitz_protocol.views import Json
from simulator.fleet import Fleet
from simulator.game import Table
from simulator.ledger import Ledger
from simulator.people import Player, Spectator
from simulator.world import World

MOST_UNANSWERED, MOST_SEATS = 4, 5


@dataclass
class Gathering:
    """One room, and everyone who has been in it."""

    made: Json
    players: list[Player] = field(default_factory=list)
    spectators: list[Spectator] = field(default_factory=list)
    removed_seats: set[str] = field(default_factory=set)
    replaced: list[Player] = field(default_factory=list)
    """Those whose seat was opened in another tab."""
    deleting: bool = False

    @property
    def everyone(self) -> list[Spectator]:
        return [*self.players, *self.spectators]


class Party:
    def __init__(self, world: World, fleet: Fleet, ledger: Ledger, name: str, *, has_audience: bool) -> None:
        self._has_audience = has_audience
        self._world, self._fleet, self._ledger, self._name = world, fleet, ledger, name
        self._people = 0
        self.gatherings: list[Gathering] = []
        self._playing = world.spawn(self._play())

    def stop_playing(self) -> None:
        """They stay connected."""
        self._playing.cancel()
        del self._playing  # Its frames would keep a dead server's rooms in memory.

    def open_in_another_tab(self, gathering: Gathering, player: Player) -> None:
        gathering.players.remove(player)
        gathering.replaced.append(player)
        self._seat(gathering, player.seat, player.token)

    async def _play(self) -> None:
        while True:
            if gathering := await self._make_room():
                self.gatherings.append(gathering)
                while not gathering.deleting and not self._host_of(gathering).told_to_stop:
                    await self._world.sleep(0, 0.2)
                    await self._act(gathering)
            await self._world.sleep(0.05, 0.5)

    async def _make_room(self) -> Gathering | None:
        random, chance = self._world.random, self._world.chance
        mode = random.choice(("solo", "coop", "versus", "race"))
        asked: Json = {"game": "changing" if chance(0.15) else "marks", "mode": mode, "public": chance(0.5)}
        if mode in Table.modes and chance(0.5):
            asked |= {"game": "table", "fair": chance(0.5)}
        asked |= {"daily": True} if mode == "solo" and chance(0.3) else {"options": {"marks": random.randint(3, 14)}}
        if self._has_audience:
            crowd = {"game": "marks", "mode": "crowd", "vote_ms": 300, "options": {"marks": 4}}
            asked = (crowd if chance(0.4) else asked | {"delay_ms": random.choice((0, 1_500, 8_000))}) | {"chat": True}
        reply = await self._fleet.request(self._name, "POST", "/api/rooms", asked)
        if reply.status != 201:
            return None
        if asked.get("delay_ms"):
            self._ledger.delays[reply.json["room"]] = asked["delay_ms"]
        gathering = Gathering(reply.json)
        self._seat(gathering, gathering.made["seat"], gathering.made["token"])
        for _ in range(random.randint(0, 3) + self._has_audience):
            self._watch(gathering)
        for _ in range(0 if asked["mode"] in ("solo", "crowd") else random.randint(0, 2)):
            self._world.spawn(self._join(gathering))
        return gathering

    async def _act(self, gathering: Gathering) -> None:
        roll = self._world.random.random()
        if self._has_audience and self._world.chance(0.9 if gathering.players[0].poll else 0.2):
            self._world.random.choice(gathering.everyone).take_part()
        elif self._has_audience and self._world.chance(0.2):
            self._world.spawn(self._read(gathering))
        elif roll < 0.92:
            present = [player for player in gathering.players if not player.told_to_stop]
            self._move(gathering, self._world.random.choice(present or gathering.players))
        elif roll < 0.93 and sum(not player.told_to_stop for player in gathering.players) < 4:
            self._world.spawn(self._join(gathering))
        elif roll < 0.95:
            if gathering.spectators:
                gathering.spectators.pop(0).leave()
            self._watch(gathering)
        elif roll < 0.99:
            self._world.spawn(self._read(gathering))
        else:
            gathering.deleting = True
            path = f"/api/rooms/{gathering.made['room']}"
            await self._fleet.request(self._name, "DELETE", path, token=gathering.made["token"])

    def _move(self, gathering: Gathering, player: Player) -> None:
        random, chance, host = self._world.random, self._world.chance, self._host_of(gathering)
        if not player.view.room or len(player.unanswered) >= MOST_UNANSWERED:
            return
        phase, at_table = player.view.room["phase"], player.view.room["game"] == "table"
        if at_table and chance(0.8 if phase == "finished" else 0.1):
            self._act_at_table(gathering, player)
        elif phase in ("waiting", "finished") and host.view.room and not host.unanswered and chance(0.8):
            start = {"kind": "room.start", "countdown_ms": random.choice((0, 300))}
            limit = {"time_limit_ms": random.randint(1_000, 4_000)} if chance(0.5) else {}
            host.move(start | limit if phase == "waiting" else {"kind": "room.restart"})
        elif player is host and chance(0.1):
            host.move(self._host_action(gathering))
        else:
            for _ in range(random.choice((1, 1, 3))):
                player.mark(slow=chance(0.1), illegal=chance(0.05), fuse_ms=random.choice((0, 0, 0, 0, 1, 400)))

    def _act_at_table(self, gathering: Gathering, player: Player) -> None:
        room, chance = player.view.room, self._world.chance
        if room["phase"] == "finished":
            player.move({"kind": "room.again", "on": chance(0.95)})
        elif player is self._host_of(gathering):
            if len(room["seats"]) < MOST_SEATS:
                player.move({"kind": "room.add_bot"})
        elif chance(0.3):
            gathering.removed_seats.add(player.seat)
            player.move({"kind": "room.leave"})
        elif player.socket:
            player.step_out(self._world.random.uniform(0.1, 1.5))

    def _host_action(self, gathering: Gathering) -> Json:
        seat = self._world.random.choice(gathering.players).seat
        kind = self._world.random.choice(("end", "restart", "rename", "remove"))
        if kind == "remove":
            gathering.removed_seats.add(seat)
        details = {"rename": {"seat": seat, "name": f"Name {self._people}"}, "remove": {"seat": seat}}
        return {"kind": f"room.{kind}", **details.get(kind, {})}

    async def _join(self, gathering: Gathering) -> None:
        path = f"/api/rooms/{gathering.made['room']}/seats"
        reply = await self._fleet.request(self._name, "POST", path, {"invite": gathering.made["invite"]})
        if reply.status == 201:
            self._seat(gathering, reply.json["seat"], reply.json["token"])

    async def _read(self, gathering: Gathering) -> None:
        """What the room's id shows over HTTP is held to the same checks as a spectator's socket."""
        room, ways = gathering.made["room"], ["", "/replay"]
        if room in self._ledger.delays:
            ways += ["/results", f"/replay?round={self._host_of(gathering).view.room.get('round', 1)}"]
        path = f"/api/rooms/{room}{self._world.random.choice(ways)}"
        reply, view = await self._fleet.request(self._name, "GET", path), RoomView()
        if reply.status == 200 and "results" in reply.json:
            self._ledger.results_read += [
                (room, row["round"], self._ledger.horizon(room)) for row in reply.json["results"]
            ]
        elif reply.status == 200:
            found = reply.json
            for message in [found["start"], *found["steps"]] if "steps" in found else [found]:
                view.apply(message)
                # A race's replay shows everything once the round is over.
                if "steps" not in found or view.room["mode"] != "race":
                    self._ledger.check_view(f"A reader of {path}", None, view)

    def _host_of(self, gathering: Gathering) -> Player:
        return next(player for player in gathering.players if player.seat == gathering.made["seat"])

    def _seat(self, gathering: Gathering, seat: str, token: str) -> None:
        name, room = self._new_name(f"seat {seat}"), gathering.made["room"]
        gathering.players.append(Player(self._world, self._fleet, self._ledger, name, room, seat, token))

    def _watch(self, gathering: Gathering) -> None:
        name, room = self._new_name("spectator"), gathering.made["room"]
        gathering.spectators.append(spectator := Spectator(self._world, self._fleet, self._ledger, name, room))
        if self._has_audience:
            self._world.spawn(self._give_player(spectator))

    async def _give_player(self, spectator: Spectator) -> None:
        if (reply := await self._fleet.request(self._name, "POST", "/api/players", {})).status == 201:
            spectator.key = reply.json["key"]
            if spectator.socket:
                spectator.step_out(0)

    def _new_name(self, role: str) -> str:
        self._people += 1
        return f"{self._name}.{self._people} ({role})"
