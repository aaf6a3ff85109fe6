"""One run of a program on the reference interpreter."""

import ctypes
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from . import _native
from ._arguments import Array, Number, Parameter, number_of, write_back
from ._device import Stats
from ._native import Handle


def _run(program: Handle, options: Handle, bound: object, count: int, max_steps: int) -> Handle:
    interrupt = ctypes.c_int()
    how = _native.InterpreterOptions(
        size=ctypes.sizeof(_native.InterpreterOptions),
        max_steps=max_steps,
        interrupt=ctypes.addressof(interrupt),
        print=_native.Print(lambda _, text, size: _native.show_printed(text, size)),
    )
    # Python notices Ctrl-C only between calls, so another thread makes this one.
    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(
                Handle, "output", "interpret_with", program, options, ctypes.byref(how), bound, count
            ).result()
        finally:
            interrupt.value = 1


def interpret(
    program: Handle,
    options: Handle,
    parameters: Sequence[Parameter],
    arguments: Sequence[Array | int],
    max_steps: int,
) -> tuple[list[Number], Stats]:
    """Works on copies of the arrays, as a device does."""
    bound = (_native.HostArgument * len(arguments))()
    buffers: list[Array] = []
    copies: list[tuple[Parameter, Array, int]] = []
    for slot, argument, parameter in zip(bound, arguments, parameters):
        if isinstance(argument, int):
            slot.value = argument
            continue
        buffers.append(argument.copy())
        slot.data, slot.size = buffers[-1].ctypes.data, argument.nbytes
        copies.append((parameter, argument, slot.data))

    start = time.perf_counter()
    output = _run(program, options, bound, len(bound), max_steps)
    stats = Stats("interp", time.perf_counter() - start)
    write_back(copies)
    results = _native.items("output_get_result", output)
    return [number_of(_native.decode(result.type), result.bits) for result in results], stats
