"""Fetches O*NET's zip, patiently where the server is busy."""

import time
from collections.abc import Callable

import httpx

from core.errors import KithError

ATTEMPTS = 4
MAX_BYTES = 200_000_000  # the text edition has about 13 MB
MAX_WAIT_SECONDS = 120
_ADVICE = "Try again later, or download the text edition yourself and run: kith import FOLDER"
Progress = Callable[[int, int | None], None]


def download(
    url: str, progress: Progress | None = None, sleep: Callable[[float], None] = time.sleep
) -> bytes:
    """`progress` is told the bytes so far and, where the server gives it, their total."""
    for attempt in range(1, ATTEMPTS + 1):
        wait = 2**attempt
        try:
            with httpx.stream("GET", url, follow_redirects=True, timeout=30) as response:
                if response.is_success:
                    return _body(response, progress)
                problem = f"the server answered {response.status_code} {response.reason_phrase}"
                if response.status_code != httpx.codes.TOO_MANY_REQUESTS and not response.is_server_error:
                    break
                if (asked := response.headers.get("Retry-After", "")).isdecimal():
                    wait = int(asked)
        except (httpx.InvalidURL, httpx.UnsupportedProtocol) as error:
            raise KithError(f"KITH_ONET_URL cannot be used: {error}") from error
        except httpx.HTTPError as error:
            problem = str(error) or "the server did not answer in time"
        if wait > MAX_WAIT_SECONDS:
            problem += f" and asks to wait {wait} seconds"
            break
        if attempt < ATTEMPTS:
            sleep(wait)
    raise KithError(f"O*NET could not be downloaded from {url}: {problem}. {_ADVICE}")


def _body(response: httpx.Response, progress: Progress | None) -> bytes:
    length = response.headers.get("Content-Length", "")
    data = bytearray()
    for chunk in response.iter_bytes():
        data += chunk
        if len(data) > MAX_BYTES:
            raise KithError(
                f"The download is over {MAX_BYTES // 10**6} MB, so it is not O*NET's text edition."
            )
        if progress:
            progress(len(data), int(length) if length.isdecimal() else None)
    return bytes(data)
