"""An invented casino's month, as its floor saw it, and the exports that its systems make of it.

`python -m tools.casino` scores tieout on such months. Nothing here uses tieout's own rules.
"""
