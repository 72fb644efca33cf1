"""A draft, ready to assess, and the result that it gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from tieout.checks.filing.records import SPOKEN, Draft, quotes_of
from tieout.checks.filing.rules import worksheet
from tieout.checks.filing.rules.findings import missing_elements
from tieout.checks.filing.rules.judgement import Judgement, Subject, compare, judge
from tieout.checks.filing.rules.questions import meaning_of, questions_about, settled
from tieout.checks.filing.rules.run import Run
from tieout.checks.filing.rules.worksheet import amount_of
from tieout.core.cases import Answers, Case
from tieout.core.errors import BadValue, UsageError
from tieout.core.questions import Answer, Question
from tieout.core.results import Result, Value
from tieout.core.words import counted, listed
from tieout.intake.formats import Conventions, formats_of

_CORRECTABLE = ("patron_record_id", "gaming_day", "draft_reported_total")
_HEADLINES = {
    "insufficient_information": "total not checked",
    "threshold_not_crossed": "threshold not crossed",
    "window_misapplied": "wrong window",
    "identity_split": "linked record left out",
    "missed_aggregation": "cash left out",
    "type_miscode": "miscoded",
    "total_unsupported": "not supported by the log",
}


def corrected(draft: Draft, corrections: Mapping[str, str], conventions: Conventions) -> Draft:
    """The draft with a person's values in place of those that were read."""
    formats = formats_of(conventions, tuple, tuple)
    for name, text in corrections.items():
        value = text.strip()
        try:
            if name == "patron_record_id":
                draft = draft._replace(patron=value or None)
            elif name == "gaming_day":
                draft = draft._replace(day=formats.date(value) if value else None)
            elif name == "draft_reported_total":
                draft = draft._replace(cents=formats.units(value) if value else None)
            else:
                raise UsageError(f"Only {listed(_CORRECTABLE)} can be corrected, not {name}.")
        except BadValue as error:
            raise UsageError(f"The correction of {name} is wrong: {error}.") from error
    return draft


@dataclass(frozen=True, slots=True)
class DraftCase(Case):
    draft: Draft
    subject: Subject
    run: Run

    @property
    def key(self) -> str:
        return self.draft.key

    def questions(self) -> Sequence[Question]:
        draft = self.draft
        doubted = [entry for entry in self.subject.entries if entry.treatment.doubt]
        compared = compare(draft, self.subject, doubted, self.run) if doubted else None
        if compared is None:
            return ()
        relevant = (
            entry
            for entry in compared.own
            if entry.day in (draft.day, None) and entry.treatment.may_count(compared.direction)
        )
        return questions_about(relevant, f"{draft.patron} {draft.day}")

    def meaning(self, question: Question, answer: Answer) -> str:
        return meaning_of(question, answer)

    def assess(self, answers: Answers) -> Result:
        draft, rules = self.draft, self.run.rules
        entries = settled(self.subject.entries, answers)
        judgement = judge(draft, self.subject, entries, self.run)
        gap = draft.cents if judgement.total is None else (draft.cents or 0) - judgement.total
        result = Result(
            check="filing",
            kind="draft",
            id=draft.id,
            key=draft.key,
            sources=tuple(dict.fromkeys([draft.source, *[entry.source for entry in entries]])),
            headline=self._headline(judgement),
            as_at=self.run.as_at if rules.filing_days is not None else None,
            currency=rules.currency,
            rulebook=rules.stamp,
            fields=self._fields(judgement),
            findings=judgement.findings,
            deadline=rules.due(draft.day) if draft.day else None,
            # A draft that agrees differs from the log by its rounding up, and no more.
            at_stake=amount_of(gap) if judgement.recompute_for(rules) else None,
            correctable=_CORRECTABLE,
        )
        return result if self.run.brief else self._with_worksheet(result, judgement)

    def _fields(self, judgement: Judgement) -> dict[str, Value]:
        draft, subject, rules = self.draft, self.subject, self.run.rules
        return {
            "filing_id": draft.id,
            "patron_record_id": draft.patron,
            "gaming_day": draft.day,
            "draft_direction": draft.direction,
            "draft_reported_total": amount_of(draft.cents),
            "log_qualifying_total": amount_of(judgement.total),
            "draft_window_applied": judgement.window,
            "linked_record_id": subject.linked[0] if subject.linked else None,
            "linked_record_ids": list(subject.linked),
            "draft_includes_linked_record": judgement.includes_linked,
            "missing_identification_elements": missing_elements(subject.identification, rules),
            "identification_captured_on": subject.identification.captured_on,
            "miscoded_transaction_ids": list(judgement.miscoded),
            "preparer_note": draft.note,
            "due_by": rules.due(draft.day) if draft.day else None,
            "defects_found": judgement.defects,
            "needs_recompute": bool(judgement.recompute_for(rules)),
        }

    def _headline(self, judgement: Judgement) -> str:
        draft, money = self.draft, self.run.rules.money
        stated = "no total" if draft.cents is None else money(draft.cents)
        stated += f" {SPOKEN[draft.direction]}" if draft.direction else ""
        codes = dict.fromkeys([f.code for f in judgement.findings if f.severity == "action"])
        if not codes:
            return f"{stated} agrees with the log"
        of_xml = {fault.code for fault in draft.faults if fault.severity == "action"}
        faults = [_HEADLINES.get(c, c.replace("_", " ")) for c in codes if c not in of_xml]
        faults += [f"{counted(len(of_xml), 'fault')} in the XML"] if of_xml else []
        if judgement.total is not None and judgement.total != draft.cents:
            stated += f", log {money(judgement.total)}"
        return f"{stated}: {', '.join(faults)}"

    def _with_worksheet(self, result: Result, judgement: Judgement) -> Result:
        subject, compared = self.subject, judgement.compared
        miscodes = [finding for finding in judgement.findings if finding.code == "type_miscode"]
        evidence = {
            **self.draft.evidence,
            "log_qualifying_total": quotes_of(compared.counted if compared else ()),
            "linked_record_id": subject.link_evidence,
            "linked_record_ids": subject.link_evidence,
            "draft_includes_linked_record": quotes_of(compared.of_linked if compared else ()),
            "missing_identification_elements": subject.identification.evidence,
            "identification_captured_on": subject.identification.captured_evidence,
            "miscoded_transaction_ids": tuple(q for found in miscodes for q in found.evidence),
        }
        evidence = {name: evidence[name] for name in result.fields if evidence.get(name)}
        working = self._working(judgement)
        for name in result.fields.keys() - evidence.keys() - working.keys():
            working[name] = "not stated"
        sections = worksheet.comparison_sections(compared) if compared else ()
        return replace(
            result,
            evidence=evidence,
            working={name: working[name] for name in result.fields if name in working},
            sections=(*sections, worksheet.settings_section(self.run)),
        )

    def _working(self, judgement: Judgement) -> dict[str, str]:
        subject, rules, compared = self.subject, self.run.rules, judgement.compared
        keys = rules.house_settings["records link on"]
        links = f"the same {keys}" if subject.linked else f"no other record has the same {keys}"
        of_linked = counted(len(compared.of_linked), "row") if compared else "no row"
        reasons = judgement.recompute_for(rules)
        working = {
            "log_qualifying_total": worksheet.sum_of(compared.counted) if compared else "unknown",
            "linked_record_id": links,
            "linked_record_ids": links,
            "draft_includes_linked_record": f"{of_linked} of a linked record in the log's total",
            "missing_identification_elements": worksheet.identification_working(
                subject.identification, rules
            ),
            "miscoded_transaction_ids": "the draft's codes beside the log's"
            if compared and (self.draft.lines or self.draft.subtotals)
            else "no codes to compare",
            "due_by": worksheet.deadline_working(rules),
            "defects_found": "see the findings" if judgement.defects else "no step found one",
            "needs_recompute": f"because of {listed(reasons)}"
            if reasons
            else "no finding changes the total",
        }
        if self.draft.matched:
            working["patron_record_id"] = self.draft.matched
        if judgement.window and not self.draft.window:
            working["draft_window_applied"] = "inferred: this window gives the drafted total"
        return working
