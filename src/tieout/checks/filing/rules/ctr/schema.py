"""Validation against FinCEN's XSD, when the user gives it."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from tieout.checks.filing.read.nodes import BatchNode
from tieout.checks.filing.rules.ctr.batch import NAMESPACE
from tieout.core.errors import Unreadable
from tieout.core.masking import mask_number
from tieout.core.results import Finding
from tieout.intake.xml import XmlDocument, local_name

if TYPE_CHECKING:
    from lxml.etree import XMLSchema, _Element

_REMEDY = "Give FinCEN's EFL_CTRXBatchSchema.xsd as it is published"
_ERRORS_SHOWN = 10
# The validator repeats the value that it refuses, which may be a tax id.
_QUOTED_NUMBER = re.compile(r"(?<=')[^']*\d{3}[^']*(?=' (?:is|has)\b)")


def is_schema(document: XmlDocument) -> bool:
    root = document.root
    if local_name(root) != "schema" or root.get("targetNamespace") != NAMESPACE:
        return False
    if not any(element.get("fixed") == "CTRX" for element in root.iter()):
        raise Unreadable(document.source, "it is FinCEN's schema for another form", _REMEDY)
    if any(element.get("schemaLocation") for element in root):
        cause = "the schema draws on other files, and tieout fetches none"
        raise Unreadable(document.source, cause, _REMEDY)
    _compiled(document)
    return True


def schema_faults(schema: XmlDocument, batch: XmlDocument) -> dict["_Element", list[Finding]]:
    """The schema's findings by their `Activity` element; the batch's own are under its root."""
    faults: dict[_Element, list[Finding]] = {}
    for element, text in _errors(schema, batch):
        lineage = [element, *element.iterancestors()]
        owner = lineage[-2] if lineage[1:] and local_name(lineage[-2]) == "Activity" else batch.root
        found = faults.setdefault(owner, [])
        if len(found) < _ERRORS_SHOWN:
            text = _QUOTED_NUMBER.sub(
                lambda m: mask_number(m[0]), text.replace(f"{{{NAMESPACE}}}", "")
            )
            message = (
                f"The schema refuses this, so the whole batch would be rejected (fatal). {text}"
            )
            quotes = BatchNode(batch, element).quotes
            found.append(
                Finding(
                    code="schema_invalid",
                    rule="FinCEN's CTR schema",
                    severity="action",
                    message=message,
                    evidence=quotes,
                )
            )
    return faults


def _errors(schema: XmlDocument, batch: XmlDocument) -> Iterator[tuple["_Element", str]]:
    validator = _compiled(schema)
    if validator.validate(batch.root):
        return
    tree = batch.root.getroottree()
    by_path = {tree.getpath(element): element for element in batch.root.iter("*")}
    for error in validator.error_log:  # type: ignore[attr-defined]
        yield by_path.get(error.path or "", batch.root), error.message


def _compiled(document: XmlDocument) -> "XMLSchema":
    from lxml import etree

    try:
        return etree.XMLSchema(document.root)
    except etree.XMLSchemaParseError as error:
        raise Unreadable(document.source, f"the schema is damaged ({error})", _REMEDY) from error
