"""Slow work that a handler needs done while the turn holds no lock.

A handler asks for it with `errand`. The first time, that rolls the handler back and ends the transaction; the
engine does the work and plays the turn again, and this time `errand` gives the result.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

from core.errors import KithError

Result = TypeVar("Result")


@dataclass
class _Postponed(Exception):
    name: str
    work: Callable[[], Any]


@dataclass
class Errands:
    """Those of one message."""

    done: dict[str, Any] = field(default_factory=dict)
    _waiting: _Postponed | None = None

    @contextmanager
    def noted(self) -> Iterator[None]:
        """Goes around the handler and its savepoint. An errand that is not yet done ends the block early."""
        token = _current.set(self)
        try:
            yield
        except _Postponed as postponed:
            self._waiting = postponed
        finally:
            _current.reset(token)

    def run(self) -> bool:
        """Call after the commit. True if there was an errand, so that the turn must be played again."""
        waiting, self._waiting = self._waiting, None
        if waiting:
            try:
                self.done[waiting.name] = waiting.work()
            except KithError as problem:
                self.done[waiting.name] = problem
        return waiting is not None


_current: ContextVar[Errands] = ContextVar("errands")


def errand(name: str, work: Callable[[], Result]) -> Result:
    """`work` opens its own transactions, and is done once a message for each name."""
    done = _current.get().done
    if name not in done:
        raise _Postponed(name, work)
    if isinstance(done[name], KithError):
        raise done[name]
    result: Result = done[name]
    return result
