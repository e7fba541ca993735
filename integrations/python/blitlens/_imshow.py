"""Shows arrays in the viewer, which runs as a process of its own for each window."""

import atexit
import math
import os
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from . import _native
from ._arrays import ArrayLike
from ._labels import valid_utf8
from ._layout import Layout, Order
from ._shown import ShowKeywords, shown_frames

if TYPE_CHECKING:
    from typing_extensions import Unpack

_BUTTONS: tuple[Literal["left", "right", "middle"], ...] = ("left", "right", "middle")
# Python runs its signal handlers, such as that of Ctrl-C, only between calls of compiled code.
_LONGEST_WAIT_MS = 50


class Key(str):
    """A pressed key: the character that it types, such as "q", or its name, such as "Escape"."""

    shift: bool
    control: bool
    alt: bool
    frame: int
    """Which image of a batch was on screen."""


@dataclass(frozen=True)
class Click:
    """A click on the pixel `image[y, x]`, whatever the zoom."""

    x: int
    y: int
    button: Literal["left", "right", "middle"]
    shift: bool
    control: bool
    alt: bool
    frame: int
    """Which image of a batch was on screen."""


class Window:
    """The viewer's window with a title, as `imshow` returns it. Dropping this leaves it open.

    Timeouts are in seconds. None waits without a limit, and 0 does not wait.
    """

    __slots__ = ("title",)

    def __init__(self, title: str) -> None:
        self.title = valid_utf8(title)

    def __repr__(self) -> str:
        return f"blitlens.Window({self.title!r})"

    @property
    def is_open(self) -> bool:
        """False once the user or the program has closed the window."""
        return _native.is_window_open(self.title)

    def update(
        self,
        image: ArrayLike,
        *,
        layout: Layout | None = None,
        order: Order = "rgb",
        **keywords: "Unpack[ShowKeywords]",
    ) -> bool:
        """Does what `imshow` does, but leaves a closed window closed, and then returns False."""
        if _native.wait_for_window(self.title, 0):  # this also reports a viewer that has failed
            return False
        _show(self.title, shown_frames(image, layout, order, keywords))
        return True

    def close(self) -> None:
        """Closes the window, if it is open."""
        _native.close_window(self.title)

    def wait(self, timeout: float | None = None) -> bool:
        """Waits until the window is closed. Returns False if the timeout passes first."""
        return any(_native.wait_for_window(self.title, limit) for limit in _limits(timeout))

    def wait_key(self, timeout: float | None = None) -> Key | None:
        """The oldest unread key, or None if the timeout passes or the window closes first.

        From the first call on, the viewer leaves plain letters, digits, Space and the arrows to
        your program. In a batch, Space and the arrows still move through the images.
        """
        for limit in self._limits_while_open(timeout):
            if fields := _native.wait_for_key(self.title, limit):
                key = Key(fields[0])
                key.shift, key.control, key.alt, key.frame = fields[1:]
                return key
        return None

    def wait_click(self, timeout: float | None = None) -> Click | None:
        """The oldest unread click, or None if the timeout passes or the window closes first."""
        for limit in self._limits_while_open(timeout):
            if fields := _native.wait_for_click(self.title, limit):
                return Click(fields[0], fields[1], _BUTTONS[fields[2]], *fields[3:])
        return None

    def _limits_while_open(self, timeout: float | None) -> Iterator[int]:
        for limit in _limits(timeout):
            was_open = self.is_open  # a closed window gets one more look, for its last events
            yield limit
            if not was_open:
                return


def imshow(
    image: ArrayLike,
    title: str = "Image",
    *,
    layout: Layout | None = None,
    order: Order = "rgb",
    **keywords: "Unpack[ShowKeywords]",
) -> Window:
    """Shows an image or a batch in the window with this title, and returns without waiting.

    The call copies its arrays, so you may change them at once. Arrays on a CUDA device stay there,
    and are copied on the stream that their library is using.

    Args:
        image: An HW, HWC or CHW array with 1, 3 or 4 channels, of any real type. A 4-D array or a
            list is a batch, to step through with the arrow keys. Floats are shown from 0 to 1.
        title: Names the window. A window that is not open is opened.
        layout: "HW", "HWC", "CHW", "NHW", "NHWC" or "NCHW", if the shape leaves it open.
        order: "bgr" for OpenCV's images.
        boxes: (N, 4), as x1, y1, x2 and y2 in pixels.
        labels: A text or a class number for each box, which also chooses its colour. Without
            boxes, they are for the points or the instance masks.
        colors: One colour or N: a name, "#rrggbb", or R, G and B.
        points: (N, 2) or (N, K, 2), as x and y. (0, 0) is the centre of the first pixel.
        point_labels, point_colors: As `labels` and `colors`, for the points.
        mask: HW of any size: booleans, integer labels with 0 clear, or floats from 0 to 1. Or NHW
            or N1HW, with one instance for each box, which covers the pixels above 0.5.
        mask_labels, mask_colors: A list or a dict that gives the mask's values names and colours.
        display_range: The values that are shown as black and white, or "auto" to fit them.
        colormap: "gray", "turbo", "viridis", "magma", "coolwarm" or "labels".

    For a batch, `boxes`, `points`, `mask`, and the labels and colours of boxes and points have an
    entry for each image, which may be None.

    Raises:
        RuntimeError: There is no display, or the viewer cannot start.
    """
    if not isinstance(title, str) or isinstance(image, str):
        raise TypeError("imshow takes an array first, and then its title as a str")
    window = Window(title)
    _show(window.title, shown_frames(image, layout, order, keywords))
    return window


def wait(timeout: float | None = None) -> bool:
    """Waits until every window is closed. Returns False if `timeout` seconds pass first."""
    return any(_native.wait_for_windows(limit) for limit in _limits(timeout))


def close_windows() -> None:
    """Closes every window that this process has opened."""
    _native.close_windows()


def _show(title: str, frames: list[_native.ShownImage]) -> None:
    if _needs_exit_hook:
        _flush_before_child_exits()
    if len(frames) == 1:
        _native.show_image(title, frames[0])
    else:
        _native.show_batch(title, frames)


def _limits(timeout: float | None) -> Iterator[int]:
    """Splits a timeout into at least one short wait, in milliseconds."""
    if timeout is not None and not timeout >= 0:
        raise ValueError(f"timeout must be None or at least 0 seconds, not {timeout}")
    deadline = math.inf if timeout is None else time.monotonic() + timeout
    while (left := (deadline - time.monotonic()) * 1000) > _LONGEST_WAIT_MS:
        yield _LONGEST_WAIT_MS
    yield max(math.ceil(left), 0)


def _flush_before_child_exits() -> None:
    """A forked child of multiprocessing runs that module's exit hooks, but not those of atexit."""
    global _needs_exit_hook
    _needs_exit_hook = False
    if util := sys.modules.get("multiprocessing.util"):
        util.Finalize(None, _native.flush_windows, exitpriority=0)


def _note_fork() -> None:
    global _needs_exit_hook
    _needs_exit_hook = True


# The last image's copy may still be queued when the program ends. The package may itself have been
# imported in a forked child.
_needs_exit_hook = True
os.register_at_fork(after_in_child=_note_fork)
atexit.register(_native.flush_windows)
