"""Checks Python values against an entry's parameters, and converts numbers both ways."""

import ctypes
import numbers
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt

from ._errors import ArgumentError

Array = npt.NDArray[Any]
Number = int | float | bool

# The first is what a new output gets. NumPy has no bf16 of its own, so its bits will do.
_DTYPES = {
    "i8": ("int8", "uint8"),
    "i16": ("int16", "uint16"),
    "i32": ("int32", "uint32"),
    "i64": ("int64", "uint64"),
    "f16": ("float16",),
    "bf16": ("uint16", "bfloat16"),
    "f32": ("float32",),
    "f64": ("float64",),
}
_FLOAT_CODES = {"f16": "<e", "f32": "<f", "f64": "<d"}


@dataclass(frozen=True)
class Parameter:
    """A parameter or a result. A plain function's buffers have no size or shape."""

    name: str
    #: A number's type, or that of a buffer's elements, as the IR writes it.
    type: str
    is_buffer: bool
    is_read: bool
    is_written: bool
    nbytes: int
    shape: tuple[int, ...] | None

    @property
    def is_output(self) -> bool:
        """Whether a call may leave it out, and get it back."""
        return self.is_written and not self.is_read and self.type in _DTYPES


def _array_problem(parameter: Parameter, array: Array) -> str | None:
    allowed = _DTYPES.get(parameter.type)
    if array.dtype.hasobject or not array.dtype.isnative:
        return f"has dtype {array.dtype}, which is not plain little-endian data"
    if allowed and array.dtype.name not in allowed:
        return f"has dtype {array.dtype}, but needs {' or '.join(allowed)}"
    if parameter.shape is not None:
        is_flat = array.ndim == 1 and array.nbytes == parameter.nbytes
        if array.shape != parameter.shape and not is_flat:
            return f"has shape {array.shape}, but needs {parameter.shape}"
    elif array.nbytes < parameter.nbytes:
        return f"has shape {array.shape}, {array.nbytes} bytes, but needs {parameter.nbytes}"
    if not array.flags.c_contiguous:
        return f"has strides {array.strides}, but must be C-contiguous: see numpy.ascontiguousarray"
    if parameter.is_written and parameter.nbytes and not array.flags.writeable:
        return "is read-only, but the kernel writes it"
    return None


def _bf16_bits(number: float) -> int:
    with np.errstate(over="ignore"):
        word = int(np.float32(number).view(np.uint32))
    if number != number:
        return 0x7FC0
    return (word + 0x7FFF + (word >> 16 & 1)) >> 16


def _integer_width(type_name: str) -> int:
    return int(type_name[1:]) if type_name[1:].isdigit() else 64


def _bits_of(type_name: str, value: object) -> int:
    if type_name == "bf16" or type_name in _FLOAT_CODES:
        if not isinstance(value, numbers.Real):
            raise TypeError(f"is a {type(value).__name__}, but needs a number of type {type_name}")
        if type_name == "bf16":
            return _bf16_bits(float(value))
        return int.from_bytes(struct.pack(_FLOAT_CODES[type_name], value), "little")
    if not isinstance(value, (numbers.Integral, np.bool_)):
        raise TypeError(f"is a {type(value).__name__}, but needs an integer of type {type_name}")
    width = _integer_width(type_name)
    if not -(1 << width - 1) <= int(value) < 1 << width:
        raise OverflowError(f"is {value}, which does not fit an {type_name}")
    return int(value) % (1 << width)


def number_of(type_name: str, bits: int) -> Number:
    """Integers are read as signed."""
    if type_name == "i1":
        return bool(bits)
    if type_name == "bf16":
        type_name, bits = "f32", bits << 16
    if code := _FLOAT_CODES.get(type_name):
        return float(struct.unpack(code, bits.to_bytes(struct.calcsize(code), "little"))[0])
    width = _integer_width(type_name)
    return bits - (bits >> width - 1 << width)


def _bind_one(parameter: Parameter, value: object) -> Array | int:
    if not parameter.is_buffer:
        return _bits_of(parameter.type, value)
    if not isinstance(value, np.ndarray):
        raise TypeError(f"is a {type(value).__name__}, but needs a NumPy array")
    if problem := _array_problem(parameter, value):
        raise ValueError(problem)
    return value


def _new_output(parameter: Parameter) -> Array:
    dtype = np.dtype(_DTYPES[parameter.type][0])
    return np.zeros(parameter.shape or -(-parameter.nbytes // dtype.itemsize), dtype)


def write_back(copies: Sequence[tuple[Parameter, Array, int]]) -> None:
    """Takes over what a kernel changed in its copy of each array, which is at the address given.

    Any pointer of a plain function may have been written, so only a comparison tells the output
    from the input where one array is both.
    """
    changed: list[tuple[str, Array, Array]] = []
    for parameter, array, address in copies:
        if not parameter.is_written or array.nbytes == 0:
            continue
        old = array.reshape(-1).view(np.uint8)
        new = np.ctypeslib.as_array((ctypes.c_uint8 * array.nbytes).from_address(address))
        if np.array_equal(old, new):
            continue
        if not array.flags.writeable:
            raise ArgumentError(f"argument '{parameter.name}' is read-only, but the kernel wrote it")
        for name, other, _ in changed:
            if np.may_share_memory(old, other):
                raise ArgumentError(
                    f"arguments '{name}' and '{parameter.name}' overlap, and the kernel wrote both"
                )
        changed.append((parameter.name, old, new))
    for _, old, new in changed:
        old[:] = new


def bind(
    parameters: Sequence[Parameter], values: Sequence[object]
) -> tuple[list[Array | int], list[Array]]:
    """An array or a number's bits for each parameter, and the outputs that had to be made."""
    inputs = [parameter for parameter in parameters if not parameter.is_output]
    if len(values) not in (len(parameters), len(inputs)):
        names = ", ".join(parameter.name for parameter in parameters)
        fewer = f", or {len(inputs)} without its outputs" if len(inputs) < len(parameters) else ""
        raise ArgumentError(
            f"the kernel ({names}) takes {len(parameters)} arguments{fewer}, but got {len(values)}"
        )
    given = iter(values)
    bound: list[Array | int] = []
    made: list[Array] = []
    for parameter in parameters:
        if parameter.is_output and len(values) < len(parameters):
            made.append(_new_output(parameter))
            bound.append(made[-1])
            continue
        try:
            bound.append(_bind_one(parameter, next(given)))
        except (TypeError, ValueError, OverflowError) as problem:
            raise ArgumentError(f"argument '{parameter.name}' {problem}") from None
    return bound, made
