"""The columns that have no role: each is shown to be irrelevant, read as prose, or asked about."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import compress
from operator import ne
from typing import NamedTuple

from tieout.core.errors import BadValue
from tieout.core.money import CENT
from tieout.core.names import IGNORE, NameMap
from tieout.intake.formats import Formats, is_blank
from tieout.tables.fields import SAMPLE, Field, content_of, figure, is_half_of_day
from tieout.tables.matches import AMOUNT, Ground, Match, Printed
from tieout.tables.offers import says
from tieout.tables.words import (
    ALARMS,
    CODES,
    DERIVED,
    FEES,
    HARMLESS,
    MONEY_ACCOUNTS,
    REMAINDERS,
    SORTS,
    TOTAL,
    may_be_short_for,
    words_of,
)

_MOST_CODES = 20
_MOST_TERSE_CODES = 4
_SHORTEST_CODE, _SHORTEST_WORD, _SHORTEST_REFERENCE = 3, 4, 6
# A code that this share of the rows have is the norm, and the others are exceptions.
_USUAL = 0.7
_OF_MONEY = FEES | {"amount", "total", "paid"}
_OPENING = frozenset(("opening", "forward"))
_ANY_CODE = frozenset(("code", "type", "kind", "state"))
_FEWEST_PROVING = 3
_LEAST_ROUND = 50
_LEAST_SHARE = Decimal("0.1")
_RUNS_ON = re.compile(r"\S+ \S+ .*\b[a-z]{2,}\b|\b[a-z]{2,} \S+ \S")
_WORDY = re.compile(r"^\D{2,}$|[^\W\d]{2}\S*\s|\s[^\W\d]{2}")
# A value that no more than this share of the rows have may be a remark.
_RARE = 0.1
_MOST_STATES, _EXCEPTIONAL = 4, 0.2
_STATE = re.compile(r"[^\W\d]{3,}(?: [^\W\d]+)?")
_NAME = re.compile(r"[^\W\d][^\d\s]+(?: [^\d\s]+){1,2}")
_ACCOUNT = re.compile(r"\d{4,6}\W+[^\W\d]")
_PROSE = "it is free text, and is read as a note"
_SECOND_AMOUNT = "a second amount"
_IGNORED = "the map says to ignore it"
_DESCRIBES = "it describes the subject, not the money"
_SORTS = "it only sorts the rows: no value of it is an exception"
_SPELT_OUT = "another column spells out each of its codes"
_HELD_IN = "it names the account that holds the money"
_NEAR_DAYS = 14
_OF_A_BILL = frozenset(("due", "invoice", "invoiced", "statement", "issue", "issued", "billed"))
_INITIALS = re.compile(r"[A-Z]{2,5}")
_STEM = 6
_NO = frozenset(("n", "no", "false", "nein", "0"))


class Leftover(NamedTuple):
    """A column that has no role, and what becomes of it."""

    position: int
    why: str
    """Why it changes nothing; or, where it is in doubt, what it holds."""
    is_prose: bool = False
    doubted: Sequence[int] | None = None
    """The printed data rows whose money it could change."""
    remarks: frozenset[str] = frozenset()
    """The few cells that are read as notes, in a column that is otherwise of no account."""

    @property
    def is_amount(self) -> bool:
        return self.why == _SECOND_AMOUNT

    @property
    def may_sort(self) -> bool:
        """Whether it holds words or codes that may tell one kind of row from another."""
        return self.is_prose or self.why.startswith(_SORTS)

    @property
    def is_ignored(self) -> bool:
        return self.why == _IGNORED


def leftovers(printed: Printed, match: Match, names: NameMap, formats: Formats) -> list[Leftover]:
    used = {o.position for o in match.taken.values()} | match.in_parts
    judge = _Judge(printed, match, formats, used)
    return [
        Leftover(at, _IGNORED)
        if names.columns and names.column(match.spec.name, field.heading) == IGNORE
        else judge.with_remarks(judge.leftover(at, field), field)
        for at, field in enumerate(printed.fields)
        if at not in used
    ]


class _Judge:
    def __init__(self, printed: Printed, match: Match, formats: Formats, used: set[int]) -> None:
        self._printed, self._spec, self._formats, self._used = printed, match.spec, formats, used
        self._proved = {o.position for o in match.taken.values() if o.ground == Ground.ARITHMETIC}
        self._parts = [part.position for part in match.parts]
        roles = {name: printed.fields[offer.position] for name, offer in match.taken.items()}
        self._owners = roles.get(match.spec.key.name) if match.spec.key else None
        kinds = {name: match.spec.by_name[name].kind for name in roles}
        self._dates = [field for name, field in roles.items() if kinds[name] == "date"]
        needed = (roles[name] for need in match.spec.needs for name in need if name in roles)
        # In a list of refunds, "Refund Clerk" tells of nothing more.
        self._alarms = ALARMS.difference(*(field.words for field in needed))
        self._amount = roles.get(AMOUNT)
        coded = [(c, c.guess) for c in match.spec.columns if c.guess]
        self._ways = [guess for column, guess in coded if column.spread]
        self._untold_kinds = [
            (c.usual, g) for c, g in coded if c.tells_kind and c.name not in roles
        ]
        self._worded = [roles[column.name] for column, _ in coded if column.name in roles]
        states = ((roles[c.name], g) for c, g in coded if c.name == "status" and c.name in roles)
        self._status = next((f for f, guess in states if all(map(guess, f.values))), None)
        self._is_cued = match.cued
        self._told_kinds = [
            (c, roles[c.name]) for c, _ in coded if c.tells_kind and c.name in roles
        ]
        self._reads_prose = any(column.prose for column in match.spec.columns)

    def leftover(self, at: int, field: Field) -> Leftover:
        if self._spec.closed:
            return Leftover(at, "this format has no other column that moves money")
        if field.holds == "nothing" and not any(cell[0] == "#" for cell in field.sample):
            return Leftover(at, "it is empty")
        if field.grouping:
            return self._group(at, field)
        # A mark stands on some rows. Names in every row, as under "Stop", are none.
        is_alarm = bool(field.words & self._alarms) and not _is_names(field)
        is_step = _are_answers(field) and self._is_harmless_step(field)
        if not is_alarm and (is_step or says(self._spec.harmless, [field.words])):
            return Leftover(at, "such a column moves no money")
        if self._spec.register and "%" in field.heading and field.are_shares:
            return Leftover(at, "it is each subject's share of a whole")
        if is_half_of_day(field):
            return Leftover(at, "it completes the time")
        is_running = at in self._printed.arithmetic.running
        if field.is_numeric and not is_running and (odd := self._all_or_nothing(field)):
            return self._doubt(at, "what is left of some amounts", odd)
        if field.is_numeric and not _is_flag(field) and (why := self._derived(at, field, is_alarm)):
            return Leftover(at, why)
        if is_alarm and field.holds == "id" and field.is_unique:
            return Leftover(at, "it names each row, and is no code")
        if field.holds == "amount" or (field.is_numeric and self._is_money(field)):
            if not is_alarm and (odd := self._not_net_of_fee(field)):
                return self._doubt(at, "the amount less its fee, but not in every row", odd)
            if not is_alarm and (odd := self._unlike_the_amount(field)):
                return self._doubt(at, _SECOND_AMOUNT, odd)
            return self._doubt(at, _SECOND_AMOUNT, [bool(figure(c)) for c in field.cells])
        if is_alarm or (
            _is_flag(field) and not (field.holds == "whole" and field.words & HARMLESS)
        ):
            return self._mark(at, field, is_alarm)
        return self._no_figure_or_mark(at, field)

    def _no_figure_or_mark(self, at: int, field: Field) -> Leftover:
        if len(field.values) == 1:
            return Leftover(at, "it is the same in every row")
        if any(map(field.is_spelt_out_by, self._worded)):
            return Leftover(at, _SPELT_OUT)
        if field.holds == "words" and (alarming := _alarming(field)):
            if self._reads_prose:
                return Leftover(at, _PROSE, is_prose=True)
            return self._doubt(
                at, "words such as " + min(alarming), [c in alarming for c in field.cells]
            )
        if field.holds == "words" and (kinds := self._other_kinds(field)):
            return self._doubt(at, f"words such as {min(kinds)}", [c in kinds for c in field.cells])
        is_exception = field.words & (CODES - _ANY_CODE) and _is_sparse(field)
        if (field.words & HARMLESS or _is_short_for_harmless(field)) and not is_exception:
            return Leftover(at, "it says who, where or when, not how much")
        return (
            self._second_date(at, field)
            if field.holds in ("date", "time")
            else self._plain(at, field)
        )

    def _not_net_of_fee(self, field: Field) -> list[bool] | None:
        """Where most rows have the amount less a fee, those that do not, as a failed one."""
        fees = (f for f in self._printed.fields if f.is_numeric and f.words & FEES)
        for fee in fees if self._amount and not field.words & FEES else ():
            assert self._amount is not None
            rows = list(zip(field.cells, fee.cells, self._amount.cells, strict=True))
            sizes = {row: [abs(figure(c) or Decimal(0)) for c in row] for row in set(rows)}
            odd = {row for row, (net, cut, whole) in sizes.items() if net + cut != whole}
            proving = sum(row not in odd and sizes[row][0] > sizes[row][1] > 0 for row in rows)
            if odd and proving >= max(_FEWEST_PROVING, len(rows) * _USUAL):
                return [row in odd for row in rows]
        return None

    def _unlike_the_amount(self, field: Field) -> list[bool] | None:
        """Where it repeats the amount of most rows, the others."""
        if not self._amount:
            return None
        odd = list(map(ne, field.cells, self._amount.cells))
        return odd if odd.count(False) >= max(_FEWEST_PROVING, len(odd) * _USUAL) else None

    def _is_money(self, field: Field) -> bool:
        """Whole numbers are: by their heading, as a row's only amount, or as a few round sums."""
        parts = [self._printed.fields[at].figures for at in self._parts]
        rows = zip(field.figures, *parts, strict=True) if parts else ()
        stands_alone = not all(field.figures) and any(own and not any(rest) for own, *rest in rows)
        is_round = max(field.figures) >= _LEAST_ROUND and not any(f % 5 for f in field.figures)
        is_likely = stands_alone or (is_round and self._spec.register and not all(field.figures))
        return bool(field.words & _OF_MONEY) or (is_likely and not field.words & HARMLESS)

    def with_remarks(self, left: Leftover, field: Field) -> Leftover:
        """A clerk types "chgbk" into whichever column is free, among its numbers or its sorts."""
        if not self._reads_prose or self._spec.closed or field.grouping:
            return left
        if left.is_prose or left.doubted or left.why in (_DESCRIBES, _SPELT_OUT, _HELD_IN):
            return left
        is_of_names = field.words & HARMLESS or self._spec.register
        if is_of_names and field.holds == "words" and not _is_sparse(field):
            return left
        remarks = remarks_in(field)
        if remarks and self._is_harmless_step(field):
            remarks = frozenset(cell for cell in remarks if not _only_answers(cell, field))
        if remarks:
            return left._replace(
                why=f"{left.why}; its odd words are read as notes", remarks=remarks
            )
        return left

    def _is_harmless_step(self, field: Field) -> bool:
        """As "Acknowledge" is, in whichever form of the word."""
        stems = _stems(field.heading)
        return any(_stems(phrase) == stems for phrase in self._spec.harmless)

    def _mark(self, at: int, field: Field, is_alarm: bool) -> Leftover:
        marked = {value for value in field.values if not _is_unset(value)}
        if not is_alarm and (len(field.values) == 1 or not marked):
            return Leftover(at, "it is the same in every row")
        if not is_alarm and field.words & HARMLESS:
            return Leftover(at, "it says who, where or when, not how much")
        rows = [cell in marked for cell in field.cells]
        if is_alarm and any(rows) and self._only_on_its_kind(field, rows):
            return Leftover(at, "it stands only on rows whose type says as much")
        if not is_alarm and self._marks_a_remainder(field, rows):
            return Leftover(at, "it marks the rows of which some is still to be applied")
        # "Good: No" is the exception as much as "Bounced: Yes" is.
        is_usual = not is_alarm and sum(rows) * 2 > len(rows)
        return self._doubt(at, "a mark on some rows", [row != is_usual for row in rows])

    def _marks_a_remainder(self, field: Field, rows: Sequence[bool]) -> bool:
        """As "Open" does beside "Remaining Amount", in a ledger that says what each row is."""
        rests = (f for f in self._printed.fields if f.is_numeric and f.words & REMAINDERS)
        return bool(self._told_kinds and field.words & REMAINDERS) and any(
            [bool(figure(cell)) for cell in rest.cells] == rows for rest in rests
        )

    def _only_on_its_kind(self, field: Field, rows: Sequence[bool]) -> bool:
        """As a "Refund Reason" does that only refunds have."""
        for column, kinds in self._told_kinds:
            if column.guess and (kind := column.guess(field.heading)) not in (None, column.usual):
                return set(map(column.guess, set(compress(kinds.cells, rows)))) == {kind}
        return False

    def _second_date(self, at: int, field: Field) -> Leftover:
        # A date that only some subjects have says that something happened to them.
        is_everyones = (
            field.words & (DERIVED | {"first"}) or field.cells.count("") < len(field.cells) * _RARE
        )
        is_usual = is_everyones if self._spec.register else self._follows_the_date(field)
        if not _is_sparse(field) and is_usual:
            return Leftover(at, "it is one more date of each row, and moves nothing")
        if self._is_constant_for_each_owner(field):
            return Leftover(at, _DESCRIBES)
        return self._doubt(at, "a second date", list(map(bool, field.cells)))

    def _plain(self, at: int, field: Field) -> Leftover:
        """A column of ids, codes or text whose heading tells nothing."""
        values = [value for value in field.values if not is_blank(value)]
        says_code, is_sparse = bool(field.words & CODES), _is_sparse(field)
        if self._is_money_accounts(field):
            return Leftover(at, _HELD_IN)
        is_text = field.holds == "words" and all(len(value) >= _SHORTEST_WORD for value in values)
        is_sentences = is_text and any(_RUNS_ON.search(value) for value in field.sample)
        if self._is_dittoed_name(field):
            return Leftover(at, _DESCRIBES)
        if self._reads_prose and is_text and self._follows_a_status(field):
            return Leftover(at, _SPELT_OUT)
        if self._reads_prose and (is_sentences or (is_text and is_sparse)):
            return Leftover(at, _PROSE, is_prose=True)
        is_own = not is_sparse and (self._spec.register or self._is_constant_for_each_owner(field))
        if (is_own and (not says_code or is_text)) or (not says_code and self._is_senders(field)):
            return Leftover(at, _DESCRIBES)
        is_name = field.holds != "words" and min(map(len, values), default=0) >= _SHORTEST_WORD
        is_name = is_name or (field.holds == "whole" and field.is_unique and len(values) > 2)
        filled = len(field.cells) - field.cells.count("")
        if (
            len(values) == filled > 1
            and min(map(len, values)) >= _SHORTEST_REFERENCE
            and field.holds != "words"
        ):
            return Leftover(at, "it is a name or a reference, and no code")
        if not says_code and ("id" in field.words or is_name or len(values) > _MOST_CODES):
            return Leftover(at, "it is a name or a reference, and no code")
        usual, rows = Counter(field.cells).most_common(1)[0]
        has_norm = rows >= _USUAL * len(field.cells)
        is_terse = len(values) <= _MOST_TERSE_CODES and all(len(value) == 1 for value in values)
        if not says_code and self._reads_prose and (odd := self._odd_states(field)):
            return self._doubt(at, f"words such as {min(odd)}", [c in odd for c in field.cells])
        if is_text and not says_code and self._reads_prose and has_norm:
            return Leftover(at, _PROSE, is_prose=True)
        if not (says_code or has_norm or is_sparse or is_terse):
            return Leftover(at, _SORTS)
        is_exception = has_norm or is_sparse
        return self._doubt(at, "a code", [not is_exception or c != usual for c in field.cells])

    def _is_dittoed_name(self, field: Field) -> bool:
        """Whether it holds a name wherever a subject's id stands, and is blank wherever that is."""
        if not self._owners or "" not in field.values or all(self._owners.cells[:SAMPLE]):
            return False
        is_names = all(_NAME.fullmatch(cell) and cell.istitle() for cell in field.sample)
        return is_names and [*map(bool, field.cells)] == [*map(bool, self._owners.cells)]

    def _is_senders(self, field: Field) -> bool:
        """Whether each row has a whole name, which recurs and which no other subject has."""
        if not self._owners or field.is_unique or not all(map(_NAME.fullmatch, field.sample)):
            return False
        if not all(cell.isupper() or cell.istitle() for cell in field.sample):
            return False
        rows = set(zip(field.cells[:SAMPLE], self._owners.cells, strict=False))
        names, owners = map(set, zip(*rows, strict=True))
        return "" not in names and len(rows) == len(names) and len(owners) >= _FEWEST_PROVING

    def _follows_a_status(self, field: Field) -> bool:
        """Whether it is a label that each known status has of its own, and no clerk's remark."""
        if not self._status or not 1 < len(field.values) == len(self._status.values):
            return False
        pairs = Counter(zip(field.cells, self._status.cells, strict=True))
        return len(pairs) == len(field.values) and min(pairs.values()) > 1

    def _is_money_accounts(self, field: Field) -> bool:
        """Whether it names the servicer's own bank and cash accounts, and no other."""
        if field.holds != "words" or len(field.values) > _MOST_CODES:
            return False
        is_accounts = "account" in field.words or all(map(_ACCOUNT.match, field.values))
        return is_accounts and all(
            not MONEY_ACCOUNTS.isdisjoint(words_of(value)) for value in field.values
        )

    def _odd_states(self, field: Field) -> set[str]:
        """The rare ones of a few words that fill it, as those of a status in any language do."""
        values = field.values
        if len(values) > _MOST_STATES or not all(map(_STATE.fullmatch, values)):
            return set()
        if any(way(value) for way in self._ways for value in values):
            return set()
        rows = Counter(field.cells)
        most = len(field.cells) * (1 - _USUAL if len(values) == 2 else _EXCEPTIONAL)
        return {value for value in values if rows[value] <= most}

    def _other_kinds(self, field: Field) -> set[str]:
        """In a table with no column of kinds, the rarer values that are one, or a mishap's code."""
        is_of_names = field.words & HARMLESS and not field.words & SORTS
        if is_of_names or self._parts or len(field.values) > _MOST_CODES:
            return set()
        found = {
            value
            for usual, guess in self._untold_kinds
            for value in field.values
            if len(value) >= _SHORTEST_CODE and not any(way(value) for way in self._ways)
            if (guess(value) not in (None, usual) and self._has_own_amounts(field, value))
            or (value.isupper() and may_be_short_for(value.lower(), self._alarms))
        }
        is_rare = found and sum(map(found.__contains__, field.cells)) * 2 <= len(field.cells)
        return found if is_rare and not self._is_constant_for_each_owner(field) else set()

    def _has_own_amounts(self, field: Field, value: str) -> bool:
        """Whether some row with the value has an amount that its owner's other rows have not."""
        if not (self._owners and self._amount):
            return True
        rows = list(zip(self._owners.cells, self._amount.cells, strict=True))
        own = set(compress(rows, map(value.__eq__, field.cells)))
        return not own.issubset(compress(rows, map(value.__ne__, field.cells)))

    def _all_or_nothing(self, field: Field) -> list[bool] | None:
        """The exceptions, where what is left of most amounts is all, or none."""
        # In a list of payments, a balance is the account's.
        is_of_rows = field.words & ({"net"} if self._is_cued else REMAINDERS)
        if not (self._amount and self._untold_kinds and is_of_rows):
            return None
        pairs = list(zip(field.figures, self._amount.figures, strict=True))
        whole, none = sum(own == of != 0 for own, of in pairs), sum(not own for own, _ in pairs)
        if not (whole and none and whole + none >= _USUAL * len(pairs)) or "" in field.values:
            return None
        return [bool(figure(cell)) != (whole > none) for cell in field.cells]

    def _doubt(self, at: int, holds: str, marked: Sequence[bool]) -> Leftover:
        rows = [row for row, is_marked in enumerate(marked) if is_marked]
        return Leftover(at, holds, doubted=rows) if rows else Leftover(at, "no row has a value")

    def _derived(self, at: int, field: Field, is_alarm: bool) -> str | None:
        arithmetic, fields = self._printed.arithmetic, self._printed.fields
        if at in arithmetic.running:
            return "it is a running total"
        for whole, parts in arithmetic.sums if self._spec.register else ():
            if at in parts and whole not in self._used and self._proved.intersection(parts):
                return "it is already taken off the figure that is used"
        if is_alarm:
            return None
        for whole, parts in arithmetic.sums:
            if at == whole and not self._used.isdisjoint(parts):
                return "it repeats the amount" if len(parts) == 1 else "it sums other columns"
            rest = (fields[part].words for part in parts if part != at)
            if at in parts and whole in self._used and any("net" in words for words in rest):
                return "it is what the processor kept"
            is_main = all(
                sum(map(abs, field.figures)) >= sum(map(abs, fields[p].figures)) for p in parts
            )
            is_tender = self._is_tender(field, fields[whole])
            if at in parts and whole in self._used and (is_main or is_tender):
                return "it is a part of the amount"
        pairs = zip(field.cells, self._amount.cells, strict=True) if self._amount else ()
        repeats = [own == amount for own, amount in pairs if own]
        if sum(repeats) == len(repeats) >= _USUAL * len(field.cells):
            return "it repeats the amount"
        if self._parts and field.words & (TOTAL | {"amount"}):
            sums = map(sum, zip(*(fields[part].figures for part in self._parts), strict=True))
            if all(abs(s) == abs(f) for s, f in zip(sums, field.figures, strict=True)):
                return "it sums other columns"
        if self._amount and not field.words & FEES and _is_share(field, self._amount):
            return "it is a fixed share of the amount"
        if self._amount and field.words & FEES and _is_cut_of_round(field, self._amount):
            return "it is what the processor kept"
        # What a subject starts with follows from none of its rows.
        is_derived = field.words & DERIVED and not (self._spec.register and field.words & _OPENING)
        return "it is worked out from other figures" if is_derived else None

    def _is_tender(self, field: Field, whole: Field) -> bool:
        """By its heading; or because it is often all of the amount, as a fee seldom is."""
        alone = [own == both for own, both in zip(field.figures, whole.figures, strict=True) if own]
        if sum(alone) * 2 >= len(alone) > 1 and not field.words & FEES:
            return True
        return any(way(field.heading) for way in self._ways)

    def _group(self, at: int, field: Field) -> Leftover:
        """A section's heading matters only where it speaks of something that happened."""
        alarming = _alarming(field) or self._unknown_sections(field)
        known = (c.titles.within(text) for c in self._spec.columns if c.titles for text in alarming)
        if not alarming or any(known):
            return Leftover(at, "it only sorts the rows")
        return self._doubt(at, "a section's heading", [cell in alarming for cell in field.cells])

    def _unknown_sections(self, field: Field) -> set[str]:
        """Where some sections are headed by a status, the others' headings are statuses too."""
        for column in self._spec.columns if len(field.values) <= _MOST_CODES else ():
            if column.guess and column.kind == "code" and not (column.spread or column.tells_kind):
                # "Cleared Payments" is known as "Cleared Payment" is.
                wordings = {value: (value, value.rstrip("sS")) for value in field.values if value}
                unknown = {v for v, own in wordings.items() if not any(map(column.guess, own))}
                if unknown and unknown < field.values - {""}:
                    return unknown
        return set()

    def _follows_the_date(self, field: Field) -> bool:
        if field.holds == "time" or field.words & _OF_A_BILL:
            return True
        return any(all(gap <= _NEAR_DAYS for gap in self._gaps(field, d)) for d in self._dates)

    def _gaps(self, one: Field, other: Field) -> Iterator[int]:
        for first, second in zip(one.cells[:SAMPLE], other.cells, strict=False):
            try:
                yield abs((self._formats.date(first) - self._formats.date(second)).days)
            except BadValue:
                continue

    def _is_constant_for_each_owner(self, field: Field) -> bool:
        if self._owners is None or self._owners.is_unique:
            return False
        pairs: Mapping[str, str] = dict(zip(self._owners.cells, field.cells, strict=True))
        return list(map(pairs.__getitem__, self._owners.cells)) == field.cells


def _is_share(part: Field, whole: Field) -> bool:
    """Whether every row has one share of amounts that vary. A small one may be a surcharge."""
    pairs = {(p, w) for p, w in zip(part.figures, whole.figures, strict=True) if p or w}
    if len(pairs) < _FEWEST_PROVING or not all(w for _, w in pairs):
        return False
    largest = max(pairs, key=lambda pair: abs(pair[1]))
    share = largest[0] / largest[1]
    return _LEAST_SHARE <= share < 1 and all(abs(p - w * share) <= CENT for p, w in pairs)


def _is_cut_of_round(fee: Field, amount: Field) -> bool:
    """Round amounts with an odd fee on each: a surcharge would have made the amounts odd too."""
    pairs = {pair for pair in zip(fee.figures, amount.figures, strict=True) if pair[1]}
    odd = sum(bool(cut % 1) and not whole % 1 for cut, whole in pairs)
    return len(pairs) >= _FEWEST_PROVING and odd >= len(pairs) * _USUAL


def remarks_in(field: Field) -> frozenset[str]:
    """The cells that are words, and too rare to be one of its sorts. A column of names has none."""
    if not (wordy := set(filter(_WORDY.search, field.values))):
        return frozenset()
    if all(" " in cell and cell.istitle() for cell in field.sample):
        return frozenset()
    # A random code may be all letters by chance. It is as long as the others.
    lengths = {len(cell) for cell in field.sample if cell not in wordy}
    if len(lengths) == 1 and (length := lengths.pop()) >= _SHORTEST_REFERENCE:
        codes = {cell for cell in wordy if len(cell) == length and cell.isalpha()}
        is_lettered = any(
            c.isalpha() for cell in field.sample if cell not in wordy for c in cell[-3:]
        )
        wordy -= codes - _alarming(field) if is_lettered else set()
    # Among initials, rare ones are somebody else's.
    if all(field.cells) and all(map(_INITIALS.fullmatch, field.sample)):
        wordy = {
            cell
            for cell in wordy
            if len(cell) >= _SHORTEST_WORD or may_be_short_for(cell.lower(), ALARMS)
        } | (wordy & _alarming(field))
    rows = Counter(filter(wordy.__contains__, field.cells))
    most = max(_RARE * len(field.cells), 1)
    return frozenset(cell for cell in wordy if rows[cell] <= most and content_of(cell) == "words")


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in words_of(text)}


def _are_answers(field: Field) -> bool:
    is_worded = field.holds == "words" and all(_only_answers(c, field) for c in set(field.sample))
    return is_worded and all(_only_answers(cell, field) for cell in field.values)


def _only_answers(cell: str, field: Field) -> bool:
    """Whether it says no more than yes or no to its heading, as "Not Emailed" does."""
    return _stems(cell) <= _stems(field.heading) | _NO | {"not", "yet", "to", "be", "yes"}


def _is_short_for_harmless(field: Field) -> bool:
    """As "WNDW" is for a window. A word with vowels may be short for too much."""
    words = [word for word in field.words if set(word).isdisjoint("aeiouy")]
    is_risky = any(may_be_short_for(word, ALARMS | CODES) for word in field.words)
    return not is_risky and any(may_be_short_for(word, HARMLESS) for word in words)


def _is_names(field: Field) -> bool:
    is_text = field.holds == "words" and not field.words & CODES and not _alarming(field)
    return is_text and all(len(cell) >= _SHORTEST_REFERENCE for cell in field.values)


def _is_sparse(field: Field) -> bool:
    return field.cells.count("") * 2 > len(field.cells)


def _alarming(field: Field) -> set[str]:
    """The values that say that something happened to their row."""
    few = field.values if len(field.values) <= SAMPLE * 10 else field.sample
    return {value for value in few if not ALARMS.isdisjoint(words_of(value))}


def _is_flag(field: Field) -> bool:
    return field.holds == "flag" or (field.holds == "whole" and set(field.sample) <= {"0", "1"})


def _is_unset(value: str) -> bool:
    return is_blank(value) or value.lower() in _NO or figure(value) == 0
