"""Keeps a video open in whichever process uses it, and opens it again when it has to."""

import re
import threading
import weakref
from collections.abc import Callable
from typing import Any, TypeVar

from . import _native
from ._devices import cuda_ordinal, require_cuda
from ._errors import os_errors

_Result = TypeVar("_Result")


class OpenedVideo:
    """A compiled reader cannot be pickled, and is useless after a fork or a KeyboardInterrupt.

    This class then replaces it. It holds no lock, since a fork could leave one locked.
    """

    def __init__(self, path: str, device: str, options: dict[str, Any]) -> None:
        self._path = path
        # A URL's user, path and query may hold secrets, so messages name only its host.
        url = re.match(r"([a-z]+://)(?:.*@)?([^/?#]*)", path, re.IGNORECASE)
        self.name = url[1] + url[2] if url else path
        self.is_live = False
        self.is_closed = False
        self.damage = ""
        self._options = options
        self._may_use_cpu = device in ("auto", "cpu")
        self._ordinal = cuda_ordinal(device)
        self._readers: list[_native.Reader] = []  # the last is the one in use

    @property
    def ordinal(self) -> int | None:
        """The CUDA device that this process reads on, or None for the CPU."""
        if self._ordinal is None or (self._may_use_cpu and not _native.count_cuda_devices()):
            return None
        return self._ordinal

    def call(self, use: Callable[[_native.Reader], _Result]) -> _Result:
        while True:
            reader = self._usable_reader()
            try:
                with os_errors(self.name):
                    result = use(reader)
            except (RuntimeError, OSError):
                if reader.is_usable:
                    raise
                continue  # another thread has closed the reader, or has been interrupted
            self.damage = reader.damage or self.damage
            return result

    def close(self) -> None:
        self.is_closed = True
        for reader in self._readers:
            reader.close()

    def __getstate__(self) -> dict[str, Any]:
        if self.is_live:
            raise TypeError("a reader of a live input cannot be pickled or copied")
        return self.__dict__ | {"_readers": []}

    def _usable_reader(self) -> _native.Reader:
        reader = self._readers[-1] if self._readers else None
        if not self.is_closed and (reader is None or not reader.is_usable):
            if threading.current_thread().daemon and not threading.main_thread().is_alive():
                raise SystemExit  # the interpreter has closed the reader as it exits
            if self.is_live:
                raise RuntimeError(
                    "a live input cannot be read after an interruption or a fork; open it again"
                )
            if (ordinal := self.ordinal) is not None:
                require_cuda()
            reader = _native.Reader(self._path, ordinal, **self._options)
            self._readers.append(reader)
            # This also runs at exit, so that no decoder works while the libraries shut down.
            weakref.finalize(self, reader.close)
        if self.is_closed or reader is None:
            raise ValueError("the VideoReader is closed")
        return reader
