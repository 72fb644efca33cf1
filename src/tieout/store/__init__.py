"""The database behind workspaces and the desk.

A function that takes a `Connection` runs in its caller's transaction. One that takes a `Store`
opens its own. The terms used throughout:

    batch    one change to a workspace: files added or removed, or options given
    recipe   a run's options, in the form in which they are stored
    group    the files of a workspace that bear on one another, and so are checked together
    guest    a file that is also read with a group other than its own
    subject  one loan, day or plan: the unit that is built and judged
    stamp    a digest of all that a subject or group is built from; while it holds, so do results
    case     a stored result, with its versions and a person's mark
    ended    said of a case that no subject gives any more
    claim    a lock on one task in one workspace

A batch is made in `changing` and run by `refreshing`, which calls `placing` (the groups that it
affects), `opening` (their subjects), `rebuilding` (those that changed) and `results` (saving).
"""
