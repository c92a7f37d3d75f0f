"""Logging a fault without what the user wrote."""

import logging
import traceback

LONGEST_TRACE = 200  # frames, which also ends a chain of causes that loops


def trace_of(error: BaseException | None) -> str:
    """Where it and its causes happened, and their kinds. An error's text may quote a message or a CV."""
    lines: list[str] = []
    while error is not None and len(lines) < LONGEST_TRACE:
        lines = [*traceback.format_tb(error.__traceback__), f"{type(error).__qualname__}\n", *lines]
        error = error.__cause__
    return "".join(lines).rstrip()


def log_fault(log: logging.Logger, what: str, error: BaseException) -> None:
    """Safe under any formatter, which `log.exception` is not."""
    log.error("%s\n%s", what, trace_of(error))
