"""How much input tieout takes. Each limit stands well above real use."""

from tieout.core.errors import Unreadable

MEGABYTE = 1024 * 1024

FILE_BYTES = 1024 * MEGABYTE
UPLOAD_BYTES = 512 * MEGABYTE
EXPANDED_BYTES = 2048 * MEGABYTE
ARCHIVE_MEMBERS = 200_000
ARCHIVE_DEPTH = 3
PAGES = 500
PIXELS = 120_000_000
ROWS = 20_000_000
COLUMNS = 1_000
SHEET_CELLS = 50_000_000
LINE_CHARACTERS = 100_000
NOTE_CHARACTERS = 20_000
INSTALMENTS = 5_000
XML_DEPTH = 100
SECONDS_PER_FILE = 900


def enforce(found: int, limit: int, what: str, place: str, remedy: str) -> None:
    """Refuse an input that has more of `what` than the limit allows."""
    if found > limit:
        raise Unreadable(place, f"it has {found:,} {what}, above the limit of {limit:,}", remedy)
