"""Faults of the XML, with FinCEN's own error codes and levels where it has them."""

import re

from tieout.checks.filing.read.nodes import Node
from tieout.checks.filing.records import Quotes
from tieout.checks.filing.rules.ctr.guide import guide
from tieout.core.results import Finding, Severity

GUIDE = "FinCEN CTR XML User Guide"

_CONSEQUENCES = {
    "fatal": "the whole batch would be rejected",
    "primary": "the report would need a correction",
    "warning": "the report would draw a warning",
}
_LINES_CITED = 10
_WHOLE_DOLLARS = re.compile(r"[1-9][0-9]{0,14}|0")


def fincen(code: str, message: str, *nodes: Node, severity: Severity = "action") -> Finding:
    level = guide().level(code) or "warning"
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
