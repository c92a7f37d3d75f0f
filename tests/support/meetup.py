"""An invented community, small enough to reason about by hand.

Ada —— Ivo —— Noor —— Omar          Tomas: Ada's topic, no ties        Lena: interests only
 |      |                           Wei Chen (twice): robots           Pia: not attending
Pia —— Sam
"""

import json

PEOPLE = """\
id,name,affiliation,email,title,bio,interests
ada,Ada Quill,Northfield University,ada@example.org,,,recommender systems
ivo,Ivo Marek,Northfield University,ivo@example.org,,,
noor,Noor Haddad,KTH,noor@example.org,,,fairness
sam,Sam Okafor,Lumen Labs,sam@example.org,,,
omar,Omar Zayed,KTH,omar@example.org,,,
tomas,Tomas Berg,Spotify,tomas@example.org,,,
lena,Lena Vogt,Lumen Labs,lena@example.org,Product Manager,,recommender systems;fairness
wei-1,Wei Chen,Harbor Robotics,wei1@example.org,,Builds warehouse robots.,robotics
wei-2,Wei Chen,Tidewater College,wei2@example.org,,,robotics
"""
NAMES = {line.split(",")[0]: line.split(",")[1] for line in PEOPLE.splitlines()[1:]} | {
    "pia": "Pia Lindqvist"
}
PAPERS = [
    ("Cold-start ranking for music", 2026, "ada ivo"),
    ("Cold-start ranking with sparse feedback", 2025, "ada pia"),
    ("Fairness audits of hiring models", 2026, "ivo noor"),
    ("Measuring fairness audits", 2025, "ivo noor"),
    ("Graph databases at scale", 2026, "ivo sam"),
    ("Indexing graph databases", 2024, "pia sam"),
    ("Speech synthesis for dialects", 2026, "noor omar"),
    ("Cold-start ranking for podcasts", 2026, "tomas"),
]
TALKS = [
    (1, "Keynote: fairness in practice", "09:00", "noor"),
    (2, "Warehouse robots that listen", "11:00", "omar"),
    (3, "Podcasts nobody has heard yet", "14:00", "tomas"),
]


def write_meetup(folder):
    papers = [
        {
            "id": f"p{number}",
            "title": title,
            "abstract": "",
            "year": year,
            "venue": "MEET" if year == 2026 else "Elsewhere",
            "authors": [{"id": author, "name": NAMES[author]} for author in authors.split()],
        }
        for number, (title, year, authors) in enumerate(PAPERS, 1)
    ]
    talks = [
        {
            "guid": f"t{number}",
            "id": number,
            "title": title,
            "date": f"2027-06-15T{start}:00+02:00",
            "duration": "00:30",
            "room": "Hall A",
            "persons": [{"id": number, "public_name": NAMES[speaker]}],
        }
        for number, title, start, speaker in TALKS
    ]
    files = {
        "people.csv": PEOPLE,
        "papers.jsonl": "".join(json.dumps(paper) + "\n" for paper in papers),
        "schedule.json": json.dumps({"schedule": {"conference": {"days": [{"rooms": {"Hall A": talks}}]}}}),
    }
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    return [folder / name for name in files]
