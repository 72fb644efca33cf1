"""The text that gives a receipt's question its id. People's answers are stored under those ids.

The word lists here decide nothing that is read, and must never change.
"""

import re
from functools import lru_cache

from tieout.checks.plan.records import SETTLED, UNKNOWN, LedgerRow

_TROUBLE = re.compile(
    r"(?i)\b(?:bounc|re?t(?:ur)?n|rtd|revers|recall|refund|charge.?back|charged|disput|dishono"
    r"|unpaid|nsf|insuff|fail|declin|reject|stop|cancel|void|dup|twice|double|wrong|error|mistak"
    r"|mis(?:post|appl|alloc|key)|fraud|counterfeit|forged|claw|indemnity|refer to|resched|amend"
    r"|holiday|defer|uncleared|undone|repaid|(?:back|not|never|no|r\d\d|(?:a[cm]|m[ds])0\d)\b)|n't"
)
_WORD = re.compile(r"\b[a-z]{2,}\b", re.IGNORECASE)
_LABEL_WORDS = re.compile(
    r"(?i)instal\w*|pay\w*|paid|plan|deposit|down|fees?|final|first|last|month\w*|week\w*|direct"
    r"|debit|card|transfer|che(?:que|ck)|cash|ref\w*|inv\w*|online|standing|order|auto\w*|regular"
    r"|scheduled|received|thanks?|you|for|of|by|the|and|to|on|from|via|with"
)

_WORDS_IN_A_SENTENCE = 3


def known_as(entry: LedgerRow) -> str:
    """The row's note, preceded by its memo if that hints at trouble or is a sentence."""
    memo = entry.memo if entry.state in (SETTLED, UNKNOWN) else ""
    note = entry.note if entry.own_note is None else entry.own_note
    return memo_and_note(memo, note) if _is_telling(memo) else note


@lru_cache(maxsize=1024)
def _is_telling(memo: str) -> bool:
    words = [w for w in _WORD.findall(memo) if w.islower() and not _LABEL_WORDS.fullmatch(w)]
    return len(words) >= _WORDS_IN_A_SENTENCE or bool(_TROUBLE.search(memo))


def memo_and_note(memo: str, note: str) -> str:
    return f"{memo.rstrip('.')}. {note}".rstrip() if memo else note
