"""A log of ids and timings, with neither tokens nor what anyone wrote."""

import logging
import re
from typing import Any

from core.logs import trace_of

# Slack's tokens, Telegram's (which is part of every URL), and the tickets in Slack's socket URLs.
SECRETS = re.compile(r"\b(?:xox[a-z]|xapp)[-.][\w.-]+|\d{3,}(?::|%3A)[\w-]{20,}|(?<=ticket=)[\w-]+")


class Discreet(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        if not record.name.startswith(("adapters", "bot", "charts", "core")):
            record.args = None  # the libraries pass whole updates and server answers here
        record.exc_text = None
        return SECRETS.sub("<secret>", super().format(record))

    def formatException(self, ei: Any) -> str:
        return trace_of(ei[1])


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Discreet("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for package in ("adapters", "bot", "core"):
        logging.getLogger(package).setLevel(logging.INFO)
