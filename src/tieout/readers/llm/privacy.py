"""Masks text that is about to leave the machine, more strictly than text that stays."""

import re

from tieout.core.masking import mask_number, mask_text

# Eight digits or more need no label to be a tax id, a card or an account, unless they are a date
# or an amount with decimals.
_LONG_NUMBER = re.compile(
    r"(?<!\d)(?!(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d(?!\d))"
    r"(?:\d{4}([ -])\d{4,6}\1\d{4,5}(?:\1\d{3,4})?|\d{8,})(?!\d|[.,]\d\d\b)"
)


def mask_outgoing(text: str) -> str:
    """Masks tax ids and long numbers. The length is kept, so positions match the source's."""
    return _LONG_NUMBER.sub(lambda number: mask_number(number[0]), mask_text(text))
