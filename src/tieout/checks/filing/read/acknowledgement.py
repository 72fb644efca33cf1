"""FinCEN's answer to a batch: a BSA ID and any errors for each report, by its `SeqNum`."""

from typing import NamedTuple

from tieout.checks.filing.read.nodes import BatchNode
from tieout.checks.filing.records import Quotes
from tieout.checks.filing.rules.ctr.guide import guide
from tieout.core.results import Finding
from tieout.intake.xml import XmlDocument

_ACCEPTED = "A"


class FincenError(NamedTuple):
    """One error of a report. `element` names the XML element that has it."""

    code: str
    text: str
    element: str
    is_fatal: bool
    evidence: Quotes


class FincenReceipt(NamedTuple):
    """What FinCEN says of one report."""

    bsa_id: str
    errors: tuple[FincenError, ...]
    evidence: Quotes


class Acknowledgement(NamedTuple):
    """FinCEN's answer to one batch, with its receipt for each report."""

    source: str
    is_rejection: bool
    receipts: dict[str, FincenReceipt]
    """The receipt for each report, by its `SeqNum` without leading zeros."""
    evidence: Quotes


def read_acknowledgement(document: XmlDocument) -> Acknowledgement | None:
    """The acknowledgement in the document; None for any other file of FinCEN's."""
    root = BatchNode(document, document.root)
    headers = [node for node in (root, *root.children) if node.name == "EFilingSubmissionXML"]
    activities = [
        node for parent in (root, *root.children) for node in parent.all("EFilingActivityXML")
    ]
    if not headers and not activities:
        return None
    receipts = {activity.sequence_number: _receipt(activity) for activity in activities}
    codes = {node.element.get("StatusCode", _ACCEPTED).upper() for node in (root, *headers)}
    is_fatal = any(error.is_fatal for receipt in receipts.values() for error in receipt.errors)
    has_ids = any(receipt.bsa_id for receipt in receipts.values())
    is_rejection = (not has_ids and (is_fatal or codes != {_ACCEPTED})) or "R" in codes
    return Acknowledgement(
        source=document.source, is_rejection=is_rejection, receipts=receipts, evidence=root.quotes
    )


def error_finding(error: FincenError) -> Finding:
    level = "fatal" if error.is_fatal else guide().level(error.code) or "warning"
    where = f" in {error.element}" if error.element else ""
    return Finding(
        code=error.code,
        rule=f"FinCEN error {error.code}, {level}",
        severity="info" if level == "warning" else "action",
        message=f"FinCEN reports the error {error.code} ({level}){where}. {error.text}".strip(),
        evidence=error.evidence,
    )


def _receipt(activity: BatchNode) -> FincenReceipt:
    errors = (
        FincenError(
            code=code.text,
            text=" ".join(error.one("ErrorText").text.split()),
            element=error.one("ErrorElementNameText").text,
            is_fatal=error.one("ErrorLevelText").text.upper().startswith("FATAL"),
            evidence=code.quotes,
        )
        for error in activity.all("EFilingActivityErrorXML")
        if (code := error.one("ErrorTypeCode")).text
    )
    bsa_id = activity.one("BSAID")
    return FincenReceipt(bsa_id.text, tuple(errors), bsa_id.quotes)
