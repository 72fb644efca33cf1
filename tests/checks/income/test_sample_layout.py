from decimal import Decimal

import pytest

from tests.checks.income.builders import actions, codes, message, sample_text

FULL = sample_text(
    "$1200.50 (paid in 12 of 13 pay periods this year)", "$900.00", "One-time payment."
)


def replaced(*pairs):
    text = FULL
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


@pytest.mark.parametrize(
    "text",
    [
        replaced(" ", "\t"),
        replaced(" ", "\u00a0"),
        replaced("\n", "  \n"),
        replaced("\n", "\n\n"),
        replaced("\n\n", "\n"),
        replaced("\n", "\n    "),
        replaced("--", "=="),
        replaced("Pay Frequency", "PAY CYCLE:", "biweekly", "Every two weeks"),
        replaced("Employer", "Company name", "Year-to-Date Earnings", "YTD earnings"),
        replaced("2026-06-30", "June 30, 2026"),
        replaced("2026-06-30", "30/06/2026"),
        replaced("$30000.00", "USD 30,000"),
        replaced("$30000.00", "30.000,00 $", "$1200.50", "1 200,50", "$900.00", "900,00"),
        replaced("Base pay YTD:", "YTD regular earnings ....", "Overtime pay YTD:", "OT ="),
        replaced(" (paid in 12 of", "\n  (paid in 12\n  of"),
        replaced(" (paid in 12 of 13 pay periods this year)", ", 12/13 periods"),
        replaced("Pay Period End", "Pay Period", "2026-06-30", "2026-06-17 to 2026-06-30"),
        replaced(" (paid in 12 of 13 pay periods this year)", "\nOvertime periods: 12 of 13"),
        replaced("Bonus pay YTD", "Bonus pay 2026 YTD", "Overtime pay YTD", "Overtime 1.5x YTD"),
        replaced("Base pay YTD", "Regular hours YTD"),
        replaced(": $1200.50 (paid in 12 of 13 pay periods this year)", " (in 12 of 13): $1200.50"),
        replaced(": $1200.50 (paid in", " $1200.50 (periods paid:"),
        FULL + "=" * 40,
        FULL.rstrip(),
    ],
)
def test_a_stub_as_people_save_it_gives_the_clean_result(check_text, text):
    [clean], [result] = check_text(FULL), check_text(text)
    assert result.fields == clean.fields
    assert codes(result) == codes(clean)


def test_every_quotation_stands_on_its_line(check_text):
    [result] = check_text(FULL)
    quoted = [item for items in result.evidence.values() for item in items]
    assert len(quoted) == 10
    assert all(item.quote in FULL.splitlines()[item.line - 1] for item in quoted)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (replaced("2026-06-30", "2026-02-30"), 'line 15: "2026-02-30" is not a date'),
        (replaced("2026-06-30", "06/07/2026"), "--date-order"),
        (replaced("$30000.00", "$3O000.00"), "line 19"),
        (replaced("$30000.00", "-$30000.00"), "negative"),
        (replaced("$30000.00", "none"), "no base pay"),
        (replaced("$30000.00", "$2000.00 $30000.00"), "more than one amount"),
        (replaced("$900.00", "tbc"), "line 21"),
        (replaced("$900.00", ""), "line 21"),
        (replaced("12 of 13", "14 of 13"), "14 of 13"),
        (replaced("Bonus pay YTD", "Base pay YTD"), "given twice"),
    ],
)
def test_a_bad_value_is_refused_with_its_place(check_text, text, cause):
    [result] = check_text(text)
    assert result.status == "unreadable"
    assert cause in result.error


def test_unknown_pay_is_shown_and_can_be_named(check_text, tmp_path):
    text = replaced("Bonus pay YTD", "Code 7Q: $600.00\nBonus pay YTD")
    [result] = check_text(text)
    assert actions(result) == ["unclassed_earnings"]
    names = tmp_path / "map.toml"
    names.write_text('[earnings]\n"code 7q" = "base"', encoding="utf-8")
    [result] = check_text(text, map=names)
    assert result.fields["ytd_base_pay"] == Decimal("30600.00")
    assert result.status == "clear"


@pytest.mark.parametrize(("gross", "found"), [("$32100.50", []), ("$33100.50", ["lines_to_gross"])])
def test_a_total_line_is_gross_pay(check_text, gross, found):
    [result] = check_text(replaced("$900.00", f"$900.00\nTotal pay YTD: {gross}"))
    assert (result.fields["ytd_gross_pay"], actions(result)) == (Decimal(gross[1:]), found)


def test_an_unknown_section_is_reported_and_stays_out_of_the_note(check_text):
    [result] = check_text(FULL + "\nOffice use\n----------\nPaid every year since 2019.\n")
    assert result.readings[0].question.note == "One-time payment."
    assert "text_not_read" in codes(result)


def test_a_wrapped_note_is_read_whole(check_text):
    [result] = check_text(replaced("One-time payment.", "One-time\n  payment."))
    assert result.readings[0].question.note == "One-time payment."


def test_two_stubs_in_one_file_give_two_results(check_text):
    first, second = check_text(FULL + "\n" + sample_text(name="Bo Sample"))
    assert (first.id, second.id) == ("stub #1", "stub #2")
    assert second.fields["employee_name"] == "Bo Sample"


def test_a_stub_cut_among_its_figures_is_unreadable(check_text):
    for length in range(1, FULL.index("$900.00") + len("$900.00")):
        [result] = check_text(FULL[:length])
        assert result.status == "unreadable", FULL[:length]


def test_a_stub_cut_inside_its_note_says_that_it_ends_early(check_text):
    def found(text):
        return [code for result in check_text(text) for code in codes(result)]

    assert "cut_off" in found(FULL.rstrip()[:-12])
    assert "cut_off" not in found(FULL.rstrip())


def test_a_stub_cut_between_its_figures_and_its_note_is_never_clear(check_text):
    for length in range(FULL.index("$900.00") + len("$900.00"), FULL.index("One-time") + 1):
        [result] = check_text(FULL[:length])
        assert "cut off" in message(result, "bonus_left_out") or result.error, FULL[:length]
        assert result.status != "clear"


@pytest.mark.parametrize("end", ["Bonus History", "One-time"])
def test_a_bonus_with_no_note_is_left_out(check_text, end):
    [result] = check_text(FULL[: FULL.index(end)].replace("$900.00", "$1,000"))
    assert result.fields["qualifying_monthly_income"] == Decimal("5200.08")
    assert (result.fields["bonus_recurring"], result.fields["needs_review"]) == ("no", True)


@pytest.mark.parametrize(
    ("text", "field", "found"),
    [
        (replaced("biweekly", "bimonthly"), "pay_frequency", ["figure_in_doubt"]),
        (replaced("biweekly", "every 12 weeks"), "pay_frequency", ["figure_in_doubt"]),
        (replaced("Pay Frequency\n-------------\nbiweekly\n", ""), "pay_frequency", []),
        (replaced("Invented Works Inc", ""), "employer_name", ["stub_incomplete"]),
    ],
)
def test_what_no_sum_needs_may_be_unknown(check_text, text, field, found):
    [result] = check_text(text)
    assert result.fields["qualifying_monthly_income"] == Decimal("5200.08")
    assert (result.fields[field], actions(result)) == (None, found)


@pytest.mark.parametrize(
    "line",
    [
        "Hourly rate: $25.00",
        "Annual salary: $60,000.00",
        "Base pay this period: $2,307.69",
        "Overtime hours YTD: 120",
        "Bonus pay last year: $800.00",
        "Bonus pay 2025: $800.00",
    ],
)
def test_a_figure_that_is_not_the_years_pay_is_not_added_to_it(check_text, line):
    [clean], [result] = check_text(FULL), check_text(replaced("Overtime", f"{line}\nOvertime"))
    assert result.fields == clean.fields
    assert "text_not_read" in codes(result)


def test_no_overtime_and_no_bonus_in_words(check_text):
    text = sample_text().replace("Overtime pay YTD: none", "No overtime this year.")
    [clean], [result] = check_text(sample_text()), check_text(text)
    assert (result.fields, result.status) == (clean.fields, "clear")
