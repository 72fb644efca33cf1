"""Faults of the XML, with FinCEN's own error codes and levels where it has them."""

import re

from tieout.checks.filing.read.nodes import Node
from tieout.checks.filing.records import Quotes
from tieout.core.results import Finding, Severity

GUIDE = "FinCEN CTR XML User Guide"

# From the guide's Attachment A, version 1.8. The other codes that tieout gives are warnings.
_FATAL = frozenset(
    re.findall(
        r"\w+",
        "A0 A3 A4 A5 A6 A7 A8 A9 A10 A14 A22 F60 B1 B2 B3 B4 B6 B7 C1 C4 C6 C7 C9 C10 C12 C15 C17 "
        "C19 C24 C27 C31 C34 C40 C41 C44 C46 D1 D2 D5 D6 D7 D8 D9 D11 D17 D18 D19 D22 D23 E1 F1",
    )
)
_PRIMARY = frozenset(("B5", "C8", "C32", "C33", "D12", "D14", "D28", "E7", "E36", "E37", "E39"))
_CONSEQUENCES = {
    "fatal": "the whole batch would be rejected",
    "primary": "the report would need a correction",
    "warning": "the report would draw a warning",
}
_LINES_CITED = 10
_WHOLE_DOLLARS = re.compile(r"[1-9][0-9]{0,14}|0")


def fincen(code: str, message: str, *nodes: Node, severity: Severity = "action") -> Finding:
    level = "fatal" if code in _FATAL else "primary" if code in _PRIMARY else "warning"
    return Finding(
        code,
        f"FinCEN error {code}, {level}",
        severity,
        f"{message} FinCEN error {code} ({level}): {_CONSEQUENCES[level]}.",
        _cited(nodes),
    )


def fault(code: str, message: str, *nodes: Node, severity: Severity = "action") -> Finding:
    """Something against the guide's instructions for which FinCEN has no error code."""
    return Finding(code, GUIDE, severity, message, _cited(nodes))


def amount_faults(code: str, amount: Node) -> list[Finding]:
    if not amount.text or _WHOLE_DOLLARS.fullmatch(amount.text):
        return []
    message = f'{amount.name} is "{amount.text[:30]}", and must be whole dollars in digits alone.'
    return [fincen(code, message, amount)]


def _cited(nodes: tuple[Node, ...]) -> Quotes:
    return tuple(dict.fromkeys(quote for node in nodes[:_LINES_CITED] for quote in node.quotes))
