"""Return codes in plain words."""

import re

NO_REASON = "no reason is given"

_NACHA = {
    "R01": "not enough money in the account",
    "R02": "the account is closed",
    "R03": "no such account",
    "R04": "the account number is not valid",
    "R05": "a business debit on a consumer's account was not authorised",
    "R06": "the sending bank asked for it back",
    "R07": "the payer withdrew the authorisation",
    "R08": "the payer stopped the payment",
    "R09": "the money in the account had not cleared",
    "R10": "the payer says that it was not authorised",
    "R11": "the payer says that it broke the terms of the authorisation",
    "R12": "the account has moved to another bank",
    "R13": "the routing number is not valid",
    "R14": "the representative payee has died or cannot act",
    "R15": "the account holder has died",
    "R16": "the account is frozen",
    "R17": "the bank could not process the entry, or questioned it",
    "R20": "the account does not allow such payments",
    "R23": "the receiver refused the credit",
    "R24": "the entry was a duplicate",
    "R29": "the business says that it was not authorised",
    "R31": "the banks agreed a late return",
    "R37": "the paper check was paid as well",
    "R38": "the paper check was stopped",
    "R51": "the re-presented check was not eligible",
    "R52": "the re-presented check was stopped",
    "R53": "both the check and its entry were presented",
}
_ISO = {
    "AC01": "the account number is wrong",
    "AC03": "the payee's account number is wrong",
    "AC04": "the account is closed",
    "AC06": "the account is blocked",
    "AC13": "the payer's account is of the wrong type",
    "AG01": "the account does not allow such payments",
    "AG02": "the transaction code is not valid",
    "AM04": "not enough money in the account",
    "AM05": "the payment was a duplicate",
    "AM09": "the amount is not the one agreed",
    "BE01": "the name does not match the account",
    "BE04": "the payee's address is missing or wrong",
    "BE05": "the creditor is not recognised",
    "CNOR": "the payee's bank cannot be reached",
    "CUST": "the customer cancelled it",
    "DNOR": "the payer's bank cannot be reached",
    "DUPL": "the payment was a duplicate",
    "ED05": "settlement failed",
    "FF01": "the file was not valid",
    "FOCR": "the sender recalled it",
    "FRAD": "it was reported as fraud",
    "MD01": "there is no valid mandate",
    "MD02": "the mandate's details are missing or wrong",
    "MD06": "the payer claimed a refund",
    "MD07": "the payer has died",
    "MS02": "the payer refused it",
    "MS03": "the bank does not say why",
    "RC01": "the bank identifier is wrong",
    **dict.fromkeys(("RR01", "RR02", "RR03", "RR04"), "a regulatory reason"),
    "SL01": "the payer has blocked or limited such debits",
    "TECH": "a technical fault",
}
BACS = {
    "0": "refer to payer, which mostly means not enough money",
    "1": "the instruction was cancelled",
    "2": "the payer has died",
    "3": "the account has moved",
    "4": "the payer disputes the advance notice",
    "5": "no such account",
    "6": "there is no instruction",
    "7": "the payer disputes the amount",
    "8": "the amount was not yet due",
    "9": "it was presented too late",
    "A": "the service user is not the one on the instruction",
    "B": "the account is closed",
}

# German statements give a return's reason as a text key extension.
GERMAN_KEYS = {
    "901": "AC01",
    "902": "AC04",
    "903": "AC06",
    "904": "AG01",
    "905": "AG02",
    "906": "AM04",
    "907": "AM05",
    "908": "BE04",
    "909": "MD01",
    "910": "MD02",
    "911": "FF01",
    "912": "MD06",
    "913": "MD07",
    "914": "MS03",
    "915": "RC01",
    "918": "SL01",
}
_CODE = re.compile(r"\b(?:R\d\d|[A-Z]{2}\d\d)\b")

# The payer may bring these weeks or months after the payment. Other returns come within days.
CLAIMS = frozenset(
    {"R05", "R06", "R07", "R10", "R11", "R31", "R37", "R38", "R51", "R52", "R53"}
    | {"MD01", "MD06", "FOCR", "FRAD", "DUPL"}
)


def reason_in(text: str) -> str | None:
    """The first return code in a statement's words."""
    return next((code for code in _CODE.findall(text) if code in _NACHA or code in _ISO), None)


def reason_for(code: str | None, given: str = "") -> str:
    """Our words for a known code, or else the bank's own."""
    known = _NACHA.get(code or "") or _ISO.get(code or "")
    return known or " ".join(given.split()) or ("a code of the bank's own" if code else NO_REASON)
