"""What a Slack user sent: their words as they typed them, and their files."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from http import HTTPStatus
from typing import Any

from yarl import URL

from adapters.delivery import DOWNLOAD_PATIENCE, Refused, Undeliverable, patiently
from adapters.slack.api import Workspace, faults
from bot.messages import Uploaded
from core.errors import KithError

REWRITTEN = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
MENTION = re.compile(r"<@([UW]\w+)")
UNREADABLE = "Slack wouldn't let me open that file. Please upload it here again, or paste its text."


def as_typed(text: str, name_of: Callable[[str], str | None]) -> str:
    """Undo Slack's rewriting of mentions, links and the three characters that it escapes."""

    def restore(form: re.Match[str]) -> str:
        target, label = form[1], form[2]
        if target.startswith("@"):
            name = name_of(target[1:])
            return (label or target) if name is None else name.replace("&", "&amp;")
        if target.startswith("#"):
            return f"#{label}" if label else target
        return label or re.sub("^!", "@", target.removeprefix("mailto:"))

    return (
        REWRITTEN.sub(restore, text).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").strip()
    )


async def download(
    workspace: Workspace, file: Mapping[str, Any], caption: str, check_size: Callable[[int | None], None]
) -> Uploaded:
    try:
        fetch = partial(_download, workspace, file, check_size)
        name, data = await patiently(fetch, DOWNLOAD_PATIENCE, harmless=True)
    except (Refused, Undeliverable) as fault:
        raise KithError(UNREADABLE) from fault
    return Uploaded(name, data, caption)


async def _download(
    workspace: Workspace, file: Mapping[str, Any], check_size: Callable[[int | None], None]
) -> tuple[str, bytes]:
    client = workspace.client
    with faults():
        if "url_private" not in file:  # Slack Connect sends only the id
            file = (await client.files_info(file=file["id"]))["file"]
        check_size(file.get("size"))
        url = URL(file.get("url_private", ""))
        if file.get("is_external") or not _is_slacks(url, URL(client.base_url)):
            raise KithError("That file is kept outside Slack, where I can't open it. Please upload a copy.")
        # The token goes to Slack alone, so no redirect is followed: it would lead to the sign-in page anyway.
        async with workspace.session.get(
            url,
            headers={"Authorization": f"Bearer {client.token}"},
            allow_redirects=False,
            proxy=client.proxy,
        ) as response:
            sign_in_page = response.content_type == "text/html" and "html" not in (
                f"{file.get('mimetype')} {file.get('filetype')}"
            )
            if response.status != HTTPStatus.OK or sign_in_page:
                raise Refused(f"download: {response.status}")
            data = bytearray()
            async for chunk in response.content.iter_any():
                data += chunk
                check_size(len(data))
    return file.get("name") or "file", bytes(data)


def _is_slacks(url: URL, api: URL) -> bool:
    return url.host == api.host or (url.scheme == "https" and (url.host or "").endswith(f".{api.host}"))
