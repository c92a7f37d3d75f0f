import pytest

from core.errors import KithError
from core.onet import read as reading
from core.onet.read import is_onet, read
from core.onet.reference import Onet
from core.store import onet as stored
from core.store.db import Database
from tests.support.careers import onet_tables, small_onet, zipped


def test_both_layouts_give_the_same_occupations_from_a_zip_or_a_folder(tmp_path):
    for name, text in onet_tables("30.3").items():
        (tmp_path / name).write_bytes(text.replace("\r\n", "\n").encode("utf-8-sig"))
    old, new = read(zipped(onet_tables("30.1"))), read(tmp_path)
    assert (old.name, new.name) == ("O*NET 30.1", "O*NET 30.3")
    assert old.listings == new.listings
    assert old.listings[1].aliases == ("Data Analyst",)
    assert old.listings[1].related == ("13-1111.00", "15-1252.00", "15-2051.00")


def test_other_files_are_not_taken_for_onet(tmp_path):
    assert is_onet(zipped(onet_tables()))
    assert not any(map(is_onet, [tmp_path, b"", zipped({"Connections.csv": "a"})]))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("Job Zones.txt", None, "Job Zones.txt is missing"),
        ("Job Zones.txt", "", "no column"),
        ("Job Zones.txt", "O*NET-SOC Code\tJob Zone\r\n", "no rows"),
        ("Job Zones.txt", "O*NET-SOC Code\tJob Zone\r\n15-20", "cut short at line 2"),
        ("Job Zones.txt", "O*NET-SOC Code\tJob Zone\r\n15-2051.00\thigh", "job zone"),
    ],
)
def test_a_damaged_table_is_named(name, text, cause):
    tables = {key: value for key, value in (onet_tables() | {name: text}).items() if value is not None}
    with pytest.raises(KithError, match=cause):
        read(zipped(tables))


def test_a_truncated_or_oversized_zip_is_refused(monkeypatch):
    with pytest.raises(KithError, match="cannot be read"):
        read(zipped(onet_tables())[:-200])
    monkeypatch.setattr(reading, "MAX_TABLE_BYTES", 100)
    with pytest.raises(KithError, match="is over"):
        read(zipped(onet_tables()))


@pytest.mark.parametrize(
    ("title", "code"),
    [
        ("Senior Data Scientist", "15-2051.00"),
        ("Sr. Software Engineer II", "15-1252.00"),
        ("nurce", "29-1141.00"),
        ("ML engineer", "15-2051.00"),
        ("qwertyuiop", None),
        ("Self-employed", None),
    ],
)
def test_titles_find_their_occupation_after_a_round_trip(title, code):
    onet = Onet.from_bytes(small_onet().to_bytes())
    assert [onet.occupations[match.place].code for match in onet.matches(title)] == [code] * bool(code)


def test_storing_the_same_release_again_changes_nothing(tmp_path):
    database = Database(f"sqlite:///{tmp_path / 'kith.db'}")
    with database.write() as store:
        assert stored.load(store) is None
        assert [stored.save(store, small_onet()) for _ in range(2)] == [True, False]
        assert stored.save(store, Onet.build(read(zipped(onet_tables("30.3")))))
        assert stored.load(store).release == "O*NET 30.3"
    database.close()
