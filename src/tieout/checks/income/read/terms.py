"""The vocabularies of income papers. Each is compiled when a page first needs it."""

from functools import cache
from pathlib import Path
from typing import Literal, TypeAlias

from tieout.checks.income.classes import earning_class
from tieout.layout.vocabulary import PaperVocabulary

PaperKind: TypeAlias = Literal["stub", "w2", "verification"]


@cache
def vocabulary_of(paper: PaperKind) -> PaperVocabulary:
    return PaperVocabulary(Path(__file__).parent / "vocabularies" / f"{paper}.toml", earning_class)
