"""Lets einops take our arrays. It knows a library by a subclass of its backends, so one is made once it is imported."""

from __future__ import annotations

import functools
import sys
from typing import Any


@functools.cache
def _subclass(base: type) -> type:
    def start(self: Any) -> None:
        self.np = sys.modules["arrayrt"]

    return type("ArrayrtBackend", (base,), {"framework_name": "arrayrt", "__init__": start})


def _register() -> None:
    if base := getattr(sys.modules.get("einops._backends"), "NumpyBackend", None):
        _subclass(base)


class _ImportWatcher:
    """Finds no module, but sees einops import its own."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name.startswith("einops."):
            _register()


_register()
sys.meta_path.insert(0, _ImportWatcher())
