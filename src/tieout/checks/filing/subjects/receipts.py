"""Ties FinCEN's acknowledgements to the batches and the registers' rows that they answer."""

from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import PurePath

from tieout.checks.filing.read.acknowledgement import Acknowledgement, FincenReceipt, error_finding
from tieout.checks.filing.read.nodes import BatchNode
from tieout.checks.filing.records import Draft
from tieout.core.errors import Unreadable
from tieout.core.results import Result, unreadable
from tieout.core.words import counted, fold, some_of
from tieout.intake.xml import XmlDocument


class Receipts:
    """Finds the batch or the register's rows that each acknowledgement answers.

    An acknowledgement names no batch. It has only the `SeqNum` of each report.
    """

    def __init__(self, answers: Sequence[Acknowledgement], batches: Sequence[XmlDocument]) -> None:
        # The same acknowledgement may have been saved twice.
        self._answers = list({(*_ids(a),) or a.source: a for a in answers}.values())
        self._reports = {b.source: BatchNode(b, b.root).all("Activity") for b in batches}
        self._by_id = {
            r.bsa_id: (a, r) for a in self._answers for r in a.receipts.values() if r.bsa_id
        }
        self._used: set[str] = set()
        self._fitting = {
            answer.source: [batch for batch in self._reports if self._fits(answer, batch)]
            for answer in self._answers
        }
        self._of_batch: dict[str, Acknowledgement] = {}
        for find in (self._by_name, self._by_elimination, self._by_order, self._by_elimination):
            for answer in self._answers:
                if answer.source not in self._used and (batch := find(answer)):
                    self._of_batch[batch] = answer
                    self._used.add(answer.source)

    def of_report(self, draft: Draft, activity: BatchNode) -> Draft:
        answer = self._of_batch.get(draft.source)
        if answer is None:
            return draft
        return _answered(draft, answer, answer.receipts.get(activity.sequence_number))

    def of_row(self, draft: Draft) -> Draft:
        if draft.life.bsa_id not in self._by_id:
            return draft
        answer, receipt = self._by_id[draft.life.bsa_id]
        self._used.add(answer.source)
        return _answered(draft, answer, receipt)

    def unused(self) -> Iterator[Result]:
        """An `unreadable` result for each acknowledgement that was tied to nothing."""
        for answer in (answer for answer in self._answers if answer.source not in self._used):
            what = "rejection of a batch"
            if not answer.is_rejection:
                what = f"acknowledgement of {counted(len(answer.receipts), 'report')}"
            if batches := self._free(answer):
                cause = f"it is FinCEN's {what}, and may answer {some_of(batches)}"
                remedy = "Put the batch's file name into its name, as in batch-0821-ack.xml"
            else:
                cause = f"it is FinCEN's {what}, and answers no batch or BSA ID that was given"
                remedy = "Give the batch that was sent, or a register with its BSA IDs"
            error = Unreadable(answer.source, cause, remedy)
            yield unreadable(
                error, (answer.source,), id=PurePath(answer.source).name, check="filing"
            )

    def _fits(self, answer: Acknowledgement, batch: str) -> bool:
        reports = self._reports[batch]
        # A report is not the one that it corrects.
        if {report.one("EFilingPriorDocumentNumber").text for report in reports} & set(
            _ids(answer)
        ):
            return False
        numbers = {report.sequence_number for report in reports}
        return answer.is_rejection or numbers == answer.receipts.keys()

    def _free(self, answer: Acknowledgement) -> list[str]:
        """The batches that the acknowledgement fits, and that have none yet."""
        return [batch for batch in self._fitting[answer.source] if batch not in self._of_batch]

    def _rivals(self, answer: Acknowledgement) -> list[Acknowledgement]:
        free = self._free(answer)
        return [a for a in self._answers if a.source not in self._used and self._free(a) == free]

    def _by_name(self, answer: Acknowledgement) -> str | None:
        name = fold(PurePath(answer.source).stem)
        named = [batch for batch in self._free(answer) if fold(PurePath(batch).stem) in name]
        return max(named, key=lambda batch: len(PurePath(batch).stem), default=None)

    def _by_elimination(self, answer: Acknowledgement) -> str | None:
        free = self._free(answer)
        return free[0] if len(free) == len(self._rivals(answer)) == 1 else None

    def _by_order(self, answer: Acknowledgement) -> str | None:
        """The batch that it answers when batches go by date and acknowledgements by BSA ID.

        BSA IDs rise with time, and a batch is sent again after it is rejected.
        """
        dated = {self._filed_on(batch): batch for batch in self._free(answer)}
        rivals = sorted(self._rivals(answer), key=_ids)
        if len(rivals) != len(dated) or len(dated) != len(self._free(answer)):
            return None
        return dated[sorted(dated)[rivals.index(answer)]]

    def _filed_on(self, batch: str) -> date:
        return self._reports[batch][0].one("FilingDateText").day or date.max


def _ids(answer: Acknowledgement) -> list[str]:
    return sorted(filter(None, (receipt.bsa_id for receipt in answer.receipts.values())))


def _answered(draft: Draft, answer: Acknowledgement, receipt: FincenReceipt | None) -> Draft:
    is_accepted = bool(receipt and receipt.bsa_id) and not answer.is_rejection
    errors = receipt.errors if receipt else ()
    if answer.is_rejection and not errors:
        errors = tuple(e for r in answer.receipts.values() for e in r.errors if e.is_fatal)
    life = draft.life._replace(errors=tuple(map(error_finding, errors)))
    if is_accepted and receipt:
        is_later = life.status in ("amended", "superseded")
        life = life._replace(
            status=life.status if is_later else "acknowledged", bsa_id=receipt.bsa_id
        )
    else:
        life = life._replace(status="rejected")
    quotes = receipt.evidence if receipt else answer.evidence
    evidence = {**draft.evidence, "filing_status": quotes, "bsa_id": quotes}
    return draft._replace(life=life, evidence=evidence)
