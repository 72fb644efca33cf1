"""Tells a CTR batch from FinCEN's other files, and checks what holds for the batch as a whole."""

import re
from collections.abc import Iterator

from tieout.checks.filing.read.nodes import BatchNode
from tieout.checks.filing.records import DOLLAR
from tieout.checks.filing.rules.ctr.guide import fincen
from tieout.checks.filing.rules.ctr.structure import misplaced
from tieout.core.errors import Unreadable
from tieout.core.money import from_units
from tieout.core.results import Finding
from tieout.core.words import counted
from tieout.intake.xml import XmlDocument, local_name

NAMESPACE = "www.fincen.gov/base"

_SCHEMA_LOCATION = "{http://www.w3.org/2001/XMLSchema-instance}schemaLocation"
_DECLARATION = re.compile(
    r"""<\?xml\s+version\s*=\s*["']1\.0["']\s+encoding\s*=\s*["'](?i:utf-8)["']"""
)
_OTHER_FORMS = {
    "SARX": "a Suspicious Activity Report (SAR) batch",
    "8300X": "a Form 8300 batch",
    "FBARX": "a foreign account report (FBAR) batch",
    "DOEPX": "a Designation of Exempt Person batch",
}
_COUNTS = {"ActivityCount": ("A8", "Activity"), "PartyCount": ("A10", "Party")}


def is_from_fincen(document: XmlDocument) -> bool:
    return local_name(document.root) in ("EFilingBatchXML", "EFilingSubmissionXML")


def why_no_ctr(document: XmlDocument) -> Unreadable | None:
    """The refusal of a file that has a batch's root and is no CTR batch; None for a CTR batch."""
    root = BatchNode(document, document.root)
    form, activities = root.one("FormTypeCode").text, root.all("Activity")
    if form and form.upper() != "CTRX":
        kind = _OTHER_FORMS.get(form.upper(), "a batch of another form")
        cause = f"it is {kind} (FormTypeCode {form[:20]}), not a CTR"
    elif not activities:
        cause = "the batch holds no Activity, so no report"
    elif not form and not activities[0].all("CurrencyTransactionActivity"):
        cause = "it has no FormTypeCode, and its first report is no CTR"
    else:
        return None
    return Unreadable(document.source, cause, "Give the CTR batch (FormTypeCode CTRX) instead")


def batch_faults(root: BatchNode) -> Iterator[Finding]:
    nodes = list(root.walk())
    if not _DECLARATION.match(root.document.text):
        message = 'Line 1 is not <?xml version="1.0" encoding="UTF-8"?>.'
        yield _of_root("A0", message, root, "<")
    wrong = [n for n in nodes if n.element.prefix != "fc2" or n.element.nsmap["fc2"] != NAMESPACE]
    if wrong:
        message = (
            f"{len(wrong):,} of {counted(len(nodes), 'element')} lack the prefix fc2 bound to the "
            f"namespace {NAMESPACE}, the first being {wrong[0].name}."
        )
        yield fincen("F60", message, wrong[0])
    if not root.one("FormTypeCode").text:
        yield fincen("A3", "FormTypeCode is missing or empty, and must be CTRX.", root)
    yield from misplaced([root])
    yield from _attribute_faults(root)
    yield from _count_faults(root, nodes)
    yield from _sequence_faults(nodes[1:])


def _attribute_faults(root: BatchNode) -> Iterator[Finding]:
    attributes = root.element.attrib
    for name in map(str, attributes):
        if name not in (*_COUNTS, "TotalAmount") and ":" not in name:
            yield _of_root(
                "A7", f"The root has the attribute {name}, which it may not.", root, name
            )
    location = root.element.get(_SCHEMA_LOCATION, "").split()
    if location and (len(location) != 2 or location[0] != NAMESPACE or "CTRX" not in location[1]):
        message = (
            f"xsi:schemaLocation must be {NAMESPACE} and the address of EFL_CTRXBatchSchema.xsd. "
            f"It has {counted(len(location), 'part')} and names {location[-1].rpartition('/')[2]}."
        )
        yield _of_root("A7", message, root, "schemaLocation")


def _count_faults(root: BatchNode, nodes: list[BatchNode]) -> Iterator[Finding]:
    # FinCEN adds every detail amount: in, out, and foreign cash unconverted.
    total = sum(node.cents or 0 for node in nodes if node.name == "DetailTransactionAmountText")
    actual = {
        name: (
            code,
            DOLLAR * sum(node.name == element for node in nodes),
            f"{element} elements number",
        )
        for name, (code, element) in _COUNTS.items()
    }
    actual["TotalAmount"] = ("A9", total, "detail amounts add up to")
    for name, (code, found, what) in actual.items():
        stated = re.fullmatch(r"([0-9]{1,18})(?:\.([0-9]{1,2}))?", root.element.get(name, ""))
        if not stated:
            yield fincen("A7", f"The root's {name} is missing or is no number.", root)
        elif (given := int(stated[1] + (stated[2] or "").ljust(2, "0"))) != found:
            message = (
                f"{name} is {_plain(given)} and the {what} {_plain(found)}, a difference of "
                f"{_plain(abs(given - found))}."
            )
            yield _of_root(code, message, root, name)


def _of_root(code: str, message: str, root: BatchNode, text: str) -> Finding:
    """A finding on the root, citing the first of its tag's lines that has the text."""
    finding = fincen(code, message, root)
    [last] = finding.evidence
    for number, line in enumerate(root.document.lines[: (last.line or 1) - 1], 1):
        if text in line:
            return finding._replace(evidence=(last._replace(line=number, quote=line.strip()),))
    return finding


def _plain(hundredths: int) -> str:
    return f"{from_units(hundredths):,}".removesuffix(".00")


def _sequence_faults(nodes: list[BatchNode]) -> Iterator[Finding]:
    lacking, wrong = [], []
    first_with: dict[str, BatchNode] = {}
    for node in nodes:
        number = node.element.get("SeqNum")
        if number is None:
            lacking += [node] if node.children else []
        elif not (number.isascii() and number.isdigit()):
            wrong.append(node)
        elif (first := first_with.setdefault(number.lstrip("0"), node)) is not node:
            wrong += (first, node)
    if lacking:
        message = f"SeqNum is missing from {lacking[0].name} ({len(lacking):,} in all)."
        yield fincen("A5", message, *lacking)
    if wrong:
        message = (
            f"Each SeqNum must be a number that stands once in the file. "
            f"{counted(len(set(wrong)), 'element')} break that, the first with "
            f'"{wrong[0].element.get("SeqNum", "")[:20]}".'
        )
        yield fincen("A6", message, *wrong)
