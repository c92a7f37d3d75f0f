"""The `kith` command. Its modules import the heavy libraries only inside the commands that need them."""

import gc
import sys
from importlib import import_module
from io import TextIOWrapper
from pkgutil import iter_modules

import click

from adapters.cli.options import Kith, shared_options


@click.group(cls=Kith, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="kithbot")
@shared_options
def main(community: str | None, as_json: bool) -> None:
    """Kith tells people whom to meet and where their career can go. Start with: kith demo"""
    # Loading makes a million long-lived objects, and the default of 700 spends a sixth of the time on them.
    gc.set_threshold(100_000)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a pipe on Windows has no "→"


for _module in iter_modules(__path__):
    for _command in getattr(import_module(f"{__name__}.{_module.name}"), "COMMANDS", ()):
        main.add_command(_command)
