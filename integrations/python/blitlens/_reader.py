"""A video as a sequence of frames."""

import copy
import operator
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Literal, SupportsFloat, SupportsIndex, TypeVar

from . import _native
from ._native import Array
from ._opened_video import OpenedVideo

_Result = TypeVar("_Result")
_Reader = TypeVar("_Reader", bound="VideoReader")

_DTYPES = ("uint8", "uint16", "float16", "float32", "source")
_CHANNELS = {"gray": 1, "grey": 1, "rgb": 3, "rgba": 4}
_LAYOUTS = ("HWC", "NHWC", "CHW", "NCHW")
# `reversed` decodes forwards, and holds this much at a time.
_REVERSED_BYTES = 512 << 20
_REVERSED_FRAMES = 128
_BEYOND_ANY_VIDEO = 1 << 62


class DamageWarning(UserWarning):
    """A video is corrupt or cut short. Its frames keep their numbers, and can still be read."""


class VideoReader(Sequence[Array]):
    """Reads a video's exact frames, upright and in RGB, on the CPU or on a CUDA device.

    `video[7]` is one frame of shape HWC. `video[10:20:2]` and `video[[500, 7, 7]]` are batches of
    shape NHWC, which are decoded on all of the GPU's NVDEC engines. Each result is a new `Array`
    that you own.

    Any thread may use a reader. It can be pickled, and it opens the file again in a forked child,
    so it works in a DataLoader's workers. A pipe, a camera or a stream can only be iterated.

    Args:
        path: A file, a folder or pattern of images, a URL, a camera, a FIFO, or "-".
        device: "cpu", "cuda" or "cuda:N". "auto" is CUDA if this process can use it.
        dtype: "uint8" gives the picture as it is shown, with HDR tone-mapped. "uint16", "float16"
            and "float32" give the source's own values, with its full scale at 65535 or 1.
            "source" picks uint8, uint16 or float32 by the source's depth.
        layout: "NHWC", or "NCHW" for channels first. Single frames have no N.
        channels: "rgb", "rgba" or "gray".
        decoder: "nvdec" fails for a video that NVDEC cannot decode. "auto" then decodes it in
            software and uploads it, and `why_not_nvdec` says why.
        stream: The video stream's index in the container. The default is the best one.
        sequence: Open the whole image sequence that `path` belongs to.
        raw_size: The width and height of headerless raw frames.
        raw_format: FFmpeg's name for the raw frames' pixel format.
        rate: The frame rate of raw frames and image sequences.
    """

    def __init__(
        self,
        path: str | bytes | os.PathLike[str],
        device: object = "auto",
        *,
        dtype: object = "uint8",
        layout: Literal["HWC", "NHWC", "CHW", "NCHW"] = "NHWC",
        channels: Literal["rgb", "rgba", "gray"] = "rgb",
        decoder: Literal["auto", "nvdec", "software"] = "auto",
        stream: int | None = None,
        sequence: bool = False,
        raw_size: tuple[int, int] | None = None,
        raw_format: str = "yuv420p",
        rate: float = 25,
    ) -> None:
        # NumPy's scalar types have a name, and its dtypes and torch's print theirs.
        dtype = getattr(dtype, "__name__", str(dtype)).removeprefix("torch.")
        options = {
            "dtype": None if _one_of("dtype", dtype, _DTYPES) == "source" else dtype,
            "channels": _CHANNELS[_one_of("channels", channels, _CHANNELS)],
            "has_channels_first": _one_of("layout", layout, _LAYOUTS).endswith("CHW"),
            "decoder": _native.Decoder[_one_of("decoder", decoder, _native.Decoder.__members__)],
            "stream": stream,
            "sequence": bool(sequence),
            "raw_size": raw_size or (0, 0),
            "raw_format": raw_format,
            "rate": float(rate),
        }
        if decoder == "nvdec" and str(device) == "cpu":
            raise ValueError('decoder="nvdec" needs a CUDA device, and the device is "cpu"')
        if decoder == "nvdec" and device == "auto":
            device = "cuda"
        self._video = OpenedVideo(_absolute(os.fsdecode(path)), str(device), options)
        self._reported_damage = ""
        self._is_iterating = False
        try:
            self._fps, self._video.is_live, mistake = self._video.call(_native.Reader.open)
        except BaseException:
            self.close()
            raise
        if mistake:
            warnings.warn(mistake, stacklevel=2)

    @property
    def fps(self) -> float:
        """The nominal frame rate. `times` has each frame's exact time."""
        return self._fps

    @property
    def width(self) -> int:
        """The first frame's width, after rotation."""
        return self._first_frame[0]

    @property
    def height(self) -> int:
        """The first frame's height, after rotation."""
        return self._first_frame[1]

    @property
    def bit_depth(self) -> int:
        """The significant bits of the source's samples, such as 10, or 32 for floats."""
        return self._first_frame[2]

    @cached_property
    def duration(self) -> float:
        """The seconds from the start of the first frame to the end of the last."""
        return self._with_index(_native.Reader.duration)

    @cached_property
    def times(self) -> tuple[float, ...]:
        """When each frame starts, in seconds from the first."""
        return tuple(self._with_index(_native.Reader.times))

    @property
    def device(self) -> str:
        """Where the frames lie: "cpu", or a CUDA device such as "cuda:0"."""
        ordinal = self._video.ordinal
        return "cpu" if ordinal is None else f"cuda:{ordinal}"

    @property
    def is_live(self) -> bool:
        """Whether the input can only be iterated."""
        return self._video.is_live

    @property
    def damage(self) -> str:
        """Describes the damage that has been found so far. Empty if there is none."""
        return self._video.damage

    @property
    def why_not_nvdec(self) -> str:
        """Why the video is decoded in software. Empty if NVDEC decodes it."""
        _ = self._first_frame  # NVDEC may refuse a video only when it gets a frame
        return self._call(_native.Reader.why_not_nvdec)

    @property
    def decoders_used(self) -> int:
        """The most decoders that have worked at once."""
        return self._call(_native.Reader.decoders_used)

    @property
    def parallel_failure(self) -> str:
        """Why the reader went back to one decoder. Empty unless that has happened."""
        return self._call(_native.Reader.parallel_failure)

    def index_at(self, seconds: SupportsFloat) -> int:
        """The number of the frame that is on screen at this time."""
        return self._with_index(lambda reader: reader.frame_at(float(seconds)))

    def at(self, seconds: SupportsFloat | Iterable[SupportsFloat]) -> Array:
        """The frame that is on screen at this time, or a batch for a list of times."""
        times = _plain(seconds)
        if isinstance(times, str | bytes):
            raise TypeError(f"a time is a number of seconds, not {times!r}")
        if isinstance(times, Iterable):
            return self[[self.index_at(time) for time in times]]
        return self[self.index_at(times)]

    def __len__(self) -> int:
        """The exact number of frames. The first call reads through the file, without decoding."""
        return self._count

    def __bool__(self) -> bool:
        return True  # without `len`, which is slow at first and fails for a live input

    def __getitem__(  # type: ignore[override]
        self, key: SupportsIndex | slice | Iterable[SupportsIndex]
    ) -> Array:
        """One frame, or a batch for a slice, a list or array of numbers, or a mask of booleans."""
        index = _plain(key)
        if isinstance(index, slice):
            return self._batch(list(range(len(self))[index]))
        if isinstance(index, SupportsIndex):
            (number,) = self._numbers([index])
            frame = self._with_index(lambda reader: reader.read(number))
            if frame is None:
                raise self._out_of_range(number)
            return frame
        if isinstance(index, Iterable) and not isinstance(index, str | bytes | tuple):
            return self._batch(self._numbers(index))
        raise TypeError(
            f"a frame is chosen by an integer, a slice or a list, not by {type(index).__name__}; "
            "`at` takes a time"
        )

    def __getitems__(self, indices: Iterable[SupportsIndex]) -> list[Array]:
        """A list of frames, which may differ in size. A DataLoader fetches a batch with this."""
        return self._read_all(_native.Reader.read_list, self._numbers(_plain(indices)))

    def __iter__(self) -> Iterator[Array]:
        """Yields the frames in order. For a live input, it goes on from the latest frame."""
        if self.is_live:
            while (frame := self._call(lambda reader: reader.read(None))) is not None:
                yield frame
        elif self._is_iterating:
            # With one decoder, two iterators would make it seek for every frame.
            with copy.copy(self) as twin:
                for frame in twin:
                    if self.closed:
                        raise ValueError("the VideoReader is closed")
                    yield frame
        else:
            self._is_iterating = True
            try:
                number = 0
                while (frame := self._call(operator.methodcaller("read", number))) is not None:
                    yield frame
                    number += 1
            finally:
                self._is_iterating = False

    def __reversed__(self) -> Iterator[Array]:
        end, frames_at_once = len(self), 1
        while end > 0:
            frames = self.__getitems__(range(max(end - frames_at_once, 0), end))
            end -= len(frames)
            frame_bytes = len(frames[0]) * frames[0].strides[0]
            frames_at_once = min(max(_REVERSED_BYTES // frame_bytes, 1), _REVERSED_FRAMES)
            while frames:
                yield frames.pop()

    @property
    def closed(self) -> bool:
        return self._video.is_closed

    def close(self) -> None:
        """Frees the decoders, and ends other threads' reads. Earlier frames stay valid."""
        self._video.close()

    def __enter__(self: _Reader) -> _Reader:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        """A copy opens the file for itself, when it is first used."""
        return self.__dict__ | {"_video": copy.copy(self._video), "_is_iterating": False}

    def __repr__(self) -> str:
        return f"<blitlens.VideoReader of {self._video.name!r} on {self.device}>"

    @cached_property
    def _first_frame(self) -> tuple[int, int, int]:
        return self._call(_native.Reader.first_frame)

    @cached_property
    def _count(self) -> int:
        return self._with_index(_native.Reader.count)

    def _call(self, use: Callable[[_native.Reader], _Result]) -> _Result:
        _teach_torch_to_collate()
        result = self._video.call(use)
        if self.damage != self._reported_damage:
            self._reported_damage = self.damage
            warnings.warn(f"{self._video.name}: {self.damage}", DamageWarning, _callers_level())
        return result

    def _with_index(self, use: Callable[[_native.Reader], _Result]) -> _Result:
        if self.is_live:
            raise TypeError(f"{self._video.name} is a live input, which can only be iterated")
        return self._call(use)

    def _numbers(self, indices: Iterable[SupportsIndex]) -> list[int]:
        """Resolves negative indices and masks.

        Other indices are checked later, so that the decoders can open while the file is indexed.
        """
        listed = list(indices)
        if listed and all(_plain(index) is True or _plain(index) is False for index in listed):
            if len(listed) != len(self):
                raise IndexError(f"the mask has {len(listed)} items, and the video {len(self)}")
            return [number for number, is_wanted in enumerate(listed) if is_wanted]
        numbers = [operator.index(index) for index in listed]
        for position, number in enumerate(numbers):
            if not 0 <= number < _BEYOND_ANY_VIDEO:
                if not -len(self) <= number < 0:
                    raise self._out_of_range(number)
                numbers[position] += len(self)
        return numbers

    def _batch(self, numbers: list[int]) -> Array:
        if not numbers:
            return self._batch([0])[:0]
        return self._read_all(_native.Reader.read_batch, numbers)

    def _read_all(
        self, read: Callable[[_native.Reader, list[int]], _Result], numbers: list[int]
    ) -> _Result:
        try:
            return self._with_index(lambda reader: read(reader, numbers))
        except ValueError:
            if not self.closed and max(numbers, default=0) >= len(self):
                raise self._out_of_range(max(numbers)) from None
            raise

    def _out_of_range(self, number: int) -> IndexError:
        return IndexError(f"there is no frame {number}; the video has {len(self)}")


def _one_of(name: str, value: str, choices: Iterable[str]) -> str:
    if value not in list(choices):
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value


def _plain(value: object) -> Any:  # noqa: ANN401
    """Turns any library's array or scalar into Python's lists and numbers."""
    return value.tolist() if hasattr(value, "tolist") else value


def _absolute(path: str) -> str:
    """The file may be opened again after the working directory has changed."""
    if "\0" in path:
        raise ValueError("the path has a null character")
    is_local = path not in ("", "-") and not re.match(r"[a-z][a-z0-9+.-]*://", path, re.IGNORECASE)
    return os.path.join(os.getcwd(), path) if is_local and not os.path.isabs(path) else path


def _callers_level() -> int:
    """The `stacklevel` at which a warning names the first line outside this file."""
    frame, level = sys._getframe(1), 1
    while frame.f_back and frame.f_globals.get("__name__") in (__name__, "functools"):
        frame, level = frame.f_back, level + 1
    return level


def _teach_torch_to_collate() -> None:
    """If torch is in use, lets its DataLoader stack Arrays into a tensor."""
    collate = sys.modules.get("torch.utils.data._utils.collate")
    by_type = getattr(collate, "default_collate_fn_map", None)
    if by_type is not None and Array not in by_type:
        by_type[Array] = _collate


def _collate(batch: list[Array], *, collate_fn_map: dict[type, Any]) -> object:
    torch = sys.modules["torch"]
    tensors = [torch.from_dlpack(array) for array in batch]
    # In a worker, torch's own function stacks into shared memory, which only the CPU has.
    if tensors[0].is_cuda:
        return torch.stack(tensors)
    return collate_fn_map[torch.Tensor](tensors, collate_fn_map=collate_fn_map)
