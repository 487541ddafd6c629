import random

from kibitz_protocol import Close

FIRST_S = 0.1
LONGEST_S = 5.0


def reconnect_delay(failures: int, close_code: int) -> float:
    """Seconds to wait after this many failures in a row. The jitter keeps a crowd from coming back at once."""
    slowly = close_code in (Close.RATE_LIMITED, Close.HALTED)
    ceiling = LONGEST_S if slowly else min(LONGEST_S, FIRST_S * 2 ** min(failures, 10))
    return random.uniform(ceiling / 2, ceiling)
