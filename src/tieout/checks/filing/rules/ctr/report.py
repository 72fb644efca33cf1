"""One report of a batch, and what is wrong with its type, dates and roles."""

from collections.abc import Iterator
from datetime import date

from tieout.checks.filing.read.nodes import Node
from tieout.checks.filing.records import Direction
from tieout.checks.filing.rules.ctr.faults import fault, fincen
from tieout.checks.filing.rules.ctr.persons import (
    AGENT,
    BENEFICIARY,
    CARRIER,
    ROLES,
    SELF,
    Person,
    is_us_tin,
)
from tieout.core.results import Finding
from tieout.core.words import listed

_TOTALS: dict[Direction, str] = {
    "cash_in": "TotalCashInReceiveAmountText",
    "cash_out": "TotalCashOutAmountText",
}
_LOCATION = "34"
_INSTITUTIONS = {
    "35": ("transmitter", "A3"),
    "37": ("transmitter's contact", "A3"),
    "30": ("filing institution", "F1"),
    "8": ("contact office", "A3"),
    _LOCATION: ("transaction location", "E1"),
}
_CASINO, _BANK, _IRS = "1", "2", "7"
_SECURITIES_REGULATORS = ("6", "9")
_EARLIEST = date(1950, 1, 1)


class Report:
    """An `Activity` element."""

    def __init__(self, node: Node) -> None:
        self.node = node
        self.parties = node.all("Party")
        self.persons = [Person(party) for party in self.parties if _role(party) in ROLES]
        self.locations = [party for party in self.parties if _role(party) == _LOCATION]
        self.cash = node.one("CurrencyTransactionActivity")
        self.details = self.cash.all("CurrencyTransactionActivityDetail")
        self.transacted = self.cash.one("TransactionDateText")
        self.filed = node.one("FilingDateText")
        self._kinds = node.one("ActivityAssociation")
        self.corrects = self._kinds.one("CorrectsAmendsPriorReportIndicator").ticked

    def total(self, direction: Direction) -> Node:
        return self.cash.one(_TOTALS[direction])

    def faults(self) -> Iterator[Finding]:
        yield from self._type_faults()
        yield from self._date_faults()
        yield from self._role_faults()
        yield from self._box_faults()
        yield from self._institution_faults()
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
        prior = self.node.one("EFilingPriorDocumentNumber")
        if self.corrects and not prior.present:
            message = (
                "The report is a correction and has no EFilingPriorDocumentNumber: the earlier "
                "BSA ID, or all zeros where that is unknown."
            )
            yield fincen("B5", message, *ticked)
        elif prior.present and not prior.text.isdigit():
            yield fincen("B7" if prior.text else "B6", "The earlier BSA ID is not a number.", prior)

    def _date_faults(self) -> Iterator[Finding]:
        transacted, filed = self.transacted, self.filed
        if not filed.is_date:
            yield fincen("A22", "FilingDateText is missing or is no date as YYYYMMDD.", filed)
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
            if (code := party.one("ActivityPartyTypeCode")).present and code.text not in (
                *ROLES,
                *_INSTITUTIONS,
            ):
                yield fincen("C6", f'"{code.text[:20]}" is no type of party.', code)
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
        """Item 24: how the cash came, where nobody was identified at the counter."""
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

    def _institution_faults(self) -> Iterator[Finding]:
        present = set(map(_role, self.parties))
        for role, (name, error) in _INSTITUTIONS.items():
            if role not in present:
                yield fincen(error, f"The report has no {name} (party type {role}).", self.node)
        for party in self.parties:
            kind = party.one("OrganizationClassificationTypeSubtype").one("OrganizationTypeID").text
            regulator = party.one("PrimaryRegulatorTypeCode")
            name = _INSTITUTIONS.get(_role(party), ("party",))[0]
            if kind == _CASINO and regulator.text not in (_IRS, ""):
                message = (
                    f"The {name} is a casino with regulator {regulator.text[:9]}, not 7 (IRS)."
                )
                yield fault("regulator_mismatch", message, regulator, severity="info")
            elif kind == _BANK and regulator.text in _SECURITIES_REGULATORS:
                message = (
                    f"The {name} is a depository institution with regulator {regulator.text}, "
                    "which regulates securities or futures."
                )
                yield fault("regulator_mismatch", message, regulator, severity="info")
        for block in (b for place in self.locations for b in place.all("PartyIdentification")):
            number = block.one("PartyIdentificationNumberText")
            is_ein = block.one("PartyIdentificationTypeCode").text == "2"
            if is_ein and number.text and not is_us_tin(number.text):
                message = "A location's EIN is not nine digits alone, or is a run or a repeat."
                yield fincen("E7", message, number)


def _role(party: Node) -> str:
    return party.one("ActivityPartyTypeCode").text
