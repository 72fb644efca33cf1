"""Whose plan a payment is for, by the ids that it quotes or the payer's name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

from tieout.checks.plan.read.bank.items import Collected
from tieout.core.people import person_name
from tieout.core.words import fold
from tieout.intake.formats import id_key

_TOKEN = re.compile(r"[^\W_]+(?:[-_.][^\W_]+)*")
_NAME_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
# Banks write Müller as MUELLER or MULLER.
_UMLAUT = re.compile(r"(?<=[aou])e")
_YEAR = re.compile(r"20[0-4]\d")
# A shorter number in a statement's words could be anything.
_SHORTEST_NUMBER = 4


class KnownPlan(NamedTuple):
    """What identifies a plan's payments, and the days that its ledger covers."""

    plan_id: str
    names: tuple[str, ...] = ()
    """Its customer id and mandate."""
    payer_name: str = ""
    currency: str | None = None
    as_at: date | None = None
    opening_date: date | None = None
    system_paid: int | None = None
    """Paid to date, as the servicing system has it."""


class Owner(NamedTuple):
    """The plans that a payment may be for, by their keys."""

    keys: tuple[str, ...] = ()
    is_stated: bool = False
    """An id says so, and not only a name or a bare number."""


class Payers:
    """The plans by their ids, their other references and their payers' names."""

    def __init__(self, plans: Iterable[KnownPlan]) -> None:
        self.plans = {id_key(plan.plan_id): plan for plan in plans}
        self._by_id: defaultdict[str, list[str]] = defaultdict(list)
        self._by_other_id: defaultdict[str, list[str]] = defaultdict(list)
        self._by_name_word: defaultdict[str, list[tuple[list[str], str]]] = defaultdict(list)
        for key, plan in self.plans.items():
            self._by_id[fold(key)].append(key)
            for name in filter(None, plan.names):
                self._by_other_id[fold(id_key(name))].append(key)
            # A bank may write a double surname with a space.
            words = _name_words(" ".join(person_name(plan.payer_name.replace("-", " ")).words))
            if len(words) > 1:
                self._by_name_word[words[-1]].append((words, key))

    def owner_of(self, payment: Collected) -> Owner:
        stated = [payment.plan_id] if payment.plan_id else []
        words = list(tokens(payment.text))
        written = [word for word in words if not word.isdecimal()]
        for index in (self._by_id, self._by_other_id):
            if keys := _found([*stated, *payment.standing, *written], index):
                return Owner(keys, is_stated=True)
        numbers = [*words, *(name for name in payment.exact if not name.isdecimal())]
        by_number = _found(numbers, self._by_id) or _found(words, self._by_other_id)
        by_name = self._named(payment.text)
        return Owner(tuple(key for key in by_number if key in by_name) or (*by_name, *by_number))

    def named_in(self, text: str) -> tuple[str, ...]:
        """The keys of the plans that the text names: by id, other reference, or payer."""
        words = list(tokens(text))
        return _found(words, self._by_id) or _found(words, self._by_other_id) or self._named(text)

    def _named(self, text: str) -> tuple[str, ...]:
        """The plans whose payer the text names in full or, failing that, by initial and surname."""
        words = _name_words(text)
        holders = [holder for word in words for holder in self._by_name_word.get(word, ())]
        found = [key for name, key in holders if name[0] in words]
        pairs = {frozenset(pair) for pair in pairwise(words)}
        by_initial = (key for name, key in holders if {name[0][0], name[-1]} in pairs)
        return tuple(dict.fromkeys(found or by_initial))


def tokens(text: str) -> Iterator[str]:
    """What could be an id in a line of text. A payer may write P-1042 as "P 1042"."""
    words = _TOKEN.findall(text)
    for before, word in pairwise(["", *words]):
        if word.isdecimal() and before.isalpha():
            yield before + word
        is_vague = word.isdecimal() and (len(word) < _SHORTEST_NUMBER or _YEAR.fullmatch(word))
        if not is_vague and not word.isalpha():
            yield word


def _found(names: Iterable[str], index: dict[str, list[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(key for name in names for key in index.get(fold(id_key(name)), ())))


def _name_words(text: str) -> list[str]:
    words = map(fold, _NAME_WORD.findall(normalize("NFC", text)))
    return [_UMLAUT.sub("", word) for word in words if word]
