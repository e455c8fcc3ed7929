"""Reads an input, and exits with 0 only if it keeps every rule of the statement."""

import re
import sys


def require(holds: object, rule: str) -> None:
    if not holds:
        sys.exit(rule)


lines = sys.stdin.read().split("\n")
require(len(lines) == 3 and lines[2] == "", "expected two lines")
require(re.fullmatch(r"[1-9]\d*", lines[0]), "line 1: expected N")
require(int(lines[0]) <= 100_000, "line 1: N is over 100,000")
profits = lines[1].split(" ")
require(len(profits) == int(lines[0]), "line 2: expected N profits")
for profit in profits:
    require(re.fullmatch(r"0|-?[1-9]\d*", profit), "line 2: expected whole numbers")
    require(abs(int(profit)) <= 10**9, "line 2: a profit is out of range")
