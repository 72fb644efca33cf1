"""Runs a job that is kept as a folder: its files under `in/`, and its answers in `case.json`."""

import json

import tieout

WORST_FIRST = ("silent", "false alarm", "refused", "asked", "right")


def results_of(folder):
    case = json.loads((folder / "case.json").read_text(encoding="utf-8"))
    options = {"set": {}}
    arguments = case.get("args", [])
    for flag, value in zip(arguments[::2], arguments[1::2], strict=True):
        if flag == "--set":
            options["set"].update([value.split("=", 1)])
        else:
            options[flag[2:].replace("-", "_")] = value
    results = tieout.check(folder / "in", jobs=1, **options)
    return case["expect"], [tieout.to_json(result) for result in results]


def grade(want, results):
    own = [r for r in results if r["kind"] == want["kind"]]
    own = [r for r in own if want.get("id", r["id"]).lower() == r["id"].lower()]
    is_refused = any(r["status"] == "unreadable" for r in results)
    if "count" in want:
        if len(own) == want["count"]:
            return "right"
        return "refused" if is_refused else "false alarm" if own[want["count"] :] else "silent"
    agreeing = [r for r in own if want.get("fields", {}).items() <= r["fields"].items()]
    if any(r["status"] in want.get("status", [r["status"]]) for r in agreeing):
        return "right"
    if any(r["status"] == "undecided" for r in own or results):
        return "right" if own and want.get("may_ask") else "asked"
    if is_refused:
        return "refused"
    return "false alarm" if agreeing and want["status"] == ["clear"] else "silent"


def outcome_of(folder):
    """The worst grade of the job's expectations, and the expectation that got it."""
    expected, results = results_of(folder)
    graded = [(grade(want, results), want) for want in expected]
    return min(graded, key=lambda pair: WORST_FIRST.index(pair[0]))
