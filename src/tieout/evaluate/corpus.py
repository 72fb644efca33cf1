"""The documents and key of an evaluation, held in memory so that every arm sees the same bytes."""

import hashlib
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePath

from tieout.core.errors import Unreadable, UsageError
from tieout.core.evidence import Evidence
from tieout.core.questions import Reader
from tieout.core.results import Result
from tieout.core.rulebooks import Rulebook
from tieout.core.words import digest
from tieout.evaluate.gold import GoldCase, cited_ids, load_gold
from tieout.evaluate.outputs import Output
from tieout.intake.sources import Source, find_sources, identity_of, source_from_bytes, unpack
from tieout.pipeline.options import Options, context_of
from tieout.pipeline.parsing import Parser
from tieout.pipeline.run import Run
from tieout.pipeline.views import lines_of
from tieout.pipeline.watcher import Watcher
from tieout.tables import Document, open_documents

_CELL_BREAK = re.compile(r'[\s,;|"]+')


@dataclass(frozen=True)
class Corpus:
    """The documents, key and options of one evaluation."""

    paths: Sequence[str]
    sources: Mapping[str, Source]
    gold: Sequence[GoldCase]
    options: Options
    watcher: Watcher = field(default_factory=Watcher)

    def results(self, reader: Reader) -> list[Result]:
        run = Run(list(self.sources.values()), replace(self.options, reader=reader), self.watcher)
        results = list(run)
        run.finish()
        return results

    def rulebook(self, name: str | None) -> Rulebook | None:
        """The rulebook of that name, with the run's settings applied."""
        books = self._parser.context.rulebooks.values()
        return next((book for book in books if book.name == name), None)

    def documents(self, source: str) -> list[Document]:
        try:
            return open_documents(source, self.sources[source].read(), self._parser.intake)
        except (KeyError, Unreadable):
            return []

    def lines(self, source: str) -> list[Evidence]:
        return [line for document in self.documents(source) for line in lines_of(document)]

    def digest(self, skipped: Collection[str]) -> str:
        """A digest of the files' names and bytes, apart from their folders and skipped files."""
        known = (source for name, source in self.sources.items() if name not in skipped)
        return digest(*sorted(f"{PurePath(s.name).name} {_content_digest(s)}" for s in known))

    def cited_rows(self, answers: Iterable[tuple[GoldCase, Output]]) -> dict[str, dict[str, str]]:
        """The text of each row that the key cites, by case and id: the key's, or the source's."""
        by_source: dict[str, dict[str, str]] = {}
        rows: dict[str, dict[str, str]] = {}
        for case, output in answers:
            cites = case.fields.get("cites")
            for cite in cites if isinstance(cites, list) else ():
                [name] = cited_ids([cite])
                found = [str(cite.get("line") or "")] if isinstance(cite, dict) else []
                for source in output.sources:
                    if source not in by_source:
                        by_source[source] = _lines_by_cell(self.lines(source))
                    found.append(by_source[source].get(name, ""))
                if text := next(filter(None, found), None):
                    rows.setdefault(case.name, {})[name] = text
        return rows

    @cached_property
    def _parser(self) -> Parser:
        return Parser(context_of(self.options), self.options.passwords)


def open_corpus(
    paths: Sequence[str], gold: Path, options: Options, watcher: Watcher | None = None
) -> Corpus:
    """Reads the documents and their key.

    Raises `UsageError` for a wrong option, key or path. The key may lie among the files.
    """
    context_of(options)
    cases = load_gold(gold)
    if missing := [path for path in paths if not Path(path).exists()]:
        raise UsageError(f"There is no file or folder {missing[0]}.")
    of_the_key = identity_of(gold)
    sources = {
        member.name: member
        if isinstance(data, Unreadable)
        else source_from_bytes(member.name, data, named=member.named)
        for source in find_sources(paths)
        if source.identity != of_the_key
        for member, data in unpack(source)
    }
    return Corpus(paths, sources, cases, options, watcher or Watcher())


def _content_digest(source: Source) -> str:
    try:
        return hashlib.sha256(source.read()).hexdigest()
    except Unreadable as error:
        return error.cause


def _lines_by_cell(lines: Iterable[Evidence]) -> dict[str, str]:
    """Maps each word to the line where it stands furthest left: its own row, not a note on it."""
    best: dict[str, tuple[int, str]] = {}
    for line in lines:
        for position, word in enumerate(_CELL_BREAK.split(line.quote.strip('"'))):
            if word not in best or position < best[word][0]:
                best[word] = position, line.quote
    return {word: text for word, (_, text) in best.items()}
