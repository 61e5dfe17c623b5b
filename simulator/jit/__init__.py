"""Kernels, the records that they work on, and their compiler. Only `compiler` imports numba."""
