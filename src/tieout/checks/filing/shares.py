"""The two tests of a majority that settle how a column or a log is read."""


def is_most(part: int, whole: int) -> bool:
    return part * 2 > whole


def is_half_or_more(part: int, whole: int) -> bool:
    return part * 2 >= whole
