"""Gives the library's failures the exception types that Python programs expect."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager

# The library reports a failure as one line of text. These phrases are its own, and the system's.
_PHRASES = {
    "no such file": errno.ENOENT,
    "no such folder": errno.ENOENT,
    "exists already": errno.EEXIST,
    "is a folder": errno.EISDIR,
} | {
    os.strerror(code).lower(): code
    for code in (
        errno.EACCES,
        errno.EPERM,
        errno.EISDIR,
        errno.ENOTDIR,
        errno.ENOSPC,
        errno.EDQUOT,
        errno.EFBIG,
        errno.EROFS,
        errno.ENAMETOOLONG,
        errno.ELOOP,
        errno.EIO,
    )
}


@contextmanager
def os_errors(*paths: str | os.PathLike[str]) -> Iterator[None]:
    """Turns a failure to open or write one of `paths` into FileNotFoundError and the like."""
    try:
        yield
    except (RuntimeError, ValueError) as error:
        names = [os.fspath(path) for path in paths]
        name = next((each for each in names if each in str(error)), names[0] if names else None)
        cause = str(error) if name is None else str(error).rpartition(f"{name}: ")[2]
        for phrase, code in _PHRASES.items():
            if phrase in cause.lower():
                raise OSError(code, cause, name) from None
        raise
