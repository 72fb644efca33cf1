"""The options of a run, and how they are checked before any file is opened."""

import codecs
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache

from tieout.checks import all_checks
from tieout.checks.contract import Context
from tieout.core.dates import Period
from tieout.core.errors import BadValue, UsageError
from tieout.core.names import NameMap
from tieout.core.questions import Answer, Reader
from tieout.intake.amounts import DecimalMark
from tieout.intake.dates import AmbiguousDate, parse_date
from tieout.intake.formats import Conventions
from tieout.pipeline.maps import check_map
from tieout.pipeline.resume import PageStore
from tieout.pipeline.rulebooks import RulebookText, choose_rulebooks
from tieout.readers import DEFAULT_READER
from tieout.readers.routine import is_routine

_DAY_FIRST = {None: None, "dmy": True, "mdy": False}
_MARKS: dict[str | None, DecimalMark | None] = {None: None, ".": ".", ",": ","}


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of a run. Dates are text as the user typed them, or dates."""

    rulebooks: Sequence[str | RulebookText] = ()
    settings: Mapping[str, object] = field(default_factory=dict)
    names: NameMap = field(default_factory=NameMap)
    as_at: date | str | None = None
    covers: tuple[date, date] | str | None = None
    covered_earlier: Sequence[tuple[date, date]] = ()
    """A workspace's periods before `covers`, in order, with gaps between them."""
    today: date | None = None
    date_order: str | None = None
    decimal_mark: str | None = None
    encoding: str | None = None
    passwords: tuple[str, ...] = field(default=(), repr=False)
    patterns: bool = False
    worksheets: bool = True
    """False where only fields and findings will be shown, and no evidence, working or section."""

    reader: str | Reader = DEFAULT_READER
    only_unsure: bool = False
    send_unknown: bool = False

    jobs: int | None = None
    """How many processes work at once. With one, all is done in this process."""
    isolate: bool = False
    """Open even a lone PDF, picture or workbook in a worker, where a crash costs only that file."""
    cluster: str | None = None
    page_store: PageStore | None = None
    """Keeps what OCR read. By default it is kept only until the run ends."""

    answers: Mapping[str, Answer] = field(default_factory=dict)
    """People's answers, by question id. They outrank any reader."""
    corrections: Mapping[str, Mapping[str, str]] = field(default_factory=dict)


def context_of(options: Options) -> Context:
    """The options as checks see them. Raises `UsageError` for the first option that is wrong."""
    if options.date_order not in _DAY_FIRST:
        raise UsageError(f'--date-order is dmy or mdy, not "{options.date_order}".')
    if options.decimal_mark not in _MARKS:
        raise UsageError(f'--decimal-mark is "." or ",", not "{options.decimal_mark}".')
    if options.jobs is not None and options.jobs < 1:
        raise UsageError("--jobs must be 1 or more.")
    check_map(options.names, all_checks().values())
    day_first = _DAY_FIRST[options.date_order]
    periods = (*options.covered_earlier, options.covers)
    rulebooks = choose_rulebooks(options.rulebooks, options.settings)
    return Context(
        rulebooks=rulebooks.in_force,
        chosen=rulebooks.named_for,
        today=options.today or date.today(),
        as_at=None if options.as_at is None else _day("--as-at", options.as_at, day_first),
        covered=tuple(_period(period, day_first) for period in periods if period is not None),
        names=options.names,
        conventions=Conventions(
            day_first, _MARKS[options.decimal_mark], _encoding(options.encoding)
        ),
        patterns=options.patterns,
        summarised=options.worksheets,
        corrections=options.corrections,
        is_routine=_is_routine,
        answered=frozenset(options.answers),
    )


# A book repeats a few memos on most of its receipts.
@lru_cache(maxsize=1024)
def _is_routine(text: str) -> bool:
    return is_routine(text)


def _encoding(name: str | None) -> str | None:
    if not name:
        return name
    from charset_normalizer.utils import iana_name

    try:
        return iana_name(codecs.lookup(name).name)
    except (LookupError, ValueError) as error:
        raise UsageError(f'--encoding: "{name}" is not an encoding, as cp1251 is.') from error


def parse_settings(given: Sequence[str]) -> dict[str, object]:
    """The values of `--set`, by key."""
    settings: dict[str, object] = {}
    for setting in given:
        key, equals, value = setting.partition("=")
        if not equals:
            raise UsageError(f'--set reads CHECK.KEY=VALUE, not "{setting}".')
        settings[key.strip()] = value.strip()
    return settings


def _day(option: str, value: date | str, day_first: bool | None) -> date:
    if isinstance(value, date):
        return date(value.year, value.month, value.day)
    try:
        return parse_date(value, day_first)
    except BadValue as error:
        fault = "could be read two ways" if isinstance(error, AmbiguousDate) else "is not a date"
        raise UsageError(f'{option}: "{value}" {fault}. Write it as YYYY-MM-DD.') from error


def _period(value: tuple[date, date] | str, day_first: bool | None) -> Period:
    ends = value.split("..") if isinstance(value, str) else value
    if len(ends) != 2:
        raise UsageError(f'--covers reads FROM..TO, as in 2026-03-01..2026-03-31, not "{value}".')
    period = Period(_day("--covers", ends[0], day_first), _day("--covers", ends[1], day_first))
    if period.last < period.first:
        raise UsageError(f"--covers ends on {period.last}, before it starts on {period.first}.")
    return period
