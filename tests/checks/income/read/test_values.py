"""Classes of lines, dates and frequencies, and figures that are in doubt."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from tests.checks.income.read.printing import CONTEXT, USUAL, fields_of, layout, printed, read
from tieout.checks.income.classes import deduction_class, earning_class
from tieout.checks.income.read.frequencies import frequencies_of
from tieout.checks.income.read.packet import read_papers
from tieout.core.names import NameMap
from tieout.intake.formats import Conventions
from tieout.intake.pdf import read_pdf

STUB = layout("one_table_with_brackets").text
PERIOD = "Period From:  2026-05-25     To:  2026-06-07"


@pytest.mark.parametrize(
    ("label", "kind"),
    [
        ("Regular (Overtime Week)", "base"),
        ("RegularPay", "base"),
        ("Basic Life", None),
        ("Time Entry Wages", "base"),
        ("Triple Time", "overtime"),
        ("Safety Incent", "bonus"),
        ("Overtime - Straight Time", "overtime"),
        ("Holiday OT", "overtime"),
        ("Double Time", "overtime"),
        ("Bonus Leave", "leave"),
        ("Salary Sick", "leave"),
        ("Holiday Bonus", "bonus"),
        ("Comm.", "commission"),
        ("MobileCommunication Device", "other"),
        ("Paycheck Tips", "tips"),
        ("Shift Diff Regular", "other"),
        ("Additions", None),
    ],
)
def test_earnings_are_classed_by_name(label, kind):
    assert earning_class(label) == kind


@pytest.mark.parametrize(
    ("label", "kind"),
    [
        ("Fed OASDI/EE", "social_security"),
        ("Fed MED/EE", "medicare"),
        ("FICA - Medicare", "medicare"),
        ("F.I.C.A.", "fica"),
        ("NC Withholdng", "state"),
        ("State Health Plan", "health"),
        ("401k Loan", "loan"),
        ("Child Support", "garnishment"),
        ("Federal Tax Levy", "garnishment"),
        ("Parking Pre-Tax", None),
    ],
)
def test_deductions_are_classed_by_name(label, kind):
    assert deduction_class(label) == kind


def test_the_map_names_a_line_that_the_vocabulary_cannot():
    text = layout("restaurant_with_tips").text
    (stub,) = read(text)
    assert [line.label for line in stub.earnings if line.kind is None] == ["Server", "Host"]
    names = NameMap(earnings={"server": "base", "HOST": "base"})
    (stub,) = read(text, context=replace(CONTEXT, names=names))
    assert stub.ytd_of("base").value == Decimal("5344.00")


def test_lines_keep_their_rates_marks_and_sides():
    (stub,) = read(layout("two_panels_with_deposit_slip").text)
    assert [(line.rate, line.hours) for line in stub.earnings[:2]] == [(25, 80), (37.5, 4)]
    assert [line.label for line in stub.deductions if line.pre_tax] == ["Medical", "401K"]
    assert stub.deductions[0].current == Decimal("182.40")
    assert "Group Term Life" in [line.label for line in stub.memos]
    assert stub.check_number.value == "00000240031"


def test_imputed_pay_outside_gross_is_a_memo():
    (stub,) = read(layout("spans_as_rows_with_dated_lines").text)
    assert "GTL Imputed" in [line.label for line in stub.memos]
    assert sum(line.current or 0 for line in stub.earnings) == stub.gross.current.value
    assert stub.social_security_wages.ytd.value == Decimal("25042.50")


def test_a_reimbursement_outside_gross_is_added_to_net():
    (stub,) = read(layout("salary_with_totals_at_the_right").text)
    assert [line.current for line in stub.adjustments] == [Decimal("61.60")]
    assert (stub.pay_rate.value, stub.pay_rate_unit) == (72000, "year")


def test_the_hire_date_is_read():
    (stub,) = read(layout("summary_first_with_wrapped_headings").text)
    assert stub.hire_date.value == date(2019, 3, 14)


@pytest.mark.parametrize(
    ("start", "end", "fits"),
    [
        ("2026-03-02", "2026-03-08", ["weekly"]),
        ("2026-03-01", "2026-03-14", ["biweekly"]),
        ("2026-03-01", "2026-03-15", ["semimonthly"]),
        ("2026-02-16", "2026-02-28", ["semimonthly"]),
        ("2028-02-16", "2028-02-29", ["biweekly", "semimonthly"]),
        ("2026-02-01", "2026-02-28", ["monthly"]),
        ("2026-03-03", "2026-03-17", []),
    ],
)
def test_a_period_shows_its_frequency(start, end, fits):
    assert frequencies_of(date.fromisoformat(start), date.fromisoformat(end)) == fits


@pytest.mark.parametrize(
    ("words", "frequency", "inferred", "conflict"),
    [
        ("", "biweekly", True, None),
        ("Pay Frequency:  Bi-Weekly", "biweekly", False, None),
        ("Pay Frequency:  Weekly", "weekly", False, "biweekly"),
        ("Pay Rate:  4,333.33 Monthly", "biweekly", True, None),
    ],
)
def test_a_printed_frequency_is_checked_against_the_period(words, frequency, inferred, conflict):
    (stub,) = read(STUB.replace(PERIOD, f"{PERIOD}\n{words}"))
    assert (stub.frequency.value, stub.frequency_inferred) == (frequency, inferred)
    assert (stub.frequency_conflict and stub.frequency_conflict.value) == conflict


@pytest.mark.parametrize(
    ("words", "start", "end"),
    [
        ("June 1-15, 2026", "2026-06-01", "2026-06-15"),
        ("Dec 22 - Jan 4, 2026", "2025-12-22", "2026-01-04"),
        ("Monday, May 25, 2026 to Sun 06/07/2026", "2026-05-25", "2026-06-07"),
        ("05/25 - 06/07/2026", "2026-05-25", "2026-06-07"),
        ("25/05/2026 to 07/06/2026", "2026-05-25", "2026-06-07"),
        ("01/06/26 thru 07/06/26", "2026-01-06", "2026-07-06"),
    ],
)
def test_a_period_in_any_spelling(words, start, end):
    (stub,) = read(STUB.replace(PERIOD, f"Pay Period:  {words}"))
    assert (str(stub.period_start.value), str(stub.period_end.value)) == (start, end)


PLAIN = """Earnings Statement
Pay Period:  {}
Pay Date:  03/04/2026
Regular       1,000.00
Gross Pay     1,000.00
{:<14}  100.00
Net Pay         900.00"""


@pytest.mark.parametrize(
    ("period", "tax", "paid"),
    [
        ("", "Medicare", "2026-03-04"),
        ("", "PAYE", "2026-04-03"),
        ("\nDayton, OH 45402", "Income Tax", "2026-03-04"),
        ("16/03/2026 - 29/03/2026", "Medicare", "2026-04-03"),
        ("02/02/2026 - 02/08/2026", "Income Tax", "2026-03-04"),
        ("02/03/2026 - 08/03/2026", "Income Tax", "2026-04-03"),
    ],
)
def test_the_stub_itself_shows_whether_the_day_comes_first(period, tax, paid):
    (stub,) = read(PLAIN.format(period, tax))
    assert (str(stub.pay_date.value), stub.doubts) == (paid, {})


def test_a_date_that_could_be_read_both_ways_is_not_guessed():
    (stub,) = read(PLAIN.format("Feb 2, 2026 - Feb 8, 2026", "Income Tax"))
    assert (stub.pay_date, stub.period_end.value) == (None, date(2026, 2, 8))
    assert list(stub.doubts) == ["pay_date"]
    assert "--date-order" in stub.doubts["pay_date"]


def test_the_user_may_say_that_the_day_comes_first():
    context = replace(CONTEXT, conventions=Conventions(day_first=True))
    (stub,) = read(STUB.replace(PERIOD, "Pay Period:  01/06/26 thru 07/06/26"), context=context)
    assert (stub.period_start.value, stub.frequency.value) == (date(2026, 6, 1), "weekly")


def test_two_net_figures_that_no_sum_settles_give_none():
    (stub,) = read(STUB.replace("1,531.03", "1,631.03") + "\n\nNet Pay:  1,731.03")
    assert stub.net.current is None
    assert "1,631.03 or 1,731.03" in stub.doubts["net_pay"]


def test_the_net_figure_that_adds_up_is_chosen():
    (stub,) = read(STUB + "\n\nNet Pay:  1,731.03")
    assert stub.net.current.value == Decimal("1531.03")


def scanned(text, **misread):
    """The stub as OCR might give it. Each keyword holds a printed word, its reading and a score."""
    document = read_pdf("scan.pdf", printed(text))
    changes = {word: (seen, score) for word, seen, score in misread.values()}
    words = tuple(
        word._replace(text=changes[word.text][0], confidence=changes[word.text][1])
        if word.text in changes
        else word
        for word in document.pages[0].words
    )
    page = document.pages[0]._replace(words=words, ocr=True)
    (stub,) = read_papers(document._replace(pages=(page,)), CONTEXT)
    return stub


@pytest.mark.parametrize("seen", ["22,400.00", "22.400.00", "22,4OO.00", "2240000"])
def test_a_faint_figure_that_a_sum_confirms_is_kept(seen):
    stub = scanned(STUB, base=("22,400.00", seen, 0.6))
    assert (stub.ytd_of("base").value, stub.doubts) == (Decimal(USUAL["ytd_base_pay"]), {})


def test_a_faint_figure_that_no_sum_confirms_is_left_out():
    stub = scanned(STUB, base=("22,400.00", "22,480.00", 0.6), net=("1,531.03", "1,581.03", 0.6))
    fields = fields_of(stub)
    assert (fields["ytd_base_pay"], fields["net_pay"]) == (None, None)
    assert fields["ytd_overtime_pay"] == USUAL["ytd_overtime_pay"]
    assert "22,480.00" in stub.doubts["ytd_base_pay"]


def test_labels_that_ocr_misspelt_are_mended_and_names_are_not():
    misread = {"Gross": "Grass", "Bonus": "Bonns", "Mara": "Nate", "Y-T-D": "YID"}
    stub = scanned(STUB, **{seen: (word, seen, 0.8) for word, seen in misread.items()})
    expected = layout("one_table_with_brackets").key | {"employee_name": "Okonkwo, Nate"}
    assert fields_of(stub) == expected


def test_a_line_that_the_totals_ignore_is_not_explained_away():
    (stub,) = read(STUB.replace("1,531.03", "1,616.03"))
    assert ("Uniforms" in [line.label for line in stub.deductions], stub.doubts) == (True, {})
    (stub,) = read(STUB.replace("2,150.00", "2,000.00").replace("26,062.50", "24,750.00"))
    assert stub.ytd_of("overtime").value == Decimal(USUAL["ytd_overtime_pay"])
