"""Plays a file in the viewer through a Python function."""

import os
import traceback
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from . import _native
from ._arrays import LEGACY_STREAM, ArrayLike, current_stream
from ._devices import cuda_ordinal
from ._errors import os_errors
from ._layout import Layout, Order
from ._native import Array, ShownImage
from ._shown import ShowKeywords, shown_image

if TYPE_CHECKING:
    from typing_extensions import Unpack

_LONGEST_MESSAGE = 500


class Annotated:
    """A result for `play` that has annotations or display settings.

    It takes the same arguments as `imshow`, except for the title:

        return blitlens.Annotated(frame, boxes=found["boxes"], labels=found["labels"])
    """

    def __init__(
        self,
        image: ArrayLike,
        *,
        layout: Layout | None = None,
        order: Order = "rgb",
        **keywords: "Unpack[ShowKeywords]",
    ) -> None:
        self.image = image
        self.layout = layout
        self.order = order
        self.keywords = keywords


def play(
    path: str | bytes | os.PathLike[str],
    process: Callable[..., ArrayLike | Annotated],
    *,
    device: str = "auto",
    numbered: bool = False,
    every_frame: bool = False,
    paused: bool = False,
) -> None:
    """Plays a file in the viewer through `process`, and blocks until the window is closed.

    `process` runs on this thread. It gets a frame as `VideoReader` gives it: an upright RGB uint8
    `Array` in HWC, which it may modify or keep. It returns any image that `imshow` takes, or an
    `Annotated`. The user can step, seek and reverse, so frames may come in any order.

    An exception in `process` is shown in the window, which stays open, and is raised here. Ctrl-C
    closes the window.

    Args:
        device: "cuda", "cuda:N" or "cpu". The default is CUDA if there is a device.
        numbered: Call `process(frame, number)`.
        every_frame: If `process` is too slow for real time, slow down instead of skipping frames.
        paused: Start paused.
    """
    if not callable(process):
        raise TypeError(f"process must be a function, not {type(process).__name__}")
    path = os.fsdecode(path)
    if "\0" in path:
        raise ValueError("the path has a null character")
    caller = _Caller(process, numbered, cuda_ordinal(device))
    try:
        with os_errors(path):
            _native.play(path, caller, caller.device, paused, every_frame)
    except Exception:
        if caller.error is None:
            raise
    if caller.error is not None:
        raise caller.error


class _Caller:
    """What the compiled code calls for each frame."""

    def __init__(self, function: Callable[..., Any], numbered: bool, device: int | None) -> None:
        self.device = device
        self.error: Exception | None = None
        self._function = function
        self._numbered = numbered

    def stream(self) -> int:
        return LEGACY_STREAM if self.device is None else current_stream(self.device)

    def process(self, frame: Array, number: int) -> ShownImage | str:
        """Returns the result, or else the text that describes an exception in the window."""
        try:
            result = self._function(frame, number) if self._numbered else self._function(frame)
            if result is None:
                raise TypeError("process returned None; it must return an image")
            if isinstance(result, Annotated):
                return shown_image(result.image, result.layout, result.order, **result.keywords)
            return shown_image(result)
        except Exception as error:
            self.error = error
            return _summary_of(error)


def _summary_of(error: Exception) -> str:
    """The exception, and the line of the user's function that it came through."""
    text = "".join(traceback.format_exception_only(error)).strip()
    lines = text[:_LONGEST_MESSAGE].splitlines()[:8]
    if "\n".join(lines) != text:
        lines.append("…")
    for call in traceback.extract_tb(error.__traceback__):
        if os.path.dirname(call.filename) != os.path.dirname(__file__):
            lines.append(f"in {call.name}, {os.path.basename(call.filename)}:{call.lineno}")
            break
    return "\n".join(lines).encode(errors="replace").decode()
