"""`kith import openalex` against a local server that pages, fails and runs out of budget."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

ORCID = "0000-0002-1825-0097"
SPENT = (429, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "7200"})
CURSORS = ["*", "a+b/c==", "last"]  # the last page with results still carries a cursor


@pytest.fixture
def service(desk):
    """`faults` gives the status and headers of the nth request."""
    seen = SimpleNamespace(requests=[], faults={})

    class Works(BaseHTTPRequestHandler):
        def do_GET(self):
            query = dict(parse_qsl(urlsplit(self.path).query))
            seen.requests.append(query | {"key": self.headers["Authorization"]})
            status, headers = seen.faults.get(len(seen.requests), (200, {}))
            place = CURSORS.index(query["cursor"])
            author = {"id": "A1", "display_name": "A. Quill", "orcid": f"https://orcid.org/{ORCID}"}
            works = [{"id": f"W{place}", "title": f"Paper {place}", "authorships": [{"author": author}]}]
            page = {"meta": {"next_cursor": CURSORS[(place + 1) % 3]}, "results": works if place < 2 else []}
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(json.dumps(page).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Works) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        desk.kith.env |= {
            "KITH_OPENALEX_URL": f"http://127.0.0.1:{server.server_port}",
            "KITH_OPENALEX_KEY": "k",
        }
        desk.load(f"id,name,orcid\nada,Ada Quill,https://orcid.org/{ORCID}\nbo,Bo Lind,")
        yield seen
        server.shutdown()


def test_works_reach_the_attendee_through_passing_faults_and_are_fetched_once(desk, service):
    service.faults = {1: (429, {"Retry-After": "0"}), 3: (503, {"Retry-After": "0"})}
    assert desk.kith.json("import", "openalex")[0]["papers"] == 2
    assert desk.state()["ada"][1] == ["Paper 0", "Paper 1"]
    first = service.requests[0]
    assert (first["filter"], first["key"]) == (f"authorships.author.orcid:{ORCID}", "Bearer k")
    desk.kith.run("import", "openalex")
    assert len(service.requests) == 5


def test_a_spent_budget_stops_at_once_and_the_next_run_resumes(desk, service):
    service.faults = {2: SPENT}
    assert "2.0 hours" in desk.kith.run("import", "openalex", fails=True).output
    assert desk.state()["ada"][1] == ["Paper 0"]
    desk.kith.run("import", "openalex")
    assert [request["cursor"] for request in service.requests] == ["*", "a+b/c==", "a+b/c==", "last"]
    assert desk.state()["ada"][1] == ["Paper 0", "Paper 1"]


def test_a_refused_key_is_named_and_a_dry_run_asks_nothing(desk, service):
    service.faults = {1: (403, {})}
    desk.kith.run("import", "openalex", "--dry-run")
    assert "KITH_OPENALEX_KEY" in desk.kith.run("import", "openalex", fails=True).output
    assert len(service.requests) == 1


def test_no_filter_holds_more_than_a_hundred_people(desk, service):
    desk.load("id,name,orcid\n" + "".join(f"p{n},Person {n},0000-0000-0000-{n:04}\n" for n in range(150)))
    desk.kith.run("import", "openalex")
    sizes = [request["filter"].count("|") + 1 for request in service.requests if request["cursor"] == "*"]
    assert sizes == [100, 51]
