from datetime import UTC, date, datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout.core.errors import BadValue
from tieout.intake.amounts import MONEY, WITH_CENTS, parse_amount, settle_decimal_mark
from tieout.intake.dates import parse_date, parse_time, parse_timestamp, settle_day_order
from tieout.intake.formats import Conventions, formats_of, id_key


@pytest.mark.parametrize(
    "text",
    [
        *("1234.50", "1,234.50", "$1,234.50", "$ 1,234.5", "1.234,50 €", "1 234,50", "1'234.50"),
        *("1\u00a0234,50", "1\u202f234,50", "USD 1234.50", "1234.50 CU", "+1234.50", "'1234.50"),
    ],
)
def test_spellings_of_an_amount(text):
    assert parse_amount(text) == Decimal("1234.50")


@pytest.mark.parametrize("text", ["-12.50", "12.50-", "(12.50)", "($12.50)", "$(12.50)", "−12,50"])
def test_spellings_of_a_negative_amount(text):
    assert parse_amount(text) == Decimal("-12.50")


@pytest.mark.parametrize(
    "text",
    ["", "abc", "12.3.4", "1,23,4.00", "(12.50", "1e5", "NaN", "12 34", "5%", "9" * 20, "1.2,3.4"],
)
def test_what_is_no_amount_is_refused(text):
    with pytest.raises(BadValue):
        parse_amount(text)


def test_scientific_notation_is_read_only_where_it_keeps_the_cents():
    assert parse_amount("1.23450E+03") == parse_amount("１２３４．５０") == Decimal("1234.50")
    with pytest.raises(BadValue, match="is rounded"):
        parse_amount("1.2345E+03")


def test_three_digits_after_a_mark_need_the_rest_of_the_file():
    with pytest.raises(BadValue) as refusal:
        parse_amount("1.234")
    assert "--decimal-mark" in refusal.value.remedy
    assert parse_amount("1.234", settle_decimal_mark(["1.234", "7,50"])) == 1234
    assert settle_decimal_mark(["7.50", "7,50"]) is None


@given(st.decimals(-(10**9), 10**9, places=2), st.sampled_from([",.", ".,", " ,", "'."]))
def test_any_grouping_gives_the_same_amount(amount, marks):
    assert parse_amount(f"{amount:,.2f}".translate(str.maketrans(",.", marks))) == amount


@pytest.mark.parametrize(
    "text",
    [
        *("2026-03-21", "2026/3/21", "20260321", "21/03/2026", "3/21/2026", "21.03.26", "46102"),
        *("21 Mar 2026", "21-MAR-26", "March 21st, 2026", "Sat, 21st of March 2026", "21MAR2026"),
        *("2026-03-21 00:00:00", "2026-03-21T23:30:00-08:00", "3/21/2026 12:00:00 AM"),
    ],
)
def test_spellings_of_a_date(text):
    assert parse_date(text) == date(2026, 3, 21)


@pytest.mark.parametrize("text", ["", "soon", "2026-02-30", "13/13/2026", "2026-03", "0001-01-01"])
def test_what_is_no_date_is_refused(text):
    with pytest.raises(BadValue):
        parse_date(text)


def test_day_and_month_are_never_guessed():
    with pytest.raises(BadValue) as refusal:
        parse_date("03/04/2026")
    assert "--date-order" in refusal.value.remedy
    assert parse_date("03/04/2026", settle_day_order(["03/04/2026", "25/04/2026"])).month == 4
    assert settle_day_order(["25/04/2026", "04/25/2026"]) is None


def test_a_two_digit_birth_year_is_in_the_past():
    assert parse_date("25/12/58", birth=True).year == 1958


@pytest.mark.parametrize("text", ["2026-03-21 17:45", "3/21/26 5:45 pm", "46102.739583333"])
def test_spellings_of_a_timestamp(text):
    assert parse_timestamp(text) == datetime(2026, 3, 21, 17, 45)


@pytest.mark.parametrize(
    "text", ["2026-03-21T17:45Z", "3/21/2026 10:45 AM PDT", "21 Mar 2026 23:15 +0530"]
)
def test_a_zone_is_kept(text):
    assert parse_timestamp(text) == datetime(2026, 3, 21, 17, 45, tzinfo=UTC)


def test_a_date_alone_is_no_timestamp():
    with pytest.raises(BadValue, match="no time of day"):
        parse_timestamp("2026-03-21")


@given(st.text("0123456789²٣.,-/:()$ TZapmMar+", max_size=24))
def test_any_text_gives_a_value_or_a_refusal(text):
    for parse, kind in ((parse_amount, Decimal), (parse_date, date), (parse_timestamp, datetime)):
        try:
            assert isinstance(parse(text), kind)
        except BadValue as refusal:
            assert refusal.cause


def test_ids_join_after_a_spreadsheet_has_changed_them():
    assert id_key("000123") == id_key("123") == id_key("123.0")
    assert id_key("pln-007") == id_key("PLN-007") != id_key("PLN-7")


def test_a_remembered_date_and_time_combine_afresh():
    formats = formats_of(Conventions(day_first=False), tuple, tuple)
    stamps = ("03/04/2026 9:05 PM", "03/05/2026 1:10 AM", "03/04/2026 1:10 AM")
    assert [formats.timestamp(text) for text in stamps][-1] == datetime(2026, 3, 4, 1, 10)


@pytest.mark.parametrize(
    "text",
    [
        "21:00",
        "9:00 PM",
        "9:00 p. m.",
        "9pm",
        "2100",
        "0.875",
        "03/04/2026 21:00",
        "2026-03-04T21:00",
    ],
)
def test_spellings_of_a_time(text):
    assert parse_time(text).isoformat() == "21:00:00"


@pytest.mark.parametrize("text", ["25:00", "2160", "21", "0.30", "13:00 PM", "noonish", ""])
def test_what_is_no_time(text):
    with pytest.raises(BadValue):
        parse_time(text)


@given(st.integers(0, 10**11), st.sampled_from(["{}", "${:,}.5", "{:,}.05", "${}.50", "{}.5"]))
def test_the_quick_way_to_cents_agrees_with_the_full_one(dollars, spelling):
    text = spelling.format(dollars)
    assert formats_of(Conventions(), tuple, tuple).units(text) == parse_amount(text) * 100


@pytest.mark.parametrize(
    ("text", "has_cents", "is_money"),
    [
        ("paid 12.50 today", True, True),
        ("12,50 €", True, True),
        ("12.50CR", True, True),
        ("$12", False, True),
        ("1,200 in all", False, True),
        ("15.01.2026", False, False),
        ("10.30am", False, False),
        ("row 1200", False, False),
    ],
)
def test_figures_in_running_text(text, has_cents, is_money):
    assert bool(WITH_CENTS.search(text)) == has_cents
    assert bool(MONEY.search(text)) == is_money


@pytest.mark.parametrize("weekday", ["Wed", "Weds.", "Wednesday,", "Thur", "THURS"])
def test_a_weekday_before_a_date(weekday):
    assert parse_date(f"{weekday} 4 March 2026") == date(2026, 3, 4)


def test_a_word_that_only_begins_like_a_weekday():
    with pytest.raises(BadValue):
        parse_date("Month 4 March 2026")
