import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.entities.guess import guess
from core.entities.profile import edited, key_of, phrases, profile_of
from core.entities.resolve import is_placeholder, resolve
from core.records import Edits, Kind, Person
from tests.support.careers import career


@pytest.mark.parametrize(
    ("kind", "spellings"),
    [
        (Kind.DEGREE, ["PhD", "Ph.D.", "Ph. D", "Doctor of Philosophy", "PhD in History", "doctorate"]),
        (
            Kind.DEGREE,
            ["M.S.", "MSc", "Master of Science (M.S.)", "Masters of Science", "Master's in Science"],
        ),
        (Kind.DEGREE, ["MBA", "M.B.A", "Master of Business Administration (MBA)"]),
        (Kind.SKILL, ["Python", "python 3", "Python (Programming Language)"]),
        (Kind.SKILL, ["Excel", "MS Excel", "Microsoft Excel"]),
        (Kind.SKILL, ["SQL", "Structured query language SQL"]),
        (Kind.SKILL, ["C++", "cpp", "c++ programming"]),
        (Kind.ROLE, ["Sr. Software Engineer", "senior software engineer II", "Senior SWE"]),
        (Kind.ROLE, ["RN", "Registered Nurse (RN)", "Registered Nurses"]),
        (Kind.DEGREE, ["MBA", "M. B. A."]),
        (Kind.SKILL, ["C++", "C ++", "C++17"]),
        (Kind.SKILL, ["Excel", "Advanced Excel", "Microsoft Office Excel 2016", "Excel skills"]),
        (Kind.SKILL, ["GitHub", "Git Hub"]),
        (Kind.ROLE, ["Senior Data Analyst", "Data Analyst, Sr", "Data Analyst (Senior) (m/f/d)"]),
        (Kind.ROLE, ["CEO", "CEO - Chief Executive Officer"]),
        (Kind.ROLE, ["PhD Student", "Doctoral Candidate"]),
        (Kind.COMPANY, ["JPMorgan Chase & Co.", "J. P. Morgan"]),
        (Kind.COMPANY, ["Wells Fargo & Company", "Wells Fargo, N.A."]),
        (Kind.ROLE, ["Co-Founder", "cofounder"]),
        (Kind.COMPANY, ["Stripe", "Stripe, Inc.", "STRIPE LLC"]),
        (Kind.SCHOOL, ["MIT", "M.I.T.", "The Massachusetts Institute of Technology"]),
        (Kind.COMPANY, ["Université d’Exemple", "Universite d'Exemple"]),
    ],
)
def test_spellings_of_one_thing_share_a_key(kind, spellings):
    assert len({resolve(kind, text).key for text in spellings}) == 1


@pytest.mark.parametrize(
    ("kind", "things"),
    [
        (Kind.SKILL, ["C", "C++", "C#", "Objective-C", "Java", "JavaScript", "R", ".NET", "数据", "设计"]),
        (Kind.DEGREE, ["PhD", "MD", "Doctor of Chiropractic", "MSc", "MA", "MBA", "BSc", "BA"]),
        (Kind.ROLE, ["Assistant Manager", "Manager's Assistant", "Manager", "Senior Manager"]),
        (Kind.SKILL, ["Sign language", "Sign", "Linear programming", "Linear", "EMR", "Amazon EMR"]),
        (Kind.SKILL, ["Accounting", "Accounting software"]),
        (Kind.DEGREE, ["PhD", "PhD candidate", "Master's", "Master Electrician", "MSc", "MS Office"]),
        (Kind.ROLE, ["Assistant Director", "Assistant to the Director"]),
        (Kind.COMPANY, ["AT&T", "T"]),
        (Kind.COMPANY, ["Miami University", "University of Miami", "SAS", "AB"]),
    ],
)
def test_different_things_stay_apart(kind, things):
    assert len({resolve(kind, text).key for text in things}) == len(things)


@settings(derandomize=True, max_examples=200)
@given(st.sampled_from(Kind), st.text(max_size=30))
def test_a_label_resolves_to_its_own_key(kind, text):
    resolved = resolve(kind, text)
    assert resolve(kind, resolved.label).key == resolved.key


def test_placeholders_are_told_from_names_that_resemble_them():
    assert all(map(is_placeholder, ["Self-employed", "self employed / Freelance", "Stealth Startup", "N/A"]))
    assert not any(map(is_placeholder, ["Home Depot", "Freelance Writer", "Independent Bank", "Stripe"]))


def test_running_text_gives_known_phrases_but_no_everyday_words():
    text = "I excel at machine learning in C++, and go far with a PhD in physics. Ask me."
    assert [entity.text for entity in phrases(text)] == ["Machine Learning", "C++", "PhD"]
    assert phrases("PhD student") == ()


def test_a_card_adds_its_title_affiliation_and_bio_once():
    person = Person("a", "A", "Acme Inc.", "Chef", "Python and SQL", career("company:Acme, skill:SQL"))
    found = [(entity.text, entity.inferred) for entity in profile_of(person)]
    assert found == [("Chef", False), ("Acme", False), ("SQL", False), ("Python", True)]


def test_an_edit_removes_every_spelling_and_adding_back_leaves_no_trace():
    base = career("degree:PhD, degree:Ph.D., skill:SQL")
    without = edited(Edits(), base, (), [key_of(base[0])])
    assert without.apply(base) == career("skill:SQL")
    assert edited(without, base, career("degree:doctorate")) == Edits()


@pytest.mark.parametrize(
    ("text", "said", "expected"),
    [
        ("MS Excel", "", "skill:MS Excel"),
        ("had an MBA", "", "degree:MBA"),
        ("PhD in history", "", "degree:PhD, area:history"),
        ("biology degree", "", "degree:Bachelor's degree, area:biology"),
        ("physics PhD", "", "degree:PhD, area:physics"),
        ("PhD student", "", "role:PhD student"),
        ("associate professor", "", "role:associate professor"),
        ("doctor", "", "role:doctor"),
        ("scrum master", "I'm a scrum master", "role:scrum master"),
        ("nurse at Mercy General", "", "role:nurse, company:Mercy General"),
        ("MSc from Lund", "", "degree:MSc, school:Lund"),
        ("Stripe", "what if I worked at Stripe", "company:Stripe"),
        ("worked at Stripe", "", "company:Stripe"),
        ("Salesforce", "I worked at Salesforce", "company:Salesforce"),
        ("Salesforce", "I know Salesforce", "skill:Salesforce"),
        ("Python", "I'm interested in fairness and Python", "interest:Python"),
        ("Python", "I'm a nurse with Python", "skill:Python"),
        ("Python", "I'm interested in fairness and I know Python", "skill:Python"),
        ("economics", "I studied economics", "area:economics"),
        ("I'm a nurse with 5 years of experience in Excel", "", "role:nurse, skill:Excel"),
        ("research and development", "", "skill:research and development"),
        ("biology", "I just graduated in biology", "degree:Bachelor's degree, area:biology"),
        ("Mercy", "I work as a nurse at Mercy", "company:Mercy"),
        ("Lund", "I did a PhD at Lund", "school:Lund"),
        ("welding", "I am good at welding", "skill:welding"),
        ("psychology student", "I'm a psychology student", "role:student, area:psychology"),
        ("final-year student of law", "", "role:student, area:law"),
        ("PhD student in physics", "", "role:PhD student, area:physics"),
        ("computer science", "I study computer science", "area:computer science"),
        ("pyhton", "what if I learned pyhton", "skill:Python"),
        ("Cython", "", "skill:Cython"),
        ("Duke", "I have a BS in Nursing from Duke", "school:Duke"),
        ("welding", "", "skill:welding"),
    ],
)
def test_typed_words_get_their_kind(text, said, expected):
    assert tuple(guess(text, lambda words: None, said)) == career(expected)
