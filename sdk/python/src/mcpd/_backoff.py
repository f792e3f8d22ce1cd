"""How long to wait before trying again."""

import random

_jitter = random.SystemRandom()  # leaves the application's seeded sequence alone


def backoff(failures: int) -> float:
    """Seconds to wait after so many failures in a row: from a quarter of a second to half a minute."""
    return min(0.25 * 2.0 ** min(failures, 8), 30) * _jitter.uniform(0.5, 1)
