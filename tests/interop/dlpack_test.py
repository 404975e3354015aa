"""Passes NumPy's arrays to from_dlpack. The argument is the library built from dlpack_calls.cpp."""

import ctypes
import sys
import unittest

import numpy as np

LIBRARY = ctypes.CDLL(sys.argv.pop())
POINTER_IN = ctypes.pythonapi.PyCapsule_GetPointer
POINTER_IN.restype = ctypes.c_void_p
POINTER_IN.argtypes = [ctypes.py_object, ctypes.c_char_p]


def call(name, *arrays):
    capsules = [array.__dlpack__(max_version=(1, 0)) for array in arrays]
    function = getattr(LIBRARY, name)
    function.restype = ctypes.c_char_p
    message = function(*(ctypes.c_void_p(POINTER_IN(capsule, b"dltensor_versioned")) for capsule in capsules))
    return message and message.decode()


class FromDlpack(unittest.TestCase):
    def test_any_layout_of_any_lower_rank(self):
        whole = np.arange(4 * 50 * 6 * 70, dtype=np.float32).reshape(4, 50, 6, 70)
        for array in (
            whole,
            whole[1:, ::2, 1:5, 3::3],
            whole.transpose(3, 1, 0, 2),
            whole[::-1, :, ::-1, ::-1],
            whole[2, :, 3].T,
            whole[1, 2, 3, ::-1],
            whole[1, 2, 3, 4, ...],
            whole[:, :0],
            np.broadcast_to(whole[0, 0, 0], (5, 70)),
        ):
            with self.subTest(shape=array.shape, strides=array.strides):
                parent = np.full((*array.shape[::-1], 2), -1.0)
                out = parent[..., 1].T
                self.assertIsNone(call("widen", array, out))
                np.testing.assert_array_equal(out, array)
                self.assertTrue((parent[..., 0] == -1).all())

    def test_byte_offset_without_strides(self):
        capsule = np.arange(6, dtype=np.int32).reshape(2, 3).__dlpack__()
        second = ctypes.c_int()
        LIBRARY.read_after_offset.restype = ctypes.c_char_p
        tensor = ctypes.c_void_p(POINTER_IN(capsule, b"dltensor"))
        self.assertIsNone(LIBRARY.read_after_offset(tensor, ctypes.byref(second)))
        self.assertEqual(second.value, 3)

    def test_types(self):
        arrays = [np.zeros(1, kind) for kind in (np.bool_, np.float16, np.complex128, np.uint8)]
        self.assertIsNone(call("check_types", *arrays))
        self.assertIn("is uint8, but must be bool", call("check_types", arrays[3], *arrays[1:]))

    def test_refusals(self):
        ones, out = np.ones(3, np.float32), np.zeros(3)
        self.assertIn("type is int32, but must be float32", call("widen", ones.astype(np.int32), out))
        self.assertIn("rank is 5, but must be at most 4", call("widen", ones.reshape(1, 1, 1, 1, 3), out))
        self.assertIn("not aligned to 4", call("widen", np.zeros(13, np.uint8)[1:].view(np.float32), out))
        out.flags.writeable = False
        self.assertIn("read-only", call("widen", ones, out))
        self.assertFalse(out.any())


if __name__ == "__main__":
    unittest.main()
