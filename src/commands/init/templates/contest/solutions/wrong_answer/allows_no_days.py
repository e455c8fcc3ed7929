"""Takes a streak of no days, and so prints 0 when every day is a loss."""

input()
best = ending_here = 0
for word in input().split():
    ending_here = max(0, ending_here + int(word))
    best = max(best, ending_here)
print(best)
