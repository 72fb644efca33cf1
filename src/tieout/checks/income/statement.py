"""A stub as it is judged: with its key, its pay by class, and a person's corrections."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Any, Protocol, TypeVar

from tieout.checks.income.pay_kinds import with_base_found
from tieout.checks.income.records import EARNING_CLASSES, Cited, Earning, EarningClass, Stub
from tieout.core.evidence import Evidence, file_name
from tieout.core.words import fold

T = TypeVar("T")

# The result fields that are read from the stub, by where a `Stub` keeps them.
_PLAIN = {
    "employee_name": "employee_name",
    "employer_name": "employer_name",
    "pay_frequency": "frequency",
    "pay_period_start": "period_start",
    "pay_period_end": "period_end",
    "pay_date": "pay_date",
    "overtime_periods_paid": "overtime_periods_paid",
    "overtime_periods_total": "overtime_periods_total",
}
_TOTALS = {
    "gross_pay": ("gross", "current"),
    "net_pay": ("net", "current"),
    "ytd_gross_pay": ("gross", "ytd"),
}
_BY_CLASS: dict[str, EarningClass] = {
    "ytd_base_pay": "base",
    "ytd_overtime_pay": "overtime",
    "ytd_bonus_pay": "bonus",
}
READ_FIELDS = (
    *("employee_name", "employer_name", "pay_frequency", "pay_period_start", "pay_period_end"),
    *("pay_date", "gross_pay", "net_pay", "ytd_gross_pay", "ytd_base_pay", "ytd_overtime_pay"),
    *("overtime_periods_paid", "overtime_periods_total", "ytd_bonus_pay"),
)
EARNINGS = "earnings"
"""The section whose cells a person may correct."""


def value_of(cited: Cited[T] | None) -> T | None:
    return None if cited is None else cited.value


class _Quoting(Protocol):
    @property
    def evidence(self) -> tuple[Evidence, ...]: ...


def evidence_of(*cited: _Quoting | None) -> tuple[Evidence, ...]:
    """The quotations of all these values, in order and once each."""
    return tuple(dict.fromkeys(item for each in cited if each for item in each.evidence))


@dataclass(frozen=True, slots=True)
class Statement:
    """A stub with its result's id and key, its year by class, and a person's corrections."""

    stub: Stub
    id: str
    key: str
    ytd: Mapping[EarningClass, Cited[Decimal]]
    """The year's pay of each class that the stub gives."""
    names_read: tuple[str, str]
    """The employee and the employer before any correction; empty where none was read."""
    corrected: frozenset[str] = frozenset()
    """The fields and earnings cells whose values a person gave."""

    @property
    def day(self) -> date | None:
        """The date of the stub: when it was paid, or else when its period ended."""
        return value_of(self.stub.pay_date or self.stub.period_end)

    def read(self, name: str) -> Cited[Any] | None:
        """The value of one of `READ_FIELDS`."""
        if name in _BY_CLASS:
            return self.ytd.get(_BY_CLASS[name])
        if name in _TOTALS:
            total, column = _TOTALS[name]
            cited: Cited[Any] | None = getattr(getattr(self.stub, total), column)
        else:
            cited = getattr(self.stub, _PLAIN[name])
        return cited

    def with_field(self, name: str, cited: Cited[Any] | None) -> "Statement":
        """The statement with one of `READ_FIELDS` replaced, and no longer in doubt."""
        doubts = {field: why for field, why in self.stub.doubts.items() if field != name}
        changes: dict[str, Any] = {"doubts": doubts}
        ytd = dict(self.ytd)
        if name in _BY_CLASS:
            ytd.pop(_BY_CLASS[name], None)
            ytd.update({_BY_CLASS[name]: cited} if cited else {})
        elif name in _TOTALS:
            total, column = _TOTALS[name]
            changes[total] = getattr(self.stub, total)._replace(**{column: cited})
        else:
            changes[_PLAIN[name]] = cited
        if name == "pay_frequency":
            changes.update(frequency_inferred=False, frequency_conflict=None)
        return replace(self, stub=replace(self.stub, **changes), ytd=ytd)

    def with_earnings(self, lines: Sequence[Earning]) -> "Statement":
        """The statement with a person's earnings lines, and no doubts about the old ones."""
        settled = {EARNINGS, *(f"ytd_{kind}_pay" for kind in EARNING_CLASSES)}
        doubts = {name: why for name, why in self.stub.doubts.items() if name not in settled}
        stub = replace(self.stub, earnings=tuple(lines), doubts=doubts)
        return replace(self, stub=stub, ytd=_ytd_by_class(stub))


def _ytd_by_class(stub: Stub) -> dict[EarningClass, Cited[Decimal]]:
    return {kind: cited for kind in EARNING_CLASSES if (cited := stub.ytd_of(kind))}


def stem_of(source: str) -> str:
    """The file's name without its ending."""
    name = file_name(source)
    return name.rpartition(".")[0] or name


def statement_of(stub: Stub, number: int | None = None) -> Statement:
    """A stub's statement. `number` is its place in a file that holds several."""
    stub, stem = with_base_found(stub), stem_of(stub.source)
    label = stem if number is None else f"{stem} #{number}"
    day = value_of(stub.period_end or stub.pay_date)
    names = value_of(stub.employee_name) or "", value_of(stub.employer_name) or ""
    subject = [*map(fold, names), str(day or ""), *([] if names[0] and day else [fold(label)])]
    return Statement(stub, label, f"income:stub:{'/'.join(subject)}", _ytd_by_class(stub), names)
