"""Masks the tax ids and account numbers in a result, as its last step in the pipeline."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from datetime import date
from decimal import Decimal
from itertools import chain
from typing import Any

from tieout.checks.contract import Remark
from tieout.core.masking import mask_text
from tieout.core.results import Result

# These name a file or a result. Masked, they would name nothing.
_NAMES = frozenset(("source", "sources", "key", "sheet", "rulebook"))
_NO_TEXT = frozenset((Decimal, date, int, bool, type(None)))


def redact(result: Result) -> Result:
    """The result, masked. Hardly any holds a secret, so all its text is first tested at once."""
    text = "\n".join(_texts(result))
    if mask_text(text) == text:
        return result
    masked: Result = _masked(result)
    return masked


def redact_remark(remark: Remark) -> Remark:
    masked: Remark = _masked(remark)
    return masked


def _texts(result: Result) -> list[str]:
    texts = [result.headline, result.error or "", *result.working.values()]
    for value in result.fields.values():
        if type(value) not in _NO_TEXT and value:
            texts.append(value if isinstance(value, str) else repr(value))
    cited = list(result.evidence.values())
    for finding in result.findings:
        texts.append(finding.message)
        cited.append(finding.evidence)
    for reading in result.readings:
        texts.append(reading.question.note)
        cited.append(reading.question.evidence)
    for alternative in result.alternatives:
        texts += alternative.meaning, repr(alternative.fields)
    for section in result.sections:
        texts += section.title, section.note or ""
        texts += [cell for row in section.rows for cell in row.cells if isinstance(cell, str)]
        cited += [row.evidence for row in section.rows]
    return texts + list({evidence.quote for evidence in chain.from_iterable(cited)})


def _masked(value: Any) -> Any:
    """A copy of any value with every string in it masked, however deep."""
    if isinstance(value, str):
        return mask_text(value)
    if isinstance(value, Mapping):
        return {name: _masked(item) for name, item in value.items()}
    if is_dataclass(value) and not isinstance(value, type):
        return replace(
            value, **_masked_parts({f.name: getattr(value, f.name) for f in fields(value)})
        )
    if hasattr(value, "_replace"):
        return value._replace(**_masked_parts(value._asdict()))
    if isinstance(value, list | tuple):
        return type(value)(map(_masked, value))
    return value


def _masked_parts(parts: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _masked(part) for name, part in parts.items() if name not in _NAMES}
