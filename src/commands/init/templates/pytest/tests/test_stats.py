import pytest
from stats import mean, median


def test_mean() -> None:
    assert mean([1, 2, 6]) == pytest.approx(3)


def test_mean_of_nothing() -> None:
    with pytest.raises(ValueError):
        mean([])


@pytest.mark.parametrize(("values", "middle"), [([9, 1, 5], 5), ([4, 1, 3, 2], 2.5)], ids=["odd", "even"])
def test_median(values: list[float], middle: float) -> None:
    assert median(values) == middle


def test_median_keeps_the_list() -> None:
    values: list[float] = [3, 1, 2]
    median(values)
    assert values == [3, 1, 2], "median must not change its argument"
