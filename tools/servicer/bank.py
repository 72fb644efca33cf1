"""What the bank and the card processor saw, each in the format that its trade would be sent."""

from collections import defaultdict
from datetime import date, timedelta
from pathlib import Path
from random import Random
from typing import NamedTuple

from tools.servicer.payers import END, START, Payment, business_day, month_on
from tools.servicer.system import money

CURRENCIES = {"school": "USD", "gym": "EUR", "lender": "USD"}
_OPENING = 5_000_000


class Line(NamedTuple):
    day: date
    amount: int
    kind: str
    words: str
    payment: Payment | None = None


def write_files(trade: str, payments: list[Payment], folder: Path, rng: Random) -> None:
    lines = [*_deposits(payments, rng), *_returns(payments), *_other_business(rng)]
    if cards := [payment for payment in payments if payment.plan.way == "card"]:
        lines += _stripe(cards, CURRENCIES[trade], folder, itemised=trade == "school")
    lines = sorted((line for line in lines if line.day <= END), key=lambda line: line.day)
    name, write = {"school": ("bank.ofx", _ofx), "gym": ("bank.sta", _mt940)}.get(
        trade, ("bank.bai", _bai2)
    )
    (folder / name).write_text(write(lines), encoding="utf-8")


def _deposits(payments: list[Payment], rng: Random) -> list[Line]:
    sums: dict[tuple[date, str], int] = defaultdict(int)
    lines = []
    for payment in payments:
        plan, day = payment.plan, payment.day
        if payment.batch:
            sums[payment.batch] += payment.amount
        elif plan.way == "transfer":
            number = plan.id.replace("-", rng.choice(("-", " ", "")))
            words = rng.choice(
                (f"{plan.name} {number}", f"{plan.name} payment", f"ONLINE PMT {number}")
            )
            lines.append(Line(day, payment.amount, "transfer", words.upper()))
    words = {"debits": "ACH SETTLEMENT", "deposit": "DEPOSIT"}
    return lines + [Line(day, total, kind, words[kind]) for (day, kind), total in sums.items()]


def _returns(payments: list[Payment]) -> list[Line]:
    lines = []
    for payment in payments:
        if payment.returned:
            words = f"RETURNED ITEM CHECK {payment.reference}"
            if payment.plan.way == "debit":
                words = f"ACH RETURN R01 TRACE {payment.reference} IND ID {payment.plan.id}"
            lines.append(Line(payment.returned, -payment.amount, "return", words, payment))
            lines.append(Line(payment.returned, -1200, "fee", "RETURNED ITEM FEE"))
    return lines


def _other_business(rng: Random) -> list[Line]:
    lines = []
    for month in range(12):
        day = business_day(month_on(START.replace(day=25), month))
        lines.append(Line(day, -rng.randrange(200_000, 900_000), "other", "PAYROLL"))
        lines.append(Line(day, rng.randrange(100, 3000), "interest", "INTEREST PAID"))
        if rng.random() < 0.3:
            lines.append(Line(day, 500_000, "transfer", "TRANSFER FROM SAVINGS"))
    return lines


def _stripe(cards: list[Payment], currency: str, folder: Path, *, itemised: bool) -> list[Line]:
    payouts: dict[date, int] = defaultdict(int)
    rows = []
    for payment in cards:
        fee, paid_out = payment.amount * 29 // 1000 + 30, business_day(payment.day, 2)
        payouts[paid_out] += payment.amount - fee
        customer = f"cus_S{payment.plan.id[-5:].strip('-')}"
        figures = f"{payment.day} 14:05:00,{currency.lower()},{money(payment.amount)},{money(fee)}"
        if itemised:
            ids = f"{payment.reference},{customer},po_{paid_out:%m%d}"
            rows.append(f"txn_{payment.number},{figures},charge,{ids}")
        else:
            rows.append(f"{payment.reference},{figures},0.00,true,Paid,{customer}")
    head = "id,Created date (UTC),Currency,Amount,Fee,Amount Refunded,Captured,Status,Customer ID"
    if itemised:
        head = "balance_transaction_id,created_utc,currency,gross,fee,reporting_category,source_id,"
        head += "customer_id,automatic_payout_id"
        for day, net in payouts.items():
            figures = f"{day} 01:00:00,{currency.lower()},{money(-net)},0.00"
            rows += [f"txn_p{day:%m%d},{figures},payout,po_{day:%m%d},,po_{day:%m%d}"] * (
                day <= END
            )
    (folder / "stripe.csv").write_text("\n".join((head, *rows, "")), encoding="utf-8")
    return [
        Line(day, net, "payout", f"STRIPE TRANSFER ST-{day:%m%d}X") for day, net in payouts.items()
    ]


def _ofx(lines: list[Line]) -> str:
    kinds = {"deposit": "DEP", "fee": "FEE", "interest": "INT"}
    transactions = "".join(
        f"<STMTTRN>\n<TRNTYPE>{kinds.get(line.kind, 'CREDIT' if line.amount > 0 else 'DEBIT')}\n"
        f"<DTPOSTED>{line.day:%Y%m%d}120000[-5:EST]\n<TRNAMT>{money(line.amount)}\n"
        f"<FITID>{line.day:%Y%m%d}{number:05}\n<NAME>{line.words}\n</STMTTRN>\n"
        for number, line in enumerate(lines)
    )
    return (
        "OFXHEADER:100\nDATA:OFXSGML\nVERSION:102\n\n<OFX>\n<BANKMSGSRSV1><STMTTRNRS><STMTRS>\n"
        "<CURDEF>USD\n<BANKACCTFROM><BANKID>000000000<ACCTID>5550001234</BANKACCTFROM>\n"
        f"<BANKTRANLIST>\n<DTSTART>{START:%Y%m%d}\n<DTEND>{END:%Y%m%d}\n{transactions}"
        "</BANKTRANLIST>\n</STMTRS></STMTTRNRS></BANKMSGSRSV1>\n</OFX>\n"
    )


def _mt940(lines: list[Line]) -> str:
    def figure(amount: int, day: date, *, first: bool = False) -> str:
        mark, size = "C" if amount >= 0 else "D", money(abs(amount)).replace(".", ",")
        return f"{day:%y%m%d%m%d}{mark}R{size}" if first else f"{mark}{day:%y%m%d}EUR{size}"

    details = {
        "debits": ("NDDT", "192?00SEPA-LASTSCHRIFT EINZUG?20SAMMLER"),
        "deposit": ("NMSC", "082?00BAREINZAHLUNG"),
        "fee": ("NCHG", "808?00ENTGELT?20RUECKLASTSCHRIFT"),
        "interest": ("NINT", "814?00ZINSEN"),
    }
    text, balance = [], _OPENING
    for month in range(12):
        first = month_on(START, month)
        text += [":20:STARTUMS", ":25:10000000/5550001234", f":28C:{month + 1}/1"]
        text.append(f":60F:{figure(balance, first)}")
        for line in (line for line in lines if line.day.month == first.month):
            code, words = details.get(line.kind, ("NTRF", f"166?00UEBERWEISUNG?20{line.words}"))
            if line.payment:
                code, words = (
                    "NRTI",
                    f"109?00RUECKLASTSCHRIFT?20EREF+{line.payment.reference}?34906",
                )
            text += [f":61:{figure(line.amount, line.day, first=True)}{code}NONREF", f":86:{words}"]
            balance += line.amount
        text += [f":62F:{figure(balance, month_on(first, 1) - timedelta(1))}", "-"]
    return "\n".join((*text, ""))


def _bai2(lines: list[Line]) -> str:
    codes = {"debits": 166, "deposit": 301, "transfer": 195, "fee": 567, "interest": 354}
    text, balance, day = [f"01,BANK,LENDER,{END:%y%m%d},2300,1,,,2/"], _OPENING, business_day(START)
    while day <= END:
        own = [line for line in lines if line.day == day]
        closing = balance + sum(line.amount for line in own)
        text.append(f"02,LENDER,BANK,1,{day:%y%m%d},,USD,2/")
        text.append(f"03,5550001234,USD,010,{balance},,,015,{closing},,/")
        for number, line in enumerate(own):
            code = codes.get(line.kind, 455)
            if line.payment:
                code = 557 if line.payment.plan.way == "debit" else 555
            text.append(f"16,{code},{abs(line.amount)},Z,B{day:%m%d}{number:03},,{line.words}")
        total = balance + closing + sum(abs(line.amount) for line in own)
        text += [f"49,{total},{len(own) + 2}/", f"98,{total},1,{len(own) + 4}/"]
        balance, day = closing, business_day(day, 1)
    return "\n".join((*text, f"99,0,1,{len(text) + 1}/", ""))
