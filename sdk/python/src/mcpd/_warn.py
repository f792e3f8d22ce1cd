"""Warnings, which stand in for the exceptions that recording never raises."""

import logging
import time

logger = logging.getLogger("mcpd")
_QUIET_SECONDS = 60
_next_at: dict[str, float] = {}


def warn(template: str, *values: object) -> None:
    """Log each kind of trouble once a minute at most."""
    now = time.monotonic()
    if now >= _next_at.get(template, now):
        _next_at[template] = now + _QUIET_SECONDS
        logger.warning("mcpd: " + template, *values)


def warn_unrecorded(error: Exception) -> None:
    # Only the type, since the message may quote a payload.
    warn("something could not be recorded because of a %s", type(error).__name__)
