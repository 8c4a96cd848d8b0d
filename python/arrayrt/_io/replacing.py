"""Writing a file so that a failure leaves the old one whole, as the library's own writers do."""

from __future__ import annotations

import contextlib
import errno
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from typing import IO, Any, TypeAlias, TypeGuard

Path: TypeAlias = "str | bytes | os.PathLike[Any]"
File: TypeAlias = "Path | IO[Any]"


def is_path(file: object) -> TypeGuard[Path]:
    return isinstance(file, str | bytes | os.PathLike)


def _is_stream(path: str) -> bool:
    """Whether it is a pipe, a device, or a name such as /dev/stdout for a file that is open."""
    folder = os.path.realpath(os.path.dirname(path))
    return folder == "/dev" or folder.startswith("/proc/") or (os.path.exists(path) and not os.path.isfile(path))


def _copy_access(old: str, new: str) -> None:
    """As far as the process may, and never so that more people can read the file."""
    before = os.stat(old)
    for owner, group in ((-1, before.st_gid), (before.st_uid, -1)):
        with contextlib.suppress(OSError):
            os.chown(new, owner, group)
    shutil.copystat(old, new)
    if os.stat(new).st_gid != before.st_gid:
        os.chmod(new, stat.S_IMODE(before.st_mode) & ~stat.S_IRWXG)
    os.utime(new)


def _folder_beside(target: str) -> tempfile.TemporaryDirectory[str]:
    if os.path.exists(target) and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES), target)
    try:
        return tempfile.TemporaryDirectory(".tmp", ".arrayrt-", os.path.dirname(target))
    except OSError as error:
        raise OSError(error.errno, error.strerror, target) from None


@contextlib.contextmanager
def replacing(file: File) -> Iterator[Any]:
    """Gives what to write to. For a path that is a draft of the same name, which then takes the file's place."""
    if not is_path(file):
        yield file
    elif _is_stream(path := os.fsdecode(file)):
        yield path
    else:
        target = os.path.realpath(path)
        with _folder_beside(target) as folder:
            draft = os.path.join(folder, os.path.basename(path))
            yield draft
            with open(draft, "rb") as written:
                os.fsync(written)
            if os.path.exists(target):
                _copy_access(target, draft)
            os.replace(draft, target)
