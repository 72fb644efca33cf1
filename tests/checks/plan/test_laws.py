"""What must hold of any plan."""

import re
import tempfile
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.checks.plan.builders import ACCOUNT_FILE, account, check, receipt, run, schedule
from tieout.core.money import from_units

EXAMPLES = Path(__file__).parents[3] / "examples" / "plan"
ALL_TIME = "2020-01-01..2030-01-01"

days = st.dates(date(2025, 1, 1), date(2026, 12, 31))
conventions = st.fixed_dictionaries(
    {
        "plan.rounding": st.sampled_from(["down", "nearest", "up"]),
        "plan.rounding_unit": st.sampled_from(["0", "0.05", "1", "100"]),
        "plan.month_end": st.sampled_from(["keep_day", "last_day", "drift"]),
        "plan.payer_may_direct": st.booleans(),
    }
)


@st.composite
def terms(draw):
    total, first = draw(st.integers(1, 500_000)), draw(days)
    return {
        "contract_total": from_units(total),
        "down_payment": from_units(draw(st.integers(0, total))),
        "down_due": first - timedelta(draw(st.integers(0, 40))),
        "instalments": draw(st.integers(1, 40)),
        "cadence": draw(st.sampled_from(["weekly", "monthly", "quarterly", "every 10 days"])),
        "first_due": first,
        "as_at": draw(days),
    }


@st.composite
def ledgers(draw):
    row = st.tuples(
        days,
        st.integers(-20_000, 90_000).map(from_units),
        st.sampled_from(["POSTED", "POSTED", "POSTED", "FAILED", "PENDING", "ASSESSED"]),
        st.sampled_from(["", "DOWN", "1", "2", "7"]),
    )
    return [
        receipt(f"R-{number}", day, amount, status=status, applied_to=applied_to)
        for number, (day, amount, status, applied_to) in enumerate(draw(st.lists(row, max_size=12)))
    ]


def checked(rows, plan, **options):
    with tempfile.TemporaryDirectory() as folder:
        return account(Path(folder), rows, terms=plan, covers=ALL_TIME, **options)


@given(terms(), conventions)
def test_an_unamended_schedule_sums_to_its_contract(plan, convention):
    items = [item.split() for item in schedule(checked([], plan, set=convention))]
    assert sum(Decimal(amount) for _, amount in items) == plan["contract_total"]
    assert all(Decimal(amount) >= 0 for _, amount in items)
    dues = [due for due, _ in items[-plan["instalments"] :]]
    assert dues == sorted(set(dues))


@given(terms(), ledgers(), conventions)
def test_allocation_conserves_money(plan, rows, convention):
    result = checked(rows, plan, set=convention)
    posted = [r for r in rows if r["status"] == "POSTED" and r["received"] <= plan["as_at"]]
    paid = sum(row["amount"] for row in posted)
    (items,) = (s.rows for s in result.sections if s.title == "Schedule in force")
    assert result.fields["paid_to_date"] == paid
    assert sum(item.cells[3] for item in items) == min(max(paid, 0), plan["contract_total"])
    owed = [item.cells[2] - item.cells[3] for item in items if item.cells[1] <= plan["as_at"]]
    assert result.fields["arrears"] == sum(owed)


@settings(max_examples=30)
@given(terms(), ledgers(), st.randoms())
def test_the_order_of_the_rows_does_not_change_the_standing(plan, rows, chance):
    shuffled = chance.sample(rows, len(rows))
    first, second = checked(rows, plan).fields, checked(shuffled, plan).fields
    assert {**first, "cites": None} == {**second, "cites": None}


@settings(max_examples=30)
@given(terms(), ledgers())
def test_brief_results_differ_only_in_what_they_leave_out(plan, rows):
    with tempfile.TemporaryDirectory() as folder:
        full = account(Path(folder), rows, terms=plan, covers=ALL_TIME)
        (brief,), _ = run(folder, worksheets=False, covers=ALL_TIME)
    assert (brief.fields, brief.findings, brief.status) == (full.fields, full.findings, full.status)


@given(st.integers(0, len(ACCOUNT_FILE)), st.integers(0, 12), st.text("0 9.,-/\tx\n(", max_size=4))
def test_a_damaged_file_gives_a_result_whose_quotations_are_in_it(start, length, noise):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "account.txt")
        text = ACCOUNT_FILE[:start] + noise + ACCOUNT_FILE[start + length :]
        path.write_text(text, encoding="utf-8")
        (result,) = check(path)
        assert all(map(is_in_source, quotations(result)))


def quotations(result):
    groups = [*result.evidence.values(), *(finding.evidence for finding in result.findings)]
    groups += [row.evidence for section in result.sections for row in section.rows]
    groups += [reading.question.evidence for reading in result.readings]
    return [evidence for group in groups for evidence in group]


def is_in_source(evidence):
    line = Path(evidence.source).read_text(encoding="utf-8").split("\n")[evidence.line - 1]
    return re.search(re.escape(evidence.quote).replace(r"\*", "."), line)


def test_every_figure_of_the_examples_has_its_line_or_its_working():
    results = check(EXAMPLES, as_at="2026-09-30")
    assert {result.status for result in results} == {"attention", "clear"}
    for result in results:
        assert all(map(is_in_source, quotations(result)))
        stated = {name for name, value in result.fields.items() if value not in (None, [])}
        assert stated <= result.evidence.keys() | result.working.keys()
