"""Careers and an O*NET, both invented and small enough to reason about."""

import io
import zipfile

from core.onet.read import read
from core.onet.reference import Onet
from core.records import Entity, Kind, Person

# code, title, zone, aliases, technologies ("!" for in demand), related
OCCUPATIONS = [
    (
        "15-2051.00",
        "Data Scientists",
        4,
        ["Machine Learning Engineer"],
        ["Python!", "R!", "Apache Spark!"],
        [1, 2],
    ),
    ("15-2051.01", "Business Intelligence Analysts", 4, ["Data Analyst"], ["Tableau!", "Python"], [3, 2, 0]),
    ("15-1252.00", "Software Developers", 4, ["Software Engineer"], ["Oracle Java!", "C++!", "Git!"], [0, 4]),
    ("13-1111.00", "Management Analysts", 4, ["Business Consultant"], ["Microsoft Excel!"], [1]),
    ("17-2199.08", "Robotics Engineers", 4, ["Automation Engineer"], ["C++!", "Linux!"], [2]),
    ("29-1141.00", "Registered Nurses", 4, ["Nurse", "Staff Nurse"], ["Epic Systems"], [7, 6]),
    ("29-1171.00", "Nurse Practitioners", 5, ["Family Nurse Practitioner"], ["Epic Systems"], [5]),
    ("29-1141.03", "Critical Care Nurses", 4, ["ICU Nurse"], ["Epic Systems"], [5, 6]),
    ("19-4021.00", "Biological Technicians", 4, ["Biology Laboratory Assistant"], ["Microsoft Excel"], [0]),
]
LAYOUTS = {
    "30.1": ("Alternate Titles", "Alternate Title", "Technology Skills", "Example"),
    "30.3": ("Job Titles", "Job Title", "Software Skills", "Workplace Example"),
}


def onet_tables(release="30.1"):
    titles, title, skills, skill = LAYOUTS[release]
    tables = {
        "Occupation Data": [["Title", "Description"]],
        titles: [[title, "Short Title"]],
        skills: [[skill, "Hot Technology", "In Demand"]],
        "Job Zones": [["Job Zone"]],
        "Related Occupations": [["Related O*NET-SOC Code", "Index"]],
    }
    for rows in tables.values():
        rows[0].insert(0, "O*NET-SOC Code")
    for code, name, zone, aliases, technologies, related in OCCUPATIONS:
        tables["Occupation Data"].append([code, name, f"Do what {name.lower()} do."])
        tables[titles] += [[code, alias, "n/a"] for alias in aliases]
        tables[skills] += [[code, t.rstrip("!"), "Y", "Y" if "!" in t else "N"] for t in technologies]
        tables["Job Zones"].append([code, str(zone)])
        tables["Related Occupations"] += [[code, OCCUPATIONS[o][0], str(n)] for n, o in enumerate(related, 1)]
    text = {f"{name}.txt": "".join("\t".join(row) + "\r\n" for row in rows) for name, rows in tables.items()}
    return text | {"Read Me.txt": f"O*NET {release} Database"}


def zipped(tables):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in tables.items():
            archive.writestr(f"db_text/{name}", text)
    return packed.getvalue()


def small_onet():
    return Onet.build(read(zipped(onet_tables())))


def career(text):
    """ "role:Chef, skill:Baking" as entities."""
    return tuple(
        Entity(Kind(kind), name) for kind, name in (part.split(":") for part in text.split(", ") if part)
    )


def people(*careers):
    return {
        key: Person(f"p{key}", f"Person {key}", entities=career(text)) for key, text in enumerate(careers, 1)
    }
