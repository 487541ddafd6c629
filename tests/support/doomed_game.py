import os
import signal

from support.authored_games import Alarm, Finish


class Doomed(Alarm):
    """With DOOMED set, its winning move kills the process. A move is applied only once it is stored."""

    name = "doomed"

    def apply(self, action, turn):
        if isinstance(action, Finish) and os.environ.get("DOOMED"):
            os.kill(os.getpid(), signal.SIGKILL)
        super().apply(action, turn)
