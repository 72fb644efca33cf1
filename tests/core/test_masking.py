import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout.core.masking import mask_number, mask_text


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("SSN 412-52-6102 on file", "SSN ***-**-6102 on file"),
        ("ssn412526102, Acct55779911", "ssn*****6102, Acct****9911"),
        ("a/c55779911", "a/c****9911"),
        ("412 52 6102", "*** ** 6102"),
        ("tin: 412526102", "tin: *****6102"),
        ("EIN 94-1234567", "EIN **-***4567"),
        ("paid from account no. 55779911.", "paid from account no. ****9911."),
        ("Checking\u00a0123456789", "Checking\u00a0*****6789"),
        ("acct#000123456789", "acct#********6789"),
        ("bank account ending in 55779911", "bank account ending in ****9911"),
        ("sort code 20-00-00, a/c 55779911", "sort code 20-00-00, a/c ****9911"),
        ("from GB82WEST12345698765432", "from ******************5432"),
        ("GB82 WEST 1234 5698 7654 32", "**** **** **** **** **54 32"),
        ("card 4111 1111 1111 1111 declined", "card **** **** **** 1111 declined"),
        ("used 4111-1111-1111-1111", "used ****-****-****-1111"),
        ("5555 5555 5555 4444", "**** **** **** 4444"),
        ("SSN on file: 412526102", "SSN on file: *****6102"),
        ("her social was 412526102", "her social was *****6102"),
        ("S.S.N. (412526102)", "S.S.N. (*****6102)"),
        ("tax no. 412526102", "tax no. *****6102"),
        ("acct - 55779911", "acct - ****9911"),
        ("account changed to 55779911", "account changed to ****9911"),
    ],
)
def test_a_secret_keeps_its_last_four_digits(text, masked):
    assert mask_text(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "RCP-0310   2026-03-06   273.00  card",
        "Account: ACC-3692",
        "patron account number: 391236",
        "account 2026-03-06",
        "savings 1234567.89",
        "cheque 100245 banked",
        "call 555-867-5309",
        "TXN-412-52-6102",
        "AB12CDEF34567890",
        "cheques 4101 4102 4103 4104",
        "card payment 412526102",
        "tax 1250000",
        "ACCT-1002003",
    ],
)
def test_other_figures_are_left_alone(text):
    assert mask_text(text) == text


@given(st.lists(st.sampled_from(["ssn", "account", " ", "-", ":", "412", "52", "6102", "é"])))
def test_masking_keeps_positions(parts):
    text = "".join(parts)
    masked = mask_text(text)
    assert all(new in (old, "*") for old, new in zip(text, masked, strict=True))


def test_a_short_number_has_nothing_to_hide():
    assert mask_number("6102") == "6102"


def test_every_label_gets_past_the_quick_tests():
    labels = "ssn ss# itin tin ein fein sin nino taxid account acct a/c card checking savings"
    for label in (*labels.split(), "routing", "iban", "social security"):
        for text in (f"{label}55779911", f"{label.upper()}55779911", f"{label.title()} 55779911"):
            assert mask_text(text).endswith("****9911"), text
