"""The text of a PDF or a DOCX file.

A few kilobytes of either can swell to gigabytes or keep a parser busy for ever, so it is read by a process
of its own (this module, run as a script) that is short of memory and time.
"""

import re
import subprocess
import sys
from contextlib import suppress
from io import BytesIO
from typing import Literal
from zipfile import ZipFile

from core.errors import KithError
from core.readers import limits

MAX_SECONDS = 15
MAX_MEMORY = 500 * limits.MB
_REFUSED = 3  # the exit status that comes with a message for the user
_LINKS = b"http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_TOO_HEAVY = "The document takes more time or memory to read than Kith's limit. Paste its text instead."


def text_of(data: bytes, kind: Literal["pdf", "docx"]) -> str:
    try:
        command = [sys.executable, "-P", "-m", __name__, kind]
        done = subprocess.run(command, input=data, capture_output=True, timeout=MAX_SECONDS, check=False)
    except subprocess.TimeoutExpired as error:
        raise KithError(_TOO_HEAVY) from error
    text = done.stdout.decode(errors="replace")
    if done.returncode:
        raise KithError(text if done.returncode == _REFUSED else _TOO_HEAVY)
    return text


def _pdf(data: bytes) -> str:
    from pdfminer.high_level import extract_text
    from pdfminer.layout import LAParams
    from pdfminer.pdfdocument import PDFEncryptionError
    from pdfminer.pdfpage import PDFPage

    try:
        pages = PDFPage.get_pages(BytesIO(data), maxpages=limits.MAX_CV_PAGES + 1)
        limits.check(sum(1 for _ in pages), limits.MAX_CV_PAGES, "pages")
        # A narrower margin than the default keeps a row of skill "chips" apart.
        text = extract_text(BytesIO(data), laparams=LAParams(char_margin=1.5, all_texts=True))
    except KithError:
        raise
    except PDFEncryptionError as error:
        raise KithError("The PDF is encrypted. Save it again without a password.") from error
    except MemoryError as error:
        raise KithError(_TOO_HEAVY) from error
    except Exception as error:  # pdfminer lets through whatever a broken structure trips
        raise KithError("The PDF is cut short or damaged. Save it again, or paste its text.") from error
    return re.sub(r"\(cid:\d+\)", " ", text)  # a glyph with no letter behind it, usually an icon


def _with_links_declared(data: bytes) -> BytesIO:
    """docx2python needs the prefix for links, which a document that has none may leave out."""
    with ZipFile(BytesIO(data)) as archive, ZipFile(packed := BytesIO(), "w") as copy:
        for name in archive.namelist():
            part = b"" if "/media/" in name else archive.read(name)
            if b"xmlns:r=" not in part:
                part = part.replace(b"xmlns:w=", b'xmlns:r="%s" xmlns:w=' % _LINKS, 1)
            copy.writestr(name, part)
    return packed


def _docx(data: bytes) -> str:
    from docx2python import docx2python
    from docx2python.iterators import iter_at_depth

    try:
        with docx2python(_with_links_declared(data), duplicate_merged_cells=False) as document:
            paragraphs = [*iter_at_depth(document.header, 4), *iter_at_depth(document.body, 4)]
    except MemoryError as error:
        raise KithError(_TOO_HEAVY) from error
    except Exception as error:  # as with pdfminer
        raise KithError("The DOCX file is damaged. Save it again, or paste its text.") from error
    if not "".join(paragraphs).strip():
        raise KithError("The DOCX file has no text: it is damaged, or holds a scan. Paste the text instead.")
    return re.sub(r"</?a\b[^>]*>|----[^\n]{0,200}?----", "", "\n".join(paragraphs))


if __name__ == "__main__":
    with suppress(ImportError, ValueError):  # Windows has no such limit, and macOS may refuse it
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    try:
        extracted = {"pdf": _pdf, "docx": _docx}[sys.argv[1]](sys.stdin.buffer.read())
        limits.check(len(extracted), limits.MAX_CV_CHARACTERS, "characters of text")
        sys.stdout.buffer.write(extracted.encode(errors="replace"))
    except KithError as refusal:
        sys.stdout.buffer.write(str(refusal).encode())
        sys.exit(_REFUSED)
