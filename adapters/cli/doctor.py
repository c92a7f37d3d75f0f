"""`kith doctor`."""

import click

from adapters.cli.options import print_json, printable, read_settings, shared_options
from core.errors import KithError

COLOURS = {"ok": "green", "note": "yellow", "fault": "red"}


@click.command()
@click.option("--http", is_flag=True, help="Check what `kith serve --http` needs.")
@shared_options
def doctor(http: bool, community: str | None, as_json: bool) -> None:
    """Check settings, database, tokens and scopes, and say how to fix each fault."""
    import asyncio

    from adapters.checkup import Finding, examine
    from config.settings import settings_file

    try:
        settings = read_settings()
    except KithError as error:
        findings = [Finding("settings", "fault", str(error))]
    else:
        source = f"the environment and {settings_file()}" if settings_file().is_file() else "the environment"
        findings = [Finding("settings", "ok", f"from {source}"), *asyncio.run(examine(settings, http=http))]
    for finding in findings:
        if as_json:
            print_json(finding._asdict())
        else:
            status = click.style(f"{finding.status:5}", fg=COLOURS[finding.status])
            click.echo(f"{status}  {finding.check}: {printable(finding.detail)}")
    if faults := sum(finding.status == "fault" for finding in findings):
        raise KithError(f"{faults} of {len(findings)} checks failed.")


COMMANDS = [doctor]
