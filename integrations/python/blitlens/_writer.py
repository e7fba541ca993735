"""Encodes the caller's arrays into a video file or numbered images."""

import os
import sys
import threading
import warnings
import weakref
from types import TracebackType
from typing import SupportsFloat

from . import _native
from ._arrays import ArrayLike, borrow, check_has_full_scale
from ._errors import os_errors
from ._layout import Layout, Order, images_of, is_bgr


class VideoWriter:
    """Encodes images as `blitlens export` does, with NVENC where that is possible.

        with blitlens.VideoWriter("out.mkv", fps=30, codec="ffv1") as writer:
            writer.write(image)

    The file appears only when the writer is closed. If an error leaves the `with` block, there is
    no file, and one that was to be overwritten is intact. Ctrl-C and `sys.exit` keep the frames so
    far, unless those would replace a file. Whatever the codec cannot keep, such as depth or alpha,
    gives a warning.

    The name's extension chooses the container, and the default `codec`. `pixel_format` is FFmpeg's
    name for the stored format, `bitrate` is in bits a second, `qp` is a constant quantiser, and
    `gop` is the distance between keyframes. An existing file needs `overwrite`.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        fps: SupportsFloat = 25,
        *,
        codec: str | None = None,
        pixel_format: str | None = None,
        bitrate: float | None = None,
        qp: int | None = None,
        gop: int | None = None,
        overwrite: bool = False,
    ) -> None:
        # The program may change its directory before the file is finished.
        self._path = os.path.join(os.getcwd(), os.fsdecode(path))
        if "\0" in self._path:
            raise ValueError("the path has a null character")
        if isinstance(bitrate, str):
            raise TypeError(f"bitrate is a number of bits a second, such as 2e6, not {bitrate!r}")
        with os_errors(self._path):
            self._writer = _native.Writer(
                self._path,
                fps=float(fps),
                codec=codec or "",
                pixel_format=pixel_format or "",
                bitrate=None if bitrate is None else round(bitrate),
                qp=qp,
                gop=gop,
                overwrite=bool(overwrite),
            )
        self._lock = threading.Lock()
        self._process = os.getpid()
        self._encoder = ""
        self._frame_count = 0
        self._finalizer = weakref.finalize(
            self, _close_forgotten, self._writer, self._path, self._process, _uncaught_exception()
        )

    def write(
        self, image: ArrayLike, *, layout: Layout | None = None, order: Order = "rgb"
    ) -> None:
        """Appends an image, or each image of a batch. The first sets the video's size.

        `image` is bool, uint8, uint16 or floating-point, where white is 1.0. It may have any
        strides. `layout` names its axes if the shape leaves a doubt, and `order` its channels.
        The call waits for a GPU image's stream, and you may change the image when it returns.
        """
        has_bgr = is_bgr(order)
        array = borrow(image)
        check_has_full_scale(array)
        batch = images_of(array, layout).nhwc
        self._check_process()
        with self._lock, os_errors(self._path):
            if self.closed:
                raise ValueError("the writer is closed")
            for frame in batch:
                self._writer.write(frame, has_bgr)
                self._frame_count += 1
            self._encoder = self._writer.encoder()
            notices = self._writer.take_notices()
        for notice in notices:
            warnings.warn(notice, stacklevel=2)

    def close(self) -> None:
        """Finishes the file and gives it its name. Does nothing if the writer is closed."""
        self._close(keeps_file=True)

    def discard(self) -> None:
        """Closes the writer and leaves no file. Does nothing if the writer is closed."""
        self._close(keeps_file=False)

    @property
    def closed(self) -> bool:
        return not self._finalizer.alive

    @property
    def frame_count(self) -> int:
        """The number of frames written so far."""
        return self._frame_count

    @property
    def encoder(self) -> str:
        """The encoder in use, and why it was chosen. Empty before the first frame."""
        return self._encoder

    def __enter__(self) -> "VideoWriter":
        return self

    def __exit__(
        self,
        error_type: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if os.getpid() == self._process and not self.closed:
            self._close(error is None or _keeps_frames(error, self._writer, self._path))

    def __repr__(self) -> str:
        state = "closed" if self.closed else "open"
        return f"<blitlens.VideoWriter {self._path!r}, {state}, {self._frame_count} frames>"

    def _check_process(self) -> None:
        if os.getpid() != self._process:
            raise RuntimeError("a VideoWriter works only in the process that made it")

    def _close(self, keeps_file: bool) -> None:
        self._check_process()
        notices = []
        with self._lock, os_errors(self._path):
            if self._finalizer.detach() is None:
                return
            try:
                if keeps_file:
                    self._writer.finish()
                    notices = self._writer.take_notices()
            finally:
                self._writer.discard()
        for notice in notices:
            warnings.warn(notice, stacklevel=3)


def _keeps_frames(error: BaseException, writer: _native.Writer, path: str) -> bool:
    """Ctrl-C and `sys.exit` are how a recording ends. A file is replaced only after a success."""
    if isinstance(error, Exception) or not writer.encoder():
        return False
    is_success = isinstance(error, SystemExit) and not error.code
    if not is_success and os.path.lexists(path):
        warnings.warn(f"writing was interrupted, so {path} has not been replaced", stacklevel=3)
        return False
    return True


def _uncaught_exception() -> int:
    """Identifies the last exception that reached the interpreter's top level."""
    return id(getattr(sys, "last_value", None))


def _close_forgotten(writer: _native.Writer, path: str, process: int, old_exception: int) -> None:
    """Finishes a writer that was never closed, unless an error is ending the program."""
    has_crashed = _uncaught_exception() != old_exception and not hasattr(sys, "ps1")
    try:
        if os.getpid() != process or not writer.encoder():
            return
        if not has_crashed or _keeps_frames(sys.last_value or Exception(), writer, path):
            writer.finish()
            warnings.warn(f"unclosed VideoWriter for {path}", ResourceWarning, stacklevel=1)
    finally:
        writer.discard()
