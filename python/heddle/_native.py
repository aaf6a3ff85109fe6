"""The C APIs, through ctypes. include/heddle has what each function means."""

import ctypes
import os
import weakref
from ctypes import POINTER, c_bool, c_char_p, c_size_t, c_uint32, c_uint64, c_void_p
from functools import cache
from pathlib import Path
from typing import Any

from ._errors import Error

NATIVE_FOLDER = Path(__file__).resolve().parent / "native"


def _struct(name: str, /, **fields: Any) -> Any:
    return type(name, (ctypes.Structure,), {"_fields_": list(fields.items())})


# fmt: off
DeviceInfo = _struct(
    "DeviceInfo", name=c_char_p, kind=c_char_p, target=c_char_p, description=c_char_p,
    reason=c_char_p, firmware=c_char_p, usable=c_bool, modelled=c_bool)
DeviceOptions = _struct("DeviceOptions", size=c_size_t, max_cycles=c_uint64, threads=c_uint32)
SubmissionStats = _struct(
    "SubmissionStats", wall_nanoseconds=c_uint64, stream_bytes=c_uint64, modelled=c_bool,
    cycles=c_uint64, setup_cycles=c_uint64, tile_count=c_uint32)
TileStats = _struct(
    "TileStats", column=c_uint32, row=c_uint32, busy_cycles=c_uint64, wait_cycles=c_uint64,
    stall_cycles=c_uint64)
ImageInfo = _struct(
    "ImageInfo", entry=c_char_p, is_pipeline=c_bool, columns=c_uint32, worker_count=c_uint32,
    parameter_count=c_uint32, result_count=c_uint32, plan_json=c_char_p, target=c_char_p)
ParameterInfo = _struct(
    "ParameterInfo", name=c_char_p, is_buffer=c_bool, type=c_char_p, access=c_uint32,
    bytes=c_uint64, shape=POINTER(c_uint64), rank=c_uint32)
Argument = _struct("Argument", buffer=c_void_p, offset=c_uint64, bytes=c_uint64, value=c_uint64)
HostArgument = _struct("HostArgument", data=c_void_p, size=c_size_t, value=c_uint64)
HostResult = _struct("HostResult", type=c_char_p, bits=c_uint64)
Printed = _struct("Printed", text=c_void_p, size=c_size_t, lost=c_uint64)
Print = ctypes.CFUNCTYPE(None, c_void_p, c_void_p, c_size_t)
InterpreterOptions = _struct(
    "InterpreterOptions", size=c_size_t, max_steps=c_uint64, interrupt=c_void_p, print=Print,
    context=c_void_p)
# fmt: on

ACCESS_READ = 1
ACCESS_WRITE = 2
DEBUG_CHECKS = 1

_ERROR = _HANDLE = _OUT = c_void_p

# The result, then the parameters.
_SIGNATURES: dict[str, list[Any]] = {
    "error_render": [c_char_p, _HANDLE, c_bool],
    "error_message": [c_char_p, _HANDLE],
    "error_hint": [c_char_p, _HANDLE],
    "error_file": [c_char_p, _HANDLE],
    "error_line": [c_uint32, _HANDLE],
    "error_column": [c_uint32, _HANDLE],
    "program_create": [_ERROR, _OUT],
    "program_add_include_path": [_ERROR, _HANDLE, c_char_p],
    "program_define": [_ERROR, _HANDLE, c_char_p],
    "program_add_file": [_ERROR, _HANDLE, c_char_p],
    "program_add_text": [_ERROR, _HANDLE, c_char_p, c_char_p, c_size_t],
    "options_create": [_ERROR, _OUT],
    "options_set": [_ERROR, _HANDLE, c_char_p, c_char_p],
    "options_set_config": [_ERROR, _HANDLE, c_char_p, c_char_p],
    "compile": [_ERROR, _HANDLE, _HANDLE, _OUT],
    "describe": [_ERROR, _HANDLE, _HANDLE, _OUT],
    "interpret_with": [_ERROR, _HANDLE, _HANDLE, POINTER(InterpreterOptions), c_void_p, c_size_t, _OUT],
    "output_get_parameter": [POINTER(ParameterInfo), _HANDLE, c_size_t],
    "output_get_pointee": [c_char_p, _HANDLE, c_size_t],
    "output_data": [c_void_p, _HANDLE],
    "output_size": [c_size_t, _HANDLE],
    "output_get_result": [POINTER(HostResult), _HANDLE, c_size_t],
    "device_list_create": [_ERROR, _OUT],
    "device_list_get": [POINTER(DeviceInfo), _HANDLE, c_size_t],
    "device_open": [_ERROR, c_char_p, POINTER(DeviceOptions), _OUT],
    "device_get_info": [POINTER(DeviceInfo), _HANDLE],
    "buffer_create": [_ERROR, _HANDLE, c_uint64, _OUT],
    "buffer_data": [c_void_p, _HANDLE],
    "invocation_finished": [c_bool, _HANDLE],
    "submission_get_stats": [POINTER(SubmissionStats), _HANDLE],
    "submission_get_tile": [POINTER(TileStats), _HANDLE, c_size_t],
    "image_open": [_ERROR, c_char_p, c_size_t, _OUT],
    "image_get_info": [POINTER(ImageInfo), _HANDLE],
    "image_get_parameter": [POINTER(ParameterInfo), _HANDLE, c_size_t],
    "image_get_result": [POINTER(ParameterInfo), _HANDLE, c_size_t],
    "kernel_load": [_ERROR, _HANDLE, _HANDLE, _OUT],
    "invocation_create": [_ERROR, _HANDLE, POINTER(Argument), c_size_t, _OUT],
    "invocation_set_debug": [_ERROR, _HANDLE, c_uint32],
    "invocation_printed": [Printed, _HANDLE],
    "invocation_submit": [_ERROR, _HANDLE],
    "invocation_wait": [_ERROR, _HANDLE, c_uint64],
    "invocation_result": [c_uint64, _HANDLE, c_size_t],
    "invocation_submission": [_HANDLE, _HANDLE],
}


@cache
def _library() -> ctypes.CDLL:
    """HEDDLE_LIBRARY, else the package's own, else the system's."""
    name = "libheddle.so.0"
    own = next(NATIVE_FOLDER.rglob(name), name)
    try:
        return ctypes.CDLL(os.environ.get("HEDDLE_LIBRARY") or str(own))
    except OSError as problem:
        raise Error(f"cannot load heddle's library: {problem}") from None


@cache
def _function(name: str) -> Any:
    function = _library()["heddle_" + name]
    function.restype, *function.argtypes = _SIGNATURES.get(name, [None, _HANDLE])
    return function


def decode(text: bytes) -> str:
    return text.decode(errors="replace")


def show_printed(text: int | None, size: int) -> None:
    """Passes on what a kernel's printf wrote."""
    if text:
        print(decode(ctypes.string_at(text, size)), end="")


def _encode(argument: object) -> object:
    if not isinstance(argument, str):
        return argument
    if "\0" in argument:
        raise Error(f"{argument!r} holds a zero byte")
    return os.fsencode(argument)


def get(name: str, *arguments: object) -> Any:
    """Calls a function that cannot fail."""
    return _function(name)(*map(_encode, arguments))


def items(name: str, handle: "Handle") -> list[Any]:
    """The structs that a getter gives, up to its first NULL."""
    found: list[Any] = []
    while pointer := get(name, handle, len(found)):
        found.append(pointer.contents)
    return found


def take_error(error: int) -> Error:
    taken = Error(
        decode(get("error_render", error, False)),
        decode(get("error_message", error)),
        decode(get("error_file", error)),
        get("error_line", error),
        get("error_column", error),
        decode(get("error_hint", error)),
    )
    get("error_free", error)
    return taken


def call(name: str, *arguments: object) -> None:
    """Calls a function that may fail, and raises its error."""
    if error := get(name, *arguments):
        raise take_error(error)


class Handle:
    """Owns the `heddle_KIND` that the function `maker` gives through its last parameter."""

    def __init__(self, kind: str, maker: str, *arguments: object) -> None:
        self._as_parameter_ = c_void_p()
        call(maker, *arguments, ctypes.byref(self._as_parameter_))
        self.address = self._as_parameter_.value
        self.free = weakref.finalize(self, _function(kind + "_free"), self.address)
