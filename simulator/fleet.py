"""The servers of one run, behind a load balancer that picks any. One that ends is started again."""

from itertools import count

from kibitz_protocol.views import Json
from simulator.database import Database
from simulator.game import RELEASES
from simulator.network import Reply, request
from simulator.server import Server, Site
from simulator.world import World


class Fleet:
    def __init__(self, world: World, database: Database, site: Site, size: int) -> None:
        self._world, self._database, self._site = world, database, site
        self._numbers = count(1)
        self.release = RELEASES[0]
        """Of the servers that start from now on."""
        self.servers: list[Server] = []
        for _ in range(size):
            self.start_one()

    def start_one(self) -> Server:
        name = f"server {next(self._numbers)}"
        server = Server(self._world, self._database, self._site, name, self.release)
        server.on_death[lambda: self._replace(server)] = None
        self.servers.append(server)
        return server

    def pick(self) -> Server | None:
        return self._world.random.choice(self.servers) if self.servers else None

    async def request(
        self, address: str, method: str, path: str, body: Json | None = None, **credentials: str
    ) -> Reply:
        server = self.pick()
        return await request(self._world, server, address, method, path, body, **credentials) if server else Reply(0)

    def _replace(self, server: Server) -> None:
        self.servers.remove(server)
        if self._world.loop.alive:
            self._world.loop.call_later(self._world.random.uniform(0.05, 1), self.start_one)
