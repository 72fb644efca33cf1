"""A run's options in a form that can be stored, so that a batch can be recomputed at any time."""

import os
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel, ConfigDict, Field, JsonValue
from pydantic_core import to_jsonable_python

from tieout.core.errors import UsageError
from tieout.core.names import NameMap
from tieout.core.rulebooks import Rulebook
from tieout.intake.text import decode
from tieout.pipeline.options import Options, context_of
from tieout.pipeline.rulebooks import shipped_rulebooks
from tieout.readers import DEFAULT_READER

# These mean the same here as in `Options`.
_PLAIN = (
    *("names", "date_order", "decimal_mark", "passwords", "patterns"),
    *("only_unsure", "send_unknown"),
)


class Recipe(BaseModel):
    """Stored with each batch: add to it, and never rename."""

    model_config = ConfigDict(frozen=True)

    today: date
    rulebooks: tuple[str, ...] = ()
    """Names of shipped rulebooks."""
    own_rulebooks: tuple[str, ...] = ()
    """The text of the user's own."""
    settings: dict[str, JsonValue] = Field(default_factory=dict)
    names: NameMap = Field(default_factory=NameMap)
    as_at: date | None = None
    covers: tuple[date, date] | None = None
    date_order: str | None = None
    decimal_mark: str | None = None
    passwords: tuple[str, ...] = Field(default=(), repr=False)
    patterns: bool = False
    reader: str = DEFAULT_READER
    only_unsure: bool = False
    send_unknown: bool = False

    @contextmanager
    def options(self) -> Iterator[Options]:
        """Good until the block ends: that long, the user's own rulebooks are files again."""
        with rulebook_files(self.own_rulebooks) as own:
            yield Options(
                rulebooks=(*self.rulebooks, *own),
                settings=self.settings,
                as_at=self.as_at,
                covers=self.covers,
                today=self.today,
                reader=self.reader,
                isolate=True,
                **{name: getattr(self, name) for name in _PLAIN},
            )

    def text_of(self, rulebook: Rulebook) -> str:
        """The file that one of this recipe's rulebooks was loaded from."""
        for text in self.own_rulebooks:
            if tomllib.loads(text).get("check") == rulebook.check:
                return text
        shipped = shipped_rulebooks().get(rulebook.name)
        return shipped.read_text(encoding="utf-8") if shipped else ""


def recipe_of(options: Options) -> Recipe:
    """Raises `UsageError` for a wrong option. A reader object cannot be stored, and is not."""
    context = context_of(options)
    shipped = shipped_rulebooks()
    own = [name for name in options.rulebooks if name not in shipped]
    return Recipe(
        today=context.today,
        rulebooks=tuple(name for name in options.rulebooks if name in shipped),
        own_rulebooks=tuple(decode(name, Path(name).read_bytes()) for name in own),
        settings=to_jsonable_python(options.settings),
        as_at=context.as_at,
        covers=context.covers and (context.covers.first, context.covers.last),
        reader=options.reader if isinstance(options.reader, str) else DEFAULT_READER,
        **{name: getattr(options, name) for name in _PLAIN},
    )


@contextmanager
def rulebook_files(texts: Sequence[str]) -> Iterator[list[str]]:
    """Paths to these texts. An error calls them "file 1", "file 2" and so on."""
    if not texts:
        yield []
        return
    with TemporaryDirectory(prefix="tieout-") as folder:
        paths = [Path(folder, f"file {number}") for number in range(1, len(texts) + 1)]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text.encode())
        try:
            yield [str(path) for path in paths]
        except UsageError as error:
            raise UsageError(str(error).replace(folder + os.sep, "")) from error
