"""Follows the beam through one flat array, where a line's end doubles as the room's edge."""

import sys

SLASH, BACKSLASH, OUTSIDE = b"12\n"


def mirrors_touched(room: bytes, width: int) -> int:
    touched = bytearray(len(room))
    at, step = 0, 1
    backslash = {1: width, width: 1, -1: -width, -width: -1}
    while (cell := room[at]) != OUTSIDE:
        if cell == BACKSLASH:
            touched[at] = 1
            step = backslash[step]
        elif cell == SLASH:
            touched[at] = 1
            step = -backslash[step]
        at += step
    return touched.count(1)


for k in range(1, int(sys.stdin.buffer.readline()) + 1):
    n = int(sys.stdin.buffer.readline())
    rows = [sys.stdin.buffer.readline().strip() for _ in range(n)]
    # The edge under the last row is also the one that a negative index finds above the first.
    edge = b"\n" * (n + 1)
    print(f"Case #{k}")
    print(mirrors_touched(b"\n".join([*rows, edge]), n + 1))
