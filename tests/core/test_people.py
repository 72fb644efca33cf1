import pytest

from tieout.core.people import ByName, compare_people, first_and_last, person_name


@pytest.mark.parametrize(
    ("one", "other", "likeness"),
    [
        ("José O’Hara", "JOSE OHARA", "same"),
        ("Ada M. Example", "EXAMPLE, ADA MARIE", "same"),
        ("Ada Example", "EXAMPLE ADA M", "same"),
        ("Dr Ada Example", "ADAEXAMPLE", "same"),
        ("Ada Van Sample", "Van Sample, Ada", "same"),
        ("Tom Example Jr.", "Example, Tom, Jr", "same"),
        ("Tom Example Jr.", "Tom Example", "doubtful"),
        ("Ada B Example", "Ada C Example", "doubtful"),
        ("Bob Example", "Robert Example", "doubtful"),
        ("A. Example", "Ada Example", "doubtful"),
        ("Ada Example", "Ada Example-Sample", "doubtful"),
        ("Ada Example", "Ada Exanple", "doubtful"),
        ("Peggy Example", "Margaret Example", "doubtful"),
        ("Ada E.", "Ada Example", "doubtful"),
        ("Ada E.", "Ada Sample", "different"),
        ("(none)", "(blank)", "different"),
        ("Tom Example Jr.", "Tom Example Sr.", "different"),
        ("John Example", "Jane Example", "different"),
        ("Ada Example", "Ada Sample", "different"),
    ],
)
def test_spellings_of_people(one, other, likeness):
    assert compare_people(one, other) == compare_people(other, one) == likeness


@pytest.mark.parametrize(
    ("spelling", "key"),
    [
        ('Ms. Ada "Addie" M. Example', "ada m example"),
        ("EXAMPLE, ADA M (VIP)", "ada m example"),
        ("Tom Example, Jr.", "tom example jr"),
        ("Example Jr, Tom", "tom example jr"),
        (" , ", ""),
    ],
)
def test_a_name_is_taken_apart(spelling, key):
    assert person_name(spelling).key == key


@pytest.mark.parametrize(
    ("one", "other", "agrees", "is_like"),
    [
        ("Tom Example Jr", "Tom B Example", True, True),
        ("Example Ada", "Ada Example", False, True),
        ("Example", "Ada Example", False, True),
        ("Bill Example", "William Example", False, True),
        ("Ada B Example", "Ada C Example", False, False),
        ("Tom Example Jr", "Tom Example Sr", False, False),
        ("Ada Example", "Tom Example", False, False),
    ],
)
def test_names_agree_or_are_only_alike(one, other, agrees, is_like):
    a, b = person_name(one), person_name(other)
    assert a.agrees_with(b) == b.agrees_with(a) == agrees
    assert a.is_like(b) == b.is_like(a) == is_like


def test_items_are_found_by_a_like_name():
    people = ByName([("Robert Example", 1), ("Ada Example", 2), ("Tom Sample", 3)])
    assert people.like("EXAMPLE, BOB") == [1]
    assert people.near("EXAMPLE, BOB") == [1, 2]


@pytest.mark.parametrize(
    ("spelling", "parts"),
    [
        ("Ada B. Marlow", ("Ada", "Marlow")),
        ("de la Cruz, Ana Maria", ("Ana", "de la Cruz")),
        ("Mr. Tom Marlow Jr", ("Tom", "Marlow Jr")),
        ("Tom Marlow, Sr.", ("Tom", "Marlow Sr.")),
        ("Marlow, Dr Tom III", ("Tom", "Marlow III")),
        ("Mrs Marlow", ("", "Marlow")),
        ("", ("", "")),
    ],
)
def test_a_title_or_a_generation_is_neither_first_name_nor_surname(spelling, parts):
    assert first_and_last(spelling) == parts
