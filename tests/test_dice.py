import numpy as np
import pytest
from scipy.stats import chisquare

from hullbreach.envs.kit import dice
from hullbreach.envs.kit.records import new_records, record_at
from tests.support import d6, scripted_dice


def test_the_generator_is_splitmix64():
    reference = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]  # from seed 0
    assert dice.derive(0, np.arange(3)).tolist() == [value >> 1 for value in reference]


@pytest.mark.parametrize("sides", [6, 8, 33])
@pytest.mark.usefixtures("uncompiled")
def test_dice_are_fair(sides):
    stream = record_at(new_records(dice.Stream, 1))
    dice.seed_stream(stream, sides)
    faces, counts = np.unique([dice.roll(stream, sides) for _ in range(6000)], return_counts=True)
    assert faces.tolist() == list(range(1, sides + 1))
    assert chisquare(counts).pvalue > 0.001


@pytest.mark.parametrize(
    ("script", "message"),
    [([], "too many"), ([d6(1), d6(2)], "did not roll"), ([(8, 1)], "not a d8")],
)
def test_scripted_dice_fail_on_any_other_roll(script, message):
    with pytest.raises(AssertionError, match=message), scripted_dice(*script):
        dice.roll(None, 6)
