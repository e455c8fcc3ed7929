"""Mistake: recurses at each step of the beam, which goes far past Python's limit on depth."""


def follow(room: list[str], r: int, c: int, dr: int, dc: int) -> set[tuple[int, int]]:
    if not (0 <= r < len(room) and 0 <= c < len(room)):
        return set()
    if room[r][c] == "1":
        dr, dc = -dc, -dr
    elif room[r][c] == "2":
        dr, dc = dc, dr
    touched = follow(room, r + dr, c + dc, dr, dc)
    if room[r][c] != "0":
        touched.add((r, c))
    return touched


for k in range(1, int(input()) + 1):
    rows = [input() for _ in range(int(input()))]
    print(f"Case #{k}")
    print(len(follow(rows, 0, 0, 0, 1)))
