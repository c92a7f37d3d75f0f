"""`kith backup` and `kith restore`."""

import shutil
from zipfile import ZipFile

import pytest
from sqlalchemy import insert, select

from core.store import backups, schema
from core.store.tables import metadata
from tests.support.fair import Fair
from tests.support.kith import Kith


@pytest.fixture
def file(tmp_path):
    return tmp_path / "kith.backup"


@pytest.fixture
def empty(tmp_path):
    with Kith(tmp_path / "empty") as deployment:
        yield deployment


def restore(kith, file, *options, fails=False):
    kith.database.close()
    kith.restart()
    return kith.run("restore", file, *options, fails=fails).output


def rows(kith, but=()):
    with kith.database.read() as store:
        return {
            table.name: store.execute(select(table).order_by(*table.primary_key)).all()
            for table in metadata.sorted_tables
            if table.name not in but
        }


def ada_of(kith):
    return kith.on_slack("UADA", "Ada", "ada@example.org")


def test_a_move_through_sqlite_keeps_every_row_and_the_conversation(meetup, empty, file, tmp_path):
    ada = ada_of(meetup)
    before = ada.say("who should I meet").ids
    steered = ada.say(
        "introduce me to Noor Haddad and say ça va? 👋", "mute", "only social", "who should I meet"
    )
    with meetup.database.write() as store:
        store.execute(insert(metadata.tables["onet"]).values(digest="d", data=bytes(range(256))))
    meetup.run("backup", file)
    assert file.stat().st_mode & 0o777 == 0o600
    with Kith(tmp_path / "between", f"sqlite:///{tmp_path}/between.db") as between:
        restore(between, file, "--moving")
        between.run("backup", file, "--overwrite")
    restore(empty, file, "--moving")
    assert rows(empty, but=("audit", "communities")) == rows(meetup, but=("audit", "communities"))
    assert "restored a backup" in empty.run("audit").stdout

    with empty.database.write() as store:
        store.execute(metadata.tables["onet"].delete())
    ada = ada_of(empty)
    assert steered.names[0] in ada.press("Why 1", steered).text
    assert ada.say("undo", "who should I meet").ids == before != steered.ids
    assert "ça va? 👋" in empty.user("noor").say("thanks").text


@pytest.mark.parametrize("moving", [True, False])
def test_keys_are_never_given_out_again(meetup, empty, file, moving):
    def newcomer(kith, number):
        kith.on_telegram(number, "New").say("hello")
        return rows(kith)["accounts"][-1].key

    given = newcomer(meetup, 1)
    meetup.on_telegram(1, "New").say("delete my data", "yes")
    meetup.run("backup", file)
    given = given if moving else newcomer(meetup, 2)
    restore(empty, file, *["--moving"] * moving)
    assert newcomer(empty, 3) > given


def test_a_backup_is_one_moment_of_a_busy_kith(meetup, empty, file, monkeypatch):
    dump, numbers = backups._dump, iter(range(99))

    def interrupted(*arguments):
        meetup.on_slack(f"U{next(numbers)}", "Newcomer").say("show me")
        return dump(*arguments)

    before = rows(meetup, but=("audit", "communities"))
    monkeypatch.setattr(backups, "_dump", interrupted)
    meetup.run("backup", file)
    restore(empty, file)
    assert rows(empty, but=("audit", "communities")) == before != rows(meetup, but=("audit", "communities"))


def test_a_backup_overwrites_only_a_backup_and_only_when_told(meetup, empty, file, tmp_path):
    meetup.run("backup", file)
    before = {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()}
    for kith, arguments, cause in [
        (meetup, [file], "--overwrite"),
        (meetup, [tmp_path / "people.csv", "--overwrite"], "not an earlier backup"),
        (meetup, [tmp_path / "absent" / "file"], "Cannot write"),
        (meetup, [tmp_path / "part", "--community", "default"], "every community"),
        (empty, [file, "--overwrite"], "is empty"),
    ]:
        assert cause in kith.run("backup", *arguments, fails=True).stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()} == before


def test_data_is_replaced_only_when_told_and_never_under_a_running_kith(meetup, file):
    meetup.run("backup", file)
    ada_of(meetup).say("hello")
    before = rows(meetup)
    assert "Stop every Kith" in meetup.run("restore", file, "--replace", fails=True).stderr
    assert "--replace" in restore(meetup, file, fails=True)
    assert rows(meetup) == before
    restore(meetup, file, "--replace")
    assert rows(meetup)["accounts"] == []


def test_a_bad_backup_changes_nothing(meetup, file, tmp_path):
    def rewritten(name, change):
        with ZipFile(file) as old, ZipFile(tmp_path / "rewritten", "w") as new:
            for each in old.namelist():
                new.writestr(each, change(old.read(each)) if each == name else old.read(each))
        return (tmp_path / "rewritten").read_bytes()

    meetup.run("backup", file)
    ada_of(meetup).say("hello")
    good, before = file.read_bytes(), rows(meetup)
    middle = good.index(b"people.jsonl") + 99
    for data, cause in [
        (b"", "not a Kith backup"),
        (good[:-30], "cut short"),
        (good[:middle] + bytes([good[middle] ^ 1]) + good[middle + 1 :], "damaged"),
        (rewritten(backups.MANIFEST, lambda text: text.replace(b'"0001"', b'"9999"')), "newer Kith"),
        (rewritten(backups.MANIFEST, lambda text: b"[]"), "damaged"),
        (rewritten("speakers.jsonl", lambda text: text.partition(b"\n")[2]), "damaged"),
        (rewritten("speakers.jsonl", lambda text: text.replace(b"[1,", b"[999,")), "damaged"),
    ]:
        (tmp_path / "bad").write_bytes(data)
        (line,) = restore(meetup, tmp_path / "bad", "--replace", fails=True).splitlines()
        assert cause in line
        assert rows(meetup) == before
    assert "Cannot read" in restore(meetup, tmp_path / "absent", fails=True)


def test_a_backup_of_an_earlier_release_is_migrated(meetup, empty, file, tmp_path, monkeypatch):
    meetup.run("backup", file)
    *_, last = schema.known_versions()
    migrations = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
    (migrations / "versions" / "9000_shout.py").write_text(
        f"from alembic import op\nrevision, down_revision = '9000', {last!r}\n"
        "def upgrade():\n    op.execute('UPDATE people SET name = upper(name)')\n"
    )
    monkeypatch.setattr(schema, "MIGRATIONS", migrations)
    restore(empty, file)
    assert "ADA QUILL" in empty.run("people").stdout


def test_whoever_left_since_the_backup_stays_gone(meetup, file, tmp_path):
    ada, stranger = ada_of(meetup), meetup.on_telegram(7, "Stranger")
    guest = meetup.on_slack("UZED", "Zed Guest")
    ada.say("hello"), stranger.say("I'm interested in zeppelins"), guest.say("show me")
    meetup.run("backup", file)
    for user in (ada, stranger, guest):
        user.say("delete my data", "yes")
    meetup.run("erase", "tomas", "--yes")
    assert "Carried over 4 erasures" in restore(meetup, file, "--replace")
    meetup.run("import", tmp_path / "people.csv")
    held = repr(rows(meetup))
    assert [word for word in ("Quill", "Berg", "zeppelins", "Zed", "UADA") if word in held] == []
    assert "Haddad" in held


def test_hides_blocks_mutes_and_refusals_since_the_backup_hold(meetup, file):
    ada, noor, tomas, sam, lena = map(meetup.user, ("ada", "noor", "tomas", "sam", "lena"))
    assert {"noor", "tomas"} <= set(ada.say("who should I meet").ids)
    meetup.run("backup", file)
    noor.say("hide me"), tomas.say("block Ada Quill"), lena.say("mute")
    ada.say("introduce me to Sam Okafor")
    assert sam.letters() and "Declined" in sam.say("decline").text
    restore(meetup, file, "--replace")
    assert not {"noor", "tomas"} & set(ada.say("who should I meet").ids)
    assert "Unmuted" in lena.say("unmute").text
    meetup.wait(days=8)
    assert "I'll ask Sam" in ada.say("introduce me to Sam Okafor").text and not sam.letters()


def test_a_mistaken_purge_can_be_taken_back(meetup, file):
    before = ada_of(meetup).say("only social", "who should I meet").ids
    meetup.run("backup", file)
    meetup.run("purge", "--yes")
    assert "no record of the time since" in restore(meetup, file, "--replace")
    assert ada_of(meetup).say("who should I meet").ids == before


@pytest.mark.parametrize(("options", "sent"), [((), 0), (("--moving",), 12)])
def test_what_waited_is_sent_only_on_the_hosts_word(kith, file, options, sent):
    fair = Fair(kith)
    fair.preview()
    fair.organizer.press("Confirm broadcast")
    kith.run("backup", file)
    said = restore(kith, file, "--replace", *options)
    assert len(fair.deliver()) == sent
    assert ("12 waiting messages and 1 unfinished broadcast" in said) == (not sent)


@pytest.mark.parametrize("linked_anew", [False, True])
def test_an_account_that_was_unlinked_since_the_backup_stays_so(meetup, file, linked_anew):
    ada, impostor = ada_of(meetup), meetup.on_telegram(7, "Stranger")
    ada.say("hello"), impostor.say(meetup.json("invite", "tomas")[0]["code"])
    meetup.run("backup", file)
    meetup.run("unlink", "telegram:7")
    if linked_anew:
        impostor.say(meetup.json("invite", "sam")[0]["code"])
    restore(meetup, file, "--replace")
    assert b"tomas@example.org" not in impostor.say("export my data").file
    assert b"ada@example.org" in ada.say("export my data").file
