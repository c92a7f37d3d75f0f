import pytest

from core.rank.colleagues import Colleagues


def both_ways(first, second):
    colleagues = Colleagues([first, second])
    return [any(1 - person in rows for rows in colleagues.of(person)) for person in (0, 1)]


@pytest.mark.parametrize(
    "pair",
    [
        ("Lumen Labs", "lumen labs"),
        ("Lumen", "Lumen Research"),
        ("Harbor Robotics, Inc.", "Harbor Robotics"),
        ("Google Research", "Google AI"),
        ("Lumen Cloud", "Lumen Technologies Co. Ltd., Hong Kong"),
        ("MIT", "Massachusetts Institute of Technology"),
        ("Northfield University", "Department of Physics, Northfield University"),
        ("Robotics Lab, Northfield University", "School of Law, Northfield University, Canada"),
        ("Tidewater College / Microsoft", "Microsoft Research Asia"),
    ],
)
def test_one_employer_in_two_spellings(pair):
    assert both_ways(*pair) == [True, True]


@pytest.mark.parametrize(
    "pair",
    [
        ("", ""),
        ("-", "-"),
        ("Freelance", "Freelance"),
        ("Independent Researcher", "Independent Researcher"),
        ("Student", "student"),
        ("N/A", "N/A"),
        ("Department of Physics, Northfield University", "Department of Physics, Tidewater College"),
        ("Lumen Labs, China", "Harbor Robotics, China"),
        ("Lumen, Inc.", "Harbor, Inc."),
        ("University of California, Irvine", "University of California, Riverside"),
        ("Nanjing University", "Nanjing University of Science and Technology"),
    ],
)
def test_a_shared_word_or_having_no_employer_makes_no_colleagues(pair):
    assert both_ways(*pair) == [False, False]
