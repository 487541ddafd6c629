"""Measures each named server in turn under one workload. Needs Linux, two cores, redis-server and Node.js."""

import argparse
import gc
import json
import shlex
import signal
import sys

from httpx import HTTPError
from picows import WSError

from comparison.measuring import Figures, RunFailed, measure
from comparison.servers import PEERS, Server, install_peers, kibitz_servers
from comparison.tables import report
from comparison.workloads import WORKLOADS
from measure_scale.processes import CLIENT_CORE, KIBITZ, SERVER_CORE, become_client

MOST_RUNS, MOST_SECONDS = 25, 60


def parse() -> tuple[argparse.Namespace, dict[str, Server]]:
    known = kibitz_servers("kibitz", KIBITZ) | PEERS
    parser = argparse.ArgumentParser("scripts/compare", description=__doc__)
    add = parser.add_argument
    add("workload", choices=WORKLOADS)
    add("servers", nargs="+", metavar="SERVER", help=f"{', '.join(known)}. The first is compared with the rest.")
    add("--runs", type=int, default=1, help="how often to measure each server (default 1)")
    add("--seconds", type=int, default=8, help="how long to measure, after a quarter as long to warm up (default 8)")
    add(
        "--other",
        type=shlex.split,
        metavar="COMMAND",
        help="another kibitz command, to be named as the servers other, other-fsync and other-sqlite",
    )
    add("--json", action="store_true", help="print a line of JSON for each run of each server, in place of the tables")
    arguments = parser.parse_args()
    if arguments.other:
        known |= kibitz_servers("other", arguments.other)
    if unknown := [name for name in arguments.servers if name not in known]:
        parser.error(f"there is no server {unknown[0]}. Choose from {', '.join(known)}, or see --other")
    if arguments.other and not any(name.startswith("other") for name in arguments.servers):
        parser.error("with --other, name other, other-fsync or other-sqlite among the servers")
    if not 1 <= arguments.runs <= MOST_RUNS:
        parser.error(f"--runs must be from 1 to {MOST_RUNS}")
    if not 1 <= arguments.seconds <= MOST_SECONDS:
        parser.error(f"--seconds must be from 1 to {MOST_SECONDS}")
    if SERVER_CORE == CLIENT_CORE:
        parser.error("the server and the client need a core each")
    return arguments, {name: known[name] for name in arguments.servers}


def main() -> None:
    arguments, servers = parse()
    if servers.keys() & PEERS.keys():
        install_peers()
    become_client()
    # A pause of the client's would count as the server's latency, so garbage is collected only between runs.
    gc.disable()
    runs: dict[str, list[Figures]] = {name: [] for name in servers}
    order = list(servers)
    for run in range(1, arguments.runs + 1):
        for name in order:
            print(f"Run {run} of {arguments.runs}: {name}", file=sys.stderr)
            gc.collect()
            try:
                figures = measure(servers[name], WORKLOADS[arguments.workload], arguments.seconds)
            except (RunFailed, HTTPError, WSError, OSError) as error:
                sys.exit(f"{name} could not be measured: {str(error) or type(error).__name__}")
            runs[name].append(figures)
            if arguments.json:
                rounded = {key: round(value, 4) for key, value in figures._asdict().items()}
                print(json.dumps({"workload": arguments.workload, "server": name, "run": run} | rounded), flush=True)
        # A machine's speed drifts, so no server is always the first.
        order.reverse()
    if not arguments.json:
        print(report(runs))


if __name__ == "__main__":
    # However this is told to stop, it unwinds as for Ctrl-C, which ends the servers.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for stop in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
