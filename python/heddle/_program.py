"""Sources, read once and compiled many times."""

import ctypes
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from . import _native
from ._errors import Error
from ._image import Image
from ._native import Handle

Path = str | os.PathLike[str]
Config = Mapping[str, int | float | bool]


@dataclass(frozen=True)
class Source:
    """Text to compile. The ending of `name` gives its language, and errors show that name."""

    text: str
    name: str


def cxx(text: str, name: str = "source.cpp") -> Source:
    """C++ in a string."""
    return Source(text, name)


def ir(text: str, name: str = "source.loom") -> Source:
    """IR text in a string."""
    return Source(text, name)


def make_options(entry: str | None, optimize: bool, config: Config | None, **more: str) -> Handle:
    options = Handle("options", "options_create")
    for name, value in dict(more, entry=entry or "", optimize="2" if optimize else "0").items():
        _native.call("options_set", options, name, value)
    for name, number in (config or {}).items():
        _native.call("options_set_config", options, name, str(number).lower())
    return options


class Program:
    """Files and strings, linked by symbol name. Several threads may compile one at once."""

    def __init__(
        self,
        *sources: Source | Path,
        include: Iterable[Path] = (),
        define: Mapping[str, object] | None = None,
    ) -> None:
        self.handle = Handle("program", "program_create")
        for folder in [include] if isinstance(include, (str, os.PathLike)) else include:
            _native.call("program_add_include_path", self.handle, os.fspath(folder))
        for name, value in (define or {}).items():
            shown = int(value) if isinstance(value, bool) else value
            _native.call("program_define", self.handle, f"{name}={shown}")
        for source in sources:
            self._add(source)

    def _add(self, source: Source | Path) -> None:
        if isinstance(source, Source):
            text = source.text.encode()
            _native.call("program_add_text", self.handle, source.name, text, len(text))
        elif isinstance(source, str) and "{" in source and not os.path.exists(source):
            raise Error("a string names a file: wrap source text in heddle.cxx() or heddle.ir()")
        else:
            _native.call("program_add_file", self.handle, os.fspath(source))

    def _compile(self, options: Handle) -> bytes:
        output = Handle("output", "compile", self.handle, options)
        size = _native.get("output_size", output)
        return ctypes.string_at(_native.get("output_data", output), size)

    def image(
        self,
        target: str = "npu2",
        *,
        entry: str | None = None,
        optimize: bool = True,
        config: Config | None = None,
    ) -> Image:
        """Compiles for `target`: "npu2", "x86-64", "amdgpu" or "spirv"."""
        if target == "llvm":
            raise Error('LLVM IR is text: use emit("image", target="llvm")')
        return Image(self._compile(make_options(entry, optimize, config, target=target)))

    def emit(
        self,
        form: Literal["high", "low", "asm", "image"] = "high",
        *,
        target: str = "npu2",
        entry: str | None = None,
        optimize: bool = True,
        config: Config | None = None,
    ) -> str:
        """High IR, Low IR or assembly; or, as the "image" of the target "llvm", LLVM IR."""
        if form == "image" and target != "llvm":
            raise Error("this image is not text: use image()")
        options = make_options(entry, optimize, config, target=target, emit=form)
        return _native.decode(self._compile(options))
