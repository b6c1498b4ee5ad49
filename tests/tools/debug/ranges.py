"""Checks the timeline of ranges.c, whose path is the argument, and prints the sizes of its fills."""

import json
import sys

with open(sys.argv[1], encoding="utf-8") as file:
    events = json.load(file)["traceEvents"]


def named(name):
    return [e for e in events if e["name"] == name]


[outer], [inner], [mark], [left_open] = named("outer"), named("inner"), named('a "mark"'), named("left open")
assert outer["ts"] <= inner["ts"] <= mark["ts"] <= inner["ts"] + inner["dur"] <= outer["ts"] + outer["dur"]
assert mark["ph"] == "i" and not named("unseen")
begin, end = named("across threads")
assert (begin["ph"], end["ph"]) == ("b", "e") and begin["id"] == end["id"] and end["ts"] >= left_open["ts"]
tracks = {e["tid"]: e["args"]["name"] for e in named("thread_name")}
assert tracks[left_open["tid"]] == "helper" and tracks[named("fill")[0]["tid"]] == "main queue", tracks
assert len(named("hipMemsetAsync")) == len(named("fill"))
print(*(e["args"]["bytes"] for e in named("fill")))
