"""Runs a function in a process of its own. In a thread, seconds of Python would slow every reply."""

import pickle
import subprocess
import sys
import traceback
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from core.errors import KithError
from core.store.errors import Unavailable

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def apart(function: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
    """All must pickle. Unlike `multiprocessing`, it neither forks nor runs the caller's script again."""
    command, call = [sys.executable, "-P", "-m", __name__], pickle.dumps((function, args, kwargs))
    done = subprocess.run(command, input=call, capture_output=True, check=True)
    outcome: Result | Exception = pickle.loads(done.stdout)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def apart_if(large: bool, function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """A process takes half a second to start, which small work is not worth."""
    return (lambda *args, **kwargs: apart(function, *args, **kwargs)) if large else function


def _answer() -> object:
    function, args, kwargs = pickle.load(sys.stdin.buffer)
    try:
        return function(*args, **kwargs)
    except (KithError, Unavailable) as error:
        return error
    except Exception as error:  # without its message, which may quote what a user sent
        return RuntimeError(f"{type(error).__name__}\n{''.join(traceback.format_tb(error.__traceback__))}")


if __name__ == "__main__":
    import gc

    gc.disable()  # the work makes millions of objects and no cycles
    sys.stdout.buffer.write(pickle.dumps(_answer()))
