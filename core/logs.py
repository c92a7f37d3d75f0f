"""Logging a fault without what the user wrote."""

import logging
import traceback


def log_fault(log: logging.Logger, what: str, error: BaseException) -> None:
    """The error's type and trace. Its message is left out, as it may quote a message or a CV."""
    log.error("%s: %s\n%s", what, type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
