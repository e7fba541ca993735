from collections.abc import Iterator, Sequence
from types import EllipsisType
from typing import Any, SupportsIndex, TypeAlias, final

__version__: str

_Index: TypeAlias = SupportsIndex | slice | EllipsisType | None

# array_class.cpp

@final
class Array:
    """An image or a batch of images, on the CPU or on a CUDA device.

    Pass it to `torch.from_dlpack`, `cupy.from_dlpack`, `jax.numpy.from_dlpack` or `numpy.asarray`.
    They share its memory and keep it alive, and their streams wait for it on the device.
    Indexing with integers and slices gives a view.
    """

    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def ndim(self) -> int: ...
    @property
    def strides(self) -> tuple[int, ...]:
        """The step along each axis, in bytes."""
    @property
    def dtype(self) -> str:
        """The name of the elements' type, such as 'uint8'."""
    @property
    def device(self) -> str:
        """'cpu', or a CUDA device such as 'cuda:0'."""
    def transpose(self, axes: Sequence[int]) -> Array:
        """A view with the axes in this order."""
    def cpu(self) -> Array:
        """The array on the CPU. From a CUDA device, this waits for it and downloads it."""
    def __getitem__(self, key: _Index | tuple[_Index, ...]) -> Array: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Array]: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...
    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any: ...
    @property
    def __cuda_array_interface__(self) -> dict[str, Any]: ...
    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any: ...
    def __buffer__(self, flags: int, /) -> memoryview: ...
    @property
    def _ordinal(self) -> int | None: ...
    @property
    def _is_read_only(self) -> bool: ...
    @property
    def _stream(self) -> int: ...
    def _on(self, stream: int) -> Array: ...
    def _empty_like(self) -> Array: ...

# lending.cpp

def from_capsule(capsule: object, stream: int = 0, lenders_stream: int | None = None) -> Array: ...
def from_interface(
    lender: object, interface: dict[str, Any], stream: int, lenders_stream: int | None
) -> Array: ...
def device_of_interface(interface: dict[str, Any], /) -> int: ...
def from_buffer(view: memoryview, dtype: str | None = None) -> Array: ...

# reader.cpp

# imshow.cpp

# play.cpp

# filters.cpp and writer.cpp

_Box: TypeAlias = tuple[int, int, int, int]
_Parameter: TypeAlias = tuple[str, float, float, float, float, str, list[str]]
_Filter: TypeAlias = tuple[str, str, list[_Parameter], _Box | None]

def available_filters() -> list[_Filter]: ...

@final
class Filters:
    def __init__(self, specs: Sequence[str], preset: str | None) -> None: ...
    def run(self, source: Array, target: Array, is_bgr: bool, /) -> list[str]: ...
    def steps(self) -> list[_Filter]: ...
    def set_parameter(self, step: int, name: str, value: float, /) -> None: ...
    def set_region(self, step: int, region: Sequence[int] | None) -> None: ...
    def reset_history(self) -> None: ...

@final
class Writer:
    def __init__(
        self,
        file: str,
        fps: float,
        codec: str,
        pixel_format: str,
        bitrate: int | None,
        qp: int | None,
        gop: int | None,
        overwrite: bool,
    ) -> None: ...
    def write(self, image: Array, is_bgr: bool, /) -> None: ...
    def finish(self) -> None: ...
    def discard(self) -> None: ...
    def encoder(self) -> str: ...
    def take_notices(self) -> list[str]: ...
