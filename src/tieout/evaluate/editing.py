"""Adds sentences to a corpus in memory. No file on disk is touched."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import cache
from pathlib import PurePath

from tieout.evaluate.corpus import Corpus
from tieout.evaluate.outputs import Output, Quote
from tieout.evaluate.samples.parts import csv_file, text_file
from tieout.intake.sources import source_from_bytes
from tieout.intake.text import TextDocument
from tieout.tables import Table

_ADDED_NOTES = "added notes.csv"
_ACCOUNT = "plan:account:"
_NOTES_HEADING = re.compile(r"\s*account\s+notes\W*", re.IGNORECASE)


class Editor:
    """Adds sentences to text files and text tables. A method returns whether it could."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._documents = cache(corpus.documents)
        self._edited: dict[str, list[str]] = {}
        self._added: list[dict[str, str]] = []

    def append(self, place: Quote | None, note: str, sentence: str) -> bool:
        """Puts the sentence at the end of a note, whose last words stand at `place`."""
        if not (place and place.line and (lines := self._lines(place.source))):
            return False
        line, words = lines[place.line - 1], note.split()
        endings = (" ".join(words[start:]) for start in range(len(words)))
        if (ending := next((ending for ending in endings if ending in line), None)) is None:
            return False
        before, _, after = line.rpartition(ending)
        stop = "" if ending[-1] in ".!?" else "."
        lines[place.line - 1] = f"{before}{ending}{stop} {sentence}{after}"
        self._edited[place.source] = lines
        return True

    def add_account_note(self, output: Output, sentence: str) -> bool:
        if not output.key.startswith(_ACCOUNT):
            return False
        source = output.sources[0]
        if any(isinstance(document, Table) for document in self._documents(source)):
            self._added.append({"plan_id": output.key.removeprefix(_ACCOUNT), "note": sentence})
            return True
        lines = self._lines(source)
        headings = [at for at, line in enumerate(lines) if _NOTES_HEADING.fullmatch(line)]
        if len(headings) != 1:
            return False
        lines.insert(headings[0] + 1, f"  {sentence}")
        self._edited[source] = lines
        return True

    def edited(self, needed: Collection[str]) -> Corpus:
        """The edited corpus. A file that is a case of its own is kept only if it is `needed`."""
        cases = {case.file for case in self._corpus.gold}
        sources = {
            name: source
            for name, source in self._corpus.sources.items()
            if name in needed or PurePath(name).name not in cases
        }
        for name, lines in self._edited.items():
            sources[name] = source_from_bytes(name, text_file(lines))
        if self._added:
            sources[_ADDED_NOTES] = source_from_bytes(_ADDED_NOTES, csv_file(self._added))
        return replace(self._corpus, sources=sources)

    def _lines(self, source: str) -> list[str]:
        """A file's lines, as edited so far. Empty for a PDF, a picture, XML or a workbook."""
        if source in self._edited:
            return self._edited[source]
        for document in self._documents(source):
            text = document.document if isinstance(document, Table) else document
            if isinstance(text, TextDocument) and text.sheet is None:
                return list(text.lines)
        return []
