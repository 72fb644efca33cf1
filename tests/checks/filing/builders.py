"""Small casinos for the tests: tables, sample-layout drafts and FinCEN batches."""

import csv
import tomllib
from decimal import Decimal
from itertools import count
from pathlib import Path
from typing import NamedTuple

import xlsxwriter

from tieout.api import start
from tieout.core.names import NameMap
from tieout.intake.sources import find_sources
from tieout.pipeline.options import Options

DAY = "2026-05-11"
NEXT = "2026-05-12"
AS_AT = "2026-05-20"

LOG = "transaction_id,timestamp,patron_id,type,amount,tender,voided,for_patron_id"
PATRONS = "patron_id,first_name,last_name,date_of_birth,id_number,tin,address,id_verified_on"
DRAFTS = "filing_id,patron_id,gaming_day,cash_in,cash_out"


def cases(name):
    path = Path(__file__).with_name("cases") / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))


def row(name, at, amount, kind="chip_purchase_cash", *, who="P1", tender="cash", void="no", to=""):
    """`at` is a time on DAY, or a whole timestamp."""
    return (
        f"{name},{at if len(at) > 8 else f'{DAY} {at}'},{who},{kind},{amount},{tender},{void},{to}"
    )


def patron(
    record="P1",
    born="1971-03-24",
    document="D4410927",
    tin="529317046",
    verified="2026-01-05",
    name="Ines,Halloway",
):
    return f"{record},{name},{born},{document},{tin},18 Tern Lane,{verified}"


def table(heading, *rows):
    return "\n".join((heading, *rows)) + "\n"


class Checked(NamedTuple):
    results: list
    notices: list
    summary: list

    def of(self, kind):
        return [result for result in self.results if result.kind == kind]

    @property
    def draft(self):
        [draft] = self.of("draft")
        return draft

    @property
    def missing(self):
        """Each swept day as (patron, day, cash in, cash out)."""
        names = ("patron_record_id", "gaming_day", "cash_in", "cash_out")
        return [tuple(plain(r.fields[name]) for name in names) for r in self.of("patron_day")]

    @property
    def errors(self):
        return [result.error for result in self.results if result.error]

    @property
    def warnings(self):
        return " ".join(notice.message for notice in self.notices if notice.warning)


def plain(value):
    if isinstance(value, Decimal):
        return int(value) if value == int(value) else str(value)
    return None if value is None else str(value)


def codes(result, severity="action"):
    return [finding.code for finding in result.findings if finding.severity == severity]


def message(result, code):
    return next(finding.message for finding in result.findings if finding.code == code)


def check_paths(paths, *, names=None, settings=None, **options):
    options = {"as_at": AS_AT, "reader": "keyword", "jobs": 1, **options}
    settings = {f"filing.{key}": value for key, value in (settings or {}).items()}
    run = start(
        find_sources(tuple(map(str, paths))),
        Options(settings=settings, names=NameMap.model_validate(names or {}), **options),
    )
    return Checked(list(run), run.notices, run.summary)


def check_files(folder, files, **options):
    """A workbook is given as each sheet's CSV, by the sheet's name."""
    for name, text in files.items():
        if isinstance(text, dict):
            write_workbook(folder / name, text)
        else:
            (folder / name).write_text(text, encoding="utf-8", newline="")
    return check_paths([folder / name for name in files], **options)


def write_workbook(path, sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, text in sheets.items():
            sheet = book.add_worksheet(name)
            for number, cells in enumerate(csv.reader(text.splitlines())):
                sheet.write_row(number, 0, cells)


SAMPLE_LINES = ("T-1  chip_purchase_cash  5000 CU", "T-2  front_money_deposit  4000 CU")
SAMPLE_LOG = (
    f"T-1  {DAY} 10:00  R-1  chip_purchase_cash  5000 CU",
    f"T-2  {NEXT} 01:30  R-1  front_money_deposit  4000 CU",
)
SAMPLE_PERSON = (
    "full name: I. Halloway",
    "date of birth: 1971-03-24",
    "residential address: 18 Tern Lane",
    "identification reference: ID-4410927",
    "patron account number: AC-7731",
    "identification captured on: 2026-01-05",
)


def sample(
    total="9000 CU",
    lines=SAMPLE_LINES,
    log=SAMPLE_LOG,
    day=DAY,
    window="gaming day (06:00 to 06:00 the next date)",
    person=SAMPLE_PERSON,
    others=("none",),
    note="Ready for review.",
):
    sections = {
        "Draft Filing": ["F-1"],
        "Patron Record": ["R-1"],
        "Gaming Day": [day],
        "Direction Reported": ["cash_in"],
        "Window Applied": [window],
        "Reported Total": [total],
        "Transactions Included On The Draft": lines,
        "Patron Identification On The Draft": person,
        "Cage Transaction Log": log,
        "Other Patron Records In This Log": others,
        "Preparer Note": [note],
    }
    return "\n".join(
        "\n".join((title, "-" * len(title), *body, "")) for title, body in sections.items()
    )


def _address(street="18 Tern Lane"):
    place = [("RawCityText", "Sparks"), ("RawCountryCodeText", "US"), ("RawStateCodeText", "NV")]
    return "Address", [*place, ("RawStreetAddress1Text", street), ("RawZIPCode", "89431")]


def _number(number, kind, *before):
    parts = [("PartyIdentificationNumberText", number), ("PartyIdentificationTypeCode", kind)]
    return "PartyIdentification", [*before, *parts]


def _amounts(cash_in, cash_out):
    pairs = (("In", cash_in), ("Out", cash_out))
    return [(f"IndividualEntityCash{way}AmountText", value) for way, value in pairs if value]


def person(
    role=50,
    cash_in="",
    cash_out="",
    name="Ines Halloway",
    born="19710324",
    tin="529317046",
    document="D4410927",
    account=None,
    street="18 Tern Lane",
    multiple=False,
):
    first, last = name.split()
    issuer = (("OtherIssuerCountryText", "US"), ("OtherIssuerStateText", "NV"))
    names = [("RawEntityIndividualLastName", last), ("RawIndividualFirstName", first)]
    use = ("PartyAccountAssociation", [("PartyAccountAssociationTypeCode", 8 if cash_in else 9)])
    return "Party", [
        ("ActivityPartyTypeCode", role),
        ("IndividualBirthDateText", born),
        *_amounts(cash_in, cash_out),
        *[("MultipleTransactionsPersonsIndividualsIndicator", "Y")] * multiple,
        ("UnknownGenderIndicator", "Y"),
        ("PartyName", [("PartyNameTypeCode", "L"), *names]),
        _address(street),
        _number(tin, 1),
        _number(document, 5, *issuer),
        *([("Account", [("AccountNumberText", account), use])] if account else []),
    ]


def _institution(role, *before, after=()):
    name = ("PartyName", [("PartyNameTypeCode", "L"), ("RawPartyFullName", "Example Casino")])
    return "Party", [("ActivityPartyTypeCode", role), *before, name, *after]


def activity(details, persons=None, day="20260511", filed="20260520", corrects=False, totals=None):
    """`details` is a list of (code, amount); the totals follow from it unless given."""
    ins = (55, 46, 23, 12, 14, 49, 18, 21, 25, 997)
    dollars = [(code, amount) for code, amount in details if code not in (53, 54)]
    cash_in, cash_out = totals or [
        sum(amount for code, amount in dollars if (code in ins) == way) or ""
        for way in (True, False)
    ]
    kind = [("OrganizationSubtypeID", 101), ("OrganizationTypeID", 1)]
    casino = [_address("1 Example Way"), _number("880461735", 2)]
    casino.append(("OrganizationClassificationTypeSubtype", kind))
    irs, phone = ("PrimaryRegulatorTypeCode", 7), ("PhoneNumber", [("PhoneNumberText", 7755550142)])
    period = [(f"EFilingCoverage{end}DateText", day) for end in ("Beginning", "End")]
    boxes = ("AggregateTransaction", "ArmoredCarService", "ATM", "MailDepositShipment")
    return "Activity", [
        *([("EFilingPriorDocumentNumber", "31000000004417")] if corrects else []),
        ("FilingDateText", filed),
        (
            "ActivityAssociation",
            [
                ("CorrectsAmendsPriorReportIndicator", "Y" * corrects),
                ("FinCENDirectBackFileIndicator", ""),
                ("InitialReportIndicator", "Y" * (not corrects)),
            ],
        ),
        _institution(
            35, *period, after=[casino[0], phone, _number("880461735", 4), _number("PEXA4821", 28)]
        ),
        _institution(37, *period),
        _institution(30, irs, after=casino),
        _institution(8, after=[phone]),
        _institution(34, *_amounts(cash_in, cash_out), irs, after=casino),
        *(persons or [person(50, cash_in, cash_out, multiple=len(dollars) > 1)]),
        (
            "CurrencyTransactionActivity",
            [
                *((f"{box}Indicator", "") for box in (*boxes, "NightDeposit", "SharedBranching")),
                ("TotalCashInReceiveAmountText", cash_in),
                ("TotalCashOutAmountText", cash_out),
                ("TransactionDateText", day),
                *(_detail(code, amount) for code, amount in details),
            ],
        ),
    ]


def _detail(code, amount):
    return "CurrencyTransactionActivityDetail", [
        ("CurrencyTransactionActivityDetailTypeCode", code),
        ("DetailTransactionAmountText", amount),
        ("OtherCurrencyTransactionActivityDetailText", ""),
        ("OtherForeignCurrencyCountryText", "CA" if code in (53, 54) else ""),
    ]


def batch(*activities):
    numbers, seen = count(1), []

    def lines(name, content, indent):
        seen.append((name, content))
        if not isinstance(content, list):
            return [f"{indent}<fc2:{name}>{content}</fc2:{name}>"]
        opening = f'{indent}<fc2:{name} SeqNum="{next(numbers)}">'
        inner = [line for child in content for line in lines(*child, indent + "  ")]
        return [opening, *inner, f"{indent}</fc2:{name}>"]

    body = [line for part in (("FormTypeCode", "CTRX"), *activities) for line in lines(*part, "  ")]
    total = sum(amount for name, amount in seen if name == "DetailTransactionAmountText")
    parties = sum(name == "Party" for name, _ in seen)
    return "\n".join(
        (
            '<?xml version="1.0" encoding="UTF-8"?>',
            f'<fc2:EFilingBatchXML ActivityCount="{len(activities)}" PartyCount="{parties}"',
            f'    TotalAmount="{total}" xmlns:fc2="www.fincen.gov/base"',
            '    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"',
            '    xsi:schemaLocation="www.fincen.gov/base https://www.fincen.gov/sites/default/files'
            '/schema/base/EFL_CTRXBatchSchema.xsd">',
            *body,
            "</fc2:EFilingBatchXML>\n",
        )
    )
