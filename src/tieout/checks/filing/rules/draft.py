"""A draft, ready to assess, and the result that it gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import cast

from tieout.checks.filing.records import SPOKEN, Draft, FilingStatus, is_card, quotes_of
from tieout.checks.filing.rulebook import FilingRun
from tieout.checks.filing.rules import worksheet
from tieout.checks.filing.rules.findings import missing_elements
from tieout.checks.filing.rules.judgement import Judgement, Reported, compare, judge
from tieout.checks.filing.rules.life import correction_date, in_its_state, status_question
from tieout.checks.filing.rules.questions import (
    answer_to,
    asks_of,
    meaning_of,
    question_of,
    questions_about,
    settled,
)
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
    """One draft, to be judged against the logs."""

    draft: Draft
    subject: Reported
    run: FilingRun

    @property
    def key(self) -> str:
        return self.draft.key

    def questions(self) -> Sequence[Question]:
        draft = self.draft
        if draft.life.status == "superseded":
            return ()
        asked = []
        if draft.life.unknown_status:
            asked.append(question_of(status_question(draft.life), draft.quotes("filing_status")))
        doubted = [e for e in self.subject.entries if e.treatment.doubt or e.provisos]
        compared = compare(draft, self.subject, doubted, self.run) if doubted else None
        if compared is None:
            return asked
        relevant = (
            entry
            for entry in compared.own
            if entry.day in (draft.day, None) and entry.treatment.may_count(compared.direction)
        )
        return [
            *asked,
            *questions_about(relevant, f"{draft.patron or draft.patron_name} {draft.day}"),
        ]

    def meaning(self, question: Question, answer: Answer) -> str:
        asks = [status_question(self.draft.life), *asks_of(self.subject.entries)]
        return meaning_of(question, answer, asks)

    def assess(self, answers: Answers) -> Result:
        return self._with_worksheet(*self._judged(answers))

    def outcome(self, answers: Answers) -> Result:
        return self._judged(answers)[0]

    def _judged(self, answers: Answers) -> tuple[Result, Judgement]:
        draft, rules = self.draft, self.run.rules
        if draft.life.unknown_status and draft.life.status != "superseded":
            status = cast("FilingStatus", answer_to(status_question(draft.life), answers))
            draft = draft._replace(life=draft.life._replace(status=status))
        entries = settled(self.subject.entries, answers)
        judgement = judge(draft, self.subject, entries, self.run)
        findings = tuple(in_its_state(judgement.findings, draft, self.run.as_at, rules))
        judgement = judgement._replace(findings=findings)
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
            fields=self._fields(draft, judgement),
            findings=judgement.findings,
            deadline=correction_date(draft, rules) or (rules.due(draft.day) if draft.day else None),
            # A draft that agrees differs from the log by its rounding up, and no more.
            at_stake=amount_of(gap) if judgement.recompute_for(rules) else None,
            correctable=_CORRECTABLE,
        )
        return result, judgement

    def _fields(self, draft: Draft, judgement: Judgement) -> dict[str, Value]:
        subject, rules, life = self.subject, self.run.rules, draft.life
        cards = [record for record in subject.linked if is_card(record)]
        has_gone = life.status in ("filed", "acknowledged", "superseded")
        first_filed = life.first_filed_on if life.corrects else life.filed_on
        return {
            "filing_id": draft.id,
            "patron_record_id": draft.patron,
            "patron_name": draft.patron_name or subject.name,
            "gaming_day": draft.day,
            "draft_direction": draft.direction,
            "draft_reported_total": amount_of(draft.cents),
            "log_qualifying_total": amount_of(judgement.total),
            "draft_window_applied": judgement.window,
            "linked_record_id": cards[0] if cards else None,
            "linked_record_ids": cards,
            "draft_includes_linked_record": judgement.includes_linked,
            "missing_identification_elements": missing_elements(subject.identification, rules),
            "identification_captured_on": subject.identification.captured_on,
            "miscoded_transaction_ids": list(judgement.miscoded),
            "preparer_note": draft.note,
            "due_by": rules.due(draft.day) if draft.day else None,
            "filing_status": life.status or "draft",
            "filed_on": life.filed_on,
            "days_to_file": (first_filed - draft.day).days
            if has_gone and first_filed and draft.day
            else None,
            "bsa_id": life.bsa_id or None,
            "correct_by": correction_date(draft, rules),
            "defects_found": judgement.defects,
            "needs_recompute": bool(judgement.recompute_for(rules)),
        }

    def _headline(self, judgement: Judgement) -> str:
        draft, money = self.draft, self.run.rules.money
        stated = "no total" if draft.cents is None else money(draft.cents)
        stated += f" {SPOKEN[draft.direction]}" if draft.direction else ""
        codes = dict.fromkeys([f.code for f in judgement.findings if f.severity == "action"])
        if draft.life.replaced_by:
            return f"{stated}: replaced by {draft.life.replaced_by}"
        if not codes and draft.life.status == "deleted":
            return f"{stated}: deleted, and not due"
        if not codes:
            return f"{stated} agrees with the log"
        of_xml = {
            fault.code for fault in (*draft.faults, *draft.life.errors) if fault.code in codes
        }
        faults = [_HEADLINES.get(c, c.replace("_", " ")) for c in codes if c not in of_xml]
        faults += [f"{counted(len(of_xml), 'fault')} in the XML"] if of_xml else []
        if judgement.total is not None and judgement.total != draft.cents:
            stated += f", log {money(judgement.total)}"
        return f"{stated}: {', '.join(faults)}"

    def _with_worksheet(self, result: Result, judgement: Judgement) -> Result:
        subject, compared = self.subject, judgement.compared
        miscodes = [finding for finding in judgement.findings if finding.code == "type_miscode"]
        evidence = {
            "bsa_id": self.draft.quotes("filing_id") if self.draft.life.bsa_id else (),
            **{name: self.draft.quotes(name) for name in self.draft.evidence},
            "log_qualifying_total": quotes_of(compared.counted if compared else ()),
            "linked_record_id": subject.link_evidence,
            "linked_record_ids": subject.link_evidence,
            "draft_includes_linked_record": quotes_of(compared.of_linked if compared else ()),
            "missing_identification_elements": tuple(subject.identification.evidence),
            "identification_captured_on": tuple(subject.identification.captured_evidence),
            "miscoded_transaction_ids": tuple(q for found in miscodes for q in found.evidence),
        }
        evidence = {name: evidence[name] for name in result.fields if evidence.get(name)}
        working = self._working(result, judgement)
        for name in result.fields.keys() - evidence.keys() - working.keys():
            working[name] = "not stated"
        sections = worksheet.comparison_sections(compared) if compared else ()
        return result._replace(
            evidence=evidence,
            working={name: working[name] for name in result.fields if name in working},
            sections=(*sections, worksheet.settings_section(self.run)),
        )

    def _working(self, result: Result, judgement: Judgement) -> dict[str, str]:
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
        if result.fields["patron_name"]:
            working["patron_name"] = "as the report, the patron list or the log gives it"
        if result.fields["days_to_file"] is not None:
            working["days_to_file"] = "from the gaming day to the first filing"
        if result.fields["correct_by"]:
            working["correct_by"] = f"the filing date + {rules.correction_days} days"
        if self.draft.life.status is None:
            working["filing_status"] = "nothing here shows that it has been filed"
        if self.draft.matched:
            working["patron_record_id"] = self.draft.matched
        if judgement.window and not self.draft.window:
            working["draft_window_applied"] = "inferred: this window gives the drafted total"
        return working
