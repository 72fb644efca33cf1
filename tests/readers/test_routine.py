"""The first stage, which settles only what is plainly routine."""

from random import Random

import pytest

from tieout.readers.routine import is_routine, shape_of


@pytest.mark.parametrize(
    "memo",
    [
        "CK #20417 batch 88",
        "ACH PPD TRACE 021000029981",
        "Visa x4417, auth 03391",
        "3rd instalment - front desk - KL",
        "pi_3Nq8XbLkd2Hu7ix20aZ",
        "88120031",
    ],
)
def test_a_plain_reference_is_settled(memo):
    assert is_routine(memo)


@pytest.mark.parametrize(
    "memo",
    [
        *("NSF", "ret'd 4/4", "chgbk", "acct closed", "ck 1044 RT", "R01", "AM04", "paid?"),
        *("INV20NSF0417", "-45.00", "6 x 50", "not paid", "zurückgebucht", "退款", "flumped"),
        "cash check card ach online batch receipt payment thanks reversed",
    ],
)
def test_anything_else_goes_on_to_a_reader(memo):
    assert not is_routine(memo)


def test_memos_that_differ_only_in_their_numbers_are_one_shape():
    random = Random(0)
    assert len({shape_of(f"ck {random.randrange(1000, 9999)}") for _ in range(50)}) == 1
