"""Each operation on lanes, compiled and plain."""

import numpy as np
import pytest

from hullbreach.envs.engine.compiling import compile_kernel, type_of
from hullbreach.envs.kit import lanes

load = lanes.loader(8)


def on_whole_numbers(numbers, out):
    first, second = load(numbers, 0), load(numbers, 5)
    lanes.store(out, 0, first & ~second | lanes.moved_up(first) << 3)
    lanes.store(out, 8, lanes.moved_down(second) >> 2)
    shorts = lanes.low_shorts(first) >> 1
    out[16] = lanes.word_of(shorts, 0)
    out[17] = lanes.word_of(shorts, 1)
    out[18] = lanes.any_set(first) + 2 * lanes.any_set(first & 0)


def on_floats(numbers, out):
    first, second = load(numbers, 0), load(numbers, 5)
    lanes.store(out, 0, lanes.where_positive(first, second * 2.0 + first))
    out[8] = lanes.total(first * second)


@pytest.mark.parametrize(
    ("kernel", "dtype"), [(on_whole_numbers, np.int64), (on_floats, np.float32)]
)
def test_compiled_lanes_are_numpys(kernel, dtype):
    numbers = np.random.default_rng(0).integers(-99, 99, 13).astype(dtype)
    plain, compiled = np.zeros((2, 19), dtype)
    kernel(numbers, plain)
    compile_kernel(kernel, [type_of(numbers)] * 2, "lanes")(numbers, compiled)
    assert np.count_nonzero(plain) > 3
    np.testing.assert_array_equal(compiled, plain)
