"""Checks the timeline of streams.hip, whose path is the argument."""

import json
import sys

with open(sys.argv[1], encoding="utf-8") as file:
    events = json.load(file)["traceEvents"]
spans = sorted((e for e in events if e["ph"] == "X"), key=lambda e: e["ts"])
tracks = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}


def named(name):
    return [e for e in spans if e["name"] == name]


def end(span):
    return span["ts"] + span["dur"]


CHURN = "void churn<unsigned int>(unsigned int*, int)"
work = [e for e in spans if e["tid"] in tracks and "runtime" not in tracks[e["tid"]]]
assert [e["name"] for e in work] == ["fill", CHURN, CHURN, CHURN, "idle", "idle", "copy to the host", "idle"], work
assert len({e["tid"] for e in work}) == 4, work
assert tracks[work[6]["tid"]] == "device 0: null stream", tracks
assert work[1]["args"]["detail"].startswith("grid 1x1x1, block 64x1x1"), work
assert work[0]["args"]["bytes"] == work[6]["args"]["bytes"] == 256, work
for earlier, later in zip(work[:3], work[1:4]):
    assert end(earlier) <= later["ts"] + 0.001, (earlier, later)

launches = named("hipLaunchKernel")
assert len(launches) == 5, launches
assert all(call["ts"] <= kernel["ts"] for call, kernel in zip(launches, named(CHURN)))
compiled = named("compile " + CHURN)[0]
assert launches[0]["ts"] <= compiled["ts"] and end(compiled) <= end(launches[0]), (launches, compiled)
assert [e["args"]["detail"] for e in named("hipSetDevice")] == ["hipErrorInvalidDevice"]
assert len(named("hipStreamCreate")) == 2 and not named("hipStreamCreateWithFlags")
calls = {(e["tid"], e["ts"]) for e in spans if e["cat"] == "api"}
assert all((e["tid"], e["ts"]) in calls for e in events if e["ph"] == "s")
assert len({e["pid"] for e in events}) == 1
assert {e["id"] for e in events if e["ph"] == "s"} == {e["id"] for e in events if e["ph"] == "f"} != set()
