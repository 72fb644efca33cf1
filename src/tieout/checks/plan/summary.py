"""The whole book at a glance. Money is summed within each currency, never across them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Self

from tieout.checks.contract import Notice, SharedTally
from tieout.checks.plan.read.codes import LATE_STANDINGS, VERDICTS
from tieout.checks.plan.rules.corrections import CorrectionList
from tieout.checks.plan.rules.findings import LATE_IN_SYSTEM_ONLY, SETTING_EXPLAINS
from tieout.checks.plan.rules.month import AGES, age_of
from tieout.checks.plan.rules.proof import Proof
from tieout.core.results import Result, Row, Section, Value
from tieout.core.words import counted

_NO_VERDICT = "No standing"
_GAPS = (
    *("Paid to date overstated", "Paid to date understated"),
    *("Arrears overstated", "Arrears understated"),
)
_MOST_LISTED = 20
# A setting is suggested once it explains this many accounts, and most of those that differ.
_FEWEST_ALIKE = 2


class _BookSums:
    """How many accounts, and how much money, under each label."""

    def __init__(self) -> None:
        self.accounts: Counter[str] = Counter()
        self.money: defaultdict[str, Decimal] = defaultdict(Decimal)
        self.zero = Decimal(0)
        """Zero with the currency's decimals, which is added to a sum to give it those."""
        self.wrongly_late: list[tuple[Decimal, str, str, str]] = []
        """The system's arrears, the plan, the system's status and the recomputed verdict."""

    def add(self, label: str, amount: Decimal) -> None:
        self.accounts[label] += 1
        self.money[label] += amount

    def merge(self, other: "_BookSums") -> None:
        self.accounts.update(other.accounts)
        for label, amount in other.money.items():
            self.money[label] += amount
        self.zero += other.zero
        self.wrongly_late += other.wrongly_late

    def rows(self, labels: Sequence[str]) -> tuple[Row, ...]:
        return tuple(Row((x, self.accounts[x], self.money[x] + self.zero)) for x in labels)

    def any(self, labels: Sequence[str]) -> bool:
        return any(self.accounts[label] for label in labels)


class BookTally(SharedTally):
    """Adds accounts up into the book's summary."""

    def __init__(self) -> None:
        self._currencies: defaultdict[str | None, _BookSums] = defaultdict(_BookSums)
        self._settings: Counter[str] = Counter()
        self._differing = 0
        self._proofs: defaultdict[str | None, Proof] = defaultdict(Proof)
        self._corrections = CorrectionList()

    def add(self, result: Result) -> None:
        self._proofs[result.currency].add(result)
        self._corrections.add(result)
        if result.kind != "account" or result.error is not None:
            return
        sums, fields = self._currencies[result.currency], result.fields
        verdict, arrears, days = fields["verdict"], fields["arrears"], fields["days_past_due"]
        if not (
            isinstance(verdict, str) and isinstance(arrears, Decimal) and isinstance(days, int)
        ):
            sums.add(_NO_VERDICT, Decimal(0))
            return
        sums.zero = arrears * 0
        sums.add(verdict, arrears)
        if verdict in LATE_STANDINGS:
            sums.add(AGES[age_of(days)], arrears)
        if fields["system_agrees"] is False:
            _add_gap(sums, "Paid to date", fields["system_paid_to_date"], fields["paid_to_date"])
            _add_gap(sums, "Arrears", fields["system_arrears"], arrears)
        self._differing += any(f.code.endswith("_differs") for f in result.findings)
        for finding in result.findings:
            if finding.code == SETTING_EXPLAINS and finding.rule:
                self._settings[finding.rule] += 1
            elif finding.code == LATE_IN_SYSTEM_ONLY:
                _add_wrongly_late(sums, result, verdict)

    def merge(self, other: Self) -> None:
        for currency, sums in other._currencies.items():
            self._currencies[currency].merge(sums)
        for currency, proof in other._proofs.items():
            self._proofs[currency].merge(proof)
        self._settings.update(other._settings)
        self._differing += other._differing
        self._corrections.merge(other._corrections)

    def summary(self) -> Sequence[Section | Notice]:
        parts: list[Section | Notice] = []
        for currency in sorted(self._currencies, key=lambda code: code or ""):
            suffix = f" ({currency})" if currency else ""
            parts += _sections(self._currencies[currency], suffix)
            parts += self._proof_in(currency).sections(suffix)
        if self._currencies:
            parts.append(self._corrections.section())
        for setting, alike in self._settings.most_common(1):
            if alike >= _FEWEST_ALIKE and alike * 2 > self._differing:
                message = (
                    f"{alike:,} of the {counted(self._differing, 'account')} that differ from the "
                    f"system do so in one way, and would agree under {setting}"
                )
                parts.append(Notice(message, warning=True))
        return parts

    def _proof_in(self, currency: str | None) -> Proof:
        """The currency's `Proof`. A one-currency book takes them all: a file may state none."""
        proof = self._proofs[currency]
        if len(self._currencies) > 1:
            return proof
        return proof.with_others([other for other in self._proofs.values() if other is not proof])


def _add_gap(sums: _BookSums, what: str, theirs: Value, ours: Value) -> None:
    if isinstance(theirs, Decimal) and isinstance(ours, Decimal) and theirs != ours:
        sums.add(f"{what} {'overstated' if theirs > ours else 'understated'}", abs(theirs - ours))


def _add_wrongly_late(sums: _BookSums, result: Result, verdict: str) -> None:
    shown = result.fields["system_arrears"]
    arrears = shown if isinstance(shown, Decimal) else sums.zero
    sums.add(LATE_IN_SYSTEM_ONLY, arrears)
    status = str(result.fields["system_status"] or "")
    sums.wrongly_late.append((arrears, result.id, status, verdict))


def _sections(sums: _BookSums, suffix: str) -> Iterator[Section]:
    columns = ("Accounts", "Arrears")
    verdicts = [*VERDICTS, _NO_VERDICT] if sums.accounts[_NO_VERDICT] else VERDICTS
    yield Section(
        f"Plans by verdict{suffix}", ("Verdict", *columns), sums.rows(verdicts), chart="Accounts"
    )
    if sums.any(AGES):
        yield Section(
            f"Arrears by age{suffix}", ("Past due", *columns), sums.rows(AGES), chart="Arrears"
        )
    if sums.any(_GAPS):
        yield Section(
            f"Where the system differs{suffix}",
            ("In the system", "Accounts", "By"),
            sums.rows(_GAPS),
            chart="By",
        )
    if sums.wrongly_late:
        total = sums.accounts[LATE_IN_SYSTEM_ONLY]
        rows = sorted(sums.wrongly_late, reverse=True)[:_MOST_LISTED]
        yield Section(
            f"Shown as late, but paid up{suffix}",
            ("Plan", "System arrears", "System status", "Recomputed"),
            tuple(Row((plan, arrears, status, ours)) for arrears, plan, status, ours in rows),
            f"{counted(total, 'account')}, shown as {sums.money[LATE_IN_SYSTEM_ONLY]} behind."
            + (f" These are the largest {len(rows)}." if total > len(rows) else ""),
        )
