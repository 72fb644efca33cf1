"""Whatever a reader makes of a stub, with any part of it missing, the rules give a sound result."""

from datetime import date
from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

import tieout
from tests.checks.income.builders import EMPLOYER, HERE, NAME, cited, outcomes, row, w2
from tieout.checks.income.months import PERIODS_A_YEAR
from tieout.checks.income.records import EARNING_CLASSES, Amounts, Deduction, Earning, Stub

figures = st.none() | st.sampled_from([0, 1, 4000, -4000, 250000, 1500000, 99999999]).map(
    lambda cents: Decimal(cents).scaleb(-2)
)
days = st.none() | st.dates(date(2025, 12, 1), date(2026, 3, 1)).map(cited)
totals = st.builds(Amounts, figures.map(cited), figures.map(cited))
classes = st.sampled_from(["base", *EARNING_CLASSES, None])
earnings = st.builds(Earning, st.just("Pay"), classes, st.just(HERE), *[figures] * 4)
taxes = st.sampled_from(["social_security", "medicare", "fica", "health", "garnishment"])
deductions = st.builds(Deduction, st.just("Tax"), taxes, st.just(HERE), figures, figures)
stubs = st.builds(
    Stub,
    source=st.just("loan/stub.pdf"),
    employee_name=st.sampled_from([NAME, None, "-"]).map(cited),
    employer_name=st.sampled_from([EMPLOYER, None, "&"]).map(cited),
    period_start=days,
    period_end=days,
    pay_date=days,
    hire_date=days,
    frequency=st.sampled_from([*PERIODS_A_YEAR, None]).map(cited),
    gross=totals,
    net=totals,
    earnings=st.lists(earnings, max_size=3).map(tuple),
    deductions=st.lists(deductions, max_size=2).map(tuple),
)
others = st.sampled_from(
    [w2(2025, 0), w2(None, None), w2(2025, 50000), row(2025, base=50000, overtime=900, bonus=0)]
)
rulebooks = st.sampled_from(["flat", "fannie-mae", "freddie-mac", "fha"])


@given(st.lists(stubs, min_size=1, max_size=3), st.lists(others, max_size=2), rulebooks)
def test_every_figure_is_backed_and_no_unknown_is_a_pass(papers, more, rulebook):
    found = outcomes(*papers, *more, rulebook=rulebook, as_at="2026-03-01")
    checked = [result for result in found if isinstance(result, tieout.Result) and result.kind]
    assert sum(result.kind == "stub" for result in checked) == len(papers)
    for result in checked:
        stated = {name for name, value in result.fields.items() if value is not None}
        assert stated <= {*result.evidence, *result.working}
        income = result.fields["qualifying_monthly_income"]
        if income is None:
            assert result.status != "clear" or (result.kind == "stub" and rulebook != "flat")
        else:
            assert income.as_tuple().exponent == -2
