"""Grids, sections and labelled values on a page. It knows no kind of paper.

A `vocabulary` says what one kind of paper's phrases mean. `building` cuts a page, a text or a sheet
into a `grid` of cells, with the help of `phrases` and `spelling`. On a grid, `outline` finds tables
and titles, `labelled` the value that goes with a label, and `crosstab` the figure where a row meets
a column. `repair` mends what OCR misread, where a sum shows how.
"""
