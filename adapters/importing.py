"""What `kith import` does with each kind of source, under one progress display."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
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
from core.store import accounts, communities, contacts, members, people
from core.store.db import Database, Transaction
from core.store.importing import Import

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
        reports, place = self._import(paths)
        if place and not self.dry_run:  # by now the files' records are out of memory
            self._show("Building the index", len(paths) + 1, len(paths) + 2)
            self._build_index(place)
        return [reports[path] for path in paths]

    def _import(self, paths: Sequence[str]) -> tuple[dict[str, Report], Community | None]:
        """Everything is read before anything is written, and all of it is published in one transaction."""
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
        job, places = Import(list(shared.values()), self.mode), []

        def finish(store: Transaction, place: Community | None) -> None:
            places.append(place)
            if place and own:
                reports.update(self._give(store, place, own))
            if reference:
                from core.store.onet import save

                saved = save(store, reference)
                for path in reports.keys() - batches.keys():
                    reports[path].changed = saved

        if own or (batches and not self.dry_run):  # the owner may be someone whom the other files bring
            stored = job.run(self.database, self._choose, finish, rehearsal=self.dry_run)
            reports |= zip(shared, stored, strict=True)
        else:
            with self.database.write() as store:
                place = self._choose(store) if batches else None
                finish(store, None)
                if self.dry_run:
                    store.rollback()
            if place:
                reports |= zip(shared, job.preview(self.database, place), strict=True)
        return reports, places[-1]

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
            raise KithError("That is a folder. Name the files in it instead (only O*NET comes as a folder).")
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

    def _choose(self, store: Transaction) -> Community:
        return communities.choose(store, self.community, create=True)

    def _build_index(self, place: Community) -> None:
        from core.shelf import Shelf

        Shelf(self.database, self.settings.cache_folder).stock(place.key)

    def _give(self, store: Transaction, place: Community, own: dict[str, Batch]) -> dict[str, Report]:
        """As if the owner had sent them in the terminal. Where there is nobody yet, they chat as a guest."""
        from adapters.terminal import identity_of
        from bot import admission
        from bot.handlers.uploads import take_career
        from bot.turn import Services, Turn

        assert self.owner is not None
        who = people.find(store, place, self.owner) if people.any_in(store, place.key) else self.owner
        account = admission.admit(store, identity_of(place, who)).key
        member = members.join(store, account, place.key)
        if isinstance(who, Person):
            admission.link(store, member, who.key)
        accounts.change(store, account, community=place.key)
        turn = Turn.begin(Services.around(self.database, self.settings), store, datetime.now(UTC), account)
        assert turn is not None
        for path, batch in own.items():
            try:
                take_career(turn, batch)
            except KithError as error:
                raise KithError(
                    f"{path} names no jobs, education or skills. Nothing was imported."
                ) from error
            if batch.contacts:
                contacts.replace(store, account, batch.contacts)
        turn.save()
        return {path: _private_report(batch, who) for path, batch in own.items()}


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
