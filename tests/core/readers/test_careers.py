"""CVs in the layouts that people use, JSON Resume and LinkedIn archives."""

import json

import pytest

from core.readers.detect import read
from core.records import Contact
from tests.support.files import linkedin, pdf, zipped

CV = """{name}
+44 7700 900123 | maria@example.org | 12 Hidden Lane

{heading}
{jobs}

Education
{degree}

Skills
Languages: Python, C++
• Triage (adult, child); Wound care

References
Jo Referee, Head Nurse, Other Hospital
"""
PARTS = {
    "name": "Maria Lopez",
    "heading": "Experience",
    "jobs": "Charge Nurse, Mercy Hospital, 2021 - Present\nStaff Nurse, Elm Clinic, 2016 - 2021",
    "degree": "BSc in Nursing, Leeds University, 2016",
}


def stated(data):
    (person,) = read(data).people
    return person.name, {(each.kind.value, each.text) for each in person.entities if not each.inferred}


EXPECTED = (
    "Maria Lopez",
    {
        ("role", "Charge Nurse"),
        ("company", "Mercy Hospital"),
        ("role", "Staff Nurse"),
        ("company", "Elm Clinic"),
    }
    | {("degree", "BSc"), ("area", "Nursing"), ("school", "Leeds University")}
    | {("skill", each) for each in ("Python", "C++", "Triage (adult, child)", "Wound care")},
)


@pytest.mark.parametrize(
    ("part", "text"),
    [
        ("name", "M A R I A  L O P E Z"),
        ("name", "Curriculum Vitae\nLast updated May 2026\nMaria Lopez, RN"),
        ("heading", "PROFESSIONAL EXPERIENCE:"),
        ("heading", "## Work history"),
        ("jobs", "Charge Nurse at Mercy Hospital (2021–now)\nStaff Nurse at Elm Clinic (2016–2021)"),
        ("jobs", "- Charge Nurse at Mercy Hospital\n- Staff Nurse at Elm Clinic"),
        (
            "jobs",
            "Mercy Hospital\tAustin, TX\nCharge Nurse\tJan 2021 – Present\n"
            "• Led the Night Manager rota\nElm Clinic\tRemote\nStaff Nurse\t2016 – 2021",
        ),
        (
            "jobs",
            "Charge Nurse\nMercy Hospital\n03/2021 - 04/2024\nRan a ward of thirty beds.\n"
            "Staff Nurse\nElm Clinic\n2016",
        ),
        (
            "jobs",
            "2021-2024 | Charge Nurse | Mercy Hospital | Leeds\n2016-2021 | Staff Nurse | Elm Clinic | York",
        ),
        ("jobs", "Mercy Hospital — Charge Nurse\nElm Clinic — Staff Nurse"),
        ("jobs", "Mercy Hospital\nCharge Nurse\nElm Clinic\nStaff Nurse"),
        (
            "jobs",
            "Mercy Hospital\nCharge Nurse\nMarch 2021 - Present (3 years 2 months)\n"
            "Leeds, England, United Kingdom\nElm Clinic\nStaff Nurse\n2016 - 2021 (5 years)",
        ),
        ("degree", "Leeds University\tCambridge, MA\nBSc Nursing\t2012 – 2016"),
        ("jobs", "Charge Nurse at Mercy Hospital (2021-2024); Staff Nurse at Elm Clinic (2016-2021)"),
        ("jobs", "Charge Nurse\t2021\nMercy Hospital\n• Ran wards in\nLeeds\nStaff Nurse\t2016\nElm Clinic"),
        ("degree", "2016 BSc (Hons) Nursing, Leeds University"),
        ("degree", "BSc, Nursing — Leeds University"),
    ],
)
def test_layouts_of_one_cv_give_one_profile(part, text):
    assert stated(CV.format(**PARTS | {part: text}).encode()) == EXPECTED


def test_a_university_is_a_school_and_no_degree():
    assert stated(b"Ada Quill\nEducation\nUniversity of Bath")[1] == {("school", "University of Bath")}


def test_a_pdf_gives_the_same_and_no_contact_details():
    data = pdf(CV.format(**PARTS).splitlines())
    assert stated(data) == EXPECTED
    assert not any(secret in repr(read(data)) for secret in ("7700", "maria@", "Hidden Lane", "Referee"))


def test_json_resume_in_its_old_spelling_with_skill_groups():
    resume = {
        "Basics": {"Name": "Ada Quill"},
        "work": [{"company": "Acme", "position": "Engineer", "endDate": ""}],
        "skills": [{"name": "Web", "keywords": ["HTML"]}, "SQL"],
    }
    expected = {("role", "Engineer"), ("company", "Acme"), ("skill", "HTML"), ("skill", "SQL")}
    assert stated(json.dumps(resume, indent=1).encode("utf-16")) == ("Ada Quill", expected)


def test_a_repacked_archive_gives_the_owner_and_the_connections_and_nothing_else():
    batch = read(linkedin([("Ada", '"Quill, PhD"', "Acme", "Engineer")] * 2, folder="export/"))
    assert batch.private
    assert batch.contacts == (Contact("Ada Quill", "Acme", "Engineer"),) * 2
    assert [each.text for each in batch.people[0].entities] == ["Data Analyst", "Brightfen", "Python", "SQL"]
    assert not any(secret in repr(batch) for secret in ("private word", "Hidden Lane", "example.org"))


@pytest.mark.parametrize(
    "parts",
    [
        {
            "jobs": "Employer: Mercy Hospital\nPosition: Charge Nurse\nDates: 2021 to date\n"
            "Employer: Elm Clinic\nPosition: Staff Nurse\nDates: 2016 to 2021"
        },
        {
            "jobs": "Mercy Hospital\nCharge Nurse\n2021 - Present\nSan Francisco Bay Area\n"
            "Elm Clinic\nStaff Nurse\n2016 - 2021"
        },
        {
            "jobs": "Mercy Hospital\nCharge Nurse, Jan '21 - Present\n"
            "Elm Clinic\nStaff Nurse, May '16 - Dec '20"
        },
        {
            "jobs": "Working as Charge Nurse at Mercy Hospital since 2021\n"
            "Worked as a Staff Nurse with Elm Clinic from 2016 to 2021"
        },
        {"heading": "2. Work Experience"},
        {"degree": "**BSc** (Hons) Nursing 2:1, **Leeds University**, 2016"},
    ],
)
def test_the_wording_round_a_fact_is_not_kept(parts):
    assert stated(CV.format(**PARTS | parts).encode()) == EXPECTED


@pytest.mark.parametrize("award", ["PGCE", "NVQ Level 3", "HND"])
def test_a_professional_qualification_stands_as_a_degree(award):
    _, held = stated(CV.format(**PARTS | {"degree": f"{award} Nursing, Leeds University, 2016"}).encode())
    assert held == EXPECTED[1] - {("degree", "BSc")} | {("degree", award)}


@pytest.mark.parametrize(
    "after",
    ["Additional Information\nMarried", "Hobbies & Other\nBaking", "Interests: chess", "Referees on request"],
)
def test_personal_matters_after_the_skills_are_no_skills(after):
    assert stated(CV.format(**PARTS).replace("References", f"{after}\nReferences").encode()) == EXPECTED


def test_a_docx_from_a_plain_generator_is_read():
    schemas = "http://schemas.openxmlformats.org"
    lines = CV.format(**PARTS).splitlines()
    body = "".join(f"<w:p><w:r><w:t>{line}</w:t></w:r></w:p>" for line in lines)
    members = {
        "_rels/.rels": f'<Relationships xmlns="{schemas}/package/2006/relationships"><Relationship Id="r1" '
        f'Type="{schemas}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/>'
        "</Relationships>",
        "word/document.xml": f'<w:document xmlns:w="{schemas}/wordprocessingml/2006/main">'
        f"<w:body>{body}</w:body></w:document>",
    }
    assert stated(zipped(members)) == EXPECTED


@pytest.mark.parametrize(
    ("lines", "employers"),
    [
        ("Self-Employed\nQuill Studio\n2019 - 2021", ["Quill Studio"]),
        ("Designer\nSelf employed\n2019 - 2021", []),
        ("DRI, Team Lead, TLM\nSearch, Maps, Payments\n2012 - 2021", []),
        ("DRI, Team Lead, TLM\nGlobex\n2012 - 2021", ["Globex"]),
        ("Senior Analyst, Pricing\t2021 - 2026\nGlobex Insurance, Columbus, OH", ["Globex Insurance"]),
        ("Senior Analyst, Pricing\nGlobex Insurance, Columbus, OH\n2021 - 2026", ["Globex Insurance"]),
        ("Analyst, Risk\t2021 - 2026\nGlobex Ltd", ["Globex Ltd"]),
        ("Analyst, Globex\t2021 - 2026\nColumbus, OH", ["Globex"]),
        ("Analyst, Globex\t2021 - 2026\nPayments Team", ["Globex"]),
        ("Analyst, Globex\t2021 - 2026\nInitech Ltd\nClerk\t2019", ["Globex", "Initech Ltd"]),
        ("Team Lead\nGlobex, Search, Leeds\n2012 - 2021", ["Globex"]),
    ],
)
def test_terms_of_work_and_rows_of_teams_are_no_employers(lines, employers):
    (person,) = read(f"Ada Quill\nExperience\n{lines}\nSkills\nSQL".encode()).people
    assert [entity.text for entity in person.entities if entity.kind == "company"] == employers


def test_a_skill_is_read_without_its_level_and_despite_a_long_bracket():
    skills = "Advanced Excel (VLOOKUP, pivot tables, VBA), some Python, Visual Basic, Basic Life Support"
    (person,) = read(f"Ada Quill\nEducation\nB.S.B.A., Finance\nSkills\n{skills}".encode()).people
    texts = {entity.text for entity in person.entities if not entity.inferred}
    assert {"VBA", "Python", "Visual Basic", "Basic Life Support", "B.S.B.A.", "Finance"} <= texts
    assert any("Excel" in text for text in texts)
