"""Turns imshow's labels and colours into one (text, class, colour) for each item."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from ._arrays import borrow

Given: TypeAlias = Any
"""An argument that has not been checked yet."""
Rgb: TypeAlias = tuple[int, int, int]
Label: TypeAlias = tuple[str, int | None, Rgb | None]
Colour: TypeAlias = str | Sequence[float]
"""A name such as "red", "#rrggbb", or R, G and B from 0 to 255 or as floats from 0 to 1."""

_NAMED_COLOURS = {
    "black": (0, 0, 0),
    "blue": (0, 0, 255),
    "cyan": (0, 255, 255),
    "gray": (128, 128, 128),
    "green": (0, 200, 0),
    "magenta": (255, 0, 255),
    "orange": (255, 165, 0),
    "purple": (160, 32, 240),
    "red": (255, 0, 0),
    "white": (255, 255, 255),
    "yellow": (255, 255, 0),
}
_MOST_MASK_LABELS = 65536


def plain(value: Given, name: str) -> Given:
    """Turns arrays into lists and numbers, at any depth. An array on a device is downloaded."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list | tuple | range):
        return [plain(item, name) for item in value]
    if hasattr(value, "tolist"):
        return value.tolist()
    return memoryview(borrow(value, name).cpu()).tolist()


def is_numbers(value: Given) -> bool:
    """Whether a `plain` value is a list of one or more numbers."""
    is_list = isinstance(value, list) and len(value) > 0
    return is_list and all(isinstance(item, int | float) for item in value)


def is_one_colour(value: Given) -> bool:
    """Whether a `plain` value is a single colour, and not a list of them."""
    return isinstance(value, str) or is_numbers(value)


def item_labels(labels: Given, colours: Given, count: int, names: tuple[str, str]) -> list[Label]:
    """One Label for each of `count` boxes or points, or none if both arguments are None."""
    if labels is None and colours is None:
        return []
    labels, colours = plain(labels, names[0]), plain(colours, names[1])
    if not isinstance(labels, list):
        labels = [labels] * count
    if is_one_colour(colours) or not isinstance(colours, list):
        colours = [_rgb(colours, names[1])] * count
    else:
        colours = [_rgb(colour, names[1]) for colour in colours]
    for name, given in zip(names, (labels, colours), strict=True):
        check_count(name, len(given), count)
    # Detectors often give classes as floats. Any other floats are scores, even one that is 1.0.
    are_classes = all(label.is_integer() for label in labels if isinstance(label, float))
    return [
        (*_text_and_class(label, are_classes, names[0]), colour)
        for label, colour in zip(labels, colours, strict=True)
    ]


def value_labels(labels: Given, colours: Given) -> list[Label]:
    """One Label for each of a mask's first values. A name does not change a value's colour."""
    if isinstance(labels, str):
        labels = {1: labels}
    if not isinstance(colours, Mapping):
        colours = plain(colours, "mask_colors")
        colours = {1: colours} if is_one_colour(colours) else colours
    texts, tints = _by_value(labels, "mask_labels"), _by_value(colours, "mask_colors")
    return [
        (valid_utf8(texts.get(value, "")), value, _rgb(tints.get(value), "mask_colors"))
        for value in range(max([*texts, *tints], default=-1) + 1)
    ]


def check_count(name: str, given: int, count: int) -> None:
    if given != count:
        raise ValueError(f"{name} has {given} entries, but needs {count}")


def _by_value(entries: Given, name: str) -> dict[int, Given]:
    if entries is None:
        return {}
    pairs = entries.items() if isinstance(entries, Mapping) else enumerate(plain(entries, name))
    # Values below 1 are clear, so a table's entry for an ignored label of -1 has no use.
    found = {int(value): plain(entry, name) for value, entry in pairs if int(value) >= 1}
    if max(found, default=0) >= _MOST_MASK_LABELS:
        raise ValueError(f"{name} takes values below {_MOST_MASK_LABELS}, not {max(found)}")
    return found


def valid_utf8(value: object) -> str:
    """A file's name may hold lone surrogates, which UTF-8 lacks."""
    return str(value).encode(errors="replace").decode()


def _text_and_class(label: Given, floats_are_classes: bool, name: str) -> tuple[str, int | None]:
    if label is None or isinstance(label, str):
        return valid_utf8(label or ""), None
    if isinstance(label, list):
        raise ValueError(f"{name} must have one axis, with a text or a number for each item")
    if isinstance(label, float) and not floats_are_classes:
        return f"{label:.2f}", None
    number = int(label)
    return str(number), number if abs(number) < 2**31 else number % 2**64 % (2**31 - 1)


def _rgb(colour: Given, name: str) -> Rgb | None:
    if colour is None:
        return None
    if isinstance(colour, str):
        if re.fullmatch("#[0-9a-fA-F]{6}", colour):
            colour = list(bytes.fromhex(colour[1:]))
        elif colour.lower() in _NAMED_COLOURS:
            return _NAMED_COLOURS[colour.lower()]
    if is_numbers(colour) and len(colour) == 3:
        are_fractions = any(isinstance(level, float) for level in colour) and max(colour) <= 1
        red, green, blue = (level * 255 if are_fractions else level for level in colour)
        if all(0 <= level <= 255 for level in (red, green, blue)):
            return round(red), round(green), round(blue)
    raise ValueError(
        f'{name} takes "#rrggbb", R, G and B from 0 to 255, or one of '
        f"{', '.join(_NAMED_COLOURS)}; got {colour!r}"
    )
