"""The sample stub layout: a run of sections under underlined headings."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from typing import TypeVar

from tieout.checks.contract import Context
from tieout.checks.income.read.sample_pay import (
    YTD,
    is_whole_bonus_line,
    quoted_text,
    with_pay,
    wrapped,
)
from tieout.checks.income.read.values import parse_frequency
from tieout.checks.income.records import Cited, Stub
from tieout.core import limits
from tieout.core.errors import BadValue, Unreadable
from tieout.core.words import fold, listed
from tieout.intake.formats import formats_of_text, is_blank
from tieout.intake.text import TextDocument, is_underline

T = TypeVar("T")

EMPLOYEE, EMPLOYER, FREQUENCY = "Employee", "Employer", "Pay Frequency"
PERIOD_START, PERIOD_END, PAY_DATE = "Pay Period Start", "Pay Period End", "Pay Date"
HIRE_DATE, EARNINGS, BONUS_NOTE = "Hire Date", "Year-to-Date Earnings", "Bonus History"

_HEADINGS = {
    EMPLOYEE: r"(?:employee|borrower|worker|staffmember)(?:s?name)?|name(?:ofemployee)?",
    EMPLOYER: r"(?:employer|company)(?:s?name)?|nameofemployer",
    FREQUENCY: r"(?:pay|payment|payroll)?(?:frequency|cycle|schedule)",
    PERIOD_START: r"(?:pay)?period(?:start|begin)\w*",
    PERIOD_END: r"(?:pay)?period(?:end\w*)?|endof(?:pay)?period",
    PAY_DATE: r"(?:pay|payment|check)date",
    HIRE_DATE: r"hiredate|dateofhire",
    EARNINGS: rf"{YTD}(?:earnings|pay|totals|income)?(?:ytd)?|(?:earnings|pay){YTD}",
    BONUS_NOTE: r"bonus(?:history|notes?|record|details|remarks|comments?)|priorbonuses",
}
_UNTIL = re.compile(r"\s(?:to|through|thru|[-–—])\s", re.IGNORECASE)
_END_OF_A_SENTENCE = re.compile(r"[.!?][)\"'”’]?$")
_DANGLING = re.compile(r"(,|\b(and|or|but|the|an?|of|since|which|was|were|has|had|with|from))$")
_CUT_OFF = "If the file was cut off, save or export it again"
_FEWEST_SECTIONS = 4


@dataclass
class _SampleSection:
    """A heading's line number, its known name if it has one, and the lines under it."""

    heading: int
    name: str | None
    lines: list[int] = field(default_factory=list)


def read_sample(document: TextDocument, context: Context) -> list[Stub] | None:
    """The stubs in a text of the sample layout, or None if it has another layout."""
    sections = _sections(document)
    known = {section.name for section in sections if section.name}
    opening = EMPLOYEE in known and all(section.name for section in sections)
    if len(known) < _FEWEST_SECTIONS and not opening:
        return None
    return [_SampleStubReader(document, part, context).stub() for part in _stubs_among(sections)]


def _sections(document: TextDocument) -> list[_SampleSection]:
    """The text's sections. Text above the first heading is one with no name."""
    filled = [number for number, line in enumerate(document.lines, 1) if line.strip()]
    rules = {number for number in filled if is_underline(document.lines[number - 1])}
    sections: list[_SampleSection] = []
    for number, following in zip(filled, [*filled[1:], 0], strict=False):
        if number in rules:
            continue
        text = document.lines[number - 1]
        name = _section_name(text) if following in rules else None
        # A rule that closes a section does not make its last line a heading.
        is_body = bool(sections) and (not sections[-1].lines or following == filled[-1])
        if name or (following == number + 1 in rules and not is_body and not _has_figure(text)):
            sections.append(_SampleSection(number, name))
        elif sections:
            sections[-1].lines.append(number)
        else:
            sections.append(_SampleSection(number, None))
    return sections


def _has_figure(text: str) -> bool:
    return ":" in text.strip(" :") or any(map(str.isdigit, text))


def _section_name(heading: str) -> str | None:
    folded = fold(heading)
    return next((name for name, known in _HEADINGS.items() if re.fullmatch(known, folded)), None)


def _stubs_among(sections: list[_SampleSection]) -> Iterator[list[_SampleSection]]:
    """The sections of each stub. A heading that comes round again starts the next stub."""
    part: list[_SampleSection] = []
    for section in sections:
        if section.name and any(section.name == earlier.name for earlier in part):
            yield part
            part = []
        part.append(section)
    yield part


class _SampleStubReader:
    """Reads one stub from its sections."""

    def __init__(
        self, document: TextDocument, sections: list[_SampleSection], context: Context
    ) -> None:
        self._document = document
        self._sections = sections
        self._lines = {s.name: tuple(map(document.cite, s.lines)) for s in sections if s.name}
        self._formats = formats_of_text(document, context.conventions)
        self._names = context.names

    def stub(self) -> Stub:
        if absent := [name for name in (PERIOD_END, EARNINGS) if not self._lines.get(name)]:
            cause = f"the stub has nothing under {listed(absent)}"
            raise Unreadable(self._document.place(), cause, _CUT_OFF)
        stub = Stub(
            source=self._document.source,
            employee_name=self._value(EMPLOYEE, str),
            employer_name=self._value(EMPLOYER, str),
            period_start=self._value(PERIOD_START, self._formats.date),
            period_end=self._value(PERIOD_END, self._last_date),
            pay_date=self._value(PAY_DATE, self._formats.date),
            hire_date=self._value(HIRE_DATE, self._formats.date),
            bonus_note=(note := self._note()),
            note_lacking=note is None,
            passed_over=tuple(map(self._document.cite, self._passed_over())),
        )
        for lines in wrapped(self._lines[EARNINGS]):
            try:
                stub = with_pay(stub, lines, self._formats, self._names)
            except BadValue as error:
                raise error.at(lines[0].place) from error
        self._refuse_incomplete(stub)
        return self._noting_a_cut(self._with_frequency(stub))

    def _value(self, name: str, parse: Callable[[str], T]) -> Cited[T] | None:
        if not (first := self._lines.get(name, ())[:1]) or is_blank(quoted_text(first)):
            return None
        try:
            return Cited(parse(quoted_text(first)), first)
        except BadValue as error:
            raise error.at(first[0].place) from error

    def _last_date(self, text: str) -> date:
        return self._formats.date(_UNTIL.split(text)[-1])

    def _with_frequency(self, stub: Stub) -> Stub:
        """Adds the pay frequency. An unknown one is only a doubt, since no sum needs it."""
        try:
            return replace(stub, frequency=self._value(FREQUENCY, parse_frequency))
        except Unreadable as error:
            return replace(stub, doubts={"pay_frequency": error.cause})

    def _noting_a_cut(self, stub: Stub) -> Stub:
        """Adds a doubt where the file ends in the middle of its note on the bonus."""
        note, bonus = stub.bonus_note, stub.ytd_of("bonus")
        if not (note and bonus and bonus.value) or self._sections[-1].name != BONUS_NOTE:
            return stub
        is_last = not "".join(self._document.lines[note.evidence[-1].line :]).strip()
        has_no_end = self._document.ends_mid_line and not _END_OF_A_SENTENCE.search(note.value)
        if not is_last or not (has_no_end or _DANGLING.search(note.value)):
            return stub
        why = f'it ends early, in the middle of its note on the bonus ("...{note.value[-30:]}")'
        return replace(stub, doubts={**stub.doubts, "cut_off": why})

    def _note(self) -> Cited[str] | None:
        if not (lines := self._lines.get(BONUS_NOTE)):
            return None
        note, place = quoted_text(lines), lines[0].place
        limits.enforce(len(note), limits.NOTE_CHARACTERS, "characters", place, "Shorten the note")
        return Cited(note, lines)

    def _passed_over(self) -> Iterator[int]:
        """The numbers of the lines that no value is read from."""
        for section in self._sections:
            if section.name is None:
                yield from (section.heading, *section.lines)
            elif section.name not in (EARNINGS, BONUS_NOTE):
                yield from section.lines[1:]

    def _refuse_incomplete(self, stub: Stub) -> None:
        """Refuses a stub with no base pay, or one that stops before its last line, the bonus."""
        last = self._lines[EARNINGS][-1]
        may_be_cut = self._document.ends_mid_line and last.line == len(self._document.lines)
        whole = is_whole_bonus_line(quoted_text([last]), self._names, may_be_cut=may_be_cut)
        if self._sections[-1].name == EARNINGS and not (whole or stub.bonus_note):
            raise Unreadable(last.place, "the stub ends before it gives its bonus", _CUT_OFF)
        if stub.ytd_of("base") is None:
            remedy = 'Add a line such as "Base pay YTD: $1,234.56", or name its line with --map'
            raise Unreadable(last.place, f"{EARNINGS} gives no base pay", remedy)
