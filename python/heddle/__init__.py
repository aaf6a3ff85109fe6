"""Compiles C++ and IR for AMD's XDNA NPU, and calls the result on NumPy arrays.

    kernel = heddle.compile("mix.cpp", "mix.loom")
    out = kernel(a, b)
    print(kernel.stats.cycles)
"""

from ._arguments import Parameter
from ._device import DeviceInfo, Stats, TileStats, devices
from ._errors import ArgumentError, Error
from ._image import Image
from ._kernel import Kernel, compile, load
from ._program import Program, Source, cxx, ir

__all__ = [
    "ArgumentError",
    "DeviceInfo",
    "Error",
    "Image",
    "Kernel",
    "Parameter",
    "Program",
    "Source",
    "Stats",
    "TileStats",
    "compile",
    "cxx",
    "devices",
    "ir",
    "load",
]
