"""Everyday names for a log's types, tenders, directions and statuses, from vocabulary.toml.

A name is known only with all its telling words. "Chip purchase reversal" is no chip purchase.
"""

import re
import tomllib
from collections.abc import Mapping
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from itertools import combinations
from typing import Any

from tieout.checks.filing.records import DIRECTIONS, Direction
from tieout.core.words import fold
from tieout.intake.formats import is_blank
from tieout.tables import words as shared
from tieout.tables.words import phrases

NOT_A_TRANSACTION = "not_a_transaction"
NON_GAMING = "non_gaming"

_BARE_VERBS = {frozenset(["buy"]): "cash_in", frozenset(["redeem"]): "cash_out"}
_DOLLARS = ("USD", "$", "US$", "US", "US DOLLAR", "US DOLLARS", "DOLLARS", "840")
_SHORTEST_START = 5
_SHORTEST_PLURAL = 4
_MOST_WORDS_OF_TYPES = 8
_WHOLE_WORDS = ("front", "sport")
# These say neither what is on file now, nor since when.
_UNSETTLED = re.compile(
    "rejected(?:and|then)?(?:resubmitted|refiled|resent)"
    "|(?:amend|correct).*(?:required|needed|due)|(?:needs?|requires?)(?:amend|correct)"
    "|(?:accepted|acknowledged|ack)w(?:ith)?(?:primary)?error"
)
_AMENDS = re.compile("amend|correct|revis|restat|replace(?:s|ment)|supersedes")
_NO_MEANING = re.compile(r"(?i)\(s\)|['’]s\b|\b(?:high|hi|no|pot)\W?limit\W(?=.*buy)")
_SLASHED = re.compile(r"\b(\w)/(\w)\b")
_CASH_IN_OR_OUT = re.compile(r"(?i)(?:cash|currency)\W(in|out) \w{3}(?<!out)")
_WITH_TENDER = re.compile(r"(?i)(?P<type>.+) (?P<link>with|using|via|in|for) (?P<tender>.+)")
_GLOSSED = re.compile(r"(?P<type>.+?)(?: ?[(\[]| [-–] |[,:] )(?P<gloss>[^()\[\]]+)[)\]]?")
_PAID_AS = re.compile(
    r"(?i)^(?:amount )?(?:paid|taken|given|issued|awarded|received)(?: out)? (?:in|by|as|with|via) "
)
# "No cash out" and "no currency transaction report" say nothing of a tender.
_NOT_CASH = re.compile(
    r"(?i)\b(?:non|not(?: in)?|no(?!\W?\w+\W(?:out|back|advance|transaction rep)))"
    r"\W?(?:cash|currency)\b"
)
# The tender after one of these words is not what was paid.
_BEFORE_NO_TENDER = re.compile(r"(?i)\b(?:no|without|for) [a-z]")
# Money that is never cash nor what cash was paid for, by its name or by how such names end.
OTHER_MONEY = re.compile(
    r"(?i)\b(?:[a-z]{3,}(?:coin|points|bucks|wallet)s?|crypto\w*|usd ?coin|usd[ct]|btc|eth"
    r"|zelle|venmo|pay ?pal|cash ?app|(?:apple|google|samsung|ali) ?pay|skrill|neteller|trustly"
    r"|(?:debit|credit|gift) card|master ?card|amex|visa(?=\W*\d{4})|money order|comp dollars"
    r"|(?:gold|sweeps?) coins?|ethereum)\b"
)
IN_CASH = re.compile(r"(?i)\bin (?:currency|cash\b(?<!cash in cash))")


def _meaning_of(groups: Mapping[str, str]) -> dict[str, str]:
    return {name: meaning for meaning, names in groups.items() for name in phrases(names)}


class Looks:
    """The words of descriptions."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        self.meaning_of = _meaning_of(data["same"])
        self.asides, self.common, self.colours, self.things = (
            frozenset(phrases(data[name])) for name in ("asides", "common", "colours", "things")
        )


class StemmedCodes:
    """The meanings of one column's codes, looked up as written or by their words' stems."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self.meanings = tuple(names)
        self._names = names

    @cached_property
    def _known(self) -> shared.CodeNames:
        def with_stems(meaning: str, others: str) -> str:
            return ",".join(
                [others, *(" ".join(sorted(words_of(n))) for n in (meaning, *phrases(others)))]
            )

        return shared.CodeNames.of({m: with_stems(m, others) for m, others in self._names.items()})

    def meaning(self, name: str) -> str | None:
        return self._known.whole(name) or self.of_words(words_of(name))

    def of_words(self, words: frozenset[str]) -> str | None:
        return self._known.whole(" ".join(sorted(words)))


class CasinoWords:
    """The words that logs use, by what they mean."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        self.types, self.tenders, self.directions, self.statuses, self.forms = (
            StemmedCodes(data[name])
            for name in ("types", "tenders", "directions", "statuses", "forms")
        )
        self.stems = _meaning_of(data["stems"])
        self.signs = {name: frozenset(phrases(words)) for name, words in data["signs"].items()}
        self.filing_statuses = {
            status: re.compile("|".join(phrases(parts)))
            for status, parts in data["filing_statuses"].items()
        }
        self.looks = Looks(data["looks"])
        self._data = data

    @cached_property
    def meaningful(self) -> frozenset[str]:
        """Every word that says something of a row's money."""
        groups = (self._data[name] for name in ("types", "tenders", "directions"))
        names = [n for group in groups for texts in group.values() for n in phrases(texts)]
        signs = (self.signs[s] for s in ("reversal", "void", "other_trade", "leaving", "blocks"))
        statuses = phrases(self._data["statuses"]["void"])
        return frozenset().union(*signs, *map(words_of, (*names, *statuses))) - self.signs["aside"]


@cache
def vocabulary() -> CasinoWords:
    text = files(__package__).joinpath("vocabulary.toml").read_text(encoding="utf-8")
    return CasinoWords(tomllib.loads(text))


def words_of(name: str) -> frozenset[str]:
    """The stems of a name's words, so that "Chip Purchases" and "chip buy" have the same."""
    name = _NO_MEANING.sub("", name)
    words = shared.words_of(_SLASHED.sub(r"\1\2", name) if "/" in name else name)
    return frozenset([part for word in words for part in _stem(word)])


@lru_cache(maxsize=4096)
def _stem(word: str) -> list[str]:
    stems = vocabulary().stems
    word = word.removesuffix("s") if len(word) >= _SHORTEST_PLURAL else word
    if word not in stems and len(word) >= _SHORTEST_START:
        whole = {stem for long, stem in stems.items() if long.startswith(word)}
        return whole.pop().split() if len(whole) == 1 and word not in _WHOLE_WORDS else [word]
    return stems.get(word, word).split()


def shows(sign: str, name: str) -> bool:
    """Whether the name has one of the words under this key of [signs]."""
    return not words_of(name).isdisjoint(vocabulary().signs[sign])


def without(sign: str, name: str) -> str:
    """The name's words, less those under this key of [signs]."""
    return " ".join(word for word in shared.words_of(name) if not shows(sign, word))


def known_type(name: str) -> str | None:
    """The type that the whole name stands for, asides such as "cage" apart; or None."""
    types, words = vocabulary().types, words_of(name) - vocabulary().signs["aside"]
    return types.meaning(name) or types.of_words(words) or types.of_words(words - {"cash"})


def split_type(name: str) -> tuple[str, str] | None:
    """The type and the tender of a name that has both, as "Redemption by check" does."""
    if (said := _WITH_TENDER.fullmatch(name)) and not known_type(name):
        known, tender = known_type(said["type"]), said["tender"]
        # Only what is cashed is given "for" a tender. A buy-in for chips is paid in something else.
        is_cashed = shows("cashable", said["type"]) and shows("surrendered", said["type"])
        link, paid = said["link"].lower(), guess_tender(tender)
        # A deposit "in" an account says where the cash went.
        is_tender = is_cashed if link == "for" else link != "in" or paid in ("cash", "chips")
        if known and paid and is_tender and not shows("cash", said["type"]):
            return known, tender
    words = words_of(name) - vocabulary().signs["aside"]
    for tender in sorted(filter(guess_tender, words)) if not known_type(name) else ():
        known = vocabulary().types.of_words(words - {tender})
        # Chips that come in, or are exchanged, may be a tender, or may be what is redeemed.
        if known and not (tender == "chip" and known in ("cash_in", "exchange")):
            return known, tender
    return None


def denies_cash(name: str) -> bool:
    return bool(_NOT_CASH.search(name))


def split_gloss(name: str) -> tuple[str, str] | None:
    """A type, and the words after it that say how it counts: "(cash in)" or "- not cash"."""
    if not (said := _GLOSSED.fullmatch(name)):
        return None
    is_way = words_of(said["gloss"]) in ({"cash", "in"}, {"cash", "out"})
    return (said["type"], said["gloss"]) if is_way or _NOT_CASH.fullmatch(said["gloss"]) else None


def type_within(name: str) -> str | None:
    """A known type beside words that mean nothing here, as in "Blackjack buy-in"."""
    known = vocabulary()
    if paid := _paid_by_hand(words_of(name)):
        return paid
    words = frozenset(word for word in words_of(name) if word in known.meaningful)
    is_telling = len(words - {"cash"}) > 1 or words - {"cash"} in ({"wager"}, {"payout"})
    named = known_type(" ".join(words)) if is_telling else None
    return _BARE_VERBS.get(words - {"cash"}) or named or _direction_by_verb(words)


def types_joined(name: str) -> list[str]:
    """The types that make up a name such as "Buy-in (re-entry)", the longest first.

    Empty unless they account for all its telling words.
    """
    known = vocabulary()
    words = words_of(name) & (known.meaningful | known.signs["aside"])
    parts: dict[frozenset[str], str] = {}
    for size in range(len(words), 0, -1) if len(words) <= _MOST_WORDS_OF_TYPES else ():
        for part in map(frozenset, combinations(sorted(words), size)):
            is_new = not any(map(part.issubset, parts)) and not guess_tender(" ".join(sorted(part)))
            if is_new and (meaning := known.types.of_words(part)):
                parts[part] = meaning
    is_whole = len(parts) > 1 and words <= known.signs["aside"].union(*parts)
    return list(dict.fromkeys(parts.values())) if is_whole else []


def _paid_by_hand(words: frozenset[str]) -> str | None:
    """The type in a name such as "Cancelled credit handpay".

    None if nothing says what was paid, since it may then be a jackpot.
    """
    signs = vocabulary().signs
    vague = signs["of_a_jackpot"] | signs["slot"] | signs["cash_out"] | signs["cash_out_verb"]
    if not words >= {"hand", "pay"} or words <= vague | signs["aside"]:
        return None
    rest = (words - signs["slot"] - way for way in ({"hand", "pay"}, {"hand"}))
    return next(filter(None, (known_type(" ".join(own)) for own in rest)), None)


def _direction_by_verb(words: frozenset[str]) -> str | None:
    """The direction of a name with only a game and a verb, such as "Winning ticket cashed"."""
    signs = vocabulary().signs
    verbs = words - signs["played"] - {"cash"}
    ways = [way for way in DIRECTIONS if verbs <= signs[f"{way}_verb"]]
    return ways[0] if len(ways) == 1 and not words.isdisjoint(signs["played"]) else None


def direction_of_verb(heading: str) -> str:
    """The direction of a heading that is only a verb, such as "Sold"; otherwise empty.

    "Won" gives none: it may be a figure that nobody paid.
    """
    signs = vocabulary().signs
    words = words_of(heading) - signs["played"] - {"amount", "usd"}
    ways = (way for way in DIRECTIONS if words and words <= signs[f"{way}_verb"] - signs["blocks"])
    return next(ways, "")


def names_a_purpose(text: str) -> bool:
    """Whether it has only a casino's words for what money is for, as "chips" and "marker" are."""
    known, words = vocabulary(), words_of(text)
    return bool(words) and words <= known.meaningful | known.signs["aside"] | known.signs["table"]


def is_house_move(name: str) -> bool:
    """Whether a name such as "Transfer from vault" only moves the house's own cash."""
    signs = vocabulary().signs
    words = {word for word in words_of(name) - signs["aside"] if not word.isdigit()}
    stores, moves = signs["house_store"], signs["house_move"]
    is_moved = not words.isdisjoint(moves) and shows("shared_store", name)
    plain = stores | moves | signs["shared_store"] | signs["of_a_move"]
    return words <= plain and (is_moved or not words.isdisjoint(stores))


def heading_type(name: str) -> str | None:
    """As `known_type`, for a column of amounts or of codes whose heading is not known."""
    is_jackpot = words_of(name) == {"jackpot"}
    return known_type(name) or (split_type(name) or [None])[0] or ("exempt" if is_jackpot else None)


def guess_type(name: str) -> str | None:
    """As `known_type`, and also knows slot jackpots and the sales of other trades."""
    if _is_slot_jackpot(words_of(name)):
        return "slot_jackpot"
    return known_type(name) or (NON_GAMING if is_other_trade(name) else None)


def is_other_trade(name: str) -> bool:
    """Whether a type or a location is a hotel's, a shop's or the like. "Cash Desk" is not."""
    is_named = shows("other_trade", name) or words_of(name) >= {"front", "desk"}
    return is_named and not shows("gaming", name)


def _is_slot_jackpot(words: frozenset[str]) -> bool:
    """Whether the words name a machine's jackpot and no more, as "W-2G slot hand pay" does."""
    signs = vocabulary().signs
    is_jackpot = words & {*signs["jackpot"], "progressive"} or words >= {"hand", "pay"}
    rest = words - signs["jackpot"] - signs["of_a_jackpot"]
    return bool(is_jackpot and rest) and rest <= signs["slot"]


def blocks_cash(name: str, direction: Direction) -> bool:
    """Whether the type leaves room to doubt a row that the log says is cash, going this way."""
    signs, words = vocabulary().signs, words_of(name)
    doubts = (words & signs["blocks"]) - signs["channel"]
    if direction == "cash_out" and words.isdisjoint(signs["slot"] | {"video"}):
        if {*map(guess_tender, words)} <= {None, "cash", "not_cash"} and "credit" not in words:
            doubts -= signs["reward"]
        # Only a machine's prize is exempt.
        if not words.isdisjoint(signs["live_game"] | signs["table"] | {"tournament", "drawing"}):
            doubts -= signs["prize"]
    return bool(doubts)


def guess_directed_type(name: str, direction: Direction) -> str | None:
    """The type of a name such as "Marker", which means something only beside its direction."""
    return guess_type(f"{name} {direction.removeprefix('cash_')}")


def guess_tender(name: str) -> str | None:
    tenders = vocabulary().tenders
    return tenders.meaning(name) or tenders.meaning(_PAID_AS.sub("", name))


def tender_within(name: str) -> str | None:
    """A known tender, alone or with a detail, as in "Check #4471". Cash takes only a place."""
    if known := guess_tender(name):
        return known
    places = vocabulary().signs["cage"] | vocabulary().signs["table"]
    tenders = {guess_tender(word) for word in words_of(name) - {"us", "at"} - places}
    if tenders == {"cash"}:
        return None if OTHER_MONEY.search(name) else "cash"
    tenders -= {None}
    is_other = len(tenders) == 1 and "cash" not in tenders and not shows("blocks", name)
    is_in_doubt = shows("in_part", name) or _BEFORE_NO_TENDER.search(name)
    return tenders.pop() if is_other and not is_in_doubt else None


def guess_direction(name: str) -> str | None:
    """The direction that a code stands for, or that a name such as "Cash taken" gives its cash."""
    if (known := vocabulary().directions.meaning(name)) or not shows("cash", name):
        return known
    if said := _CASH_IN_OR_OUT.match(name):
        return f"cash_{said[1].lower()}"
    ways = [way for way in DIRECTIONS if shows(way, IN_CASH.sub("", name))]
    is_plain = not (known_type(name) or shows("blocks", name) or shows("void", name))
    return ways[0] if len(ways) == 1 and is_plain else None


def is_dollars(currency: str) -> bool:
    return is_blank(currency) or currency.upper() in _DOLLARS


def guess_status(name: str) -> str | None:
    return vocabulary().statuses.meaning(name)


def guess_form(name: str) -> str | None:
    known = vocabulary().forms.meaning(name)
    if known is None and _AMENDS.search(fold(name)):
        return "other_form" if "sar" in words_of(name) else "correction"
    return known or ("ctr" if "initial" in words_of(name) else None)


def is_unsettled(status: str) -> bool:
    """Whether a status such as "Correction required" leaves open what is on file now."""
    return bool(_UNSETTLED.search(fold(status)))


def guess_filing_status(name: str) -> str | None:
    text, statuses = fold(name), vocabulary().filing_statuses
    if text in statuses:
        return text
    if is_unsettled(text):
        return None
    return next((status for status, parts in statuses.items() if parts.search(text)), None)
