"""The plan check's rules. docs/plan.md states A-1 to A-11; PS-1 to PS-5 are its five verdicts.

`case` joins the steps for one account: `questions` says what to ask, `facts` applies the answers to
the `ledger` and the `schedule`, and `standing` gives the figures. `comparison`, `findings`,
`corrections` and `worksheet` then report on them. `bank` ties the bank's files to the receipts.
"""
