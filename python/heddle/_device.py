"""Devices, and one run of an image on one."""

import ctypes
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from . import _native
from ._arguments import Array, Number, Parameter, number_of, write_back
from ._image import Image
from ._native import Handle

# Python notices Ctrl-C only between calls.
_WAIT_MILLISECONDS = 100


@dataclass(frozen=True)
class DeviceInfo:
    """A device that `device=` can name."""

    name: str
    target: str
    description: str
    usable: bool
    #: Why it is not usable.
    reason: str


@dataclass(frozen=True)
class TileStats:
    """Where one core's modelled cycles went."""

    column: int
    row: int
    busy_cycles: int
    wait_cycles: int
    stall_cycles: int


@dataclass(frozen=True)
class Stats:
    """One run. Only the simulator gives cycles and tiles, and they are modelled."""

    device: str
    seconds: float
    #: From the first transfer to completion.
    cycles: int | None = None
    setup_cycles: int | None = None
    tiles: tuple[TileStats, ...] = ()


def _describe(info: Any) -> DeviceInfo:
    name, target, description, reason = map(
        _native.decode, (info.name, info.target, info.description, info.reason)
    )
    return DeviceInfo(name, target, description, info.usable, reason)


def devices() -> list[DeviceInfo]:
    """The devices of this machine, best first."""
    listed = Handle("device_list", "device_list_create")
    return [_describe(info) for info in _native.items("device_list_get", listed)]


class Device:
    def __init__(self, name: str, max_cycles: int) -> None:
        options = _native.DeviceOptions(ctypes.sizeof(_native.DeviceOptions), max_cycles)
        self.handle = Handle("device", "device_open", name, ctypes.byref(options))
        self.info = _describe(_native.get("device_get_info", self.handle).contents)


def _wait(invocation: Handle) -> None:
    while error := _native.get("invocation_wait", invocation, _WAIT_MILLISECONDS):
        _native.get("error_free", error)
        if _native.get("invocation_finished", invocation):
            return _native.call("invocation_wait", invocation, 0)


def _read_stats(device: str, invocation: Handle) -> Stats:
    submission = _native.get("invocation_submission", invocation)
    stats = _native.get("submission_get_stats", submission).contents
    seconds = stats.wall_nanoseconds / 1e9
    if not stats.modelled:
        return Stats(device, seconds)
    tiles = tuple(
        TileStats(tile.column, tile.row, tile.busy_cycles, tile.wait_cycles, tile.stall_cycles)
        for tile in _native.items("submission_get_tile", submission)
    )
    return Stats(device, seconds, stats.cycles, stats.setup_cycles, tiles)


class LoadedImage:
    """An image on a device. Threads take turns."""

    def __init__(self, device: Device, image: Image) -> None:
        self.image = image
        self._device = device
        self._kernel = self._load()
        self._lock = threading.Lock()

    def _load(self) -> Handle:
        return Handle("kernel", "kernel_load", self._device.handle, self.image.handle)

    def run(self, arguments: Sequence[Array | int]) -> tuple[list[Number], Stats]:
        bound = (_native.Argument * len(arguments))()
        buffers: list[Handle] = []
        copies: list[tuple[Parameter, Array, int]] = []
        for slot, argument, parameter in zip(bound, arguments, self.image.parameters):
            if isinstance(argument, int):
                slot.value = argument
                continue
            buffer = Handle("buffer", "buffer_create", self._device.handle, argument.nbytes or 1)
            buffers.append(buffer)
            address = _native.get("buffer_data", buffer)
            ctypes.memmove(address, argument.ctypes.data, argument.nbytes)
            slot.buffer, slot.bytes = buffer.address, argument.nbytes
            copies.append((parameter, argument, address))

        with self._lock:
            invocation = Handle("invocation", "invocation_create", self._kernel, bound, len(bound))
            try:
                _native.call("invocation_set_debug", invocation, _native.DEBUG_CHECKS)
                _native.call("invocation_submit", invocation)
                _wait(invocation)
                results = [
                    number_of(result.type, _native.get("invocation_result", invocation, index))
                    for index, result in enumerate(self.image.results)
                ]
                stats = _read_stats(self._device.info.name, invocation)
            except KeyboardInterrupt:
                # Unfinished work stops when its kernel goes.
                self._kernel = self._load()
                raise
            finally:
                printed = _native.get("invocation_printed", invocation)
                _native.show_printed(printed.text, printed.size)
                invocation.free()

        write_back(copies)
        return results, stats
