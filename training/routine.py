"""Made-up routine memos: references, tender codes, batch numbers, names and initials."""

import string
from functools import cache
from random import Random

from training.notes import DATA


@cache
def routine_words() -> dict[str, list[str]]:
    """The parts of a routine memo, by their sort."""
    lines = (DATA / "routine.txt").read_text(encoding="utf-8").splitlines()
    return {sort: words.split(", ") for sort, words in (line.split(" | ") for line in lines)}


def routine_memo(random: Random) -> str:
    words = {sort: random.choice(choices) for sort, choices in routine_words().items()}
    number = str(random.randrange(10 ** random.randint(1, 9)))
    letters = "".join(random.choices(string.ascii_lowercase, k=random.choice((2, 2, 2, 3))))
    joint = random.choice((" ", " ", " #", "#", ": ", "-", ""))
    parts = [
        *(words[sort] for sort in ("tender", "purpose", "place", "period", "name")),
        f"{words['serial']}{joint}{number}",
        f"{words['tender']}{joint}{number}",
        f"{words['purpose']} {random.randint(1, 12)}{random.choice(('', '/12', ' of 24'))}",
        random.choice((letters, f"{letters}-{number}", f"per {letters}", "{other_date}")),
    ]
    chosen = random.sample(parts, random.choice((1, 2, 2, 3, 3)))
    return random.choice((" ", " ", " ", " - ", ", ", " / ")).join(chosen)
