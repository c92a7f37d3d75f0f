import shutil
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest

from core.errors import KithError
from core.onet import download as downloading
from core.onet.download import download

BODY = b"the zip" * 100
WHOLE = (200, {"Content-Length": len(BODY)}, BODY)
CUT_SHORT = (200, {"Content-Length": len(BODY)}, BODY[:10])


@pytest.fixture
def serve():
    """Starts a local server that gives these answers in turn, and gives its address."""
    answers = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, headers, body = answers.pop(0)
            self.send_response_only(status)
            for name, value in headers.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield lambda *given: answers.extend(given) or f"http://127.0.0.1:{server.server_port}/onet.zip"
        server.shutdown()
    assert not answers


def test_a_redirect_is_followed_and_progress_is_told(serve):
    told = []
    url = serve((302, {"Location": "/moved.zip"}, b""), WHOLE)
    assert download(url, lambda *counts: told.append(counts)) == BODY
    assert told[-1] == (len(BODY), len(BODY))


def test_a_rate_limit_a_failure_and_a_broken_transfer_are_waited_out(serve):
    waits = []
    url = serve((429, {"Retry-After": 7}, b""), (503, {}, b""), CUT_SHORT, WHOLE)
    assert download(url, sleep=waits.append) == BODY
    assert waits == [7, 4, 8]


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ([(404, {}, b"")], "404 Not Found"),
        ([(500, {}, b"")] * 4, "500"),
        ([(429, {"Retry-After": 3600}, b"")], "asks to wait 3600 seconds"),
    ],
)
def test_giving_up_names_the_cause_and_the_way_round(serve, answers, cause):
    with pytest.raises(KithError, match=f"{cause}.*kith import FOLDER"):
        download(serve(*answers), sleep=lambda seconds: None)


def test_an_oversized_download_is_stopped(serve, monkeypatch):
    monkeypatch.setattr(downloading, "MAX_BYTES", 100)
    with pytest.raises(KithError, match="is over"):
        download(serve(WHOLE))


def test_the_command_downloads_and_stores_it_or_stores_nothing(serve, kith, shared_data, tmp_path):
    archive = Path(shutil.make_archive(tmp_path / "onet", "zip", shared_data / "career", "onet")).read_bytes()
    kith.env["KITH_ONET_URL"] = serve((404, {}, b""), (200, {"Content-Length": len(archive)}, archive))
    assert "404" in kith.run("import", "onet", fails=True).stderr
    kith.run("import", "onet")
    (resolved,) = kith.json("resolve", "role", input="Registered Nurse")
    assert resolved["matches"][0]["code"] == "29-1141.00"
