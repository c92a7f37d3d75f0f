"""A file that cannot be used gets a message that names the cause."""

import gzip
import json
import zlib
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import KithError
from core.readers.detect import read
from core.readers.options import Options
from tests.support.files import linkedin, papers, pdf, schedule, workbook, zipped

BOOK = workbook(People=[["Name"], ["Ada Quill"]])
LOCKED = b"/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%s)/U(%s)>>" % (b"o" * 32, b"u" * 32)
ENTITIES = '<!DOCTYPE schedule [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><schedule>&b;</schedule>'


def encrypted_zip():
    data = bytearray(zipped({"Connections.csv": "x"}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


def pdf_bomb():
    packer = zlib.compressobj(1)
    return pdf(stream=b"".join(packer.compress(b" " * 10**6) for _ in range(520)) + packer.flush())


FAULTS = {
    "empty": (lambda: b"", "empty"),
    "blank": (lambda: b" \r\n", "empty"),
    "prose": (lambda: b"Dear all,\nsee you on Monday.", "does not recognise"),
    "letter": (lambda: b"Please send your name\nto the desk\nby Monday", "does not recognise"),
    "no header": (lambda: b"Ada Quill,Chair\nBo Lind,Speaker\nCy Marr,Guest", "does not recognise"),
    "commented JSON": (lambda: b'// mine\n{"basics": {\n"name": "Ada"}}', "JSON .* line 1"),
    "header only": (lambda: b"Name,Email\n", "only a header"),
    "open quote": (lambda: b'Name,Company\nAda Quill,"KTH\nBo Lind,MIT', "Line 2 .* quotation"),
    "extra cell": (lambda: b"Name,Company\nAda Quill,Acme, Inc.", "Line 2 has more cells"),
    "cut row": (lambda: b"Name,Company\n" + b"Ada Quill,KTH\n" * 4 + b"Bo Li", "cut short"),
    "one id twice": (lambda: b"id,name\n1,Ada Quill\n1,Bo Lind", "two people"),
    "cut JSON": (lambda: papers(A=["Ada"], B=["Bo"]).encode()[:-9], "line 2"),
    "deep JSON": (lambda: b"[" * 100_000 + b"]" * 100_000, "broken"),
    "cut gzip": (lambda: gzip.compress(b"Name\nAda Quill")[:-6], "cut short"),
    "gzip bomb": (lambda: gzip.compress(b"\n" * 30_000_000), "unpacks to more"),
    "zip bomb": (lambda: zipped({"Connections.csv": b"\n" * 30_000_000}), "unpacks to more"),
    "DOCX bomb": (lambda: zipped({"word/document.xml": b" " * 30_000_000}), "unpacks to more"),
    "cut workbook": (lambda: BOOK[:-200], "cut short"),
    "hollow workbook": (lambda: zipped({"xl/workbook.xml": "<"}), "damaged"),
    "hollow DOCX": (lambda: zipped({"word/document.xml": "<"}), "damaged"),
    "encrypted zip": (encrypted_zip, "encrypted"),
    "encrypted workbook": (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "password"),
    "XML entities": (ENTITIES.encode, "entities"),
    "cut XML": (lambda: b"<schedule><day>", "cut short"),
    "web page": (lambda: b"<!DOCTYPE html><html></html>", "web page"),
    "cut BibTeX": (lambda: b"@article{a, title={One}}\n@article{b, title={Tw", "cut short"),
    "scan": (pdf, "scan"),
    "long PDF": (lambda: pdf(["Experience"], pages=31), "30 pages"),
    "cut PDF": (lambda: pdf(["Experience"])[:150], "cut short"),
    "encrypted PDF": (lambda: pdf(["Experience"], trailer=LOCKED), "encrypted"),
    "PDF bomb": (pdf_bomb, "time or memory"),
    "PDF that is no CV": (lambda: pdf(["Your invoice for March is attached."]), "not read as a CV"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_cause_is_named(fault):
    make, cause = FAULTS[fault]
    with pytest.raises(KithError, match=cause):
        read(make())


def test_a_file_past_the_size_limit_is_refused():
    with pytest.raises(KithError, match="larger than 1 MB"):
        read(b"Name\n" + b"Ada Quill\n" * 100_001, Options(max_bytes=1_000_000))


WHOLE = [
    BOOK,
    linkedin([("Ada", "Quill", "Acme", "Engineer")]),
    schedule(Graphs=["Ada Quill"]).encode(),
    b'Name,Email,Status\n"Quill, Ada",a@x.org,paid\n',
    b'@article{a, title={T $k$ \\emph{x}}, author={{\\"O}st, Zo and others}}',
    b"#index 1\n#* Title\n#@ Ada Quill;Bo Lind\n#o KTH;-\n",
    b"Ada Quill\nExperience\nNurse at Mercy, 2019 - now\nEducation\nBSc, Leeds University\nSkills: a, b",
]


@given(st.sampled_from(WHOLE), st.integers(0, 5000), st.integers(0, 20), st.binary(max_size=4))
def test_damage_never_gives_anything_but_a_result_or_a_message(data, start, length, junk):
    start %= len(data)
    with suppress(KithError):
        assert read(data[:start] + junk + data[start + length :]).format


KEYS = """schedule conference days rooms persons sessions speakers fullName basics work skills keywords name
title id authors authorships author results meta abstract_inverted_index""".split()  # noqa: SIM905
JSON = st.recursive(
    st.none() | st.integers(0, 9) | st.sampled_from(["", "Ada Quill"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=5),
)


@given(st.dictionaries(st.sampled_from(KEYS), JSON, min_size=2))
def test_json_of_the_wrong_shape_never_crashes(document):
    with suppress(KithError):
        assert read(json.dumps(document).encode()).format
