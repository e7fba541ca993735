"""Takes the arrays of other libraries, without importing any of those libraries.

Device work is queued on the stream that the array's own library is using, just as that library's
operations are. Its allocator and its later operations are then ordered after ours with no event.
"""

import sys
from types import ModuleType
from typing import Any, TypeAlias

from . import _native
from ._native import Array

ArrayLike: TypeAlias = Any
"""An object with `__dlpack__`, `__cuda_array_interface__` or the buffer protocol."""

LEGACY_STREAM = 1
_DLPACK_CUDA, _DLPACK_CUDA_MANAGED = 2, 13
# These libraries' arrays are immutable, but they export capsules that do not say so.
_IMMUTABLE_LIBRARIES = ("jax", "jaxlib", "tensorflow")


def borrow(
    source: ArrayLike, name: str = "image", *, like: Array | None = None, writable: bool = False
) -> Array:
    """Views `source` as an Array, which is ready for work on its stream. Never waits for a device.

    Drop the result as soon as the work is queued, since the lender is ordered after that work then.
    `name` is the argument's name, for errors. If `like` is on the same CUDA device, the result has
    its stream, so that one kernel can use both.
    """
    if isinstance(source, Array):
        device = source._ordinal
        array = source if device is None else source._on(_chosen_stream(device, None, like))
    elif _is_instance(source, "torch", "Tensor"):
        array = _from_torch(source, name, like, writable)
    elif _is_instance(source, "cupy", "ndarray"):
        array = _from_cupy(source, like)
    else:
        array = _from_protocol(source, name, like)
    if writable:
        _check_writable(source, array, name)
    return array


def current_stream(device: int) -> int:
    """The stream that torch or CuPy has made current on a CUDA device, or else the default one."""
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    stream = LEGACY_STREAM
    # Another thread may be halfway through importing either.
    if torch is not None and hasattr(torch, "cuda") and torch.cuda.is_initialized():
        stream = _torch_stream(torch, device)
    if stream == LEGACY_STREAM and cupy is not None and hasattr(cupy, "cuda"):
        stream = _normalised(cupy.cuda.get_current_stream(device).ptr)
    return stream


def check_has_full_scale(array: Array, name: str = "image") -> None:
    """Refuses the integer types that could mean any value by white."""
    if "int" in array.dtype and array.dtype not in ("uint8", "uint16"):
        raise TypeError(
            f"{name} is {array.dtype}, which has no value for white; "
            "convert it to uint8, to uint16, or to floats from 0 to 1"
        )


def _normalised(stream: int) -> int:
    # The legacy stream is ordered with each thread's default stream, and any thread can name it.
    return LEGACY_STREAM if stream in (0, 2) else stream


def _chosen_stream(device: int, lenders: int | None, like: Array | None) -> int:
    if like is not None and like._ordinal == device:
        return _normalised(like._stream)
    return current_stream(device) if lenders is None else lenders


def _is_instance(source: object, library: str, type_name: str) -> bool:
    return isinstance(source, getattr(sys.modules.get(library), type_name, ()))


def _torch_stream(torch: ModuleType, device: int) -> int:
    # torch.cuda.current_stream takes many times as long as this call, which torch's compiler uses.
    return _normalised(torch._C._cuda_getCurrentRawStream(device))


def _from_torch(tensor: ArrayLike, name: str, like: Array | None, writable: bool) -> Array:
    torch = sys.modules["torch"]
    if not (tensor.is_cuda or tensor.is_cpu) or tensor.layout is not torch.strided:
        raise TypeError(f"{name} must be a dense tensor on the CPU or on a CUDA device")
    if tensor.requires_grad or tensor.is_neg():
        if writable:
            raise ValueError(
                f"{name} cannot be written: it requires gradients or is negated lazily"
            )
        tensor = tensor.detach().resolve_neg()
    if writable and not tensor.is_inference():
        # As after torch's own operations in place, `backward` then refuses the changed values.
        torch.autograd.graph.increment_version(tensor)
    # Unlike __dlpack__, to_dlpack takes a tensor of any device, and leaves the streams to us.
    capsule = torch.utils.dlpack.to_dlpack(tensor)
    if tensor.is_cpu:
        return _native.from_capsule(capsule)
    device = tensor.get_device()
    lenders = _torch_stream(torch, device)
    if lenders != LEGACY_STREAM:
        # If another stream allocated the tensor, this keeps the allocator from reusing it too soon.
        tensor.record_stream(torch.cuda.current_stream(device))
    return _native.from_capsule(capsule, _chosen_stream(device, lenders, like), lenders)


def _from_cupy(source: ArrayLike, like: Array | None) -> Array:
    with source.device as device:
        lenders = _normalised(sys.modules["cupy"].cuda.get_current_stream().ptr)
        capsule = _capsule_of(source, stream=lenders)
    return _native.from_capsule(capsule, _chosen_stream(device.id, lenders, like), lenders)


def _from_protocol(source: ArrayLike, name: str, like: Array | None) -> Array:
    has_dlpack = hasattr(source, "__dlpack__") and hasattr(source, "__dlpack_device__")
    if has_dlpack:
        device_type, device = source.__dlpack_device__()
        if device_type in (_DLPACK_CUDA, _DLPACK_CUDA_MANAGED):
            stream = _chosen_stream(device, None, like)
            return _native.from_capsule(_capsule_of(source, stream=stream), stream)
    elif (interface := getattr(source, "__cuda_array_interface__", None)) is not None:
        return _from_interface(source, dict(interface), like)

    if _is_instance(source, "numpy", "ndarray") and source.dtype.name == "bfloat16":
        return _native.from_buffer(memoryview(source.view("uint16")), "bfloat16")
    # A buffer can describe more than DLPack: any byte order, and any stride in bytes.
    try:
        view = memoryview(source)
    except (TypeError, ValueError, BufferError):
        if not has_dlpack:
            raise TypeError(
                f"{name} must be an array of NumPy, torch, CuPy or JAX, or have __dlpack__, "
                f"__cuda_array_interface__ or the buffer protocol; got {type(source).__name__}"
            ) from None
    else:
        return _native.from_buffer(view)
    try:
        return _native.from_capsule(_capsule_of(source))
    except BufferError as error:
        raise TypeError(f"{name} cannot be read as an image: {error}") from error


def _from_interface(source: ArrayLike, interface: dict[str, Any], like: Array | None) -> Array:
    named = interface.get("stream")
    if named == 0:
        raise ValueError("__cuda_array_interface__ names the stream 0, which it forbids")
    lenders = None if named is None else _normalised(named)
    stream = _chosen_stream(_native.device_of_interface(interface), lenders, like)
    return _native.from_interface(source, interface, stream, lenders)


def _capsule_of(source: ArrayLike, **arguments: int) -> object:
    try:
        return source.__dlpack__(max_version=(1, 0), **arguments)
    except TypeError:
        return source.__dlpack__(**arguments)


def _check_writable(source: ArrayLike, array: Array, name: str) -> None:
    if type(source).__module__.partition(".")[0] in _IMMUTABLE_LIBRARIES:
        raise ValueError(f"{name} cannot be written: its library's arrays are immutable")
    if array._is_read_only:
        raise ValueError(f"{name} cannot be written: it is read-only, or not in native byte order")
    if any(step == 0 and n > 1 for step, n in zip(array.strides, array.shape, strict=True)):
        raise ValueError(f"{name} cannot be written: it is broadcast, so its elements share memory")
