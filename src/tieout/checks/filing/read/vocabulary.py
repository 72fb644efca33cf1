"""Everyday names for a log's types, tenders, directions and statuses.

A name is known only as a whole. "Chip purchase reversal" is no chip purchase: it is a question.
"""

import re
from collections.abc import Mapping

from tieout.checks.filing.records import Direction
from tieout.core.words import fold

NOT_A_TRANSACTION = "not_a_transaction"

# The plain meanings come first: they serve under any rulebook.
_TYPES = {
    "cash_in": "in, currency in, cash received, other cash in, tournament buy in, tournament entry",
    "cash_out": "out, currency out, cash paid, cash paid out, paid out, other cash out",
    "exchange": "currency exchange, foreign exchange, foreign currency exchange, fx, bill exchange,"
    " denomination exchange, money exchange",
    "exempt": "",
    "not_cash": "non cash, color up, colour up",
    NOT_A_TRANSACTION: "ignore, fill, chip fill, table fill, hopper fill, fill slip, credit slip,"
    " table credit, rating, rating start, rating end, shift start, shift end, opener, closer",
    "chip_purchase_cash": "chip buy, buy in, chip buy in, token buy, ticket buy, voucher buy,"
    " plaque buy",
    "front_money_deposit": "front money in, fm deposit, deposit, account deposit",
    "safekeeping_deposit": "safekeeping in, safe keeping deposit, sk deposit",
    "credit_instrument_payment": "marker payment, marker paid, marker in, marker redeem,"
    " marker buy back, credit payment, counter check payment",
    "cash_wager": "wager, money play, sports wager, race wager, keno wager, wager placed, wager in",
    "cash_for_wire": "",
    "check_purchase": "casino check buy, negotiable instrument buy",
    "bills_inserted": "bill in, slot bill in, slot in, bill validator, bill acceptor, slot buy in",
    "prepaid_load": "prepaid card load, prepaid access load",
    "chip_redemption_cash": "chip redeem, chip cashed, token redeem",
    "ticket_redemption_cash": "ticket redeem, tito, tito redeem, tito ticket redeem, ticket cashed,"
    " voucher redeem, slot ticket redeem, ticket cash out",
    "front_money_withdrawal": "front money out, fm withdrawal, withdrawal, account withdrawal",
    "safekeeping_withdrawal": "safekeeping out, safe keeping withdrawal, sk withdrawal",
    "credit_instrument_issue": "marker issue, marker out, marker advance, credit issue,"
    " credit advance, counter check issue",
    "wager_payout": "wager paid, winning wager, winnings, sports payout, sports wager payout,"
    " race payout, keno payout, bingo payout",
    "table_jackpot": "table game jackpot, table jackpot payout, table progressive jackpot,"
    " poker jackpot, bad beat jackpot, keno jackpot, bingo jackpot",
    "cash_from_wire": "wire payout",
    "check_cashing": "check cashed, check cash, personal check cashed, payroll check cashed,"
    " negotiable instrument cashed",
    "comp_payout": "cash comp, comp paid, travel reimbursement, airfare reimbursement, cash back",
    "tournament_payout": "tournament prize, tournament winnings, contest payout, contest prize,"
    " promotion payout, drawing prize",
    "prepaid_withdrawal": "prepaid card withdrawal, prepaid access withdrawal",
    "wire_received": "wire in, wire transfer in, incoming wire, incoming wire transfer,"
    " wire transfer received",
    "wire_sent": "wire out, wire transfer out, outgoing wire, outgoing wire transfer,"
    " wire transfer sent",
    "promotional_credit": "promotion chip, free play, free wager, match play",
    "slot_jackpot": "slot jackpot payout, slot jackpot paid, slot hand pay, slot jackpot hand pay,"
    " hand pay jackpot, machine jackpot, vlt jackpot, video lottery jackpot, video poker jackpot",
    "money_play_rebet": "money play re wager",
    "dealer_arrangement": "",
    "domestic_bank": "",
}
_TENDERS = {
    "cash": "currency, us currency, usd, usd cash, us cash, coin, bills, notes, banknotes, csh",
    "check": "chk, chq, personal check, cashiers check, cashier s check, casino check, bank check,"
    " travelers check, bank draft, draft, money order",
    "wire": "wire transfer, bank wire, transfer, bank transfer, ach, eft",
    "card": "credit card, debit card, prepaid card",
    "chips": "token, plaque, gaming chip",
    "ticket": "tito, voucher",
    "not_cash": "non cash, marker, credit, counter check, front money, promotion, free play",
}
_DIRECTIONS = {
    "cash_in": "in, i, ci, inbound, incoming, inflow, received, money in",
    "cash_out": "out, o, co, outbound, outgoing, outflow, paid, paid out, money out",
    "both": "in and out, exchange",
}
_STATUSES = {
    "stands": "ok, active, valid, posted, complete, completed, approved, settled, closed, final,"
    " normal, paid, processed, success, successful, cleared",
    "void": "voided, cancelled, canceled, reversed, deleted, declined, failed, rejected",
}
_FORMS = {
    "ctr": "ctrx, ctrc, currency transaction report, fincen 112, form 112, initial",
    "correction": "corrected, amendment, amended, ctr correction, ctr amendment, amended ctr",
    "other_form": "sar, sarx, sarc, suspicious activity report, w2g, form w2g, 8300, form 8300,"
    " 1042s, 1099, 1099 misc, mtl, fbar, cmir",
}

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_]+")
_SAME_WORDS = {
    "buy": ("purchase", "purchased", "purch", "bought", "sale", "sold"),
    "redeem": ("redemption", "redeemed"),
    "payment": ("repayment", "repaid", "pmt", "pymt"),
    "issue": ("issued", "issuance"),
    "withdrawal": ("withdraw", "withdrawn", "wd", "wdl"),
    "deposit": ("dep", "deposited"),
    "wager": ("bet",),
    "check": ("cheque",),
    "cashed": ("cashing",),
    "promotion": ("promo", "promotional"),
    "sport": ("sportsbook",),
}
_STEMS = {word: stem for stem, words in _SAME_WORDS.items() for word in words}
# Words that add nothing to a type that is known without them.
_ASIDES = frozenset(("cage", "table", "pit", "game", "patron", "player", "of", "the"))


def _words(name: str) -> frozenset[str]:
    words = (word.lower() for word in _WORD.findall(name))
    singular = (word.removesuffix("s") if len(word) > 3 else word for word in words)
    return frozenset(_STEMS.get(word, word) for word in singular)


class Vocabulary:
    """Knows a name by its letters, or by its words in any order."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self.meanings = tuple(names)
        self._known: dict[str | frozenset[str], str] = {}
        for meaning, others in names.items():
            for name in filter(None, (meaning, *others.split(","))):
                self._known.setdefault(fold(name), meaning)
                self._known.setdefault(_words(name), meaning)

    def meaning(self, name: str) -> str | None:
        return self._known.get(fold(name)) or self.of_words(_words(name))

    def of_words(self, words: frozenset[str]) -> str | None:
        return self._known.get(words)


TYPES = Vocabulary(_TYPES)
TENDERS = Vocabulary(_TENDERS)
WAYS = Vocabulary(_DIRECTIONS)
STATUSES = Vocabulary(_STATUSES)
FORMS = Vocabulary(_FORMS)


def guess_type(name: str) -> str | None:
    words = _words(name) - _ASIDES
    return TYPES.meaning(name) or TYPES.of_words(words) or TYPES.of_words(words - {"cash"})


def guess_directed_type(name: str, direction: Direction) -> str | None:
    """A type such as "Marker", which means something only beside its direction."""
    return guess_type(f"{name} {direction.removeprefix('cash_')}")


def leans_out(name: str) -> bool:
    """Whether an unknown type sounds like money leaving. It only orders a question's choices."""
    return not _words(name).isdisjoint(("out", "payout", "paid", "redeem", "withdrawal", "jackpot"))


def guess_tender(name: str) -> str | None:
    return TENDERS.meaning(name)


def guess_direction(name: str) -> str | None:
    return WAYS.meaning(name)


def guess_status(name: str) -> str | None:
    return STATUSES.meaning(name)


def guess_form(name: str) -> str | None:
    return FORMS.meaning(name)
