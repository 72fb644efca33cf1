"""The three tables of the filing check, and the headings that casinos give them."""

from tieout.checks.filing.read import vocabulary as words
from tieout.tables import Column, TableSpec


def _names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(","))


_PATRON_ID = Column(
    "patron_id",
    "id",
    _names(
        "patron record id, player id, patron, player, patron account, patron account id,"
        "player account, player account id, patron record, guest id, member id, customer id,"
        "player card, player card id, players club id, loyalty id, club id"
    ),
)
_GAMING_DAY = "gaming date, business date, business day, audit date, accounting date"

CAGE_LOG = TableSpec(
    "cage_log",
    (
        Column(
            "transaction_id",
            "id",
            _names(
                "transaction, transaction reference, entry id, event id, log id, mtl id, slip id,"
                "document id, ticket id, reference id, reference, id"
            ),
        ),
        Column(
            "timestamp",
            "date",
            _names(
                "transaction timestamp, date time, date and time, transaction date time,"
                "event timestamp, event date time, occurred at, posted at, logged at, created at,"
                "when"
            ),
        ),
        Column("date", "date", _names("transaction date, event date, calendar date, entry date")),
        Column("time", "date", _names("transaction time, event time, entry time, time of day")),
        Column("gaming_day", "date", _names(_GAMING_DAY)),
        _PATRON_ID,
        Column(
            "type",
            "code",
            _names(
                "transaction type, transaction code, type code, event type, activity type,"
                "entry type, activity, code, kind, category, transaction description, description"
            ),
            meanings=words.TYPES.meanings,
            guess=words.guess_type,
        ),
        Column(
            "amount",
            "amount",
            _names(
                "transaction amount, usd amount, usd equivalent, cash amount, value, total, sum"
            ),
        ),
        Column("cash_in", "amount", _names("amount in, cash in amount, money in")),
        Column("cash_out", "amount", _names("amount out, cash out amount, money out")),
        Column(
            "tender",
            "code",
            _names(
                "tender type, payment method, payment type, pay method, form of payment,"
                "method of payment, payment mode, method, instrument, medium, paid by, paid in"
            ),
            meanings=words.TENDERS.meanings,
            guess=words.guess_tender,
        ),
        Column(
            "direction",
            "code",
            _names("in out, in or out, cash in out, cash direction, transaction direction, flow"),
            meanings=words.WAYS.meanings,
            guess=words.guess_direction,
        ),
        Column(
            "voided",
            "flag",
            _names(
                "void, is void, is voided, void flag, voided flag, void indicator, cancelled,"
                "canceled, reversed, deleted"
            ),
        ),
        Column(
            "transaction_status",
            "code",
            _names("status, void status"),
            meanings=words.STATUSES.meanings,
            guess=words.guess_status,
        ),
        Column("currency", "text", _names("currency code, ccy")),
        Column("location", "text", _names("cage location, department, window, area, table id")),
        Column(
            "for_patron_id",
            "id",
            _names(
                "for patron, for player id, on behalf of, on behalf of id, on behalf of patron id,"
                "beneficiary id, beneficiary, conducted for"
            ),
        ),
    ),
    required=(
        "patron_id",
        ("timestamp", "date", "time", "gaming_day"),
        ("type", "direction"),
        ("amount", "cash_in", "cash_out"),
    ),
)

PATRONS = TableSpec(
    "patrons",
    (
        _PATRON_ID,
        Column("first_name", "text", _names("first, given name, forename, fname")),
        Column("last_name", "text", _names("last, surname, family name, lname")),
        Column("full_name", "text", _names("name, patron name, player name, customer name")),
        Column("date_of_birth", "date", _names("dob, birth date, birthday, born")),
        Column(
            "id_number",
            "id",
            _names(
                "identification reference, identification number, id reference, id document,"
                "id document number, document number, government id, drivers license,"
                "driver's license number, license number, dl number, passport number,"
                "licence number"
            ),
        ),
        Column(
            "tin",
            "id",
            _names(
                "ssn, ssn tin, ssn itin, itin, tax id, taxpayer id, tax identification number,"
                "social security number"
            ),
            secret=True,
        ),
        Column(
            "address",
            "text",
            _names(
                "residential address, street address, home address, permanent address,"
                "address 1, address line 1, street"
            ),
        ),
        Column("account_number", "id", _names("patron account number, account, loyalty number")),
        Column(
            "id_verified_on",
            "date",
            _names(
                "id verified, id verified date, id verification date, identification captured on,"
                "id captured on, id captured, id checked, verified on, last verified, id date"
            ),
        ),
    ),
    required=(
        "patron_id",
        (
            "date_of_birth",
            "id_number",
            "tin",
            "first_name",
            "last_name",
            "address",
            "id_verified_on",
        ),
    ),
    last_resort=True,
)

DRAFTS = TableSpec(
    "drafts",
    (
        Column(
            "filing_id",
            "id",
            _names(
                "ctr id, report id, draft id, filing, ctr, report, draft, bsa id, reference, id"
            ),
        ),
        _PATRON_ID,
        Column("gaming_day", "date", _names(f"{_GAMING_DAY}, transaction date, date, day")),
        Column("cash_in", "amount", _names("total cash in, cash in amount, cash in total, in")),
        Column(
            "cash_out", "amount", _names("total cash out, cash out amount, cash out total, out")
        ),
        Column(
            "filed_on",
            "date",
            _names("filed, filed date, date filed, filing date, submitted on, date submitted"),
        ),
        Column(
            "report_type",
            "code",
            _names("filing type, form type, form, type"),
            meanings=words.FORMS.meanings,
            guess=words.guess_form,
        ),
    ),
    required=("filing_id", "patron_id", "gaming_day", ("cash_in", "cash_out")),
)
