"""The best streak that ends on a day either starts on it or extends the day before's."""

input()
profits = [int(word) for word in input().split()]
best = ending_here = profits[0]
for profit in profits[1:]:
    ending_here = max(profit, ending_here + profit)
    best = max(best, ending_here)
print(best)
