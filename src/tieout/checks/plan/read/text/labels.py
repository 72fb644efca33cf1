"""The labelled values of an account file: "late fee   15.00"."""

import re
from functools import lru_cache
from typing import TypeAlias

from tieout.checks.plan.read.text.sections import HEADER, AccountFile
from tieout.checks.plan.read.text.wrapping import IndentedLine
from tieout.core.errors import Unreadable

# The values on one line, each with its name.
_Stated: TypeAlias = tuple[tuple[str, str], ...]


def _labels(**labels: str) -> re.Pattern[str]:
    """Matches a line's label, and names it by the group."""
    groups = "|".join(f"(?P<{name}>{words})" for name, words in labels.items())
    spaced = groups.replace(" ", r"[\s_-]+")
    return re.compile(rf"(?:{spaced})\b(?:[\s:=]|\.{{2,}})*", re.IGNORECASE)


_TERMS = _labels(
    contract_total="contract (?:total|amount|value)|plan total|total(?: (?:amount|payable))?",
    down_due="(?:down payment|deposit) (?:due(?: (?:date|on))?|date)",
    down_payment="down payment|downpayment|deposit",
    instalments="(?:(?:number|no\\.?) of )?(?:instal+ments|payments)",
    instalment_amount="(?:instal+ment|payment) amount",
    balloon="balloon(?: (?:payment|amount))?",
    principal="principal|amount financed",
    apr="apr|interest rate",
    ended_on="(?:ended|cancel+ed|terminated)(?: on)?",
    grace_days="grace(?: (?:period|days))?",
    late_fee="late (?:payment )?(?:fee|charge)",
    lapse_threshold="(?:lapse|default) (?:threshold|limit)",
    cure_days="cure(?: (?:window|period|days))?",
    currency="currency",
)
_STANDING = _labels(
    system_paid_to_date="(?:total |amount )?paid(?: to date)?",
    next_amount="next (?:payment |instal+ment )?due|next payment",
    system_arrears="arrears|(?:amount )?(?:overdue|past due)",
    system_status="(?:account )?status|standing",
)
# Of the header's labels. Looking for these first is quicker than their patterns.
_FIRST_WORDS = {"plan_id": "plan", "as_at": "as", "currency": "currency"}
_LABELS = {"terms": _TERMS, "standing": _STANDING}
# The lines that hold more than one value.
_PARTS = {
    "down_payment": re.compile(
        r"(?i)(?P<down_payment>.+?)[\s,]+(?:due(?:\s+(?:on|by))?|on):?\s+(?P<down_due>.+)"
    ),
    "instalments": re.compile(
        r"(?i)(?P<instalments>\d+)[\s,x]+(?P<cadence>.+?)[\s,]+"
        r"(?:(?:starting|beginning|commencing)(?:\s+(?:on|from))?|from|first\s+due):?\s+"
        r"(?P<first_due>.+)"
    ),
    "next_amount": re.compile(
        r"(?i)(?P<next_amount>.+?)[\s,]+(?:due\s+on|due|on):?\s+(?P<next_due>.+)"
    ),
}


class FileLabels:
    """What the header, the terms and the standing state, by name."""

    def __init__(self, file: AccountFile) -> None:
        self._file = file
        self.values: dict[str, str] = {}
        self.lines: dict[str, int] = {}
        for line in reversed(file.sections["header"]):
            for name, value in _in_header(line.text):
                self.values[name], self.lines[name] = value, line.number

    def read(self, section: str) -> list[IndentedLine]:
        """Take in a section, and return its lines that have no known label."""
        unread, wordy = [], []
        for line in self._file.sections.get(section, ()):
            stated = _stated(section, line.text)
            if not stated:
                unread.append(line)
            elif stated[0][1][:1].isalpha():
                wordy.append((line, stated))
            else:
                self._add(line, stated)
        for line, stated in wordy:
            # "paid ahead 0.00" only starts like a label, if another line gives paid as a figure.
            known = self.values.get(stated[0][0])
            if known and not known[0].isalpha():
                unread.append(line)
            else:
                self._add(line, stated)
        return sorted(unread)

    def _add(self, line: IndentedLine, stated: _Stated) -> None:
        for name, text in stated:
            if self.values.setdefault(name, text) != text:
                place = self._file.document.place(line.number)
                cause = f"{name.replace('_', ' ')} is stated twice, with two values"
                raise Unreadable(place, cause, "Remove the wrong line")
            self.lines[name] = line.number


@lru_cache(maxsize=64)
def _in_header(text: str) -> _Stated:
    """The values on a line above the first heading, by name."""
    lowered = text.lower()
    ways = [(name, way) for name, way in HEADER.items() if _FIRST_WORDS[name] in lowered]
    return tuple([(name, found[1]) for name, way in ways if (found := way.search(text))])


@lru_cache(maxsize=1024)
def _stated(section: str, text: str) -> _Stated:
    """The values on a line, by name. One servicer's files share most such lines."""
    label = _LABELS[section].match(text)
    if label is None or label.lastgroup is None:
        return ()
    name, value = label.lastgroup, text[label.end() :]
    parts = _PARTS[name].fullmatch(value) if name in _PARTS else None
    return tuple(parts.groupdict().items()) if parts else ((name, value),)
