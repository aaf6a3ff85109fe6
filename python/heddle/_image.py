"""A compiled image."""

import json
import os
import pathlib
from typing import Any

from . import _native
from ._arguments import Parameter


def _describe(info: Any) -> Parameter:
    return Parameter(
        name=_native.decode(info.name),
        type=_native.decode(info.type),
        is_buffer=info.is_buffer,
        is_read=bool(info.access & _native.ACCESS_READ),
        is_written=bool(info.access & _native.ACCESS_WRITE),
        nbytes=info.bytes,
        shape=tuple(info.shape[: info.rank]) if info.rank else None,
    )


def read_parameters(getter: str, handle: _native.Handle) -> list[Parameter]:
    return [_describe(info) for info in _native.items(getter, handle)]


class Image:
    """The checked bytes of a file that `heddle compile` would write."""

    def __init__(self, data: bytes) -> None:
        self.data = bytes(data)
        self.handle = _native.Handle("image", "image_open", self.data, len(self.data))
        info = _native.get("image_get_info", self.handle).contents
        self.entry: str = _native.decode(info.entry)
        self.target: str = _native.decode(info.target)
        #: Placement, routes, sizes and loops: what `heddle inspect --json` prints.
        self.report: dict[str, Any] = json.loads(_native.decode(info.plan_json))
        self.parameters = read_parameters("image_get_parameter", self.handle)
        self.results = read_parameters("image_get_result", self.handle)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the file whole, or not at all."""
        final = pathlib.Path(path)
        partial = final.with_name(f".{final.name}.{os.getpid()}")
        try:
            partial.write_bytes(self.data)
            partial.replace(final)
        finally:
            partial.unlink(missing_ok=True)
