"""Lets the library, which takes paths, read and write Python's file objects: a thread copies through a pipe."""

from __future__ import annotations

import contextlib
import os
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any


@contextlib.contextmanager
def _piped(copy: Callable[[], None], end: int, name: str) -> Iterator[str]:
    """If both sides fail, the stream's failure is the cause, and is the one that is raised."""
    path = f"/dev/fd/{end}"
    with ThreadPoolExecutor(1) as pool:
        copying = pool.submit(copy)
        try:
            yield path
        except ValueError as error:
            raise ValueError(str(error).replace(path, name)) from None
        finally:
            os.close(end)
            copying.result()


def path_that_reads(stream: Any, name: str) -> contextlib.AbstractContextManager[str]:
    """Errors call the file by `name`."""
    source, sink = os.pipe()

    def copy() -> None:
        with contextlib.suppress(BrokenPipeError), open(sink, "wb") as pipe:  # the reader stops at bad content
            shutil.copyfileobj(stream, pipe)

    return _piped(copy, source, name)


def path_that_writes(stream: Any, name: str) -> contextlib.AbstractContextManager[str]:
    source, sink = os.pipe()

    def copy() -> None:
        with open(source, "rb") as pipe:
            shutil.copyfileobj(pipe, stream)

    return _piped(copy, sink, name)
