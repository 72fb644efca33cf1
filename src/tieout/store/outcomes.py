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
    """Where these are equal, so are the outcomes, and neither stored version need be read."""
    return encode((__version__, result.status, not result.sources, result.fields, _alarms(result)))


def same_alarms(earlier: StoredResult, result: Result) -> bool:
    """Another release may word a finding differently, so then its code and money must do."""
    before = earlier.result
    if earlier.release == __version__:
        return _alarms(before) == _alarms(result)
    return _codes(before) == _codes(result) and before.at_stake == result.at_stake


def mark_holds(mark: str, marked: StoredResult, result: Result) -> bool:
    """A false alarm stays one while it says the same. Any other mark, while nothing changes."""
    return same_outcome(marked, result) or (mark == "false_alarm" and same_alarms(marked, result))


def difference(earlier: StoredResult, result: Result) -> tuple[str, Json]:
    """In words that name no figure, and then with the figures."""
    before, names = earlier.result, _changed_fields(earlier, result)
    changes = [[n, plain(before.fields.get(n)), plain(result.fields.get(n))] for n in names]
    moved = before.status != result.status
    parts = [f"Was {before.status}, now {result.status}" if moved else f"Still {result.status}"]
    names += [] if same_alarms(earlier, result) else ["findings"]
    parts += [f"changed {listed(names)}"] if names else []
    return "; ".join(parts), {"changes": changes}


def _changed_fields(earlier: StoredResult, result: Result) -> list[str]:
    """A field that only one of them has was added by a release, and is no change."""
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
