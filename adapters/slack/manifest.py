"""The app's manifest, which is the one list of the scopes that Kith needs."""

import json
from importlib.resources import files

MANIFEST = (files("config") / "slack-manifest.json").read_text(encoding="utf-8")
SCOPES: frozenset[str] = frozenset(json.loads(MANIFEST)["oauth_config"]["scopes"]["bot"])
WEBHOOK_PATH = "/slack/events"


def for_http(request_url: str) -> str:
    """The same app, posting to this URL in place of Socket Mode."""
    manifest = json.loads(MANIFEST)
    settings = manifest["settings"]
    settings["socket_mode_enabled"] = False
    for feature in ("event_subscriptions", "interactivity"):
        settings[feature]["request_url"] = request_url
    for command in manifest["features"]["slash_commands"]:
        command["url"] = request_url
    return json.dumps(manifest, indent=2) + "\n"
