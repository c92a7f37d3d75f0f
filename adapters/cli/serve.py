"""`kith serve`, and the manifest from which a host makes the Slack app."""

import click

from adapters.cli.options import open_database, read_settings


@click.command()
def serve() -> None:
    """Run the bot on every platform that has tokens.

    Slack needs SLACK_BOT_TOKEN and SLACK_APP_TOKEN; Telegram needs TELEGRAM_BOT_TOKEN.
    SIGTERM or Ctrl-C stops it once the replies under way have left.
    """
    import asyncio

    from adapters import serve as server
    from adapters.logs import start_logging

    settings = read_settings()
    database = open_database(settings)
    start_logging()
    asyncio.run(server.serve(settings, database))


@click.command("slack-manifest")
def slack_manifest() -> None:
    """Print the manifest to paste into Slack when you create the app."""
    from adapters.slack.manifest import MANIFEST

    click.echo(MANIFEST, nl=False)


COMMANDS = [serve, slack_manifest]
