"""The viewer's filters, on the caller's arrays."""

import operator
import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, overload

from . import _native
from ._arrays import ArrayLike, borrow, check_has_full_scale
from ._errors import os_errors
from ._layout import Layout, Order, images_of, is_bgr
from ._native import Array

_Out = TypeVar("_Out")


@dataclass(frozen=True)
class ParameterInfo:
    """A filter's parameter."""

    name: str
    value: float
    default: float
    minimum: float
    maximum: float
    accepts: str
    """A description, such as "an odd number from 3 to 63"."""
    choices: list[str]
    """For an enumeration, the names of the values 0, 1 and so on."""


@dataclass(frozen=True)
class FilterInfo:
    """A filter, with its parameters by name."""

    name: str
    """For a kernel of your own, "kernel"."""
    summary: str
    """For a kernel of your own, the path of its file."""
    parameters: dict[str, ParameterInfo]
    region: tuple[int, int, int, int] | None
    """The x, y, width and height of the rectangle that it changes, or None for all pixels."""


class Filters:
    """A chain of the viewer's filters, which runs where the image is: on the CPU or on its GPU.

        blur = blitlens.Filters("gaussian:size=31,sigma=5", "invert")
        result = blur(image)
        blur(image, out=image)

    Each spec has the syntax of `blitlens --filter`. `preset` names a file that the viewer saved,
    whose enabled steps come first. Several threads may call one object, and take turns.
    """

    def __init__(self, *specs: str, preset: str | os.PathLike[str] | None = None) -> None:
        for spec in specs:
            if not isinstance(spec, str):
                raise TypeError(f'each filter is a string such as "invert", not {spec!r}')
        self._specs = specs
        self._preset = None if preset is None else os.path.abspath(preset)
        self._warned: set[str] = set()
        with os_errors(*filter(None, [self._preset])):
            self._chain = _native.Filters(specs, self._preset)

    @overload
    def __call__(
        self,
        image: ArrayLike,
        *,
        out: None = None,
        layout: Layout | None = None,
        order: Order = "rgb",
    ) -> Array: ...
    @overload
    def __call__(
        self, image: ArrayLike, *, out: _Out, layout: Layout | None = None, order: Order = "rgb"
    ) -> _Out: ...
    def __call__(
        self,
        image: ArrayLike,
        *,
        out: ArrayLike = None,
        layout: Layout | None = None,
        order: Order = "rgb",
    ) -> object:
        """Filters an image or a batch. The result has its shape, dtype and device.

        `image` is bool, uint8, uint16 or floating-point, where white is 1.0. It may have any
        strides. `layout` names its axes if the shape leaves a doubt, and `order` its channels.

        Returns a new Array, or `out` if that is given. `out` may be `image` itself. On a GPU, the
        work is queued on the current stream of the array's library, and the call does not wait.
        """
        has_bgr = is_bgr(order)
        if out is None:
            source = borrow(image)
            check_has_full_scale(source)
            target = source._empty_like()
        else:
            target = borrow(out, "out", writable=True)
            source = target if image is out else borrow(image, like=target)
            check_has_full_scale(source)
            _check_alike(source, target)
        images = images_of(source, layout)
        for warning in self._chain.run(images.nhwc, images_of(target, images.layout).nhwc, has_bgr):
            if warning not in self._warned:
                self._warned.add(warning)
                warnings.warn(warning, RuntimeWarning, stacklevel=2)
        return target if out is None else out

    @staticmethod
    def available() -> list[FilterInfo]:
        """Every built-in filter, with its default values."""
        return [_info_of(*each) for each in _native.available_filters()]

    @property
    def steps(self) -> list[FilterInfo]:
        """This chain's filters in order, with their current values."""
        return [_info_of(*each) for each in self._chain.steps()]

    def set_parameter(self, step: int, name: str, value: float | str) -> None:
        """Changes a parameter of `steps[step]` for later calls. An enumeration takes a name too."""
        index = self._index_of(step)
        if isinstance(value, str):
            parameter = self.steps[index].parameters.get(name)
            if parameter is None:
                raise ValueError(f"{self.steps[index].name} has no parameter {name!r}")
            if value not in parameter.choices:
                raise ValueError(f"{name} is {parameter.accepts}, and not {value!r}")
            value = parameter.choices.index(value)
        self._chain.set_parameter(index, name, float(value))

    def set_region(self, step: int, region: Sequence[int] | None) -> None:
        """Confines `steps[step]` to the rectangle (x, y, width, height), or with None frees it."""
        box = None if region is None else [operator.index(number) for number in region]
        if box is not None and (len(box) != 4 or max(map(abs, box)) >= 2**31):
            raise ValueError(f"a region is (x, y, width, height) in pixels, not {region!r}")
        self._chain.set_region(self._index_of(step), box)

    def reset_history(self) -> None:
        """Forgets the previous image, with which the `difference` filter compares the next."""
        self._chain.reset_history()

    def __repr__(self) -> str:
        arguments = [repr(spec) for spec in self._specs]
        if self._preset is not None:
            arguments.append(f"preset={self._preset!r}")
        return f"blitlens.Filters({', '.join(arguments)})"

    # A DataLoader pickles its transforms for workers that are not forked.
    def __getstate__(self) -> dict[str, Any]:
        return {"specs": self._specs, "preset": self._preset, "steps": self.steps}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Filters.__init__(self, *state["specs"], preset=state["preset"])
        for index, step in enumerate(state["steps"]):
            self.set_region(index, step.region)
            for parameter in step.parameters.values():
                self.set_parameter(index, parameter.name, parameter.value)

    def _index_of(self, step: int) -> int:
        count = len(self._chain.steps())
        if not -count <= operator.index(step) < count:
            raise IndexError(f"there is no step {step}; the chain has {count}, numbered from 0")
        return operator.index(step) % count


def _check_alike(source: Array, target: Array) -> None:
    for quality, error in (("shape", ValueError), ("dtype", TypeError), ("device", ValueError)):
        wanted, given = getattr(source, quality), getattr(target, quality)
        if given != wanted:
            raise error(f"out must have the image's {quality}, {wanted}, but has {given}")


def _info_of(
    name: str,
    summary: str,
    parameters: "list[_native._Parameter]",
    region: tuple[int, int, int, int] | None,
) -> FilterInfo:
    return FilterInfo(name, summary, {each[0]: ParameterInfo(*each) for each in parameters}, region)
