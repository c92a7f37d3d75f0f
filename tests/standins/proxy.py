"""The way from a platform to `kith serve --http`: its posts, a proxy that spreads them, and its retries."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from threading import Lock
from typing import NamedTuple

import httpx

RETRY_WAITS = (0, 0.2, 1)  # Slack's are 0, 60 and 300 seconds, and Telegram goes on for a day


class Attempt(NamedTuple):
    url: str
    status: int | None
    started: float
    seconds: float


@dataclass
class Post:
    path: str
    body: bytes
    headers: Callable[[], dict]  # made anew for each attempt, as a signature is
    retried: bool = True  # Slack sends a press or a slash command only once
    attempts: list[Attempt] = field(default_factory=list)

    @property
    def acknowledged(self):
        return any(attempt.status == 200 for attempt in self.attempts)


class Proxy:
    def __init__(self, *urls):
        self.urls, self._turns = list(urls), count()
        self.under_way, self._counting = Counter(), Lock()  # requests, by URL
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=100)
        self.client = httpx.Client(trust_env=False, verify=False, timeout=30, limits=limits)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.close()

    def send(self, post, to=0):
        """One attempt at one process. None if it gave no answer."""
        url, started = self.urls[to % len(self.urls)], time.monotonic()
        with self._counting:
            self.under_way[url] += 1
        try:
            response = self.client.post(url + post.path, content=post.body, headers=post.headers())
        except httpx.TransportError:
            response = None
        with self._counting:
            self.under_way[url] -= 1
        post.attempts.append(
            Attempt(url, response and response.status_code, started, time.monotonic() - started)
        )
        return response

    def deliver(self, post, to=None):
        """Send until it is acknowledged, each time to the next process."""
        to = next(self._turns) if to is None else to
        response = self.send(post, to)
        for step, wait in enumerate(RETRY_WAITS if post.retried else (), 1):
            if response and response.is_success:
                break
            time.sleep(wait)
            response = self.send(post, to + step)
        return post

    def health(self, to=0):
        response = self.client.get(f"{self.urls[to]}/health")
        return response.status_code, response.text.strip()
