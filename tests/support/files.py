"""Small files of each kind, made on the spot."""

import io
import json
import zipfile
import zlib

from openpyxl import Workbook


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def zipped(members):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return saved.getvalue()


def pdf(lines=(), pages=1, stream=None, trailer=b""):
    """Each page shows the lines, or draws the given packed stream."""
    shown = b"".join(b"(%s) Tj T* " % line.encode("cp1252") for line in lines)
    stream = stream or zlib.compress(b"BT /F 11 Tf 14 TL 50 780 Td %s ET" % shown)
    font = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 3 0 R/Resources<</Font<</F %s>>>>>>"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count %d/Kids[%s]>>" % (pages, b" ".join(b"%d 0 R" % (4 + n) for n in range(pages))),
        b"<</Length %d/Filter/FlateDecode>>\nstream\n%s\nendstream" % (len(stream), stream),
        *[page % font] * pages,
    ]
    body, index = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, content in enumerate(objects, 1):
        index += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    end = b"trailer\n<</Size %d/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF" % (
        len(objects) + 1,
        trailer,
        len(body),
    )
    return body + index + end


def linkedin(connections, folder=""):
    rows = "".join(
        f"{first},{last},https://example.org/in/{number},,{company},{title},05 Jan 2024\n"
        for number, (first, last, company, title) in enumerate(connections)
    )
    members = {
        "Connections.csv": 'Notes:\n"Some addresses are missing, by choice."\n\n'
        f"First Name,Last Name,URL,Email Address,Company,Position,Connected On\n{rows},,,,,,14 Sep 2023\n",
        "Profile.csv": "First Name,Last Name,Address,Summary\nIlka,Fern,7 Hidden Lane,I like SQL.\n",
        "Positions.csv": "Company Name,Title,Description,Started On\nBrightfen,Data Analyst,,Mar 2022\n",
        "Skills.csv": "Name\nPython\n",
        "messages.csv": "FROM,CONTENT\nSomeone,a private word\n",
    }
    return zipped({folder + name: content for name, content in members.items()})


def papers(**written):
    """From a title and its authors, each "id:Name" or a name alone."""

    def author(spelled):
        identifier, _, name = spelled.rpartition(":")
        return {"id": identifier, "name": name}

    return "\n".join(
        json.dumps({"id": title, "title": title, "year": 2024, "authors": list(map(author, authors))})
        for title, authors in written.items()
    )


def schedule(**talks):
    events = [
        {"id": number, "title": title, "persons": [{"id": 0, "public_name": name} for name in speakers]}
        for number, (title, speakers) in enumerate(talks.items(), 1)
    ]
    return json.dumps({"schedule": {"conference": {"days": [{"rooms": {"Hall": events}}]}}})
