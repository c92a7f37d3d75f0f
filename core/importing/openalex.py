"""Asks OpenAlex for the works of people with an ORCID, within its rules on paging, rate and budget."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

import httpx
import orjson

from core.errors import KithError
from core.readers import values

MOST_ORCIDS = 100  # a filter takes no more alternatives
PER_PAGE = 100
FIRST_CURSOR = "*"
ATTEMPTS = 4
MAX_WAIT_SECONDS = 60
_FIELDS = "id,title,publication_year,primary_location,authorships,abstract_inverted_index"

Page = dict[str, Any]


class OpenAlex:
    def __init__(self, client: httpx.Client, url: str, key: str) -> None:
        self._client, self._url = client, f"{url.rstrip('/')}/works"
        # In a header, since addresses are logged and the key is also the account's sign-in.
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._spent: KithError | None = None

    def pages(self, orcids: Sequence[str], cursor: str | None) -> Iterator[tuple[Page, str | None]]:
        """Each page with the cursor that follows it, which is None after the last."""
        query = {"filter": f"authorships.author.orcid:{'|'.join(orcids)}", "select": _FIELDS}
        while cursor:
            page = self._get({**query, "per_page": str(PER_PAGE), "cursor": cursor})
            following = values.mapping(page.get("meta")).get("next_cursor")
            cursor = str(following) if following and following != cursor and page["results"] else None
            yield page, cursor

    def _get(self, query: dict[str, str]) -> Page:
        for attempt in range(1, ATTEMPTS + 1):
            if self._spent:
                raise self._spent
            wait = 2**attempt
            try:
                response = self._client.get(self._url, params=query, headers=self._headers)
                self._note_budget(response)
                if response.is_success:
                    return _page(response.content)
                problem = f"it answered {response.status_code} {response.reason_phrase}"
                if response.status_code in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
                    raise KithError(f"OpenAlex refused the request: {problem}. Check KITH_OPENALEX_KEY.")
                if response.status_code != httpx.codes.TOO_MANY_REQUESTS and not response.is_server_error:
                    break
                if (asked := response.headers.get("Retry-After", "")).isdecimal():
                    wait = int(asked)
            except (httpx.InvalidURL, httpx.UnsupportedProtocol) as error:
                raise KithError(f"KITH_OPENALEX_URL cannot be used: {error}.") from error
            except (httpx.HTTPError, ValueError) as error:
                problem = str(error) or "it did not answer in time"
            if wait > MAX_WAIT_SECONDS:
                break
            if attempt < ATTEMPTS and not self._spent:
                time.sleep(wait)
        raise self._spent or KithError(f"OpenAlex could not be read: {problem}.")

    def _note_budget(self, response: httpx.Response) -> None:
        """A 429 means too many requests a second, or a spent budget. Only the first is worth a retry."""
        remaining = response.headers.get("X-RateLimit-Remaining", "")
        if remaining.replace(".", "").isdecimal() and float(remaining) == 0:
            reset = response.headers.get("X-RateLimit-Reset", "")
            when = f"in {int(reset) / 3600:.1f} hours" if reset.isdecimal() else "at midnight UTC"
            more = "" if self._headers else " A free key in KITH_OPENALEX_KEY gives ten times as much."
            self._spent = KithError(f"OpenAlex's budget for today is spent, and starts again {when}.{more}")


def _page(body: bytes) -> Page:
    page = values.mapping(orjson.loads(body))
    if not isinstance(page.get("results"), list):
        raise ValueError("its answer holds no results")
    return page
