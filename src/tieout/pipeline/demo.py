"""The invented examples that `tieout demo` checks."""

from datetime import date
from pathlib import Path

from tieout.intake.sources import Source, find_sources

DEMO_AS_AT = date(2026, 9, 30)


def examples_folder() -> Path:
    """Where the examples are: inside the package in a wheel, else at the top of the checkout."""
    package = Path(__file__).resolve().parents[1]
    packaged = package / "examples"
    return packaged if packaged.is_dir() else package.parents[1] / "examples"


def example_sources() -> list[Source]:
    """Each check's folder of examples, named from "examples" on, wherever they are installed."""
    folder = examples_folder()
    return [
        source._replace(name=Path(source.name).relative_to(folder.parent).as_posix())
        for source in find_sources(sorted(path for path in folder.iterdir() if path.is_dir()))
    ]
