"""Which state of a report is its latest, and which reports replace others."""

from collections.abc import Hashable, Sequence
from datetime import date

from tieout.checks.filing.records import NOT_ON_FILE, STAGES, Draft, FilingStatus, Life, NamedDraft
from tieout.checks.filing.subjects.linking import in_number_order
from tieout.checks.filing.subjects.people import People
from tieout.intake.formats import id_key

_REPLACEABLE = (*NOT_ON_FILE, "amended", "superseded")


def latest_states(registers: Sequence[Sequence[NamedDraft]]) -> list[NamedDraft]:
    """The drafts of all registers, with a report that several list taken from the latest."""
    if len(registers) == 1:
        return list(registers[0])
    # For one id, the rows that each register has under it.
    exports: dict[str, dict[int, list[NamedDraft]]] = {}
    for number, rows in enumerate(registers):
        for named in rows:
            exports.setdefault(id_key(named.draft.id), {}).setdefault(number, []).append(named)
    extents = [
        (
            max((d.draft.life.filed_on or d.draft.day or date.min for d in rows), default=date.min),
            len(rows),
        )
        for rows in registers
    ]

    def lateness(export: tuple[int, list[NamedDraft]]) -> tuple[object, ...]:
        number, rows = export
        stage = max(_stage(named.draft.life) for named in rows)
        return stage, extents[number], [named.draft.cents or 0 for named in rows]

    kept: list[NamedDraft] = []
    for versions in exports.values():
        standing: list[NamedDraft] = []
        for _, rows in sorted(versions.items(), key=lateness, reverse=True):
            if not any(_is_same_report(ours, theirs) for ours in rows for theirs in standing):
                standing += rows
        kept += standing
    return kept


def with_successors(drafts: Sequence[NamedDraft], people: People) -> list[NamedDraft]:
    """Marks each report that a correction, or a report sent again, has replaced."""
    lives = [named.draft.life for named in drafts]
    if not any(life.corrects or life.status in _REPLACEABLE for life in lives):
        return list(drafts)
    reports: dict[Hashable, list[int]] = {}
    of_day: dict[Hashable, list[int]] = {}
    by_id: dict[str, list[int]] = {}
    for number, named in enumerate(drafts):
        draft = named.draft
        reports.setdefault(_report(draft), []).append(number)
        for whose in _whose(named, people):
            of_day.setdefault((whose, draft.day), []).append(number)
        for name in {id_key(draft.id), id_key(draft.life.bsa_id)} - {""}:
            by_id.setdefault(name, []).append(number)
    resent: set[int] = set()
    amending: set[int] = set()
    for number in sorted(range(len(drafts)), key=lambda n: _order(drafts[n].draft)):
        later = drafts[number].draft
        cited = [
            n
            for n in by_id.get(id_key(later.life.prior), ())
            if _report(drafts[n].draft) != _report(later)
        ]
        same_day = [n for whose in _whose(drafts[number], people) for n in of_day[whose, later.day]]
        same_day = [n for n in same_day if _report(drafts[n].draft) != _report(later)]
        same_way = [n for n in same_day if drafts[n].draft.direction == later.direction]
        is_whole = len(reports[_report(later)]) == 1 and later.life.corrects
        for other in {*cited, *(same_way or (same_day if is_whole and not cited else ()))}:
            earlier = drafts[other].draft
            if _replaces(later, earlier, is_cited=other in cited):
                # A correction replaces the whole report. One sent again, only what it reports.
                is_on_file = earlier.life.status not in NOT_ON_FILE
                for part in reports[_report(earlier)] if is_on_file else [other]:
                    lives[part] = lives[part]._replace(replaced_by=later.id)
                is_first_try = earlier.life.status == "rejected" and not earlier.life.corrects
                (resent if is_first_try else amending).add(number)
                if is_on_file and earlier.life.status != "draft":
                    first = lives[other].first_filed_on or earlier.life.filed_on
                    lives[number] = lives[number]._replace(corrects=True, first_filed_on=first)
    for number in resent - amending:
        # What FinCEN never had cannot be corrected, so the report that takes its place can be late.
        lives[number] = lives[number]._replace(corrects=False)
    return [named.with_life(_settled(life)) for named, life in zip(drafts, lives, strict=True)]


def _replaces(later: Draft, earlier: Draft, *, is_cited: bool) -> bool:
    new, old = later.life, earlier.life
    is_later = is_cited or _order(earlier) < _order(later)
    if new.status in NOT_ON_FILE:
        return False
    if old.status in NOT_ON_FILE:
        # A batch that says nothing of its fate may be the very one that was rejected.
        may_be_it = new.status is None and (new.filed_on or date.min) <= (old.filed_on or date.max)
        return not may_be_it and (not old.corrects or (new.corrects and is_later))
    if not is_later or (new.status == "draft" and old.status != "draft"):
        return False
    if old.corrects and (old.filed_on, earlier.cents) == (new.filed_on, later.cents):
        return False
    return new.corrects or new.status == "amended" or old.status in ("amended", "superseded")


def _settled(life: Life) -> Life:
    """The life with its final status, now that it is known whether anything replaces it."""
    if life.replaced_by:
        return life._replace(status="superseded")
    if life.status in ("amended", "superseded"):
        # Nothing here replaces it, so it is the amendment, or was changed in place.
        status: FilingStatus = "acknowledged" if life.bsa_id else "filed"
        return life._replace(status=status, corrects=life.corrects or life.status == "amended")
    return life


def _stage(life: Life) -> tuple[bool, date, int]:
    return life.status == "deleted", life.filed_on or date.min, STAGES.index(life.status)


def _is_same_report(ours: NamedDraft, theirs: NamedDraft) -> bool:
    """Whether two rows with one id are one report. Registers may number from 1 each month."""
    return ours.draft.day == theirs.draft.day or (
        bool(set(ours.records) & set(theirs.records)) and not ours.draft.id.isdigit()
    )


def _report(draft: Draft) -> Hashable:
    """A key that is the same for both directions of one report."""
    return draft.source, draft.id, draft.life.filed_on, draft.life.corrects, draft.life.status


def _whose(named: NamedDraft, people: People) -> list[str]:
    if named.draft.day is None:
        return []
    persons = [*dict.fromkeys(map(people.person, named.records))]
    return persons or [*filter(None, [named.draft.patron_name])]


def _order(draft: Draft) -> tuple[object, ...]:
    life = draft.life
    is_unsent = life.status == "draft"
    return is_unsent, life.filed_on or date.max, life.corrects, in_number_order(draft.id)
