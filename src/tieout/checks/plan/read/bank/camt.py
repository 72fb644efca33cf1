"""ISO 20022 account reports, statements and notifications: camt.052, .053 and .054."""

import re
from collections.abc import Iterator
from datetime import date

from tieout.checks.plan.read.bank.items import (
    Balances,
    BankFile,
    Collected,
    Returned,
    first_reference,
    references,
)
from tieout.checks.plan.read.bank.nodes import IsoNode
from tieout.checks.plan.read.bank.reasons import GERMAN_KEYS, reason_for
from tieout.checks.plan.read.bank.statements import (
    CHARGE,
    INTEREST,
    RETURNED,
    Booking,
    meanings_of,
    names_a_return,
    read_booking,
)
from tieout.core.dates import Period
from tieout.core.words import counted

SUCCESS = "0000"
"""A reason code that some banks give where nothing went wrong."""
_FAMILY = "BkTxCd/Domn/Fmly/SubFmlyCd"
_INSTRUCTED = "AmtDtls/InstdAmt/Amt"
_OWN_CODE = "BkTxCd/Prtry/Cd"
# German banks write a SWIFT code, a business code, a journal and a reason: NRTI+109+9002+906.
_GERMAN_CODE = re.compile(r"[NF]([A-Z]{3})(?:\+(\d{3})(?:\+[^+]*\+(\d{3}))?|$)")
_EXACT = tuple(f"Refs/{name}" for name in ("EndToEndId", "InstrId", "TxId", "UETR", "ChqNb"))
_STANDING = ("Refs/MndtId", "RmtInf/Strd/CdtrRefInf/Ref")
_WORDS = ("RmtInf/Ustrd", "RltdPties/Dbtr//Nm", "RltdPties/UltmtDbtr//Nm", "AddtlTxInf")
_BOOKED_ON = ("BookgDt/Dt", "BookgDt/DtTm", "ValDt/Dt", "ValDt/DtTm")


def read_camt(root: IsoNode, source: str, origin: str) -> BankFile:
    outcomes, statements = list(_statement(root, origin)), root.all(".//Stmt")
    others = outcomes.count(None)
    return BankFile(
        source=source,
        origin=origin,
        items=tuple(outcome for outcome in outcomes if isinstance(outcome, Returned)),
        passed_over=(counted(others, "other item"),) if others else (),
        collected=tuple(outcome for outcome in outcomes if isinstance(outcome, Collected)),
        periods=tuple(filter(None, map(_period, statements))),
        balances=tuple(filter(None, map(_balances, statements))),
    )


def _period(statement: IsoNode) -> Period | None:
    days = [statement.day("FrToDt/FrDtTm"), statement.day("FrToDt/ToDtTm")]
    days += [balance.day("Dt/Dt", "Dt/DtTm") for balance in _ends(statement) if balance]
    known = [day for day in days if day]
    return Period(min(known), max(known)) if known else None


def _ends(statement: IsoNode) -> tuple[IsoNode, IsoNode]:
    """The booked balances at the start and at the end."""
    by_type = {bal.text("Tp/CdOrPrtry/Cd", "Tp/Cd"): bal for bal in statement.all("Bal")}
    absent = statement.absent
    return by_type.get("OPBD") or by_type.get("PRCD", absent), by_type.get("CLBD", absent)


def _balances(statement: IsoNode) -> Balances | None:
    opening, closing = _ends(statement)
    if not (opening and closing):
        return None
    amounts = [_signed(entry) for entry in statement.all("Ntry") if _is_booked(entry)]
    first, last = opening.first("Amt"), closing.first("Amt")
    evidence = (*first.cite(), *last.cite())
    return Balances.of(_signed(opening), amounts, _signed(closing), last.currency, evidence)


def _signed(holder: IsoNode) -> int:
    return (holder.first("Amt").units or 0) * (-1 if holder.text("CdtDbtInd") == "DBIT" else 1)


def _is_booked(entry: IsoNode) -> bool:
    return entry.text("Sts", "Sts/Cd", "Sts/Prtry").upper() in ("BOOK", "BOOKED", "")


def _statement(root: IsoNode, origin: str) -> Iterator[Returned | Collected | None]:
    """Each item of each entry: the return or the payment that it is, or None."""
    created = root.day(".//GrpHdr/CreDtTm")
    for entry in root.all(".//Ntry"):
        items = entry.all(".//TxDtls")
        amounts = [item.first("AmtDtls/TxAmt/Amt", "Amt", _INSTRUCTED) for item in items]
        is_itemised = len(items) > 1 and sum(a.units or 0 for a in amounts) == abs(_signed(entry))
        for at, item in enumerate(items or [entry.absent]):
            if _is_return(entry, item):
                yield _returned(entry, item, len(items) <= 1, origin, created)
            elif is_itemised:
                yield _credit(entry, item, amounts[at], origin)
            elif not at:
                alone = item if len(items) == 1 else entry.absent
                yield _credit(entry, alone, entry.first("Amt"), origin)


def _codes(entry: IsoNode, item: IsoNode) -> tuple[str, ...]:
    codes = [f"iso:{holder.text(_FAMILY)}" for holder in (entry, item)]
    for holder in (entry, item):
        if german := _GERMAN_CODE.match(holder.text(_OWN_CODE)):
            codes += [f"swift:{german[1]}", f"gvc:{german[2]}"]
        elif holder.text("BkTxCd/Prtry/Issr").upper().startswith("BAI"):
            codes.append(f"bai:{holder.text(_OWN_CODE)}")
    return tuple(codes)


def _credit(entry: IsoNode, item: IsoNode, amount: IsoNode, origin: str) -> Collected | None:
    day, whole = entry.day(*_BOOKED_ON), _signed(entry)
    if day is None or whole <= 0 or not _is_booked(entry):
        return None
    reference = item.first("Refs/EndToEndId")
    booking = Booking(
        day=day,
        amount=amount.units or 0,
        currency=amount.currency,
        text=_words(entry, item),
        evidence=(*amount.cite(), *reference.cite()),
        codes=_codes(entry, item),
        exact=references(*item.texts(*_EXACT)),
        standing=references(*item.texts(*_STANDING)),
        own_id=first_reference(item.text("Refs/AcctSvcrRef"), entry.text("AcctSvcrRef")),
        whole=whole if whole != amount.units else None,
    )
    found = read_booking(booking, origin)
    if not isinstance(found, Collected):
        return None
    is_batch = _batch_size(entry) > 1 and found.whole is None
    return found._replace(may_be_batch=True) if is_batch else found


def _words(entry: IsoNode, item: IsoNode) -> str:
    return " ".join(filter(None, (*item.texts(*_WORDS), entry.text("AddtlNtryInf"))))


def _is_return(entry: IsoNode, item: IsoNode) -> bool:
    """Whether the item is a return: by a reason, a reversal flag, a code or only in words."""
    meanings = meanings_of(_codes(entry, item))
    if item.text("RtrInf/Rsn/Cd", "RtrInf/Rsn/Prtry") == SUCCESS or meanings & {CHARGE, INTEREST}:
        return False
    if item.first("RtrInf//*") or _is_reversal(entry) or RETURNED in meanings:
        return True
    words = (entry.text(_OWN_CODE), item.text(_OWN_CODE), entry.text("AddtlNtryInf"))
    return entry.text("CdtDbtInd") == "DBIT" and names_a_return(" ".join(words))


def _is_reversal(entry: IsoNode) -> bool:
    return entry.text("RvslInd").lower() in ("true", "1")


def _returned(
    entry: IsoNode, item: IsoNode, alone: bool, origin: str, created: date | None
) -> Returned:
    """The item as a return. `alone` says that it is the only item of its entry."""
    amount = item.first(_INSTRUCTED, "Amt", "AmtDtls/TxAmt/Amt")
    if not amount and alone:
        amount = entry.first(_INSTRUCTED, "Amt")
    units, payment = amount.units, None
    instructed = item.first(_INSTRUCTED) or (alone and entry.first(_INSTRUCTED))
    if units is not None and not instructed:
        included, perhaps = _charges(item if item.all("Chrgs") or not alone else entry)
        units, payment = units - included, units - included - perhaps
    code = item.first("RtrInf/Rsn/Cd", "RtrInf/Rsn/Prtry")
    reference = item.first("Refs/EndToEndId")
    german = _GERMAN_CODE.match(item.text(_OWN_CODE) or entry.text(_OWN_CODE))
    reason_code = code.value or GERMAN_KEYS.get(german[3] if german else "")
    is_debit = (item.text("CdtDbtInd") or entry.text("CdtDbtInd")) == "DBIT"
    is_batch = alone and not item.all("Refs/EndToEndId") and _batch_size(entry) > 1
    return Returned(
        origin=origin,
        kind="batch" if is_batch else "return",
        amount=units,
        currency=amount.currency or entry.first("Amt").currency,
        reason_code=reason_code,
        reason=reason_for(reason_code, " ".join(item.texts("RtrInf/AddtlInf"))),
        removes=is_debit if _is_booked(entry) else None,
        evidence=(*amount.cite(), *reference.cite(), *code.cite()) or entry.cite(),
        reference=first_reference(reference.value),
        exact=references(*item.texts(*_EXACT)),
        standing=references(*item.texts(*_STANDING)),
        own_id=first_reference(item.text("Refs/AcctSvcrRef"), entry.text("AcctSvcrRef")),
        day=entry.day(*_BOOKED_ON) or created,
        perhaps_collected=entry.day("ValDt/Dt", "ValDt/DtTm"),
        payment=payment,
        text=_words(entry, item),
        is_reversal=not is_debit and _is_booked(entry) and _is_reversal(entry),
    )


def _batch_size(entry: IsoNode) -> int:
    return sum(int(size) for size in entry.texts(".//Btch/NbOfTxs") if size.isdecimal())


def _charges(holder: IsoNode) -> tuple[int, int]:
    """The bank's charges that the amount is said to include, and those that it may."""
    sums = {"true": 0, "": 0}
    for charge in holder.all("Chrgs/Rcrd") or holder.all("Chrgs"):
        if (included := charge.text("ChrgInclInd").lower().replace("1", "true")) in sums:
            sums[included] += charge.first("Amt", "TtlChrgsAndTaxAmt").units or 0
    return sums["true"], sums[""]
