"""Prints one input. Called as `generator.py SEED SIZE`; the same two give the same input."""

import random
import sys

seed, size = int(sys.argv[1]), int(sys.argv[2])
rng = random.Random(seed)
days = max(1, min(size, 100_000))
largest = 9 if days <= 100 else 10**9
print(days)
print(*(rng.randint(-largest, largest) for _ in range(days)))
