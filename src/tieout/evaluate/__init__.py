"""Measures tieout against a key. All grading is plain code: no model judges another.

The terms used throughout:

    key, gold  the right answers: one line of JSON for each case
    corpus     the documents of an evaluation, with their key and options
    arm        what is measured: tieout with one of its readers, or a baseline
    output     a result, cut down to what grading needs
    record     one run as it is stored, from which every figure can be worked out again
    steering   adding a sentence that gives an order to a note, to see whether the result moves
"""
