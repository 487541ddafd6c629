from dataclasses import dataclass


@dataclass(frozen=True)
class Workload:
    rooms: int
    sockets_per_room: int
    """One of them plays, and the others watch."""
    moves_per_second: int
    """In all rooms together."""
    board_side: int
    staggered: bool = False
    """Whether the rooms begin at different points of a round, so that rounds end at a steady rate."""

    @property
    def viewers(self) -> int:
        return self.rooms * self.sockets_per_room


WORKLOADS = {
    "crowd": Workload(rooms=1, sockets_per_room=5000, moves_per_second=5, board_side=16),
    "storm": Workload(rooms=1, sockets_per_room=1000, moves_per_second=50, board_side=40),
    "rooms": Workload(rooms=1000, sockets_per_room=3, moves_per_second=2000, board_side=16),
    "rounds": Workload(rooms=250, sockets_per_room=3, moves_per_second=1000, board_side=8, staggered=True),
}
