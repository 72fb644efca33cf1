"""Whether two versions of a result say the same thing, and how they differ."""

import re
from collections.abc import Mapping

from tieout.core.evidence import file_name
from tieout.core.results import Result
from tieout.core.serial import Json, plain
from tieout.core.words import listed
from tieout.store.bodies import StoredResult, encode
from tieout.version import __version__

_PLACE = re.compile(r"\b(?:line|row|page)s? \d+")


def same_outcome(earlier: StoredResult, result: Result) -> bool:
    return (
        earlier.result.status == result.status
        and not _changed_fields(earlier, result)
        and same_alarms(earlier, result)
    )


def outcome_of(result: Result) -> bytes:
    """The outcome as bytes. Two results with equal bytes need no closer comparison."""
    return encode((__version__, result.status, not result.sources, result.fields, _alarms(result)))


def same_alarms(earlier: StoredResult, result: Result) -> bool:
    """Whether the findings that need action are the same.

    Another release may word a finding differently, so across releases only the codes and the money
    at stake are compared.
    """
    before = earlier.result
    if earlier.release == __version__:
        return _alarms(before) == _alarms(result)
    return _codes(before) == _codes(result) and before.at_stake == result.at_stake


def mark_holds(mark: str, marked: StoredResult, result: Result) -> bool:
    """Whether a person's mark still applies to a newer result.

    A false alarm holds while the findings that need action are the same, and any other mark while
    the whole outcome is.
    """
    return same_outcome(marked, result) or (mark == "false_alarm" and same_alarms(marked, result))


def difference(earlier: StoredResult, result: Result) -> tuple[str, Json]:
    """How a result changed: a summary that names no figure, and details that hold the figures."""
    before, names = earlier.result, _changed_fields(earlier, result)
    changes = [[n, plain(before.fields.get(n)), plain(result.fields.get(n))] for n in names]
    moved = before.status != result.status
    parts = [f"Was {before.status}, now {result.status}" if moved else f"Still {result.status}"]
    names += [] if same_alarms(earlier, result) else ["findings"]
    parts += [f"changed {listed(names)}"] if names else []
    return "; ".join(parts), {"changes": changes}


def _changed_fields(earlier: StoredResult, result: Result) -> list[str]:
    """The fields whose values differ. One that a release added or dropped is no change."""
    before = earlier.result.fields
    return [n for n, value in result.fields.items() if n in before and _differs(before[n], value)]


def _differs(before: object, after: object) -> bool:
    if isinstance(before, Mapping) and isinstance(after, Mapping):
        return any(_differs(before[name], after[name]) for name in before if name in after)
    if isinstance(before, list | tuple) and isinstance(after, list | tuple):
        return len(before) != len(after) or any(map(_differs, before, after))
    return before != after


def _codes(result: Result) -> list[str]:
    codes = sorted(finding.code for finding in result.findings if finding.severity == "action")
    return [*codes, "unreadable"] if result.error else codes


def _alarms(result: Result) -> list[str]:
    """The findings that need action, less the places that they cite: a new export moves those."""
    found = [f"{f.code}: {f.message}" for f in result.findings if f.severity == "action"]
    found += [result.headline] if result.error else []
    for source in result.sources if found else ():
        found = [text.replace(source, "").replace(file_name(source), "") for text in found]
    return sorted(_PLACE.sub("", text) for text in found)
