"""Reads income papers of any layout, by position, vocabulary and their own arithmetic.

`packet` tells what each page is. For a stub, `callouts` takes out a guide's marks, `labelling`,
`columns` and `boxes` make lines of the numbers, `sorting` files them, `figures` chooses among their
readings by what adds up, and `stubs` makes the record. `mending` lets the sums put OCR right.
`w2`, `verifications` and `other_income` read the other papers. A verification's pay by year goes
from `year_headings` through `year_tables` to `yearly_pay`, and `report_starts` parts two reports
that follow each other. All stand on `tieout.layout`, with the words in `vocabularies/`.

`sample_layout` reads the sample stubs, `history` the earnings history table, and `form` a stub
whose values an LLM has copied out.
"""
