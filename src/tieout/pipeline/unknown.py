"""Documents of unknown layout, whose fields the LLM copies out when the user asks for that."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from tieout.checks import all_checks
from tieout.checks.contract import Context
from tieout.core.results import Finding, Result
from tieout.pipeline.parsing import Parsed, as_unreadable, file_result

if TYPE_CHECKING:
    from tieout.readers.llm import LlmReader

_CAUTION = Finding(
    "unknown_layout",
    None,
    "action",
    "A language model copied these figures from a layout that tieout does not know. Each stands in "
    "the document, but one may be under the wrong name and a row may be missing.",
)


class UnknownLayouts:
    """Has the LLM fill in a check's form for each document that no check recognised."""

    def __init__(self, llm: "LlmReader | None", context: Context) -> None:
        self._llm = llm
        self._context = context
        self.filled: set[str] = set()
        """The files whose figures the LLM copied out."""

    def items_of(self, parsed: Parsed) -> Sequence[tuple[str | None, object]]:
        """What a check makes of the filled form; or the items as parsed, where no form fits."""
        if not parsed.unknown_lines or self._llm is None:
            return parsed.items
        forms = {name: check.form for name, check in all_checks().items() if check.form}
        if not (found := self._llm.fill(parsed.name, parsed.unknown_lines, forms)):
            return parsed.items
        name, filled = found
        try:
            items = all_checks()[name].parse_form(filled, self._context)
        except Exception as error:
            return [(None, file_result(parsed.name, as_unreadable(error, parsed.name), name))]
        if not items:
            return parsed.items
        self.filled.add(parsed.name)
        return [(name, item) for item in items]


def cautioned(result: Result, filled: Collection[str]) -> Result:
    """A result from a filled form, with a caution.

    Nothing can show that the model left nothing out, so such a result is never clear.
    """
    if result.error is not None or not any(source in filled for source in result.sources):
        return result
    return result._replace(findings=(*result.findings, _CAUTION))
