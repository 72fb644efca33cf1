"""Ties the bank's and the processors' money to the ledger, in both directions.

`merging` lists each item of their files once. `returns` and `refunds` match the money that went
back. `tie_out` matches the money that came in: singly in `payments`, and in sums in `deposits`.
`return_case`, `gaps` and `file_result` make the results.
"""
