"""Checks imshow's arguments, and describes each frame to the compiled code.

Arrays on a device are only passed on, so that nothing here waits for the device.
"""

import array
import math
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Literal, TypedDict

from . import _native
from ._arrays import ArrayLike, borrow
from ._labels import (
    Colour,
    Given,
    Label,
    check_count,
    is_numbers,
    is_one_colour,
    item_labels,
    plain,
    value_labels,
)
from ._layout import axes_of, is_bgr
from ._native import Array, ShownImage

ColormapName = Literal["gray", "turbo", "viridis", "magma", "coolwarm", "labels"]


class ShowKeywords(TypedDict, total=False):
    """The keywords that `imshow` describes."""

    boxes: ArrayLike
    labels: ArrayLike
    colors: Colour | Sequence[Colour] | ArrayLike
    points: ArrayLike
    point_labels: ArrayLike
    point_colors: Colour | Sequence[Colour] | ArrayLike
    mask: ArrayLike
    mask_labels: Sequence[str] | Mapping[int, str] | None
    mask_colors: Colour | Sequence[Colour] | Mapping[int, Colour] | None
    display_range: tuple[float, float] | Literal["auto"] | None
    colormap: ColormapName | None


_PER_FRAME = ("boxes", "labels", "colors", "points", "point_labels", "point_colors", "mask")


def shown_image(
    image: ArrayLike,
    layout: str | None = None,
    order: str = "rgb",
    like: Array | None = None,
    **keywords: Given,
) -> ShownImage:
    """Describes a single image. Arrays on the device of `like` are made ready for its stream."""
    frames = shown_frames(image, layout, order, keywords, like)
    if len(frames) != 1:
        raise ValueError(f"expected one image, and got a batch of {len(frames)}")
    return frames[0]


def shown_frames(
    image: ArrayLike,
    layout: str | None,
    order: str,
    keywords: Mapping[str, Given],
    like: Array | None = None,
) -> list[ShownImage]:
    """Describes an image or each frame of a batch. `keywords` are those of ShowKeywords."""
    swaps = order != "rgb" and is_bgr(order)
    is_list = isinstance(image, (list, tuple))
    if not is_list:
        pixels = borrow(image, like=like)
        axes = axes_of(pixels.shape, layout)
        if not keywords and axes[0] != "N":  # the call that has to be quickest
            return [ShownImage(pixels, axes, 0, swaps)]

    lender = _Lender(like)
    if is_list:
        frames = [_listed_frame(lender.borrow(item, "each image"), layout, swaps) for item in image]
    else:
        lender.follow(pixels)
        count = len(pixels) if axes[0] == "N" else 1
        frames = [ShownImage(pixels, axes, index, swaps) for index in range(count)]
    if not frames:
        raise ValueError("the batch has no images")
    if unknown := keywords.keys() - ShowKeywords.__annotations__.keys():
        known = ", ".join(["layout", "order", *ShowKeywords.__annotations__])
        raise TypeError(f"there is no argument {min(unknown)!r}; there are {known}")

    given = {name: value for name, value in keywords.items() if value is not None}
    is_batch = is_list or axes[0] == "N"
    parts = {
        name: _for_each_frame(given[name], name, len(frames)) if is_batch else [given[name]]
        for name in _PER_FRAME
        if name in given
    }
    names = value_labels(given.get("mask_labels"), given.get("mask_colors"))
    for index, frame in enumerate(frames):
        _set_display(frame, given.get("display_range"), given.get("colormap"))
        _annotate(frame, {name: part[index] for name, part in parts.items()}, names, lender)
    return frames


class _Lender:
    """Borrows the arrays of one call, so that those on a device are all ready for one stream."""

    def __init__(self, like: Array | None) -> None:
        self._like = like

    def follow(self, borrowed: Array) -> None:
        if self._like is None or self._like._ordinal is None:
            self._like = borrowed

    def borrow(self, source: ArrayLike, name: str) -> Array:
        borrowed = borrow(source, name, like=self._like)
        self.follow(borrowed)
        return borrowed


def _listed_frame(pixels: Array, layout: str | None, swaps: bool) -> ShownImage:
    axes = axes_of(pixels.shape, layout)
    if axes[0] == "N" and len(pixels) != 1:
        raise ValueError(f"a list holds single images, but one has the shape {pixels.shape}")
    return ShownImage(pixels, axes, 0, swaps)


def _for_each_frame(value: Given, name: str, count: int) -> list[Given]:
    if name.endswith("colors"):
        value = plain(value, name)
    if isinstance(value, str | int | float) or (name.endswith("colors") and is_one_colour(value)):
        return [value] * count
    if count == 1 and len(value) != 1:  # an image with a batch axis, and annotations with none
        return [value]
    if len(value) != count:
        raise ValueError(
            f"for a batch of {count}, {name} needs an entry for each image, but has {len(value)}"
        )
    return [value[index] for index in range(count)]


def _set_display(frame: ShownImage, display_range: Given, colormap: Given) -> None:
    if isinstance(display_range, str) and display_range == "auto":
        frame.fit_range()
    elif display_range is not None:
        ends = plain(display_range, "display_range")
        is_pair = is_numbers(ends) and len(ends) == 2
        if not is_pair or not math.isfinite(ends[1] - ends[0]) or ends[0] == ends[1]:
            raise ValueError(
                f'display_range is "auto" or two different finite values, not {display_range!r}'
            )
        frame.set_range(float(ends[0]), float(ends[1]))
    if colormap is not None:
        maps = _native.Colormap.__members__
        if colormap not in maps:
            raise ValueError(f"colormap must be one of {', '.join(maps)}, not {colormap!r}")
        frame.set_colormap(maps[colormap])


def _annotate(
    frame: ShownImage, given: dict[str, Given], names: list[Label], lender: _Lender
) -> None:
    # A batch's entry of None is an empty list.
    items: dict[str, Given] = {name: [] if each is None else each for name, each in given.items()}
    boxes, points, mask = items.get("boxes"), items.get("points"), items.get("mask")
    # `labels` and `colors` are for the first of boxes, points and instance masks that is given.
    style = _Style(given, "labels", "colors")
    point_style = _Style(given, "point_labels", "point_colors")
    box_count = None
    if boxes is not None:
        rows, box_count = _coordinates(boxes, "boxes", ("x1", "y1", "x2", "y2"), lender)
        style.add(frame.set_boxes, rows, box_count, lender)
    if points is not None:
        own = point_style if point_style.is_pending() else style
        own.add(frame.set_points, *_coordinates(points, "points", ("x", "y"), lender), lender)
    if isinstance(mask, list | tuple) and not mask:
        style.take(0)
    elif mask is not None:
        mask = _stacked_mask(mask) if isinstance(mask, list | tuple) else mask
        _set_mask(frame, lender.borrow(mask, "mask"), box_count, names, style)
    style.check_used("boxes, points or a stack of masks")
    point_style.check_used("points")


class _Style:
    """The labels and the colours for one kind of item."""

    def __init__(self, given: dict[str, Given], labels_name: str, colours_name: str) -> None:
        self._names = (labels_name, colours_name)
        self._labels, self._colours = given.get(labels_name), given.get(colours_name)

    def is_pending(self) -> bool:
        """Whether there are labels or colours that have not been taken."""
        return self._labels is not None or self._colours is not None

    def check_used(self, needed: str) -> None:
        if self.is_pending():
            raise ValueError(f"{self._names[0 if self._labels is not None else 1]} needs {needed}")

    def take(self, count: int) -> list[Label]:
        labels = item_labels(self._labels, self._colours, count, self._names)
        self._labels = self._colours = None
        return labels

    def add(
        self,
        set_items: Callable[[Array, list[Label], Array | None], None],
        rows: Array | None,
        count: int,
        lender: _Lender,
    ) -> None:
        classes = None
        if _is_integer_array(self._labels):
            classes, self._labels = lender.borrow(self._labels, self._names[0]), None
            check_count(self._names[0], len(classes), count)
        labels = self.take(count)
        if rows is not None:
            set_items(rows, labels, classes)


def _is_integer_array(value: Given) -> bool:
    return getattr(value, "ndim", 0) == 1 and "int" in str(getattr(value, "dtype", ""))


def _coordinates(
    value: Given, name: str, columns: tuple[str, ...], lender: _Lender
) -> tuple[Array | None, int]:
    """An array with `columns` as its last axis, or None if it is empty, and its number of rows."""
    wanted = (
        f"{name} must have the shape (N, {len(columns)}), with {', '.join(columns)} in each row"
    )
    if isinstance(value, list | tuple):
        rows = _packed_rows(plain(value, name), len(columns), wanted) if value else None
    else:
        rows = lender.borrow(value, name)
    if rows is None or 0 in rows.shape:
        return None, 0
    if not 1 <= rows.ndim <= 3 or rows.shape[-1] != len(columns):
        raise ValueError(f"{wanted}, but has {rows.shape}")
    return rows[None] if rows.ndim == 1 else rows, math.prod(rows.shape[:-1])


def _packed_rows(rows: list[Given], width: int, wanted: str) -> Array | None:
    try:
        if not isinstance(rows[0], list):
            rows = [rows]
        elif not rows[0] or isinstance(rows[0][0], list):
            rows = [row for group in rows for row in group]
        lengths = {len(row) for row in rows}
        values = array.array("d", (value for row in rows for value in row))
    except TypeError:
        raise TypeError(f"{wanted}, as numbers") from None
    if lengths - {width}:
        raise ValueError(f"{wanted}, but has a row of {min(lengths - {width})}")
    return borrow(memoryview(values).cast("B").cast("d", (len(rows), width))) if rows else None


def _stacked_mask(parts: Sequence[Given]) -> ArrayLike:
    """One array for a list of arrays, on their device, or for nested lists of numbers."""
    library = type(parts[0]).__module__.partition(".")[0]
    module = sys.modules.get("jax.numpy" if library in ("jax", "jaxlib") else library)
    if module is not None and hasattr(module, "stack"):
        return module.stack(list(parts))
    level, shape = [plain(parts, "mask")], []
    while level and all(isinstance(item, list) and len(item) == len(level[0]) for item in level):
        shape.append(len(level[0]))
        level = [value for item in level for value in item]
    if not is_numbers(level):
        raise ValueError("a mask's lists must be equally long, and hold numbers")
    if any(isinstance(value, float) for value in level):
        return memoryview(array.array("d", level)).cast("B").cast("d", shape)
    return memoryview(array.array("q", level)).cast("B").cast("q", shape)


def _set_mask(
    frame: ShownImage, mask: Array, box_count: int | None, names: list[Label], style: _Style
) -> None:
    shape = mask.shape
    if mask.ndim == 4 and shape[1] == 1:
        mask = mask[:, 0]
    elif mask.ndim == 3 and shape[2] == 1:
        mask = mask[..., 0]
    has_colour_axis = len(shape) == 3 and shape[2] in (3, 4) and shape[0] > 4
    if mask.ndim not in (2, 3) or has_colour_axis or 0 in mask.shape[-2:]:
        raise ValueError(
            f"mask must be HW, or a stack of instances as NHW or N1HW, but its shape is {shape}"
        )
    count = len(mask) if mask.ndim == 3 else None
    is_of_boxes = count is not None and count == box_count
    is_soft = "float" in mask.dtype
    if count is not None and not is_of_boxes and style.is_pending():
        names = [("", 0, None), *style.take(count)]
    elif count is None and style.is_pending() and not names:
        raise ValueError("for a mask of labels, pass mask_labels and mask_colors")

    if count is None:
        frame.set_mask(mask, False)
    elif count == 1 and not (is_soft and is_of_boxes):  # it may be a mask with a channel axis
        frame.set_mask(mask[0], is_of_boxes)
    elif count > 0:
        frame.set_instance_masks(mask)
        if not is_of_boxes:  # no instance may take the label of a box
            names = names + [("", value, None) for value in range(len(names), count + 1)]
    frame.set_mask_labels(names)
