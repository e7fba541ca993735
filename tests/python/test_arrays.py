"""Arrays going in and out. An empty chain of filters copies its input, and so serves as a probe."""

import ast
import gc
import pickle
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import blitlens

copy = blitlens.Filters()
PIXELS = np.arange(5 * 6 * 7 * 3, dtype=np.uint16).reshape(5, 6, 7, 3)


class Versioned:
    """An array of an unknown library, which has only DLPack."""

    def __init__(self, array):
        self.array = array

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()

    def __dlpack__(self, **arguments):
        return self.array.__dlpack__(**arguments)


class Legacy(Versioned):
    def __dlpack__(self, stream=None):
        return self.array.__dlpack__(stream=stream)


@pytest.mark.parametrize("dtype", ["bool", "uint8", "uint16", "float16", "float32", "float64"])
def test_each_type_goes_in_and_comes_out(framework, dtype):
    values = (PIXELS[0] % 5).astype(dtype)
    result = copy(framework.array(values))
    assert (result.shape, result.ndim, result.dtype) == ((6, 7, 3), 3, dtype)
    assert result.device == ("cpu" if framework.device == "cpu" else "cuda:0")
    assert (
        repr(result)
        == f"blitlens.Array(shape=(6, 7, 3), dtype='{dtype}', device='{result.device}')"
    )
    np.testing.assert_array_equal(framework.numpy(result), values, strict=True)
    np.testing.assert_array_equal(np.asarray(result.cpu()), values, strict=True)


@pytest.mark.parametrize("wrapper", [Versioned, Legacy])
def test_both_kinds_of_capsule_go_both_ways(framework, wrapper):
    result = copy(wrapper(framework.array(PIXELS)))
    np.testing.assert_array_equal(framework.numpy(framework.from_dlpack(wrapper(result))), PIXELS)


def test_the_consumer_chooses_the_kind_of_capsule():
    result = copy(PIXELS)
    assert '"dltensor"' in repr(result.__dlpack__())
    assert '"dltensor_versioned"' in repr(result.__dlpack__(max_version=(1, 0)))
    assert np.shares_memory(np.from_dlpack(result), np.asarray(result))
    assert not np.shares_memory(np.from_dlpack(result, copy=True), np.asarray(result))
    assert not np.shares_memory(np.array(result), result.__array__())
    with pytest.raises(BufferError, match="on cpu"):
        result.__dlpack__(dl_device=(2, 0))
    with pytest.raises(ValueError, match="no stream"):
        result.__dlpack__(stream=1)
    assert not hasattr(result, "__cuda_array_interface__")


AWKWARD_VIEWS = {
    "reversed": PIXELS[::-1, ::-2, ::-1, ::-1],
    "fortran": np.asfortranarray(PIXELS),
    "one-row": np.broadcast_to(PIXELS[0, 0], (6, 7, 3)),
    "one-channel": np.broadcast_to(PIXELS[0, :, :, :1], (6, 7, 3)),
    "unaligned": np.frombuffer(b"x" + PIXELS.tobytes(), np.uint16, offset=1).reshape(PIXELS.shape),
    "big-endian": PIXELS.astype(">u2"),
    "big-endian-floats": PIXELS.astype(">f4")[:, ::-1],
    "no-frames": PIXELS[:0],
}


@pytest.mark.parametrize("name", AWKWARD_VIEWS)
def test_any_strides_and_byte_order(name):
    view = AWKWARD_VIEWS[name]
    np.testing.assert_array_equal(np.asarray(copy(view, layout="HWC")), view)


def test_the_buffer_protocol_needs_no_library():
    pixels = bytearray(range(12))
    view = memoryview(pixels).cast("B", (2, 6))
    assert bytes(copy(view)) == bytes(range(12))
    blitlens.Filters("invert")(view, out=view)
    assert list(pixels) == [255 - level for level in range(12)]


@pytest.mark.parametrize(
    "key",
    [2, -1, np.int64(1), slice(1, 4, 2), (..., 0), (1, slice(None, None, -1), None), slice(9, 9)],
    ids=str,
)
def test_indexing_is_numpys(key):
    np.testing.assert_array_equal(np.asarray(copy(PIXELS)[key]), PIXELS[key], strict=True)


def test_views_reach_each_library(framework):
    batch = copy(framework.array(PIXELS))
    assert len(batch) == 5
    np.testing.assert_array_equal([framework.numpy(frame) for frame in batch], PIXELS)
    np.testing.assert_array_equal(framework.numpy(batch[::-1]), PIXELS[::-1])
    planar = batch.transpose([0, 3, 1, 2])
    np.testing.assert_array_equal(framework.numpy(planar), PIXELS.transpose(0, 3, 1, 2))
    np.testing.assert_array_equal(np.asarray(batch[1:, 2:, ::2].cpu()), PIXELS[1:, 2:, ::2])


def test_bad_indices():
    batch = copy(PIXELS)
    for key in (5, -6, 10**30, (0, 0, 0, 0, 0), (..., ...)):
        with pytest.raises(IndexError):
            batch[key]
    for key in (1.0, [1], True):
        with pytest.raises(TypeError, match="integers, slices"):
            batch[key]
    with pytest.raises(ValueError, match="each of the array's axes"):
        batch.transpose([0, 0, 1, 2])


def test_host_arrays_are_pickled():
    restored = pickle.loads(pickle.dumps(copy(PIXELS)[::2, ::-1]))
    np.testing.assert_array_equal(np.asarray(restored), PIXELS[::2, ::-1], strict=True)


@pytest.mark.parametrize(
    "image, message",
    [
        (None, "got NoneType"),
        ([[1, 2], [3, 4]], "got list"),
        (np.zeros((6, 7), np.complex64), "real numbers"),
        (Versioned(np.zeros((6, 7), np.complex64)), "real numbers"),
        (np.zeros((6, 7), object), "real numbers"),
        (np.zeros((6, 7), "datetime64[s]"), "cannot be read as an image"),
        (np.zeros((6, 7), np.int64), "int64, which has no value for white"),
    ],
)
def test_what_is_no_image_is_a_type_error(image, message):
    with pytest.raises(TypeError, match=message):
        copy(image)


def test_out_has_to_be_writable():
    frozen = PIXELS.copy()
    frozen.flags.writeable = False
    repeated = np.lib.stride_tricks.as_strided(PIXELS.copy(), strides=(0, *PIXELS.strides[1:]))
    for out in (frozen, Versioned(frozen), PIXELS.astype(">u2"), repeated):
        with pytest.raises(ValueError, match="out cannot be written"):
            copy(PIXELS // 2, out=out)
    np.testing.assert_array_equal(frozen, PIXELS)


def test_inputs_are_given_back():
    pixels = PIXELS.copy()
    references = sys.getrefcount(pixels)
    for wrap in (np.asarray, Versioned, Legacy):
        copy(wrap(pixels), out=wrap(pixels))
        with pytest.raises(ValueError):
            copy(wrap(pixels), layout="HW")
    gc.collect()
    assert sys.getrefcount(pixels) == references


def test_a_result_outlives_its_makers_and_any_thread_frees_it(framework):
    kept = [framework.from_dlpack(blitlens.Filters()(framework.array(PIXELS))[1])]
    gc.collect()
    others = [copy(framework.array(PIXELS // 2)) for _ in range(4)]
    np.testing.assert_array_equal(framework.numpy(kept[0]), PIXELS[1])
    thread = threading.Thread(target=lambda: (kept.clear(), others.clear()))
    thread.start()
    thread.join()
    np.testing.assert_array_equal(framework.numpy(copy(framework.array(PIXELS))), PIXELS)


def test_torch_specialities(torch):
    values = torch.rand(3, 6, 7)
    assert torch.equal(torch.from_dlpack(copy(values.bfloat16())), values.bfloat16())
    with pytest.raises(TypeError, match="bfloat16"):
        np.asarray(copy(values.bfloat16()))
    tracked = values.clone().requires_grad_()
    assert torch.equal(torch.from_dlpack(copy(tracked * 2)), values * 2)
    with pytest.raises(ValueError, match="requires gradients"):
        copy(values, out=tracked)
    negated = torch.complex(values, values).conj().imag
    assert torch.equal(torch.from_dlpack(copy(negated)), -values)
    for tensor in (values.to_sparse(), values.to("meta")):
        with pytest.raises(TypeError, match="dense tensor"):
            copy(tensor)


def test_the_stub_lists_what_the_module_has():
    stub = ast.parse(Path(blitlens.__file__).with_name("_native.pyi").read_text())
    definitions = [each for each in stub.body if isinstance(each, ast.ClassDef | ast.FunctionDef)]
    public = {name for name in vars(blitlens._native) if not name.startswith("_")}
    assert public == {each.name for each in definitions if not each.name.startswith("_")}
    for each in definitions:
        if isinstance(each, ast.ClassDef) and each.name in public:
            members = {member.name for member in each.body if isinstance(member, ast.FunctionDef)}
            assert members - {"__buffer__"} <= set(dir(getattr(blitlens._native, each.name)))
    for name in set(blitlens.__all__) - {"__version__"}:
        assert getattr(blitlens, name).__doc__, name
