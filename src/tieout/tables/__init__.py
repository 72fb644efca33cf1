"""Reads a table once, and accounts for every row and column of it. It knows no check.

splitting -> grid, shape -> roles, joins -> reshaping -> Table -> totals, leftovers, exports
cells        headings and     what each      one amount            what is left in doubt
             classes of row   column is      to a row
"""

from tieout.tables.documents import Document, Intake, open_documents
from tieout.tables.specs import Column, TableSpec, load_specs
from tieout.tables.table import NamedCells, Table

__all__ = [
    "Column",
    "Document",
    "Intake",
    "NamedCells",
    "Table",
    "TableSpec",
    "load_specs",
    "open_documents",
]
