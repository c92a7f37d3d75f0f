"""What `kith import` does with each kind of source, under one progress display."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from rich.progress import Progress

from config.settings import Settings
from core import onet
from core.errors import KithError
from core.importing.lists import Mode
from core.importing.report import Report
from core.onet import read as onet_files
from core.readers import detect
from core.readers.batch import Batch
from core.readers.limits import check_size
from core.readers.options import Options
from core.records import Community, Person
from core.store import communities, people
from core.store.db import Database, Transaction
from core.store.importing import store_batches

if TYPE_CHECKING:
    from core.onet.reference import Onet


@dataclass
class Importer:
    settings: Settings
    database: Database
    progress: Progress
    community: str | None
    options: Options
    mode: Mode
    owner: str | None  # whose private data the CVs and LinkedIn archives are
    dry_run: bool

    def __post_init__(self) -> None:
        self._task = self.progress.add_task("Reading")

    def files(self, paths: Sequence[str]) -> list[Report]:
        """Everything is read before anything is written, and the shared part is one transaction."""
        reports: dict[str, Report] = {}
        batches: dict[str, Batch] = {}
        reference = None
        for done, path in enumerate(paths):
            self._show(f"Reading {Path(path).name}", done, len(paths) + 2)
            try:
                if release := self._onet_release(path):
                    reference, reports[path] = _build_onet(release)
                else:
                    batches[path] = self._read(path, self.options)
            except KithError as error:
                raise KithError(f"{path}: {error} Nothing was imported.") from error
        self._apply_decisions(batches)
        own = {
            path: batch
            for path, batch in batches.items()
            if self.owner and (batch.private or batch.is_one_career)
        }
        shared = {path: batch for path, batch in batches.items() if path not in own}
        if self.owner and not own:
            raise KithError("--for goes with a CV or a LinkedIn archive, and no file here is one.")

        self._show("Storing", len(paths), len(paths) + 2)
        with self.database.write() as store:
            place = communities.choose(store, self.community, create=True) if batches else None
            if place and shared:
                reports |= zip(
                    shared, store_batches(store, place, list(shared.values()), mode=self.mode), strict=True
                )
            who = self._find_owner(store, place) if place and own else ""
            if reference:
                from core.store.onet import save

                saved = save(store, reference)
                for path in reports.keys() - batches.keys():
                    reports[path].changed = saved
            if self.dry_run:
                store.rollback()
        if place and shared and not self.dry_run:
            self._show("Building the index", len(paths) + 1, len(paths) + 2)
            self._build_index(place)
        for path, batch in own.items():
            reports[path] = _private_report(batch, who)
            if place and not self.dry_run:
                self._send_as(who, place, Path(path))
        return [reports[path] for path in paths]

    def openalex(self) -> Report:
        import httpx

        from core.importing.openalex import OpenAlex
        from core.readers.openalex import FORMAT
        from core.store import downloads

        with self.database.write() as store:
            place = communities.choose(store, self.community)
            searches = downloads.unfinished(store, place, afresh=self.mode == "replace")
        if self.dry_run:
            waiting = sum(len(search.orcids) for search in searches)
            return Report(
                FORMAT,
                contents=f"The works of {waiting:,} attendees are still to be fetched",
                changed=waiting > 0,
            )
        if not searches:
            return Report(
                FORMAT, contents="Every attendee's works were fetched before (--replace starts over)"
            )
        key = self.settings.openalex_key.get_secret_value() if self.settings.openalex_key else ""
        self._show("Asking OpenAlex", 0, len(searches) + 1)
        with httpx.Client(follow_redirects=True, timeout=60) as client:
            service = OpenAlex(client, self.settings.openalex_url, key)
            report = downloads.fetch(
                self.database,
                place,
                service,
                searches,
                lambda n: self._show("Asking OpenAlex", n, len(searches) + 1),
            )
        self._show("Building the index", len(searches), len(searches) + 1)
        self._build_index(place)
        return report

    def _show(self, doing: str, done: int, total: int | None) -> None:
        self.progress.update(self._task, description=doing, completed=done, total=total)

    def _onet_release(self, path: str) -> onet_files.Release | None:
        if onet_files.is_onet(Path(path)):
            return onet_files.read(Path(path))
        if path == "onet":
            from core.onet.download import download

            packed = download(
                self.settings.onet_url, lambda n, total: self._show("Downloading O*NET", n, total)
            )
            return onet_files.read(packed)
        if Path(path).is_dir():
            raise KithError("That is a folder without O*NET's tables. Name the files in it instead.")
        return None

    def _read(self, path: str, options: Options) -> Batch:
        try:
            check_size(Path(path).stat().st_size, options.max_bytes)
            return detect.read(Path(path).read_bytes(), options)
        except OSError as error:
            raise KithError(f"{error.strerror}.") from error

    def _apply_decisions(self, batches: dict[str, Batch]) -> None:
        """EasyChair keeps authors in one file and decisions in another."""
        if accepted := frozenset(number for batch in batches.values() for number in batch.accepted):
            for path, batch in batches.items():
                if batch.format.startswith("easychair-author"):
                    batches[path] = self._read(path, replace(self.options, accepted=accepted))

    def _find_owner(self, store: Transaction, place: Community) -> Person | str:
        """Where there is nobody yet, the owner is a lone job seeker, who chats as a guest."""
        assert self.owner is not None
        return people.find(store, place, self.owner) if people.size(store, place.key) else self.owner

    def _build_index(self, place: Community) -> None:
        from core.catalog import Catalog

        Catalog(self.database, self.settings.cache_folder).index(place.key)

    def _send_as(self, who: Person | str, place: Community, path: Path) -> None:
        from adapters.terminal import Terminal
        from bot.engine import APOLOGY, Engine
        from bot.messages import Incoming, Uploaded
        from bot.replies import say

        data = path.read_bytes()
        engine = Engine(self.database, self.settings.model_copy(update={"max_upload_bytes": len(data)}))
        sender = Terminal(engine, place, who).identity
        if engine.handle(Incoming(sender, secrets.token_hex(8), Uploaded(path.name, data))) == say(APOLOGY):
            raise KithError(f"{path} could not be stored, through a fault in Kith.")


def _build_onet(release: onet_files.Release) -> "tuple[Onet, Report]":
    from core.onet.reference import Onet

    contents = f"{release.name}, {len(release.listings):,} occupations"
    return Onet.build(release), Report("onet", contents=contents, notes=[onet.ATTRIBUTION])


def _private_report(batch: Batch, who: Person | str) -> Report:
    how = f'--guest "{who}"' if isinstance(who, str) else f"--as {who.id}"
    report = Report(batch.format, people=len(batch.people) + len(batch.contacts), changed=True)
    report.notes.append(f"Private to its owner. To use it: kith chat {how}")
    report.left_out.update(dict(batch.left_out))
    return report
