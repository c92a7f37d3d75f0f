"""How much a file may hold, and unpacking that stays within it. docs/files.md states these limits."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from core.errors import KithError

MB = 1_000_000
MAX_BYTES = 600 * MB  # of any file, unpacked
MAX_DOCUMENT_BYTES = 100 * MB  # of one that is parsed whole: a table, a programme, a bibliography
MAX_PACKING = 100  # text packs tenfold, a bomb a thousandfold
ALWAYS_UNPACKED = 10 * MB
MAX_MEMBERS = 10_000
MAX_LINES = 1_100_000  # a workbook may have a million empty rows
MAX_JSON_VALUES = 6_000_000  # in one document; each costs far more memory than its text
MAX_ROWS = 200_000
MAX_COLUMNS = 1_000
MAX_CELLS = 10_000_000
MAX_XML_ELEMENTS = 500_000
MAX_AUTHORS = 5_000
MAX_CV_PAGES = 30
MAX_CV_CHARACTERS = 200_000
MAX_PROFILE_ITEMS = 500


def check(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise KithError(f"The file has more than {limit:,} {what}, which is Kith's limit.")


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise KithError(f"The file is larger than {limit / MB:,.0f} MB, which is Kith's limit for its kind.")


def check_unpacked(size: int, packed: int, limit: int) -> None:
    if size > (room := _room(packed, limit)):
        raise KithError(f"The file unpacks to more than {room / MB:,.0f} MB, the limit for one of its size.")


def _room(packed: int, limit: int) -> int:
    return min(limit, max(ALWAYS_UNPACKED, packed * MAX_PACKING))


def gunzip(data: bytes, limit: int) -> bytes:
    try:
        unpacked = gzip.GzipFile(fileobj=BytesIO(data)).read(_room(len(data), limit) + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise KithError("The gzip file is cut short or damaged. Copy or download it again.") from error
    check_unpacked(len(unpacked), len(data), limit)
    return unpacked


@contextmanager
def open_zip(data: bytes) -> Iterator[ZipFile]:
    """zipfile gives no more of a member than its stated size, so checking the stated sizes is enough."""
    check(data.count(b"PK\x01\x02"), MAX_MEMBERS, "files in it")
    try:
        with ZipFile(BytesIO(data)) as archive:
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise KithError("The zip file is encrypted. Pack it again without a password.")
            if any(member.compress_type not in (0, 8) for member in archive.infolist()):
                raise KithError("The zip file uses an unusual compression. Pack it again as a plain zip.")
            yield archive
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise KithError(
            "The file (a zip, XLSX or DOCX) is cut short or damaged. Save or download it again."
        ) from error
