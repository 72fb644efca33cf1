"""One report of a batch, and what is wrong with its type, dates and roles."""

from collections.abc import Iterator
from datetime import date

from tieout.checks.filing.read.nodes import BatchNode
from tieout.checks.filing.records import Direction
from tieout.checks.filing.rules.ctr.guide import fault, fincen, guide
from tieout.checks.filing.rules.ctr.parties import (
    AGENT,
    BENEFICIARY,
    CARRIER,
    LOCATION,
    ROLES,
    SELF,
    institution_faults,
    role_of,
)
from tieout.checks.filing.rules.ctr.persons import ReportPerson
from tieout.core.results import Finding
from tieout.core.words import listed

_TOTALS: dict[Direction, str] = {
    "cash_in": "TotalCashInReceiveAmountText",
    "cash_out": "TotalCashOutAmountText",
}
_MOST_PERSONS = 999
_EARLIEST_FILING = date(2000, 1, 1)
_EARLIEST = date(1950, 1, 1)


class Report:
    """One report of a batch: an `Activity` element."""

    def __init__(self, node: BatchNode) -> None:
        self.node = node
        self.parties = node.all("Party")
        self.persons = [ReportPerson(party) for party in self.parties if role_of(party) in ROLES]
        self.locations = [party for party in self.parties if role_of(party) == LOCATION]
        self.cash = node.one("CurrencyTransactionActivity")
        self.details = self.cash.all("CurrencyTransactionActivityDetail")
        self.transacted = self.cash.one("TransactionDateText")
        self.filed = node.one("FilingDateText")
        self.prior = node.one("EFilingPriorDocumentNumber")
        self._kinds = node.one("ActivityAssociation")
        self.corrects = self._kinds.one("CorrectsAmendsPriorReportIndicator").ticked

    def total(self, direction: Direction) -> BatchNode:
        return self.cash.one(_TOTALS[direction])

    def faults(self, today: date) -> Iterator[Finding]:
        yield from self._type_faults()
        yield from self._date_faults(today)
        yield from self._role_faults()
        yield from self._box_faults()
        yield from institution_faults(self.node)
        for person in self.persons:
            yield from person.faults(self.transacted.day)

    def _type_faults(self) -> Iterator[Finding]:
        ticked = [kind for kind in self._kinds.children if kind.ticked]
        if not ticked:
            yield fincen(
                "B1", "The report is not marked initial, correction or back-filing.", self._kinds
            )
        elif len(ticked) > 1:
            yield fincen("B2", f"The report has {len(ticked)} types of filing, not one.", *ticked)
        prior = self.prior
        if self.corrects and not prior.present:
            message = (
                "The report is a correction and has no EFilingPriorDocumentNumber: the earlier "
                "BSA ID, or all zeros where that is unknown."
            )
            yield fincen("B5", message, *ticked)
        elif prior.present and not prior.text.isdigit():
            yield fincen("B7" if prior.text else "B6", "The earlier BSA ID is not a number.", prior)

    def _date_faults(self, today: date) -> Iterator[Finding]:
        transacted, filed = self.transacted, self.filed
        if not filed.is_date:
            code = "F38" if filed.text else "F37" if filed.present else "F36"
            yield fincen(code, "FilingDateText is missing or is no date as YYYYMMDD.", filed)
        elif filed.day and filed.day < _EARLIEST_FILING:
            yield fincen("F39", f"The filing date {filed.day} is before 2000.", filed)
        elif filed.day and filed.day > today:
            message = f"The filing date {filed.day} is still to come."
            yield fincen("F39", message, filed, severity="info")
        if not transacted.is_date:
            code = "D2" if transacted.text else "D1"
            yield fincen(
                code, "TransactionDateText is missing or is no date as YYYYMMDD.", transacted
            )
        if transacted.day and filed.day and transacted.day > filed.day:
            message = f"The transaction date {transacted.day} is after the filing date {filed.day}."
            yield fincen("D3", message, transacted, filed)
        if transacted.day and transacted.day < _EARLIEST:
            yield fincen("D4", f"The transaction date {transacted.day} is before 1950.", transacted)

    def _role_faults(self) -> Iterator[Finding]:
        roles = {person.role for person in self.persons}
        for party in self.parties:
            code = party.one("ActivityPartyTypeCode")
            if code.present and code.text not in (*ROLES, *guide().parties):
                error = "C6" if code.text else "C5"
                yield fincen(error, f'"{code.text[:20]}" is no type of party.', code)
        if len(self.persons) > _MOST_PERSONS:
            yield fincen("C3", f"The report has more than {_MOST_PERSONS} persons.", self.node)
        if roles.isdisjoint((SELF, BENEFICIARY)):
            message = "The report names nobody acting for themselves (50) or acted for (23)."
            yield fincen("C1", message, self.node)
        elif AGENT in roles and BENEFICIARY not in roles:
            message = (
                "The report names a person acting for another (17), and nobody acted for (23)."
            )
            agents = (person.node for person in self.persons if person.role == AGENT)
            yield fault("agent_without_beneficiary", message, *agents)
        for person in self.persons:
            if person.is_entity and person.role in (SELF, AGENT):
                message = (
                    f"{person.label} is an entity, and only an individual has role {person.role}."
                )
                yield fault(
                    "entity_at_the_counter", message, person.node.one("ActivityPartyTypeCode")
                )

    def _box_faults(self) -> Iterator[Finding]:
        """The faults of item 24, which says how cash came where nobody was at the counter."""
        boxes = [child for child in self.cash.children if child.ticked]
        conductors = [p.label for p in self.persons if p.role in (SELF, AGENT, CARRIER)]
        aggregated = self.cash.one("AggregateTransactionIndicator")
        if not conductors and not boxes:
            message = "The report names nobody at the counter, and no box of item 24 says why."
            yield fincen("C2", message, self.cash)
        if conductors and aggregated.ticked:
            message = (
                f'"Aggregated transactions" is only for cash with no identified conductor, and the '
                f"report names {listed(conductors)}."
            )
            yield fincen("D10", message, aggregated)
        if self.cash.one("SharedBranchingIndicator").ticked:
            message = (
                f"{len(boxes)} of the 6 boxes of item 24 are ticked, among them shared "
                "branching, which is for credit unions only."
            )
            yield fault("implausible_indicators", message, *boxes)
