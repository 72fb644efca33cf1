"""The vocabularies of income papers. Each is compiled when a page first needs it."""

from functools import cache
from pathlib import Path
from typing import Literal

from tieout.checks.income.classes import earning_class
from tieout.layout.vocabulary import Vocabulary


@cache
def vocabulary_of(paper: Literal["stub", "w2", "verification"]) -> Vocabulary:
    return Vocabulary(Path(__file__).parent / "vocabularies" / f"{paper}.toml", earning_class)
