"""Compares the rearranging views with NumPy's own functions. The argument is as for dlpack_test.py."""

import unittest

import numpy as np
from dlpack_test import call
from numpy.lib.stride_tricks import sliding_window_view

MODES = ("edge", "wrap", "reflect", "symmetric")


class AgreesWithNumPy(unittest.TestCase):
    def cases(self):
        """Seeded arrays of rank 3, half of which are strided."""
        self.random = np.random.default_rng(1)
        for number in range(60):
            array = self.random.integers(0, 3, self.random.integers((1, 2, 3), (4, 7, 40)), np.uint8) * 85
            yield np.asfortranarray(array)[:, ::-1] if number % 2 else array

    def expect(self, name, array, integers, expected):
        out = np.full(expected.shape, 1, np.uint8)
        self.assertIsNone(call(name, array, np.array(integers, np.int64), out))
        np.testing.assert_array_equal(out, expected)

    def test_pad(self):
        for array in self.cases():
            widths = self.random.integers(0, 9, (2, 3))
            for number, mode in enumerate(MODES):
                self.expect("pad", array, [*widths.flat, number], np.pad(array, widths.T, mode))
            self.expect("pad", array, [*widths.flat, 9], np.pad(array, widths.T, constant_values=9))

    def test_windows_and_patches(self):
        for array in self.cases():
            sizes = self.random.integers(1, array.shape[1:], endpoint=True)
            down, across = self.random.integers(1, 4, 2)
            expected = sliding_window_view(array, sizes, (1, 2))[:, ::down, ::across]
            self.expect("windows", array, [*sizes, down, across], expected)
            corner = self.random.integers(0, (2, 3))
            expected = sliding_window_view(array, (2, 3), (1, 2))[..., corner[0], corner[1]]
            self.expect("patch_corners", array, corner, expected)

    def test_roll_and_concat(self):
        for array in self.cases():
            axis, shift = self.random.integers((-3, -50), (3, 50))
            self.expect("roll", array, [shift, axis], np.roll(array, shift, axis))
            count = self.random.integers(array.shape[axis], endpoint=True)
            expected = np.concatenate([array, array[::-1].take(range(count), axis)], axis)
            self.expect("concat_with_flip", array, [axis, count], expected)

    def test_take(self):
        for array in self.cases():
            chosen = self.random.integers(0, array.shape[1], (2, 5))
            self.expect("take_on_axis_1", array, chosen, array.take(chosen, 1))
            chosen = self.random.integers(0, array.shape[1], (1, 4, array.shape[2]))
            self.expect("take_along_axis_1", array, chosen, np.take_along_axis(array, chosen, 1))

    def test_bits(self):
        for array in self.cases():
            self.expect("unpack_bits", array, [0], np.unpackbits(array, -1, bitorder="little"))
            self.expect("pack_bits", array, [0], np.packbits(array, -1, bitorder="little"))


if __name__ == "__main__":
    unittest.main()
