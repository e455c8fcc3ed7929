from stats import median


def test_median_of_many() -> None:
    assert median([number * 37 % 1001 for number in range(1001)]) == 500
