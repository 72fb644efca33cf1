"""The items of a party that FinCEN checks in one way: is it there, filled in and valid?"""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from tieout.checks.filing.read.nodes import BatchNode
from tieout.checks.filing.read.placeholders import TIN_DIGITS, is_real_number
from tieout.checks.filing.rules.ctr.guide import ItemErrors, fault, fincen, guide
from tieout.core.results import Finding, Severity

NUMBER, ID_TYPE = "PartyIdentificationNumberText", "PartyIdentificationTypeCode"
SELF, AGENT, BENEFICIARY, CARRIER = "50", "17", "23", "58"
ROLES = (SELF, AGENT, BENEFICIARY, CARRIER)
LOCATION = "34"

_ID_TYPES = frozenset(map(str, (1, 2, 4, 5, 6, 7, 9, 10, 11, 12, 13, 14, 28, 999)))
_IRS, _UNKNOWN_REGULATOR = "7", "14"
_SECURITIES_REGULATORS = ("6", "9")
_REGULATORS = ("1", "2", "3", "4", _IRS, _UNKNOWN_REGULATOR, *_SECURITIES_REGULATORS)
_CASINO, _BANK, _OTHER_KIND, _OTHER_CASINO = "1", "2", "999", "1999"
_KINDS = (_CASINO, _BANK, "4", "5", _OTHER_KIND)
_CASINO_KINDS = ("101", "102", "103", _OTHER_CASINO)
_US_ZIP = re.compile(r"(?!0{5}|9{5})[0-9]{5}(?:(?!0000|9999)[0-9]{4})?")
_EMAIL = re.compile(r"[^@\s]+@[^@\s.]+(?:\.[^@\s.]+)+")
_CONTROL_CODE = re.compile(r"P[A-Z0-9]{7}")
_PHONE_DIGITS = 10
# The batch's period says nothing of any report, and FinCEN accepts a batch without it.
_ONLY_NOTED = ("first_day", "last_day")


class PartyItem(NamedTuple):
    """One value of a party. `must_be` completes the message for one that is not valid."""

    label: str
    node: BatchNode
    is_valid: bool = True
    must_be: str = ""
    is_needed: bool = True


class Blocks(NamedTuple):
    """A party's two `PartyIdentification` elements. Either may be absent."""

    tin: BatchNode
    second: BatchNode


def role_of(party: BatchNode) -> str:
    return party.one("ActivityPartyTypeCode").text


def legal_name(party: BatchNode) -> BatchNode:
    names = party.all("PartyName")
    legal = (name for name in names if name.one("PartyNameTypeCode").text in ("L", ""))
    return next(legal, party.absent("PartyName"))


def is_us_tin(text: str) -> bool:
    return len(text) == TIN_DIGITS and text.isdigit() and is_real_number(text)


def blocks_of(
    party: BatchNode, tin_types: Collection[str], second_types: Collection[str]
) -> Blocks:
    """The party's tax id and second number, by their codes. A bad code takes the place left."""

    def coded(types: Collection[str], unknown: str) -> BatchNode | None:
        marked = (b for b in blocks if b.one(ID_TYPE).text in types or b.one(unknown).ticked)
        return next(marked, None)

    blocks, absent = party.all("PartyIdentification"), party.absent("PartyIdentification")
    tin = coded(tin_types, "TINUnknownIndicator")
    second = coded(second_types, "IdentificationPresentUnknownIndicator")
    left = [block for block in blocks if block not in (tin, second)]
    left.sort(key=lambda block: block.one("OtherIssuerCountryText").present)
    places = iter(left)
    return Blocks(tin or next(places, absent), second or next(places, absent))


def institution_faults(report: BatchNode) -> Iterator[Finding]:
    parties = report.all("Party")
    for role, kind in guide().parties.items():
        found = [party for party in parties if role_of(party) == role]
        if not found:
            message = f"The report has no {kind.name} (party type {role})."
            yield fincen(kind.missing, message, report)
        elif len(found) > kind.most:
            message = f"The report has {len(found):,} parties as its {kind.name}."
            yield fincen(kind.too_many, message, found[kind.most])
        for party in found:
            yield from item_faults(party, f"the {kind.name}", kind.items, kind.id_types)
            yield from _regulator_faults(party, kind.name)


def item_faults(
    party: BatchNode,
    whose: str,
    errors: Mapping[str, ItemErrors],
    id_types: tuple[Collection[str], Collection[str]],
) -> Iterator[Finding]:
    blocks = blocks_of(party, *id_types)
    items = _address_items(party) | _number_items(party, blocks, id_types) | _kind_items(party)
    for name, codes in errors.items():
        label, node, is_valid, must_be, is_needed = items[name]
        if node.text:
            if not is_valid:
                is_misplaced = node.name == ID_TYPE and node.text in _ID_TYPES
                message = f"The {label} of {whose} must be {must_be}."
                yield fincen("A18" if is_misplaced else codes.invalid, message, node)
        elif code := (node.present and codes.empty) or (is_needed and codes.absent):
            severity: Severity = "info" if name in _ONLY_NOTED else "action"
            if is_needed or guide().level(code) == "fatal":
                yield fincen(code, f"The {label} of {whose} is missing.", node, severity=severity)
    for block in blocks:
        if block.one(NUMBER).text and not block.one(ID_TYPE).present:
            yield fincen("A21", f"A number of {whose} has no type.", block.one(NUMBER))
    role = "persons" if role_of(party) in ROLES else role_of(party)
    for child in party.children:
        if role not in guide().allowed.get(child.name, (role,)):
            yield fincen("A2", f"{child.name} has no place in the party of {whose}.", child)


def _place_items(state: BatchNode, country: BatchNode, prefix: str = "") -> dict[str, PartyItem]:
    known = guide()
    states = known.states.get(country.text) or frozenset().union(*known.states.values())
    is_territory = not known.territories.isdisjoint((state.text, country.text))
    label = prefix.replace("_", " ")
    return {
        f"{prefix}state": PartyItem(
            f"{label}state",
            state,
            is_valid=state.text in states or state.text in known.territories,
            must_be="the code of a state or province of its country",
            is_needed=known.has_states(country.text),
        ),
        f"{prefix}country": PartyItem(
            f"{label}country",
            country,
            is_valid=country.text in known.countries,
            must_be="a two-letter ISO code",
        ),
        f"{prefix}territory": PartyItem(
            f"{label}country",
            country,
            is_valid=not (is_territory and state.text) or state.text == country.text,
            must_be="the same as the state, since one of them is a US territory",
        ),
    }


def _address_items(party: BatchNode) -> dict[str, PartyItem]:
    address, phone = party.one("Address"), party.one("PhoneNumber").one("PhoneNumberText")
    country, code = address.one("RawCountryCodeText"), address.one("RawZIPCode")
    email = party.one("ElectronicAddress").one("ElectronicAddressText")
    in_us = country.text == "US" or country.text in guide().territories
    is_whole = len(phone.text) == _PHONE_DIGITS and is_real_number(phone.text)
    return _place_items(address.one("RawStateCodeText"), country) | {
        "name": PartyItem("legal name", legal_name(party).one("RawPartyFullName")),
        "street": PartyItem("street", address.one("RawStreetAddress1Text")),
        "city": PartyItem("city", address.one("RawCityText")),
        "zip": PartyItem(
            "ZIP code",
            code,
            is_valid=not in_us or bool(_US_ZIP.fullmatch(code.text)),
            must_be="five or nine digits alone, and nine may not end in 0000 or 9999",
        ),
        "phone": PartyItem(
            "phone number", phone, is_valid=phone.text.isdigit(), must_be="digits alone"
        ),
        "whole_phone": PartyItem(
            "phone number",
            phone,
            is_valid=is_whole or not phone.text.isdigit(),
            must_be="ten digits, and no run",
        ),
        "email": PartyItem(
            "e-mail address",
            email,
            is_valid=bool(_EMAIL.fullmatch(email.text)),
            must_be="name@domain",
        ),
    }


def _number_items(
    party: BatchNode, blocks: Blocks, id_types: tuple[Collection[str], Collection[str]]
) -> dict[str, PartyItem]:
    tin, second = blocks.tin.one(NUMBER), blocks.second.one(NUMBER)
    may_be_unknown = role_of(party) == LOCATION and blocks.tin.one("TINUnknownIndicator").ticked
    types = {
        name: PartyItem(
            label,
            code,
            is_valid=code.text in valid,
            must_be=f"one of {', '.join(sorted(valid, key=int))}",
        )
        for name, label, code, valid in (
            ("tin_type", "type of tax id", blocks.tin.one(ID_TYPE), id_types[0]),
            ("second_type", "type of identification", blocks.second.one(ID_TYPE), id_types[1]),
        )
    }
    issuer = (blocks.second.one(f"OtherIssuer{part}Text") for part in ("State", "Country"))
    return {
        **types,
        **_place_items(next(issuer), next(issuer), "issuing_"),
        "tin": PartyItem(
            "EIN",
            tin,
            is_valid=is_us_tin(tin.text),
            must_be="nine digits alone, and no run or repeat",
            is_needed=not may_be_unknown,
        ),
        "second_number": PartyItem("ID number", second, is_needed=blocks.second.present),
        "control_code": PartyItem(
            "control code (TCC)",
            second,
            is_valid=bool(_CONTROL_CODE.fullmatch(second.text)),
            must_be="a production code: P and seven more characters",
        ),
    }


def _kind_items(party: BatchNode) -> dict[str, PartyItem]:
    regulator = party.one("PrimaryRegulatorTypeCode")
    block = party.one("OrganizationClassificationTypeSubtype")
    kind, casino = block.one("OrganizationTypeID"), block.one("OrganizationSubtypeID")
    first, last = (party.one(f"EFilingCoverage{end}DateText") for end in ("Beginning", "End"))
    is_casino, one_of = kind.text == _CASINO, "one of FinCEN's codes"
    return {
        "regulator": PartyItem(
            "regulator", regulator, is_valid=regulator.text in _REGULATORS, must_be=one_of
        ),
        "known_regulator": PartyItem(
            "regulator", regulator, is_valid=regulator.text != _UNKNOWN_REGULATOR, must_be="known"
        ),
        "kind": PartyItem(
            "type of institution", kind, is_valid=kind.text in _KINDS, must_be=one_of
        ),
        "casino_kind": PartyItem(
            "type of casino",
            casino,
            is_valid=casino.text in _CASINO_KINDS,
            must_be=one_of,
            is_needed=is_casino,
        ),
        "only_casinos": PartyItem(
            "type of casino",
            casino,
            is_valid=is_casino or kind.text not in _KINDS,
            must_be="left out, since it is no casino",
        ),
        "other_kind": PartyItem(
            'description of "other"',
            block.one("OtherOrganizationTypeText"),
            is_needed=kind.text == _OTHER_KIND,
        ),
        "other_casino_kind": PartyItem(
            'description of "other"',
            block.one("OtherOrganizationSubTypeText"),
            is_needed=casino.text == _OTHER_CASINO,
        ),
        "first_day": PartyItem(
            "first day covered", first, is_valid=first.is_date, must_be="a date as YYYYMMDD"
        ),
        "last_day": PartyItem(
            "last day covered", last, is_valid=last.is_date, must_be="a date as YYYYMMDD"
        ),
    }


def _regulator_faults(party: BatchNode, name: str) -> Iterator[Finding]:
    kind = party.one("OrganizationClassificationTypeSubtype").one("OrganizationTypeID").text
    regulator = party.one("PrimaryRegulatorTypeCode")
    if kind == _CASINO and regulator.text in _REGULATORS and regulator.text != _IRS:
        message = f"The {name} is a casino with regulator {regulator.text}, not 7 (IRS)."
        yield fault("regulator_mismatch", message, regulator, severity="info")
    elif kind == _BANK and regulator.text in _SECURITIES_REGULATORS:
        message = (
            f"The {name} is a depository institution with regulator {regulator.text}, "
            "which regulates securities or futures."
        )
        yield fault("regulator_mismatch", message, regulator, severity="info")
