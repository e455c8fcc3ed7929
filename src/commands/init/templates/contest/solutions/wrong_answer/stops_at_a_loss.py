"""Ends a streak at any loss, though later days may make up for it."""

input()
profits = [int(word) for word in input().split()]
best, ending_here = max(profits), 0
for profit in profits:
    ending_here = ending_here + profit if profit >= 0 else 0
    if profit >= 0:
        best = max(best, ending_here)
print(best)
