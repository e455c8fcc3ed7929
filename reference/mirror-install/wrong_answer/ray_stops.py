"""Mistake: a ray stops at a `!` that was lit before, though light passes through it."""


def fewest_mirrors(house: list[str]) -> int:
    n = len(house)
    start, goal = ((r, c) for r in range(n) for c in range(n) if house[r][c] == "#")
    sources, seen, mirrors = [start], {start}, 0
    while sources:
        lit = []
        for row, column in sources:
            for dr, dc in (-1, 0), (0, 1), (1, 0), (0, -1):
                r, c = row + dr, column + dc
                while 0 <= r < n and 0 <= c < n and house[r][c] != "*":
                    if (r, c) == goal:
                        return mirrors
                    if (r, c) in seen:
                        break
                    if house[r][c] == "!":
                        seen.add((r, c))
                        lit.append((r, c))
                    r, c = r + dr, c + dc
        sources, mirrors = lit, mirrors + 1
    return -1


print(fewest_mirrors([input() for _ in range(int(input()))]))
