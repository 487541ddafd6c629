"""Redis with a password, with TLS, and as a cluster of real nodes."""

import time

import redis
import trustme

from support.processes import Redis, free_port

SLOTS = 16_384
PASSWORD = "s3cret/pass"
PASSWORD_IN_URL = "s3cret%2Fpass"


def wait_until(condition):
    give_up = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < give_up, "Redis did not get there in 60 s"
        time.sleep(0.02)


class Node(Redis):
    """A Redis with a folder of its own. With `ca` it takes only TLS, and a password too."""

    def __init__(self, folder, *flags, password=False, ca=None):
        folder.mkdir()
        super().__init__(folder, *flags)
        self.scheme, self.login, self.query = "redis", "", ""
        if ca is not None:
            ca.cert_pem.write_to_path(trusted := str(folder / "ca.pem"))
            ca.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(own := str(folder / "own.pem"))
            self.command += f"--port 0 --tls-port {self.port} --tls-auth-clients no --tls-cluster yes".split()
            self.command += ["--tls-cert-file", own, "--tls-key-file", own, "--tls-ca-cert-file", trusted]
            self.scheme, self.query = "rediss", f"?ssl_ca_certs={trusted}"
        if password or ca is not None:
            self.command += ["--requirepass", PASSWORD]
            self.login = f":{PASSWORD_IN_URL}@"
        self.address = f"127.0.0.1:{self.port}"
        self.url = f"{self.scheme}://{self.login}{self.address}{self.query}"
        self._client = redis.Redis.from_url(self.url, decode_responses=True, protocol=2)

    def call(self, *command):
        return self._client.execute_command(*command)


class Cluster:
    """Starts and stops like a `Process`."""

    def __init__(self, folder, *flags, tls=False):
        self._folder, self._flags, self._ca = folder, flags, trustme.CA() if tls else None
        self.nodes = []
        for _ in range(3):
            self._add_node()
        first = self.nodes[0]
        self.url = f"{first.scheme}+cluster://{first.login}{first.address}{first.query}"

    def start(self):
        for place, node in enumerate(self.nodes):
            node.start()
            node.call("CLUSTER", "SET-CONFIG-EPOCH", place + 1)
            node.call("CLUSTER", "ADDSLOTSRANGE", SLOTS * place // 3, SLOTS * (place + 1) // 3 - 1)
            self._introduce(node)
        return self

    def kill(self):
        for node in self.nodes:
            if node.child:
                node.kill()

    def whole(self):
        """Waits until it takes commands. That is 2 s after it starts, in which a test can do other things."""
        wait_until(lambda: all("cluster_state:ok" in node.call("CLUSTER", "INFO") for node in self.nodes))
        return self

    def home_of(self, slot, asking=None):
        ranges = (asking or self.nodes[0]).call("CLUSTER", "SLOTS")
        # While a slot moves, a node can list it under no primary.
        port = next((primary[1] for first, last, primary, *_ in ranges if first <= slot <= last), None)
        return next((node for node in self.nodes if node.port == port), None)

    def add_replica_of(self, primary):
        replica, name = self._add_node().start(), primary.call("CLUSTER", "MYID")
        self._introduce(replica)
        wait_until(lambda: name in replica.call("CLUSTER", "NODES"))
        replica.call("CLUSTER", "REPLICATE", name)
        wait_until(lambda: replica.call("INFO", "replication").get("master_link_status") == "up")
        return replica

    def _add_node(self):
        bus_port = free_port()
        flags = f"--cluster-enabled yes --cluster-port {bus_port} --repl-diskless-sync-delay 0".split()
        self.nodes.append(node := Node(self._folder / f"node-{len(self.nodes)}", *flags, *self._flags, ca=self._ca))
        node.bus_port = bus_port
        return node

    def _introduce(self, node):
        for other in self.nodes[: self.nodes.index(node)]:
            node.call("CLUSTER", "MEET", "127.0.0.1", other.port, other.bus_port)


def replica_of(primary, folder, **how):
    login = ["--masterauth", PASSWORD] if primary.login else []
    tls = ["--tls-replication", "yes"] if primary.query else []
    return Node(folder, "--replicaof", "127.0.0.1", primary.port, *login, *tls, **how)


def in_sync(primary, replicas=1):
    """Waits until that many replicas confirm writes."""
    primary.call("CONFIG", "SET", "repl-diskless-sync-delay", 0)
    wait_until(lambda: primary.call("PUBLISH", "sync", "") == 0 and primary.call("WAIT", replicas, 100) >= replicas)


class Sentinel(Node):
    """Watches a primary under the name `games`. It is its own quorum."""

    def __init__(self, folder, primary, **how):
        super().__init__(folder, **how)
        lines = [f"sentinel monitor games 127.0.0.1 {primary.port} 1", "sentinel down-after-milliseconds games 60000"]
        lines += [f"sentinel auth-pass games {PASSWORD}"] if primary.login else []
        lines += ["tls-replication yes"] if primary.query else []
        (folder / "sentinel.conf").write_text("\n".join(lines) + "\n")
        self.command[1:1] = [str(folder / "sentinel.conf"), "--sentinel"]
        self.command += ["--appendonly", "no"]

    def can_fail_over(self):
        def knows_a_replica():
            replicas = [
                dict(zip(each[::2], each[1::2], strict=True)) for each in self.call("SENTINEL", "REPLICAS", "games")
            ]
            return any(each["master-link-status"] == "ok" for each in replicas)

        wait_until(knows_a_replica)
