"""The order, presence and form of elements, so that the usual faults show without the XSD."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from tieout.checks.filing.read.nodes import BatchNode
from tieout.checks.filing.rules.ctr.guide import fault, fincen, guide
from tieout.checks.filing.rules.ctr.parties import LOCATION, role_of
from tieout.core.results import Finding
from tieout.core.words import fold, listed, some_of

# Each container's children, in the order of schema version 1.2.
_CHILDREN = {
    "EFilingBatchXML": "FormTypeCode Activity",
    "Activity": "EFilingPriorDocumentNumber FilingDateText ActivityAssociation Party "
    "CurrencyTransactionActivity",
    "ActivityAssociation": "CorrectsAmendsPriorReportIndicator FinCENDirectBackFileIndicator "
    "InitialReportIndicator",
    "Party": "ActivityPartyTypeCode BirthDateUnknownIndicator EFilingCoverageBeginningDateText "
    "EFilingCoverageEndDateText FemaleGenderIndicator IndividualBirthDateText "
    "IndividualEntityCashInAmountText IndividualEntityCashOutAmountText MaleGenderIndicator "
    "MultipleTransactionsPersonsIndividualsIndicator PartyAsEntityOrganizationIndicator "
    "PrimaryRegulatorTypeCode UnknownGenderIndicator PartyName Address PhoneNumber "
    "PartyIdentification OrganizationClassificationTypeSubtype PartyOccupationBusiness "
    "ElectronicAddress Account",
    "PartyName": "EntityLastNameUnknownIndicator FirstNameUnknownIndicator PartyNameTypeCode "
    "RawEntityIndividualLastName RawIndividualFirstName RawIndividualMiddleName "
    "RawIndividualNameSuffixText RawPartyFullName",
    "Address": "CityUnknownIndicator CountryCodeUnknownIndicator RawCityText RawCountryCodeText "
    "RawStateCodeText RawStreetAddress1Text RawZIPCode StateCodeUnknownIndicator "
    "StreetAddressUnknownIndicator ZIPCodeUnknownIndicator",
    "PhoneNumber": "PhoneNumberExtensionText PhoneNumberText",
    "PartyIdentification": "IdentificationPresentUnknownIndicator OtherIssuerCountryText "
    "OtherIssuerStateText OtherPartyIdentificationTypeText PartyIdentificationNumberText "
    "PartyIdentificationTypeCode TINUnknownIndicator",
    "OrganizationClassificationTypeSubtype": "OrganizationSubtypeID OrganizationTypeID "
    "OtherOrganizationSubTypeText OtherOrganizationTypeText",
    "PartyOccupationBusiness": "NAICSCode OccupationBusinessText",
    "ElectronicAddress": "ElectronicAddressText",
    "Account": "AccountNumberText PartyAccountAssociation",
    "PartyAccountAssociation": "PartyAccountAssociationTypeCode",
    "CurrencyTransactionActivity": "AggregateTransactionIndicator ArmoredCarServiceIndicator "
    "ATMIndicator MailDepositShipmentIndicator NightDepositIndicator SharedBranchingIndicator "
    "TotalCashInReceiveAmountText TotalCashOutAmountText TransactionDateText "
    "CurrencyTransactionActivityDetail",
    "CurrencyTransactionActivityDetail": "CurrencyTransactionActivityDetailTypeCode "
    "DetailTransactionAmountText OtherCurrencyTransactionActivityDetailText "
    "OtherForeignCurrencyCountryText",
}
_RANKS = {
    parent: {child: rank for rank, child in enumerate(children.split())}
    for parent, children in _CHILDREN.items()
}
_MOST = {
    "Party": 2002,
    "PartyName": 2,
    "PartyIdentification": 2,
    "Account": 198,
    "CurrencyTransactionActivityDetail": 219,
}
# These must be there even when they are empty.
_REQUIRED = {
    "Activity": dict.fromkeys(("ActivityAssociation", "CurrencyTransactionActivity"), "A3"),
    "ActivityAssociation": dict.fromkeys(_RANKS["ActivityAssociation"], "B3"),
    "Party": {"ActivityPartyTypeCode": "C4", "PartyName": "A3"},
    "CurrencyTransactionActivity": dict.fromkeys(_RANKS["CurrencyTransactionActivity"], "A3"),
}
_INDICATOR_ERRORS = {
    **dict.fromkeys(_RANKS["ActivityAssociation"], "B4"),
    **dict.fromkeys((f"{word}GenderIndicator" for word in ("Male", "Female", "Unknown")), "C15"),
    "MultipleTransactionsPersonsIndividualsIndicator": "C7",
    "EntityLastNameUnknownIndicator": "C9",
    "PartyAsEntityOrganizationIndicator": "C10",
    "FirstNameUnknownIndicator": "C12",
    "StreetAddressUnknownIndicator": "C17",
    "CityUnknownIndicator": "C19",
    "StateCodeUnknownIndicator": "C24",
    "ZIPCodeUnknownIndicator": "C27",
    "CountryCodeUnknownIndicator": "C31",
    "TINUnknownIndicator": "C34",
    "BirthDateUnknownIndicator": "C41",
    "IdentificationPresentUnknownIndicator": "C44",
    "ArmoredCarServiceIndicator": "D5",
    "ATMIndicator": "D6",
    "MailDepositShipmentIndicator": "D7",
    "NightDepositIndicator": "D8",
    "AggregateTransactionIndicator": "D9",
    "SharedBranchingIndicator": "D11",
}
_CODES = {"PartyNameTypeCode": ("L", "AKA", "DBA"), "PartyAccountAssociationTypeCode": ("8", "9")}
_FILLER = frozenset(
    map(
        fold,
        (
            *("AKA", "COMPUTER GENERATED", "CUSTOMER", "DBA", "NONE", "NOT APPLICABLE", "N/A"),
            *("NON CUSTOMER", "OTHER", "SAME", "SAME AS ABOVE", "SEE ABOVE", "SIGNATURE CARD"),
            *("UNKNOWN", "VARIOUS", "XX", "KNOWN CUSTOMER", "ON FILE", "SIGNATURE CARD ON FILE"),
        ),
    )
)


def is_filler(node: BatchNode) -> bool:
    """Whether the element holds a word that FinCEN forbids, such as "UNKNOWN".

    NA is Namibia and Na a surname; AKA and DBA are the codes of a name's type.
    """
    is_na = node.text.isalpha() and fold(node.text) == "na"
    return fold(node.text) in _FILLER and not is_na and node.name != "PartyNameTypeCode"


def structure_faults(activity: BatchNode) -> Iterator[Finding]:
    nodes = list(activity.walk())
    yield from misplaced(nodes)
    places = (party for party in activity.all("Party") if role_of(party) == LOCATION)
    of_locations = {node for party in places for node in party.walk()}
    for node in nodes:
        if node.name in _RANKS:
            yield from _occurrence_faults(node)
        else:
            yield from _value_faults(node, of_location=node in of_locations)


def misplaced(parents: Iterable[BatchNode]) -> Iterator[Finding]:
    """One finding for all the elements that are unknown or out of order."""
    found: dict[BatchNode, str] = {}
    for parent in parents:
        if ranks := _RANKS.get(parent.name):
            known = [child for child in parent.children if child.name in ranks]
            for child in parent.children:
                if child.name not in ranks:
                    found[child] = f"{child.name} has no place in {parent.name}"
            for before, after in pairwise(known):
                if ranks[after.name] < ranks[before.name]:
                    found[after] = f"{after.name} must come before {before.name}"
    if found:
        yield fincen("A14", f"{some_of(dict.fromkeys(found.values()))}.", *found)


def _occurrence_faults(node: BatchNode) -> Iterator[Finding]:
    names = [child.name for child in node.children]
    absent: dict[str, list[str]] = {}
    for name, code in _REQUIRED.get(node.name, {}).items():
        if name not in names:
            absent.setdefault(code, []).append(name)
    for code, lacking in absent.items():
        yield fincen(code, f"{node.name} lacks {listed(lacking)}, needed even if empty.", node)
    for name in dict.fromkeys(names):
        if (count := names.count(name)) > (most := _MOST.get(name, 1)):
            message = f"{node.name} has {name} {count:,} times, and the most allowed is {most:,}."
            yield fincen("A4", message, node.all(name)[most])


def _value_faults(node: BatchNode, *, of_location: bool) -> Iterator[Finding]:
    raw = node.element.text or ""
    if node.text and not (raw == node.text and set(raw).isdisjoint("\t\n\r")):
        yield fincen("A22", f"{node.name} has a tab, a line break or a space at one end.", node)
    elif len(node.text) > (most := guide().longest.get(node.name, len(node.text))):
        yield fincen("A22", f"{node.name} is longer than {most} characters.", node)
    elif node.name in _CODES and node.text not in _CODES[node.name]:
        yield fincen("A22", f"{node.name} must be {listed(_CODES[node.name], 'or')}.", node)
    if node.name in _INDICATOR_ERRORS and node.text not in ("", "Y"):
        message = f'{node.name} is "{node.text[:20]}", and must be Y or empty.'
        code = _INDICATOR_ERRORS[node.name]
        yield fincen("E11" if code == "C34" and of_location else code, message, node)
    elif is_filler(node):
        message = (
            f'{node.name} holds "{node.text}", a filler that FinCEN forbids. What is not known is '
            "left empty or marked unknown."
        )
        yield fault("filler_word", message, node)
