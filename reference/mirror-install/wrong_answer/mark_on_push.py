"""Mistake: Dijkstra's algorithm marks a state when it is pushed, before its cost is final."""

import heapq

STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]

n = int(input())
house = [input() for _ in range(n)]
start, goal = ((r, c) for r in range(n) for c in range(n) if house[r][c] == "#")
heap = [(0, start, d) for d in range(4)]
marked = {(start, d) for d in range(4)}
while heap[0][1] != goal:
    mirrors, (r, c), d = heapq.heappop(heap)
    r, c = r + STEPS[d][0], c + STEPS[d][1]
    if 0 <= r < n and 0 <= c < n and house[r][c] != "*":
        for turn in (0, 1, 3) if house[r][c] == "!" else (0,):
            state = (r, c), (d + turn) % 4
            if state not in marked:
                marked.add(state)
                heapq.heappush(heap, (mirrors + (turn != 0), *state))
print(heap[0][0])
