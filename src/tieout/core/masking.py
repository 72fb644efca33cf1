"""Hides tax ids and bank account numbers, but for their last four digits.

Masking keeps the text's length, so positions in a masked line are those of the source.
"""

import re
import string

# A text's shape has "0" for each digit and "a" or "A" for each letter. Nearly all text holds no
# secret, and its shape tells so at a fraction of the cost of `_SECRET`.
_SHAPE = bytes.maketrans(
    f"{string.digits}{string.ascii_letters}:#=.?(\t\n".encode(),
    b"0" * 10 + b"a" * 26 + b"A" * 26 + b" " * 8,
)
# A label that touches its number ends in two letters or in "/c", as the id P0001234 does not.
_LABELLED_SHAPE = re.compile(rb"000000(?:(?<= .{6})|(?<=[aA/][aA].{6}))")
# The shapes of numbers written in groups, under a part that they share, which is looked for first.
_GROUPED_SHAPES = {
    b"0-000": (b"000-00-0000", b"00-0000000", b" 0000-000", b" 000-000", b" 00-0000", b"-0000-"),
    b"0 000": (b"000 00 0000", b" 0000 000"),
    b"AA00": (b"AA00",),
}
_LABEL = (
    r"s\.?s\.?n\.?|ss\s?(?:[#]|(?=no))|itin|tin|f?ein|sin|nino"
    r"|tax\s?(?:(?:payer\s)?id[a-z]*|(?=no|num))|soc(?:ial|\.)?\ssec(?:urity|\.)?|social"
    r"|(?<!patron\s)(?<!player\s)(?:account|acct\.?|a/c|card)"
    r"|checking|savings|routing|aba|iban"
)
_AFTER_LABEL = (
    r"number|num|no\b\.?|is|was|now|ending|in|on\sfile|given|provided|(?:changed|updated)\sto"
    r"|[:#=(]|-\s"
)
# Trying only the words that could open a secret saves most of the pattern's time.
_INITIALS = "acefinrst"
_SECRET = re.compile(
    rf"""\b(?=[\dA-Z{_INITIALS}])(?:
      (?<!-)(?P<shaped>\d{{3}}-\d\d-\d{{4}}|\d{{3}}\ \d\d\ \d{{4}}|\d\d-\d{{7}})
      (?![\w-]|[.,]\d)
    | (?<!-)(?P<card>[3-6]\d{{3}}(?:[ -]\d{{4}}){{3}})(?![\w-])
    | (?P<iban>[A-Z]{{2}}\d\d(?:\ ?[A-Z0-9]{{4}}){{2,7}}(?:\ ?\d{{1,3}})?)\b
    | (?i:(?:{_LABEL})(?:\s{{0,3}}(?:{_AFTER_LABEL})){{0,3}})\s{{0,40}}
      (?!\d{{4}}-\d\d-\d\d\b)(?P<labelled>\d(?:-?\d){{5,19}}|\d{{4}}(?:\ \d{{3,4}}){{1,4}})
      (?!\d|[.,]\d\d\b)
    )""",
    re.VERBOSE,
)
_FOUR_DIGITS = re.compile(r"\d{4}")
_TAX_ID_IN_NAME = re.compile(
    r"""(?<![\d*])(?<!\d-)(?P<shaped>\d{3}([-_ ])\d\d\2\d{4}|\d\d-\d{7})(?!\d|-\d)
      | (?<![a-z])(?:ssn?|i?tin|f?ein|sin|tax[-_ ]?id)[-_ #.]{0,3}(?P<labelled>\d{9})(?!\d)""",
    re.VERBOSE | re.IGNORECASE,
)
_LONG_NUMBER = re.compile(r"(?<![\d.])(?!\d{4}-\d\d-\d\d)\d(?:-?\d){6,}(?!\d|\.\d)")


def mask_long_numbers(text: str) -> str:
    """Hide every long number, in text that no check understood: any of them may be a secret."""
    return _LONG_NUMBER.sub(lambda found: mask_number(found[0]), text)


def mask_number(number: str) -> str:
    """Hide a value that is known to be a tax id or an account number."""
    hidden = sum(map(str.isalnum, number)) - 4
    characters = []
    for character in number:
        hide = hidden > 0 and character.isalnum()
        hidden -= hide
        characters.append("*" if hide else character)
    return "".join(characters)


def mask_text(text: str) -> str:
    """Hide the numbers in free text that their shape or their label gives away."""
    shape = text.encode("ascii", "replace").translate(_SHAPE)
    for common, shapes in _GROUPED_SHAPES.items():
        if common in shape and any(map(shape.__contains__, shapes)):
            return _SECRET.sub(_masked, text)
    return _SECRET.sub(_masked, text) if _LABELLED_SHAPE.search(shape) else text


def mask_name(name: str) -> str:
    """Hide the tax ids in a file's name, where underscores and hyphens stand for spaces."""
    return _TAX_ID_IN_NAME.sub(_masked, name) if _FOUR_DIGITS.search(name) else name


def _masked(match: re.Match[str]) -> str:
    name = match.lastgroup or 0
    if (name == "iban" and not _is_iban(match[name])) or (
        name == "card" and not _is_card(match[0])
    ):
        return match[0]
    return match[0][: match.start(name) - match.start()] + mask_number(match[name])


def _is_card(text: str) -> bool:
    """Whether 16 digits pass Luhn's check."""
    digits = [int(digit) for digit in text if digit.isdecimal()]
    return (sum(digits[1::2]) + sum(sum(divmod(2 * d, 10)) for d in digits[::2])) % 10 == 0


def _is_iban(text: str) -> bool:
    """Whether the check digits hold, by the mod-97 rule of ISO 13616."""
    compact = text.replace(" ", "")
    return int("".join(str(int(c, 36)) for c in compact[4:] + compact[:4])) % 97 == 1
