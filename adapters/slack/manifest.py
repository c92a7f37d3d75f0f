"""The app's manifest, which is the one list of the scopes that Kith needs."""

import json
from importlib.resources import files

MANIFEST = (files("config") / "slack-manifest.json").read_text(encoding="utf-8")
SCOPES: frozenset[str] = frozenset(json.loads(MANIFEST)["oauth_config"]["scopes"]["bot"])
