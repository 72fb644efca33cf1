"""The words that a ledger's memos use as a matter of course, in whatever language."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from tieout.checks.plan.read.codes import guess_method, guess_row, guess_type
from tieout.checks.plan.records import SETTLED, WORD
from tieout.tables import Table
from tieout.tables.words import ALARMS, QUALIFIERS, words_of

_ROWS_COMPARED = 2000
_LONGEST_LABEL = 2
_FEWEST_ROWS, _FEWEST_PLANS = 4, 2


def usual_words(ledgers: Sequence[Table]) -> frozenset[str]:
    """The words that half of all memos have, which set no row apart; and the ways of paying."""
    step = sum(map(len, ledgers)) // _ROWS_COMPARED + 1
    rows: Counter[str] = Counter()
    plans: defaultdict[str, set[str]] = defaultdict(set)
    compared = 0
    for table in ledgers:
        for row in (row for row in range(0, len(table), step) if row not in table.fates):
            compared += 1
            text = f"{table.texts('memo')[row]} {table.texts('note')[row]}".casefold()
            for word in set(WORD.findall(text)):
                rows[word] += 1
                plans[word].add(table.texts("plan_id")[row])
    least = max(compared / 2, _FEWEST_ROWS)
    usual = {word for word, count in rows.items() if count >= least}
    usual = {word for word in usual if len(plans[word]) >= _FEWEST_PLANS}
    # Where most rows say "pay bill", the bill is what is paid.
    paying = max((rows[word] for word in usual if guess_type(word) == "payment"), default=0)
    paid_for = {word for word in usual if guess_type(word) == "charge" and rows[word] == paying}
    usual = {word for word in usual if not may_matter(word)} | paid_for
    # Where the usual words are foreign, so are those for a cheque or a transfer.
    ways = (word for word in rows if usual and guess_type(word) == "payment")
    return frozenset((*usual, *ways))


def is_mere_label(text: str) -> bool:
    """Whether the text is a word or two, none of them known to say what became of money."""
    words = [word for word in words_of(text) if word not in QUALIFIERS]
    return len(words) <= _LONGEST_LABEL and not any(map(may_matter, words))


def may_matter(word: str) -> bool:
    """Whether a word names a status, a type or a mishap other than a plain payment, or negates."""
    is_state = guess_row(word) not in (None, SETTLED) and not guess_method(word)
    is_known = is_state or guess_type(word) not in (None, "payment")
    return is_known or not (ALARMS | QUALIFIERS).isdisjoint(words_of(word))
