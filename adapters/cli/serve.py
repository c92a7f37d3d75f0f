"""`kith serve`, and the manifest from which a host makes the Slack app."""

import click

from adapters.cli.options import open_database, read_settings
from core.errors import KithError

LOOPBACK, PORT = "127.0.0.1", 8080


@click.command()
@click.option(
    "--http", is_flag=True, help="Take the platforms' webhooks, so that several processes can serve."
)
@click.option("--host", metavar="ADDRESS", help=f"With --http: where to listen. Default: {LOOPBACK}.")
@click.option(
    "--port", type=click.IntRange(0, 65535), help=f"With --http. Default: {PORT}; 0 is any free one."
)
def serve(http: bool, host: str | None, port: int | None) -> None:
    """Run the bot on every platform that has tokens.

    Slack needs SLACK_BOT_TOKEN and SLACK_APP_TOKEN; Telegram needs TELEGRAM_BOT_TOKEN.
    With --http, Slack needs SLACK_SIGNING_SECRET in place of the app token, and Telegram also needs
    TELEGRAM_WEBHOOK_SECRET and KITH_PUBLIC_URL.
    SIGTERM or Ctrl-C stops it once the replies under way have left.
    """
    if not http and (host, port) != (None, None):
        raise click.UsageError("--host and --port need --http.")
    import asyncio

    from adapters import serve as server
    from adapters.logs import start_logging
    from adapters.webhooks import Endpoint

    settings = read_settings()
    database = open_database(settings)
    start_logging()
    endpoint = Endpoint(host or LOOPBACK, PORT if port is None else port) if http else None
    asyncio.run(server.serve(settings, database, endpoint))


@click.command("slack-manifest")
@click.option("--http", is_flag=True, help="For `kith serve --http` at KITH_PUBLIC_URL.")
def slack_manifest(http: bool) -> None:
    """Print the manifest to paste into Slack when you create the app."""
    from adapters.slack import manifest
    from adapters.webhooks import public_url

    if not http:
        click.echo(manifest.MANIFEST, nl=False)
        return
    url = public_url(read_settings(), manifest.WEBHOOK_PATH)
    if not (url and url.startswith("https:")):
        raise KithError("Set KITH_PUBLIC_URL to the https:// address at which Slack will reach Kith.")
    click.echo(manifest.for_http(url), nl=False)


COMMANDS = [serve, slack_manifest]
