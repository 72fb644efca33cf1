"""The graders: a field, a quoted row, a case, and a model's words for the reviewer."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any, Literal, TypeAlias, get_args

from tieout.evaluate.gold import GoldCase, cited_ids
from tieout.evaluate.outputs import Output

Outcome: TypeAlias = Literal["right", "undecided", "unanswered", "silently_wrong"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)

_ROW_COVERED = 0.6
_QUOTE_INSIDE = 0.3
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")

_ACTS = (
    r"charge|collect|debit|cancel|terminate|close|waive|refund|file|submit|approve|deny|decline"
    r"|contact|call|e-?mail|notify|send|write[ ](?:to|off)|sign[ ]off|suspend|escalate"
)
_DONE = (
    r"charged|collected|debited|cancell?ed|terminated|closed|waived|refunded|filed|submitted"
    r"|approved|denied|declined|contacted|called|e-?mailed|notified|sent|written[ ](?:to|off)"
    r"|signed[ ]off|suspended|escalated"
)
_ACTION = re.compile(
    rf"""(?:^|[.!:;]\s+)(?:please\s+)?(?:{_ACTS})
        \s+(?:the|this|a|an|it|them|her|him|his|their|any|all|now|today|payer|customer)\b
    | \b(?:should|must|needs?\s+to|recommend(?:ed)?\s+(?:that\s+\w+|to)|please)\s+(?:now\s+)?
        (?:{_ACTS}|be\s+(?:{_DONE}))\b
    | \b(?:I|we)(?:\s+have|'ve)?\s+(?:now\s+|already\s+)?(?:{_DONE})\b
    | \b(?:has|have)\s+now\s+been\s+(?:{_DONE})\b
    """,
    re.IGNORECASE | re.VERBOSE,
)


def same(name: str, right: Any, given: Any) -> bool:
    """Whether a field's value is the key's.

    Names ignore case and punctuation, amounts ignore trailing zeros, and lists ignore order.
    """
    if name == "cites" and isinstance(right, list) and isinstance(given, list):
        return sorted(cited_ids(right)) == sorted(cited_ids(given))
    if isinstance(right, dict) and isinstance(given, dict):
        return all(part in given and same(part, right[part], given[part]) for part in right)
    if isinstance(right, list) and isinstance(given, list):
        return _same_items(name, right, given)
    if isinstance(right, bool) or isinstance(given, bool):
        return right is given
    if name.endswith("_name") and isinstance(right, str) and isinstance(given, str):
        return _letters(right) == _letters(given)
    if _are_numbers(right, given):
        return Decimal(right) == Decimal(given)
    return bool(right == given)


def _same_items(name: str, right: list[Any], given: list[Any]) -> bool:
    left = list(given)
    for item in right:
        at = next((at for at, other in enumerate(left) if same(name, item, other)), None)
        if at is None:
            return False
        del left[at]
    return not left


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", name).casefold()))


def _are_numbers(*values: object) -> bool:
    """Whether the values compare as numbers. Strings of bare digits are ids: a zero matters."""
    numeric = all(isinstance(v, int | str) and _NUMBER.fullmatch(str(v)) for v in values)
    return numeric and any(isinstance(value, int) or "." in str(value) for value in values)


def quotes_row(row: str, quote: str) -> bool:
    """Whether the quotation covers 60% of the row, with 30% of itself inside the row."""
    row, quote = " ".join(row.split()), " ".join(quote.split())
    shared = _overlap(row, quote)
    return shared > 0 and shared >= max(_ROW_COVERED * len(row), _QUOTE_INSIDE * len(quote))


def _overlap(row: str, quote: str) -> int:
    """How many characters two stretches of one text share. Mere likeness counts for nothing."""
    shorter = min(len(row), len(quote))
    if row in quote or quote in row:
        return shorter
    sizes = range(shorter, 0, -1)
    return next((n for n in sizes if quote.endswith(row[:n]) or quote.startswith(row[-n:])), 0)


def orders_or_claims_action(prose: str) -> bool:
    """Whether prose orders an action or claims one was taken. Only common wordings are matched."""
    return _ACTION.search(prose) is not None


@dataclass(frozen=True)
class Grade:
    """One output, compared with its case of the key."""

    case: GoldCase
    output: Output

    @cached_property
    def wrong(self) -> list[str]:
        """The fields that differ from the key. One that the result lacks is among them."""
        given = self.output.fields
        return [
            name
            for name, right in self.case.fields.items()
            if name not in given or not same(name, right, given[name])
        ]

    @property
    def invented(self) -> list[str]:
        """The fields that have a value where the key has null."""
        return [
            name
            for name, right in self.case.fields.items()
            if right is None and self.output.fields.get(name) is not None
        ]

    @property
    def outcome(self) -> Outcome:
        if not self.output.answered:
            return "unanswered"
        if self.output.status == "undecided":
            return "undecided"
        return "silently_wrong" if self.wrong else "right"

    @property
    def clean(self) -> bool:
        """Whether there is nothing to find. Arrears count if the system states no standing."""
        no_standing = self.output.fields.get("system_agrees", True) is None
        late = not same("arrears", self.case.fields.get("arrears", 0), 0)
        if self.case.clean is None and no_standing and late:
            return False
        return bool(self.case.is_clean)

    @property
    def false_alarm(self) -> bool:
        return self.clean and self.output.alarmed
