"""Opens a run's sources again, to show the lines and pages that its results cite."""

from functools import lru_cache

from tieout.core.errors import Unreadable
from tieout.intake.documents import is_paged
from tieout.intake.pages import PagedDocument
from tieout.intake.sources import unpack
from tieout.pipeline.resume import file_digest
from tieout.pipeline.run import Run
from tieout.pipeline.views import LineView, line_view
from tieout.tables import Document, open_documents

_OPEN_AT_ONCE = 8


class Originals:
    """The sources of a run, opened again. One that can no longer be opened gives nothing."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._sources = {source.name: source for source in run.sources}
        self._opened = lru_cache(_OPEN_AT_ONCE)(self._open)

    def documents(self, source: str) -> list[Document]:
        return self._opened(source)[1]

    def lines(self, source: str, sheet: str | None) -> LineView | None:
        documents = self.documents(source)
        views = (line_view(d) for d in documents if not isinstance(d, PagedDocument))
        return next((view for view in views if view.sheet == sheet), None)

    def picture(self, source: str, number: int) -> bytes | None:
        from tieout.intake.pictures import page_picture

        data, documents = self._opened(source)
        pages = (page for d in documents if isinstance(d, PagedDocument) for page in d.pages)
        page = next((page for page in pages if page.number == number), None)
        return page and page_picture(data, page, self._run.options.passwords)

    def _open(self, name: str) -> tuple[bytes, list[Document]]:
        data = self._bytes(name)
        if is_paged(data) and (pages := self._run.page_store.get(file_digest(data))):
            return data, [PagedDocument(name, pages)]
        try:
            return data, open_documents(name, data, self._run.parser.intake)
        except Unreadable:
            return data, []

    def _bytes(self, name: str) -> bytes:
        """The bytes of a source, or of the member of an archive that the name leads into."""
        holder = name
        while holder and holder not in self._sources:
            holder = holder.rpartition("/")[0]
        members = unpack(self._sources[holder], only=name) if holder else ()
        return next((data for _, data in members if isinstance(data, bytes)), b"")
