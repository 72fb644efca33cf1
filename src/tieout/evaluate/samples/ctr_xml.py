"""Drafts as a FinCEN batch of currency transaction reports, in the order of its schema."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import count as count_from
from typing import TypeAlias
from xml.sax.saxutils import escape

from tieout.evaluate.samples.filings import Filing, SamplePatron
from tieout.evaluate.samples.parts import text_file

_Element: TypeAlias = tuple[str, "str | Sequence[_Element]"]

_DETAIL_CODES = {
    "chip_purchase_cash": "18",
    "credit_instrument_payment": "46",
    "front_money_deposit": "55",
    "chip_redemption_cash": "28",
    "credit_instrument_issue": "30",
    "front_money_withdrawal": "56",
}
_PARTIES_IN_A_REPORT = 6
_CASINO = "Heron Quay Rooms (invented)"
_CASINO_EIN = "880417265"
_FLAGS = (
    *("AggregateTransaction", "ArmoredCarService", "ATM", "MailDepositShipment"),
    *("NightDeposit", "SharedBranching"),
)


def subtotals(filing: Filing) -> dict[str, int]:
    """A draft's whole dollars by detail code, each rounded up."""
    cents: dict[str, int] = {}
    for entry in filing.drafted:
        code = _DETAIL_CODES[entry.code]
        cents[code] = cents.get(code, 0) + entry.amount
    return {code: -(-amount // 100) for code, amount in sorted(cents.items())}


def tin_of(patron: SamplePatron) -> str:
    return f"{'41' if patron.reference.startswith('K') else '52'}{patron.reference[1:]}"


def ctr_batch(filings: Sequence[Filing], filed_on: date) -> bytes:
    total = sum(sum(subtotals(filing).values()) for filing in filings)
    opening = (
        '<fc2:EFilingBatchXML xmlns:fc2="www.fincen.gov/base" '
        f'ActivityCount="{len(filings)}" PartyCount="{_PARTIES_IN_A_REPORT * len(filings)}" '
        f'TotalAmount="{total}">'
    )
    elements = [("FormTypeCode", "CTRX"), *(_activity(filing, filed_on) for filing in filings)]
    return text_file(
        [
            '<?xml version="1.0" encoding="UTF-8"?>',
            opening,
            *_lines(elements, count_from(1), "  "),
            "</fc2:EFilingBatchXML>",
        ]
    )


def _lines(elements: Iterable[_Element], numbers: Iterator[int], indent: str) -> Iterator[str]:
    for name, content in elements:
        if isinstance(content, str):
            yield f"{indent}<fc2:{name}>{escape(content)}</fc2:{name}>"
        else:
            yield f'{indent}<fc2:{name} SeqNum="{next(numbers)}">'
            yield from _lines(content, numbers, indent + "  ")
            yield f"{indent}</fc2:{name}>"


def _activity(filing: Filing, filed_on: date) -> _Element:
    dollars = str(sum(subtotals(filing).values()))
    cash_in, cash_out = (dollars, "") if filing.direction == "cash_in" else ("", dollars)
    amounts = [
        ("IndividualEntityCashInAmountText", cash_in),
        ("IndividualEntityCashOutAmountText", cash_out),
    ]
    kind = [
        ("CorrectsAmendsPriorReportIndicator", ""),
        ("FinCENDirectBackFileIndicator", ""),
        ("InitialReportIndicator", "Y"),
    ]
    transactions = [
        *((f"{flag}Indicator", "") for flag in _FLAGS),
        ("TotalCashInReceiveAmountText", cash_in),
        ("TotalCashOutAmountText", cash_out),
        ("TransactionDateText", f"{filing.day:%Y%m%d}"),
        *(_detail(code, amount) for code, amount in subtotals(filing).items()),
    ]
    return "Activity", [
        ("FilingDateText", f"{filed_on:%Y%m%d}"),
        ("ActivityAssociation", kind),
        *_house_parties(amounts),
        _person(filing, amounts),
        ("CurrencyTransactionActivity", transactions),
    ]


def _detail(code: str, dollars: int) -> _Element:
    return "CurrencyTransactionActivityDetail", [
        ("CurrencyTransactionActivityDetailTypeCode", code),
        ("DetailTransactionAmountText", str(dollars)),
        ("OtherCurrencyTransactionActivityDetailText", ""),
        ("OtherForeignCurrencyCountryText", ""),
    ]


def _house_parties(amounts: Sequence[_Element]) -> list[_Element]:
    """The transmitter, its contact, the filer, the contact office and the location."""
    name = ("PartyName", [("PartyNameTypeCode", "L"), ("RawPartyFullName", _CASINO)])
    phone = ("PhoneNumber", [("PhoneNumberText", "7755550142")])
    address = _address("1 Heron Quay")
    casino = (
        "OrganizationClassificationTypeSubtype",
        [("OrganizationSubtypeID", "101"), ("OrganizationTypeID", "1")],
    )
    filer: list[_Element] = [
        ("PrimaryRegulatorTypeCode", "7"),
        name,
        address,
        _number(_CASINO_EIN, "2"),
        casino,
    ]
    return [
        _party("35", name, address, phone, _number(_CASINO_EIN, "4"), _number("PBSA4172", "28")),
        _party("37", name),
        _party("30", *filer),
        _party("8", name, phone),
        _party("34", *amounts, *filer),
    ]


def _person(filing: Filing, amounts: Sequence[_Element]) -> _Element:
    patron = filing.patron
    name = [
        ("PartyNameTypeCode", "L"),
        ("RawEntityIndividualLastName", patron.name.last),
        ("RawIndividualFirstName", patron.name.first),
    ]
    licence = [
        ("OtherIssuerCountryText", "US"),
        ("OtherIssuerStateText", "NV"),
        ("PartyIdentificationNumberText", patron.reference),
        ("PartyIdentificationTypeCode", "5"),
    ]
    no_tin = ("PartyIdentification", [("TINUnknownIndicator", "Y")])
    return _party(
        "50",
        ("IndividualBirthDateText", f"{patron.born:%Y%m%d}"),
        *amounts,
        ("MultipleTransactionsPersonsIndividualsIndicator", "Y"),
        ("UnknownGenderIndicator", "Y"),
        ("PartyName", name),
        _address(patron.street),
        no_tin if filing.has("gap") else _number(tin_of(patron), "1"),
        ("PartyIdentification", licence),
        ("PartyOccupationBusiness", [("OccupationBusinessText", "Land surveyor")]),
    )


def _party(role: str, *elements: _Element) -> _Element:
    return "Party", [("ActivityPartyTypeCode", role), *elements]


def _address(street: str) -> _Element:
    return "Address", [
        ("RawCityText", "Sparks"),
        ("RawCountryCodeText", "US"),
        ("RawStateCodeText", "NV"),
        ("RawStreetAddress1Text", street),
        ("RawZIPCode", "89431"),
    ]


def _number(number: str, kind: str) -> _Element:
    return "PartyIdentification", [
        ("PartyIdentificationNumberText", number),
        ("PartyIdentificationTypeCode", kind),
    ]
