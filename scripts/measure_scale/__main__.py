"""Measures one server and its Redis on loopback. Needs Linux, two cores, redis-server and the dev extra."""

import argparse
import asyncio
import time

import audiences
import bots
import crowds
import growth
import neighbours
import psutil
import siege
from processes import become_client

import players

MEASUREMENTS = {
    measurement.__name__: measurement
    for measurement in (
        crowds.players_first,
        crowds.sockets,
        crowds.join_storm,
        neighbours.first_click,
        neighbours.hostile,
        siege.siege,
        bots.bots,
        growth.tenfold,
        growth.long_game,
        growth.redis,
        growth.churn,
        players.tickets,
        players.own_rooms,
        audiences.votes,
        audiences.votes_watched,
        audiences.talk,
        audiences.analysis,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser("scripts/measure_scale", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"the default is all of {', '.join(MEASUREMENTS)}")
    names = parser.parse_args().names or list(MEASUREMENTS)
    if unknown := [name for name in names if name not in MEASUREMENTS]:
        parser.error(f"there is no measurement {unknown[0]}")
    become_client()
    for name in names:
        print(f"{name}: {MEASUREMENTS[name].__doc__}", flush=True)
        stolen, began = psutil.cpu_times().steal, time.monotonic()
        figures = asyncio.run(MEASUREMENTS[name]())
        # On a virtual machine, latencies mean little once this is above a few.
        figures["CPU that the host took away, % of a core"] = (
            100 * (psutil.cpu_times().steal - stolen) / (time.monotonic() - began)
        )
        for figure, value in figures.items():
            print(f"    {figure:58}{value:12,.{0 if value > 100 else 2}f}", flush=True)


if __name__ == "__main__":
    main()
