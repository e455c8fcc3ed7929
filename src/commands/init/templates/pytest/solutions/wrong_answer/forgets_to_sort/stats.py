def mean(values: list[float]) -> float:
    if not values:
        raise ValueError("no values")
    return sum(values) / len(values)


def median(values: list[float]) -> float:
    return mean(values[(len(values) - 1) // 2 : len(values) // 2 + 1])
