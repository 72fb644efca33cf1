"""Averages pay that varies, by the length and the trend of its history."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from tieout.checks.income.amounts import ZERO, shown
from tieout.checks.income.pay_kinds import PayKind, name_of
from tieout.checks.income.rulebook import Averaging
from tieout.checks.income.rules.lines import (
    MATERIAL,
    IncomeLine,
    Missing,
    PaySpan,
    Remark,
    confirmation,
    year_end_paper,
)
from tieout.checks.income.statement import evidence_of
from tieout.core.evidence import Evidence
from tieout.core.money import round_half_up
from tieout.core.results import Finding, Severity
from tieout.core.words import listed

# Pay dates and calendar months that differ by no more than this share are not told apart.
_SAME_MONTHS = Fraction(1, 100)
# A change below this share comes from rounding.
_LEVEL = Fraction(1, 2000)
# Recent stubs that pay less than this share of last year's rate are beyond its ups and downs.
_FAR_BELOW = Fraction(7, 10)


class History(NamedTuple):
    """One kind of pay at one job: unbroken years with some of it, newest first."""

    kind: PayKind
    employer: str
    spans: Sequence[PaySpan]
    months: Fraction
    """How long it has been paid."""
    job_monthly: Fraction
    """All that the job has paid in a month of this year."""
    lacking: Sequence[int] = ()
    """The earlier years for which no paper gives this kind of pay."""
    paid_once: bool = False
    """There is one yearly payment, in an earlier year, and nothing else."""
    lately: Fraction | None = None
    """A month of it, by the recent stubs."""

    @property
    def name(self) -> str:
        return name_of(self.kind)


class _Trend(NamedTuple):
    """The newest span's monthly rate against that of the earlier ones."""

    newest: PaySpan
    earlier: Sequence[PaySpan]

    @property
    def percent(self) -> Fraction:
        return (self.newest.monthly / _pooled(self.earlier) - 1) * 100

    @property
    def change(self) -> str:
        size = shown(abs(self.percent), 1)
        return "level" if size == "0" else f"{'up' if self.percent > 0 else 'down'} {size}%"

    @property
    def working(self) -> str:
        return (
            f"{round_half_up(self.newest.monthly):,} a month in {self.newest.label} against "
            f"{round_half_up(_pooled(self.earlier)):,} in {_labels(self.earlier)}: {self.change}"
        )

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        return evidence_of(self.newest, *self.earlier)


def averaged(history: History, rules: Averaging) -> IncomeLine:
    """The monthly average of one kind of pay, with findings on its history and its trend.

    The average is by calendar months, as the trade has it. The trend is by pay dates.
    """
    paced = [_paced(span) for span in history.spans]
    choices, by_pays = _choices(history.spans, paced, rules), _choices(paced, paced, rules)
    others = [(f"over {shown(_months(other), 1)} months", other) for other in choices[1:]]
    used = choices[0]
    # A year to date holds last December's work too, which calendar months leave uncounted.
    if _pooled(used) - _pooled(by_pays[0]) > history.job_monthly * _SAME_MONTHS:
        used, others = by_pays[0], [("by calendar months, which pay dates outrun", used)]
    line = IncomeLine(
        history.kind,
        round_half_up(_pooled(used)),
        _formula(used) + (" of pay dates" if used is by_pays[0] else ""),
        rules.guide,
        evidence_of(*used),
        w2_years=rules.w2_years,
        spans=tuple(history.spans),
    )
    if history.paid_once or history.months < rules.min_history_months:
        return _too_short(line, history, rules)
    for label, other in others:
        working = f"{_formula(other)} = {round_half_up(_pooled(other)):,}; not used"
        line = line.noting(Remark(label, working, evidence_of(*other)))
    line = line.noting(Remark("method", _method(paced, used, rules)))
    if trend := _trend(paced, used):
        line = line.noting(*_trends(trend, history.spans))
        line = _judge_trend(line, trend, history, rules).noting(
            *_earlier_fall(paced, history, rules)
        )
    if history.months < rules.full_history_months:
        line = _short(line, history, rules)
    return line


def _trends(judged: _Trend, spans: Sequence[PaySpan]) -> Iterator[Remark]:
    by_calendar = _Trend(spans[0], spans[1 : len(judged.earlier) + 1])
    if by_calendar.working == judged.working:
        yield Remark("trend", judged.working)
    else:
        yield Remark(
            "trend by pay dates", f"{judged.working} (by calendar months, {by_calendar.change})"
        )


def _paced(span: PaySpan) -> PaySpan:
    """The span in months of pay dates, where those differ from the calendar's."""
    differs = abs(span.by_pays.months - span.months) > span.months * _SAME_MONTHS
    return span.by_pays if differs else span


def _choices(
    spans: Sequence[PaySpan], paced: Sequence[PaySpan], rules: Averaging
) -> list[Sequence[PaySpan]]:
    """The spans to average, and then any other average that an underwriter would want to see."""
    if rules.average == "two_years":
        return [_last(spans, 24)]
    if rules.average == "lower_of_one_and_two_years":
        choices = sorted([_last(spans, 24), _last(spans, 12)], key=_pooled)
        return [*choices[: 1 if choices[0] == choices[1] else 2]]
    whole = spans[: rules.earlier_years + 1]
    if len(whole) > 1 and paced[0].monthly < paced[1].monthly * (1 - _LEVEL):
        slight = -_Trend(paced[0], paced[1:2]).percent <= Fraction(rules.steep_fall_percent)
        if slight and rules.slight_fall == "pool":
            return [min(whole[:2], whole, key=_pooled), whole[:1]]
        return sorted([whole[:1], whole], key=_pooled)
    if len(spans) <= 2:
        return [whole]
    # An old, better year must not lift the average above what is earned now.
    if len(whole) == 2 or _pooled(paced[:3]) > paced[0].monthly * (1 + _LEVEL):
        return [spans[:2], spans[:3]]
    return [spans[:3], spans[:2]]


def _method(paced: Sequence[PaySpan], used: Sequence[PaySpan], rules: Averaging) -> str:
    """Why these spans are the ones averaged, for the worksheet."""
    if rules.average == "two_years":
        return "the guide averages the last 24 months"
    if rules.average == "lower_of_one_and_two_years":
        return "the guide takes the lower of the last 24 months and the last 12"
    if len(used) == 1:
        return "the latest year alone" + (", since it is the lower" if paced[1:] else "")
    if len(used) < min(len(paced), rules.earlier_years + 1):
        return f"{paced[-1].label} is dropped, since it would lift the average above today's pay"
    return f"{_labels(used)} are pooled, as the guide does unless pay is falling"


def _earlier_fall(
    paced: Sequence[PaySpan], history: History, rules: Averaging
) -> Iterator[Finding]:
    limit = rules.earlier_fall_percent
    if limit is None or len(paced) <= 2 or rules.earlier_years < 2 or paced[2].estimated:
        return
    if -(trend := _Trend(paced[1], paced[2:3])).percent > Fraction(limit):
        message = (
            f"{history.name.capitalize()} at {history.employer} was {trend.working}. A fall of "
            f"more than {limit}% between the earlier years needs its cause established too."
        )
        yield Finding("earlier_fall", rules.guide, "action", message, trend.evidence)


def _last(spans: Sequence[PaySpan], months: int) -> Sequence[PaySpan]:
    """The latest so many months. The year in which they start is taken pro rata."""
    taken, wanted = [], Fraction(months)
    for span in spans:
        if wanted > 0:
            share = min(wanted / span.months, Fraction(1))
            taken.append(span._replace(amount=span.amount * share, months=span.months * share))
        wanted -= span.months
    return taken


def _trend(spans: Sequence[PaySpan], used: Sequence[PaySpan]) -> _Trend | None:
    """The newest span against the earlier ones.

    A fall is measured from the year before, and a rise from all the years averaged.
    """
    if len(spans) < 2:
        return None
    falling = spans[0].monthly < spans[1].monthly
    return _Trend(spans[0], spans[1 : 2 if falling else max(len(used), 2)])


def _judge_trend(line: IncomeLine, trend: _Trend, history: History, rules: Averaging) -> IncomeLine:
    """The line with a finding on its fall or rise. The rulebook may leave a steep fall out."""

    def finding(code: str, severity: Severity, consequence: str) -> Finding:
        message = f"{history.name.capitalize()} at {history.employer} is {trend.working}. "
        return Finding(code, rules.guide, severity, message + consequence, trend.evidence)

    limit, lately = Fraction(rules.steep_fall_percent), history.lately
    recovered = lately is not None and lately >= _pooled(trend.earlier)
    if recovered and rules.steep_fall == "leave_out" and limit < -trend.percent <= 2 * limit:
        back = "The recent stubs are back at last year's rate, so the fall has stopped."
        return line.noting(finding("income_falling", "info", back))
    if -trend.percent > limit:
        if rules.steep_fall == "count":
            advice = f"A fall of more than {rules.steep_fall_percent}% needs its cause established."
            return line.noting(finding("income_falling", "action", advice))
        line = line.set_aside("it is falling")
        paper = confirmation(history.employer, "pay has levelled off")
        return line.noting(
            finding("income_falling", "action", "It is left out until it has levelled off."),
            Missing(paper, f"{history.name} is falling", rules.guide, line.left_out),
        )
    if trend.percent < -100 * _LEVEL:
        if lately is not None and _is_still_falling(line, trend, lately, history):
            less = (
                f"The recent stubs pay only {round_half_up(lately):,}, so it has not levelled off."
            )
            return line.noting(finding("income_falling", "action", less))
        return line.noting(finding("income_falling", "info", f"{line.monthly:,} is counted."))
    if not (rise := _rise(trend, history, rules)):
        return line
    return line.noting(finding("income_rising", *rise))


def _is_still_falling(line: IncomeLine, trend: _Trend, lately: Fraction, history: History) -> bool:
    """Whether the recent stubs pay far less than last year and than the average.

    Base pay has a test of its own, for a cut in hours.
    """
    far_below = lately < _pooled(trend.earlier) * _FAR_BELOW
    overstated = Fraction(line.monthly or 0) - lately > history.job_monthly * MATERIAL
    return history.kind != "base" and lately > 0 and far_below and overstated


def _rise(trend: _Trend, history: History, rules: Averaging) -> tuple[Severity, str] | None:
    steep, plain = rules.steep_rise_percent, rules.rise_percent
    if steep is not None and trend.percent > Fraction(steep):
        return "action", f"A rise of more than {steep}% always needs further analysis."
    if plain is None or trend.percent <= Fraction(plain):
        return None
    if history.kind != "base":
        return "info", "The papers give each year by kind of pay, which supports such a rise."
    return "action", f"A rise of more than {plain}% needs analysis, unless a raise is verified."


def _too_short(line: IncomeLine, history: History, rules: Averaging) -> IncomeLine:
    """Leaves out pay whose history is below the minimum, and asks for the years that it lacks."""
    why = f"{shown(history.months, 1)} months of history, and {rules.min_history_months} are needed"
    if history.paid_once:
        why = f"one payment, in {history.spans[0].label}, and none since"
    line = line.set_aside(why)
    message = (
        f"{history.name.capitalize()} of {line.left_out:,} a month at {history.employer} is left "
        f"out: the papers show {why}."
    )
    severity: Severity = "action" if history.kind == "base" else "info"
    finding = Finding("history_too_short", rules.guide, severity, message, line.evidence)
    return replace(line, w2_years=min(line.w2_years, 1)).noting(
        finding, *_papers(line, history, rules)
    )


def _short(line: IncomeLine, history: History, rules: Averaging) -> IncomeLine:
    """Reports a history that meets the minimum but is not full. The rulebook may leave it out."""
    why = f"{shown(history.months, 1)} months of history, short of {rules.full_history_months}"
    already_out = line.left_out
    if rules.short_history == "leave_out":
        line = line.set_aside(why)
    message = f"{history.name.capitalize()} at {history.employer} has {why}. " + (
        "It is counted, which needs other strengths in the file."
        if line.monthly
        else "It is left out."
    )
    finding = Finding("short_history", rules.guide, "action", message, line.evidence)
    could_add = replace(line, left_out=line.left_out - already_out)
    return line.noting(finding, *_papers(could_add, history, rules))


def _papers(line: IncomeLine, history: History, rules: Averaging) -> Iterator[Missing]:
    """Asks for the years that would make up a full history. The first lets the pay count."""
    months, could_add = history.months, line.left_out
    for year in history.lacking:
        if months < max(rules.min_history_months, rules.full_history_months):
            paper = year_end_paper(year, history.employer)
            yield Missing(paper, f"{history.name} needs its history", rules.guide, could_add)
        months, could_add = months + 12, ZERO


def _pooled(spans: Sequence[PaySpan]) -> Fraction:
    """The monthly average over all the spans together."""
    return Fraction(sum(span.amount for span in spans)) / _months(spans)


def _months(spans: Sequence[PaySpan]) -> Fraction:
    return Fraction(sum(span.months for span in spans))


def _formula(spans: Sequence[PaySpan]) -> str:
    amounts = " + ".join(f"{round_half_up(span.amount):,}" for span in spans)
    months = " + ".join(shown(span.months) for span in spans)
    return f"({amounts}) / ({months}) months" if len(spans) > 1 else f"{amounts} / {months} months"


def _labels(spans: Sequence[PaySpan]) -> str:
    return listed(span.label for span in spans)
