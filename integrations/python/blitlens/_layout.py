"""Works out which axes of an array are its rows, columns, channels and frames."""

import functools
from dataclasses import dataclass
from typing import Literal

from ._native import Array

Layout = Literal["HW", "HWC", "CHW", "NHW", "NHWC", "NCHW"]
Order = Literal["rgb", "bgr"]

_LAYOUTS = ("HW", "HWC", "CHW", "NHW", "NHWC", "NCHW")
_CHANNEL_COUNTS = (1, 3, 4)


@dataclass(frozen=True)
class Images:
    """An array, seen as a batch of images with interleaved channels."""

    nhwc: Array
    """A view of the array with four axes, whichever it has itself."""
    layout: str
    """The array's own axes."""

    @property
    def is_batch(self) -> bool:
        return self.layout.startswith("N")


@functools.lru_cache(maxsize=256)
def axes_of(shape: tuple[int, ...], layout: str | None) -> str:
    """Names the axes, as "CHW" does. Without `layout`, the shape must allow only one reading."""
    axes = _guessed_layout(shape) if layout is None else _stated_layout(shape, layout)
    if "C" in axes and shape[axes.index("C")] not in _CHANNEL_COUNTS:
        raise ValueError(
            f"as {axes}, the shape {shape} has {shape[axes.index('C')]} channels, "
            "but an image has 1, 3 or 4"
        )
    if 0 in (shape[axes.index("H")], shape[axes.index("W")]):
        raise ValueError(f"as {axes}, the shape {shape} has no pixels")
    return axes


def images_of(array: Array, layout: str | None = None) -> Images:
    """Views `array` as NHWC, with the axes that `axes_of` finds."""
    axes = axes_of(array.shape, layout)
    missing = [axis for axis in "NC" if axis not in axes]
    padded = array[(None,) * len(missing)]
    padded_axes = "".join(missing) + axes
    return Images(padded.transpose([padded_axes.index(axis) for axis in "NHWC"]), axes)


def is_bgr(order: str) -> bool:
    """Checks an `order` argument."""
    if not isinstance(order, str) or order.lower() not in ("rgb", "bgr"):
        raise ValueError(f'order must be "rgb" or "bgr", not {order!r}')
    return order.lower() == "bgr"


def _stated_layout(shape: tuple[int, ...], layout: str) -> str:
    axes = layout.upper() if isinstance(layout, str) else ""
    if axes not in _LAYOUTS:
        raise ValueError(f"layout must be one of {', '.join(_LAYOUTS)}, not {layout!r}")
    if len(shape) == len(axes) + 1 and not axes.startswith("N"):
        return "N" + axes
    if len(shape) != len(axes):
        raise ValueError(f"the layout {axes} has {len(axes)} axes, but the shape is {shape}")
    return axes


def _guessed_layout(shape: tuple[int, ...]) -> str:
    if len(shape) == 2:
        return "HW"
    if len(shape) not in (3, 4):
        raise ValueError(f"an image has 2 or 3 axes and a batch has 4, but the shape is {shape}")
    last, first = ("HWC", "CHW") if len(shape) == 3 else ("NHWC", "NCHW")
    may_be_last, may_be_first = shape[-1] in _CHANNEL_COUNTS, shape[-3] in _CHANNEL_COUNTS
    if may_be_last and may_be_first:
        raise ValueError(
            f'the shape {shape} is ambiguous; pass layout="{last}" or layout="{first}"'
        )
    if may_be_last or may_be_first:
        return last if may_be_last else first
    hint = '; for a batch of grey images, pass layout="NHW"' if len(shape) == 3 else ""
    raise ValueError(f"the shape {shape} has no axis of 1, 3 or 4 channels{hint}")
