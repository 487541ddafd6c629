"""The messages of protocol 1, and how a diff changes a view. Shared by the server and the clients."""

from kibitz_protocol.codes import Close, reconnects
from kibitz_protocol.messages import PROTOCOL
from kibitz_protocol.views import FINISHED, BoardView, RoomView, merge_diffs

__all__ = ["FINISHED", "PROTOCOL", "BoardView", "Close", "RoomView", "merge_diffs", "reconnects"]
