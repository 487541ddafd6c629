"""The Kibitz side of scripts/compare. The other servers are not installed for tests."""

import sys

import psutil
import pytest

from support.processes import KIBITZ, ROOT, require

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The comparison pins processes to cores")


@pytest.fixture(autouse=True)
def scripts_can_be_imported(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")


def test_every_reveal_is_timed_at_every_socket_across_rounds_and_no_process_is_left():
    from comparison.measuring import measure
    from comparison.servers import kibitz_servers
    from comparison.workloads import Workload

    require("redis-server", "apt install redis-server")
    # A round is 8 reveals and a restart, so each room finishes one while it is measured.
    tiny = Workload(rooms=2, sockets_per_room=3, moves_per_second=20, board_side=4, staggered=True)
    before = psutil.Process().children()
    figures = measure(kibitz_servers("kibitz", KIBITZ)["kibitz"], tiny, seconds=1)
    assert figures.delivered == 1 and 0 < figures.p50_ms <= figures.p99_ms and figures.cpu_us_per_move > 0
    assert set(psutil.Process().children()) <= set(before)


def test_the_tables_give_medians_their_ratios_and_the_worst_delivery():
    from comparison.measuring import Figures
    from comparison.tables import report

    ours = [Figures(cpu, 2, 9, 10, delivered, 8, 0.25) for cpu, delivered in [(900, 1), (300, 0.5), (100, 1)]]
    lines = report({"kibitz": ours, "ws": [Figures(200, 1, 3, 40, 1, 8, 0.25)]}).splitlines()
    rows = [line.replace("|", "").split() for line in lines]
    assert rows[2] == ["kibitz", "300", "2.0", "9.0", "10.0", "0.5000", "8.0", "25%"]
    assert rows[-1] == ["ws", "1.50", "2.00", "3.00", "0.25"]
