"""Compares a draft that lists its transactions with the log, line by line."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from tieout.checks.filing.records import DraftLine, Transaction, quotes_of
from tieout.checks.filing.rules.causes import split_finding
from tieout.checks.filing.rules.comparison import Cause, DraftAgainstLog
from tieout.core.results import Finding
from tieout.core.words import fold, listed
from tieout.intake.formats import id_key

Pair: TypeAlias = tuple[DraftLine, Transaction]


class DraftLines:
    """A draft's lines. Each is paired with a row of the log, repeats a line, or has no row."""

    def __init__(self, compared: DraftAgainstLog, lines: Sequence[DraftLine]) -> None:
        self._compared = compared
        self._lines = lines
        self._pairs: list[Pair] = []
        self._repeated: list[DraftLine] = []
        self._unlogged: list[DraftLine] = []
        free: dict[str, list[Transaction]] = {}
        for entry in compared.entries:
            free.setdefault(id_key(entry.id), []).append(entry)
        for line in lines:
            rows = free.get(id_key(line.id))
            if rows:
                # Departments may reuse an id.
                entry = min(rows, key=lambda e: (e.cents != line.cents, bool(compared.why_not(e))))
                rows.remove(entry)
                self._pairs.append((line, entry))
            else:
                (self._unlogged if rows is None else self._repeated).append(line)
        paired = {entry for _, entry in self._pairs}
        self._left_out = [entry for entry in compared.counted if entry not in paired]

    @property
    def includes_linked(self) -> bool:
        return not any(entry in self._left_out for entry in self._compared.of_linked)

    def cause(self) -> Cause:
        """At most one of the defects of the total, and the faults that it does not explain."""
        compared = self._compared
        short = compared.total > compared.drafted
        if compared.draft.window in ("calendar_day", "other"):
            defects = [self._wrong_window()]
        elif not self.includes_linked:
            defects = [
                split_finding(compared, [e for e in compared.of_linked if e in self._left_out])
            ]
        else:
            defects = [self._short()] if short else []
        explained = defects[0].code if defects else None
        findings = (*defects, *self._strays(explained), *self._line_faults(explained))
        if not findings and not compared.gives_draft(compared.counted):
            findings = (compared.finding("total_unsupported", compared.gap()),)
        return Cause(findings, includes_linked=self.includes_linked)

    def miscodes(self) -> tuple[list[str], list[Finding]]:
        wrong = [
            (line, entry)
            for line, entry in self._pairs
            if fold(line.meaning or line.type) != fold(entry.treatment.type or entry.type)
        ]
        findings = [
            self._compared.rules.finding(
                "type_miscode",
                f"{entry.id} is {entry.type} in the log and {line.type} on the draft.",
                quotes_of((line, entry)),
            )
            for line, entry in wrong
        ]
        return [entry.id for _, entry in wrong], findings

    def _of_other_days(self) -> list[Transaction]:
        compared = self._compared
        return [e for _, e in self._pairs if e in compared.cash and e.day != compared.day]

    def _wrong_window(self) -> Finding:
        compared, taken = self._compared, self._of_other_days()
        window = "the calendar day" if compared.draft.window == "calendar_day" else "another window"
        parts = [
            f"The draft adds up {window}, but the gaming day runs "
            f"{compared.rules.clock.span(compared.day)}.",
            compared.gap(),
            f"It takes in {compared.name(taken)}." if taken else "",
            f"It leaves out {compared.name(self._left_out)}." if self._left_out else "",
        ]
        evidence = compared.draft.quotes("draft_window_applied")
        evidence += quotes_of((*taken, *self._left_out))
        return compared.finding("window_misapplied", " ".join(filter(None, parts)), evidence)

    def _short(self) -> Finding:
        compared = self._compared
        lower = [(line, entry) for line, entry in self._misstated() if _is_lower(line, entry)]
        parts = [compared.gap()]
        if self._left_out:
            parts.append(f"It leaves out {compared.name(self._left_out)}.")
        parts += [self._other_amount(line, entry) for line, entry in lower]
        if self._sum_of_lines() > compared.drafted:
            parts.append(f"Its own lines add up to {compared.rules.money(self._sum_of_lines())}.")
        evidence = quotes_of((*self._left_out, *(item for pair in lower for item in pair)))
        return compared.finding("missed_aggregation", " ".join(parts), evidence)

    def _strays(self, explained: str | None) -> Iterator[Finding]:
        compared = self._compared
        excused = self._of_other_days() if explained == "window_misapplied" else []
        strays = [(line, e) for line, e in self._pairs if compared.why_not(e) and e not in excused]
        if not strays:
            return
        message = (
            f"The draft includes {compared.name([e for _, e in strays])}, which does not count."
        )
        if explained is None:
            message = f"{compared.gap()} {message}"
            if self._left_out:
                message += f" It leaves out {compared.name(self._left_out)}."
        evidence = quotes_of(item for pair in strays for item in pair)
        yield compared.finding("total_unsupported", message, evidence)

    def _line_faults(self, explained: str | None) -> Iterator[Finding]:
        compared, rules = self._compared, self._compared.rules
        short = explained == "missed_aggregation"
        for code, lines, fault in (
            ("entry_not_in_log", self._unlogged, "on the draft and not in the log"),
            ("entry_repeated", self._repeated, "on the draft more often than in the log"),
        ):
            if lines:
                names = listed(f"{line.id} ({self._amount(line.cents)})" for line in lines)
                message = f"{names} {'is' if len(lines) == 1 else 'are'} {fault}."
                yield rules.finding(code, message, quotes_of(lines))
        for line, entry in self._misstated():
            if not (short and _is_lower(line, entry)):
                message = self._other_amount(line, entry)
                yield rules.finding("entry_amount_differs", message, quotes_of((line, entry)))
        added = self._sum_of_lines()
        complete = all(line.cents is not None for line in self._lines)
        if complete and not compared.fits(added) and not (short and added > compared.drafted):
            yield compared.finding(
                "lines_do_not_add",
                f"The draft's lines add up to {rules.money(added)} and its total is "
                f"{rules.money(compared.drafted)}, {rules.money(abs(added - compared.drafted))} "
                f"{'less' if added > compared.drafted else 'more'}.",
                quotes_of(self._lines),
            )

    def _misstated(self) -> list[Pair]:
        return [(line, entry) for line, entry in self._pairs if line.cents != entry.cents]

    def _other_amount(self, line: DraftLine, entry: Transaction) -> str:
        difference = abs((line.cents or 0) - (entry.cents or 0))
        return (
            f"{entry.id} has {self._amount(entry.cents)} in the log and {self._amount(line.cents)} "
            f"on the draft, a difference of {self._amount(difference)}."
        )

    def _amount(self, cents: int | None) -> str:
        return "no amount" if cents is None else self._compared.rules.money(cents)

    def _sum_of_lines(self) -> int:
        return sum(line.cents or 0 for line in self._lines)


def _is_lower(line: DraftLine, entry: Transaction) -> bool:
    return (line.cents or 0) < (entry.cents or 0)
