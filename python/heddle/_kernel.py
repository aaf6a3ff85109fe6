"""An entry that can be called on any device."""

import contextlib
import dataclasses
import os
import pathlib
from collections.abc import Iterable, Mapping
from typing import Any

from . import _native
from ._arguments import Array, Number, Parameter, bind
from ._device import Device, LoadedImage, Stats
from ._errors import Error
from ._image import Image, read_parameters
from ._interpreter import interpret
from ._program import Config, Path, Program, Source, make_options

_DEVICE_OF_TARGET = {"x86-64": "cpu", "x86-64-v1": "cpu", "spirv": "vulkan"}


class Kernel:
    """A pipeline or function. A program is compiled for each device when it first runs there."""

    def __init__(
        self,
        origin: Program | Image,
        *,
        device: str = "auto",
        entry: str | None = None,
        optimize: bool = True,
        config: Config | None = None,
        max_cycles: int = 0,
    ) -> None:
        self._origin = origin
        self._choices: dict[str, Any] = {"entry": entry, "optimize": optimize, "config": config}
        self._max_cycles = max_cycles
        self._loaded: dict[str, LoadedImage] = {}
        self._stats: Stats | None = None
        self.device = device
        #: In the order in which a call takes them.
        self.parameters = self._describe() if device == "interp" else self.image.parameters
        # Only sources say what a function's pointers point to, and Low IR has no description.
        if device != "interp" and any(p.is_buffer and not p.type for p in self.parameters):
            with contextlib.suppress(Error):
                self.parameters = self._describe()

    @property
    def image(self) -> Image:
        """For the kernel's own device; the NPU's, if that is the interpreter."""
        return self._load("sim" if self.device == "interp" else self.device).image

    @property
    def report(self) -> dict[str, Any]:
        """Placement, routes, sizes and loops: what `heddle compile --report` writes."""
        return self.image.report

    @property
    def stats(self) -> Stats:
        """The time and the cycles of the last call."""
        if self._stats is None:
            raise Error("the kernel has not run yet")
        return self._stats

    def __call__(self, *arguments: Array | Number, device: str | None = None) -> Any:
        """Runs on `device`, or on the kernel's own. Arrays that the kernel writes change in place.

        A pipeline's outputs may all be left out. The call returns those, or a function's results:
        None, the only one, or a tuple.
        """
        bound, outputs = bind(self.parameters, arguments)
        device = device or self.device
        if device == "interp":
            options = make_options(**self._choices)
            results, self._stats = interpret(
                self._program(), options, self.parameters, bound, self._max_cycles
            )
        else:
            results, self._stats = self._load(device).run(bound)
        returned = (*outputs, *results)
        return returned if len(returned) > 1 else returned[0] if returned else None

    def _image_for(self, target: str) -> Image:
        if isinstance(self._origin, Image):
            return self._origin
        return self._origin.image(target, **self._choices)

    def _program(self) -> _native.Handle:
        if isinstance(self._origin, Image):
            raise Error("the interpreter runs sources, not images")
        return self._origin.handle

    def _describe(self) -> list[Parameter]:
        output = _native.Handle("output", "describe", self._program(), make_options(**self._choices))
        parameters = read_parameters("output_get_parameter", output)
        for index, parameter in enumerate(parameters):
            if pointee := _native.get("output_get_pointee", output, index):
                parameters[index] = dataclasses.replace(parameter, type=_native.decode(pointee))
        return parameters

    def _load(self, name: str) -> LoadedImage:
        if name not in self._loaded:
            device = Device(name, self._max_cycles)
            self._loaded[name] = LoadedImage(device, self._image_for(device.info.target))
        return self._loaded[name]


def compile(
    *sources: Source | Path,
    device: str = "auto",
    entry: str | None = None,
    optimize: bool = True,
    config: Config | None = None,
    include: Iterable[Path] = (),
    define: Mapping[str, object] | None = None,
    max_cycles: int = 0,
) -> Kernel:
    """Compiles files and strings for `device`: auto, npu, sim, interp, cpu or vulkan."""
    program = Program(*sources, include=include, define=define)
    return Kernel(
        program, device=device, entry=entry, optimize=optimize, config=config, max_cycles=max_cycles
    )


def load(path: Path, *, device: str | None = None, max_cycles: int = 0) -> Kernel:
    """Opens an image file, by default on the best device for its target."""
    try:
        image = Image(pathlib.Path(path).read_bytes())
    except Error as problem:
        file = os.fspath(path)
        raise Error(f"{file}: {problem}", problem.message, file, hint=problem.hint) from None
    best = _DEVICE_OF_TARGET.get(image.target, "auto")
    return Kernel(image, device=device or best, max_cycles=max_cycles)
