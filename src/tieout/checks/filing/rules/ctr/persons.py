"""The people of a report: who they are, and whether they are identified as FinCEN demands."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cached_property
from typing import NamedTuple

from tieout.checks.filing.read.nodes import BatchNode
from tieout.checks.filing.read.placeholders import (
    is_impossible_ssn,
    is_po_box,
    is_real_number,
    is_stated,
    is_stated_number,
)
from tieout.checks.filing.records import Direction, PatronRecord
from tieout.checks.filing.rules.ctr.guide import fault, fincen, guide
from tieout.checks.filing.rules.ctr.parties import (
    AGENT,
    BENEFICIARY,
    CARRIER,
    ID_TYPE,
    NUMBER,
    blocks_of,
    is_us_tin,
    item_faults,
    legal_name,
    role_of,
)
from tieout.checks.filing.rules.ctr.structure import is_filler
from tieout.core.results import Finding
from tieout.core.words import fold, listed

PARTY_AMOUNTS: dict[Direction, str] = {
    "cash_in": "IndividualEntityCashInAmountText",
    "cash_out": "IndividualEntityCashOutAmountText",
}

_TIN_TYPES = ("1", "2", "9")
_DOCUMENT_TYPES = ("5", "6", "7", "999")
_SSN, _FOREIGN_TIN, _LICENCE, _OTHER_DOCUMENT = "1", "9", "5", "999"
_MOST_ACCOUNTS = 99
_ACCOUNT_ERRORS = {"8": "C62", "9": "C63"}
_PART_OF_A_BIRTH_DATE = re.compile(r"(?:19|20)\d\d(?:00(?:[0-2]\d|3[01])|(?:0[1-9]|1[0-2])00)")
_VAGUE = re.compile(r"business(?:wo)?man|merchant|retailer|retired|selfemployed|unemployed")


class Required(NamedTuple):
    """Something that must be filled in or marked unknown."""

    label: str
    element: str
    """The element of identification that it is a part of."""
    value: BatchNode
    unknown: BatchNode
    error: str

    @property
    def stated(self) -> bool:
        text = self.value.text
        if not text or is_filler(self.value):
            return False
        if self.value.name == NUMBER:
            return is_stated_number(text)
        # A name or a country code may be spelled like "n/a".
        return len(text) == 2 or is_stated(text)


class ReportPerson:
    """One person of a report in a FinCEN batch."""

    def __init__(self, node: BatchNode) -> None:
        self.node = node
        self.role = role_of(node)
        self.is_entity = node.one("PartyAsEntityOrganizationIndicator").ticked
        self._name = legal_name(node)
        self._address = node.one("Address")
        self._tin, self._document = blocks_of(node, _TIN_TYPES, _DOCUMENT_TYPES)
        self.multiple = node.one("MultipleTransactionsPersonsIndividualsIndicator")

    @cached_property
    def patron(self) -> PatronRecord:
        """The person as a patron record would give them. It has no id."""
        return PatronRecord(
            id="",
            date_of_birth=self.node.one("IndividualBirthDateText").day,
            id_number=self._document.one(NUMBER).text,
            tin=self._tin.one(NUMBER).text,
            first_name=self._name.one("RawIndividualFirstName").text,
            last_name=self._name.one("RawEntityIndividualLastName").text,
        )

    @property
    def label(self) -> str:
        return self.patron.name or "An unnamed person"

    @property
    def accounts(self) -> list[BatchNode]:
        return [account.one("AccountNumberText") for account in self.node.all("Account")]

    def amount(self, direction: Direction) -> BatchNode:
        return self.node.one(PARTY_AMOUNTS[direction])

    @cached_property
    def items(self) -> list[Required]:
        name, address, party = self._name, self._address, self.node
        country = address.one("RawCountryCodeText").text
        where = "residential address"
        rows = [
            ("last name", "full name", name, "RawEntityIndividualLastName", "EntityLastName", "C8"),
            ("street", where, address, "RawStreetAddress1Text", "StreetAddress", "C16"),
            ("city", where, address, "RawCityText", "City", "C18"),
            ("ZIP code", where, address, "RawZIPCode", "ZIPCode", "C25"),
            ("country", where, address, "RawCountryCodeText", "CountryCode", "C28"),
            ("TIN", "tax identification number", self._tin, NUMBER, "TIN", "C32"),
        ]
        if guide().has_states(country):
            rows.append(("state", where, address, "RawStateCodeText", "StateCode", "C20"))
        if not self.is_entity:
            born = "IndividualBirthDateText"
            rows += [
                ("first name", "full name", name, "RawIndividualFirstName", "FirstName", "C11"),
                ("birth date", "date of birth", party, born, "BirthDate", "C37"),
            ]
        items = [
            Required(
                label=label,
                element=element,
                value=holder.one(value),
                unknown=holder.one(f"{flag}UnknownIndicator"),
                error=error,
            )
            for label, element, holder, value, flag, error in rows
        ]
        return [*items, self._document_item()]

    def gaps(self) -> list[Required]:
        """What the casino had to record of a person in this role, and the report does not give."""
        abroad = self._address.one("RawCountryCodeText").text not in ("US", "")
        # Only whoever is at the counter is verified, and a TIN is owed only by those who have one.
        excused = ["tax identification number"] if abroad or self.role in (AGENT, CARRIER) else []
        if self.role in (BENEFICIARY, CARRIER):
            excused += ("identification reference", "date of birth", "residential address")
        return [
            item
            for item in self.items
            if not item.stated
            and item.element not in excused
            and not (abroad and item.error == "C25")
        ]

    def faults(self, transacted: date | None) -> Iterator[Finding]:
        for item in self.items:
            if not item.value.text and not item.unknown.ticked:
                message = f"The {item.label} of {self.label} is neither given nor marked unknown."
                is_empty_birth = item.error == "C37" and item.value.present
                yield fincen("C38" if is_empty_birth else item.error, message, item.value)
            elif item.value.text and item.unknown.ticked:
                message = f"The {item.label} of {self.label} is given and also marked unknown."
                yield fincen("A19", message, item.unknown, item.value)
        if unknown := [item for item in self.gaps() if item.unknown.ticked]:
            message = (
                f"The report marks the {listed(item.label for item in unknown)} of {self.label} as "
                "unknown. That is valid XML, but does not meet the duty to identify the person."
            )
            yield fault("identification_unknown", message, *(item.unknown for item in unknown))
        yield from item_faults(self.node, self.label, guide().person, (_TIN_TYPES, _DOCUMENT_TYPES))
        yield from self._box_faults()
        yield from self._birth_faults(transacted)
        yield from self._number_faults()
        yield from self._document_faults()
        yield from self._vague_entries()

    def _box_faults(self) -> Iterator[Finding]:
        genders = [n for n in self.node.children if n.name.endswith("GenderIndicator") and n.ticked]
        if len(genders) > 1:
            yield fincen("C14", f"{self.label} has {len(genders)} genders ticked.", *genders)
        unknown, country = map(
            self._address.one, ("StateCodeUnknownIndicator", "RawCountryCodeText")
        )
        if unknown.ticked and country.text and not guide().has_states(country.text):
            message = f"The state of {self.label} is marked unknown, and that country takes none."
            yield fincen("C23", message, unknown)
        uses = [node.text for node in self.node.walk() if node.name.endswith("AssociationTypeCode")]
        for use, error in _ACCOUNT_ERRORS.items():
            if uses.count(use) > _MOST_ACCOUNTS:
                message = f"{self.label} has more than {_MOST_ACCOUNTS} accounts in one direction."
                yield fincen(error, message, self.node)

    def _document_item(self) -> Required:
        document = self._document
        value = document.one(NUMBER)
        # A document of another kind may have no number. Its description then stands for it.
        if document.one(ID_TYPE).text == _OTHER_DOCUMENT and not value.text:
            value = document.one("OtherPartyIdentificationTypeText")
        unknown = document.one("IdentificationPresentUnknownIndicator")
        error = "C47" if document.one(ID_TYPE).text else "C56"
        return Required(
            label="ID document",
            element="identification reference",
            value=value,
            unknown=unknown,
            error=error,
        )

    def _birth_faults(self, transacted: date | None) -> Iterator[Finding]:
        born = self.node.one("IndividualBirthDateText")
        if not born.text or _PART_OF_A_BIRTH_DATE.fullmatch(born.text):
            return
        too_early = re.fullmatch(r"1[0-8]\d{6}", born.text)
        if too_early or (born.day and transacted and born.day > transacted):
            when = "before 1900" if too_early else "after the transaction"
            yield fincen("C39", f"The birth date of {self.label} is {when}.", born)
        elif not born.is_date:
            yield fincen("C40", f"The birth date of {self.label} is no date as YYYYMMDD.", born)

    def _number_faults(self) -> Iterator[Finding]:
        tin, phone = self._tin.one(NUMBER), self.node.one("PhoneNumber").one("PhoneNumberText")
        if tin.text and self._tin.one(ID_TYPE).text != _FOREIGN_TIN and not is_us_tin(tin.text):
            message = f"The TIN of {self.label} is not nine digits alone, or is a run or a repeat."
            yield fincen("C33", message, tin)
        elif self._tin.one(ID_TYPE).text == _SSN and is_impossible_ssn(tin.text):
            message = f"The SSN of {self.label} is a number that is never issued."
            yield fault("ssn_impossible", message, tin)
        if phone.text and not (phone.text.isdigit() and is_real_number(phone.text)):
            message = (
                f"The phone number of {self.label} is not digits alone, or is a run or a repeat."
            )
            yield fincen("C42", message, phone)

    def _document_faults(self) -> Iterator[Finding]:
        document, whose = self._document, f"The ID document of {self.label}"
        kind, number = document.one(ID_TYPE), document.one(NUMBER)
        country, state = map(document.one, ("OtherIssuerCountryText", "OtherIssuerStateText"))
        if not kind.text:
            return
        if number.text and not (number.text.isalnum() and is_real_number(number.text)):
            message = f"{whose} has a number with spaces or punctuation, a run or a repeat."
            yield fincen("C57", message, number)
        if (
            kind.text == _OTHER_DOCUMENT
            and not document.one("OtherPartyIdentificationTypeText").text
        ):
            yield fincen("C48", f'{whose} is of the type "other" and is not described.', kind)
        if not country.text:
            yield fincen("C53", f"{whose} has no issuing country.", country)
        elif guide().has_states(country.text) and kind.text == _LICENCE and not state.text:
            yield fincen("C50", f"{whose} has no issuing state.", state)

    def _vague_entries(self) -> Iterator[Finding]:
        trade = self.node.one("PartyOccupationBusiness").one("OccupationBusinessText")
        if _VAGUE.fullmatch(fold(trade.text)):
            message = (
                f'The occupation "{trade.text}" is too vague for FinCEN if the trade is known.'
            )
            yield fault("vague_occupation", message, trade, severity="info")
        street = self._address.one("RawStreetAddress1Text")
        if is_po_box(street.text):
            message = f"{self.label} has a PO box, which serves only if no street address is known."
            yield fault("po_box", message, street)
