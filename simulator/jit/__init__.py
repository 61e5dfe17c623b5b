"""Kernels, the records that they work on, and their compiler. Only `compiler` imports numba.

An entry point and all that it calls are optimised once, together, as numba would optimise and
assemble each small function again inside each caller. Loops call the rules and the strategies by
address, so one compiled loop serves every pairing, and an edit to a strategy recompiles it alone.

The cache key hashes the bytecode, constants and record layouts that an entry point reaches, with
the compiler and the processor. numba's own cache misses edits in other files, and serves stale
code. These three things build on numba's compiler classes, so it is pinned to one minor version.

A kernel marked `cold` is never inlined, lest it crowd the inner loops out of the processor's
cache. One marked `in_lanes` runs its loop's rounds side by side. Our kernels cannot allocate, so
that nothing counts references; `scratch` puts a record on the stack. An array with a field `NAME in
use` beside it has that length, so that `len`, loops and bounds see a sheet's true rows, and a new
row compiles nothing.
"""
