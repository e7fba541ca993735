import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import blitlens

BATCH = np.random.default_rng(1).integers(0, 256, (2, 18, 23, 3), np.uint8)
IMAGE = BATCH[0]


def windows(image, size, border):
    """Each pixel's neighbourhood in an HWC image, along two further axes."""
    padded = np.pad(image, [(size // 2,) * 2, (size // 2,) * 2, (0, 0)], border)
    return np.lib.stride_tricks.sliding_window_view(padded, (size, size), (0, 1))


def dilated(image, size=3):
    return windows(image, size, "edge").max((3, 4))


@pytest.mark.parametrize(
    "dtype, white, tolerance",
    [
        ("uint8", 255, 1),
        ("uint16", 65535, 1),
        ("float16", 1, 1e-3),
        ("float32", 1, 1e-5),
        ("float64", 1, 1e-5),
    ],
)
def test_a_chain_runs_at_the_images_precision(framework, dtype, white, tolerance):
    image = (np.random.default_rng(2).random(IMAGE.shape) * white).astype(dtype)
    result = framework.numpy(blitlens.Filters("box:size=5", "invert")(framework.array(image)))
    assert result.dtype == dtype
    expected = white - windows(image.astype(float), 5, "reflect").mean((3, 4))
    np.testing.assert_allclose(result, expected, rtol=0, atol=tolerance)


def test_booleans_are_black_and_white(framework):
    mask = IMAGE[..., :1] > 128
    result = blitlens.Filters("box:size=3")(framework.array(mask))
    expected = windows(mask, 3, "reflect").sum((3, 4)) >= 5
    np.testing.assert_array_equal(framework.numpy(result), expected, strict=True)


LAYOUTS = {
    "HW": lambda batch: batch[0, ..., 0],
    "HWC": lambda batch: batch[0],
    "CHW": lambda batch: batch[0].transpose(2, 0, 1),
    "NHW": lambda batch: batch[..., 0],
    "NHWC": lambda batch: batch[..., [0, 1, 2, 0]],
    "NCHW": lambda batch: batch.transpose(0, 3, 1, 2),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_layout_is_kept(framework, layout):
    dilate = blitlens.Filters("dilate:size=3")
    image = framework.array(LAYOUTS[layout](BATCH))
    expected = LAYOUTS[layout](np.stack([dilated(frame) for frame in BATCH]))
    np.testing.assert_array_equal(framework.numpy(dilate(image, layout=layout)), expected)
    if layout != "NHW":
        np.testing.assert_array_equal(framework.numpy(dilate(image)), expected)
    if framework.is_mutable:
        assert dilate(image, out=image, layout=layout) is image
        np.testing.assert_array_equal(framework.numpy(image), expected)
    else:
        with pytest.raises(ValueError, match="immutable"):
            dilate(image, out=image, layout=layout)


def test_out_may_be_any_view_and_nothing_else_is_written(framework):
    dilate = blitlens.Filters("dilate:size=3")
    batch = framework.array(np.concatenate([BATCH, BATCH]))
    expected = np.concatenate([BATCH, BATCH])
    if not framework.is_mutable:
        batch = blitlens.Filters()(batch)  # an Array can be written
    for source, target in [
        (np.s_[0, 2:9, 3:11], np.s_[1, 5:12, 1:9]),
        (np.s_[0, 2:9, 3:11], np.s_[0, 3:10, 4:12]),
        (np.s_[1, ::2, ::2], np.s_[1, :9, :12]),
        (np.s_[2, :9, :12], np.s_[2, ::2, ::2]),
    ]:
        dilate(batch[source], out=batch[target])
        expected[target] = dilated(expected[source])
    dilate(batch[:-1], out=batch[1:])
    expected[1:] = [dilated(frame) for frame in expected[:-1]]
    np.testing.assert_array_equal(framework.numpy(batch), expected)


def test_colour_is_rgb_unless_told_otherwise(framework):
    grey = blitlens.Filters("grayscale")
    for channels in (3, 4):
        first = framework.array(
            np.broadcast_to(np.uint8([255, 0, 0, 9][:channels]), (6, 7, channels))
        )
        assert list(framework.numpy(grey(first))[0, 0]) == [76, 76, 76, 9][:channels]
        assert list(framework.numpy(grey(first, order="bgr"))[0, 0]) == [29, 29, 29, 9][:channels]


@pytest.mark.parametrize(
    "shape, arguments, message",
    [
        ((3, 9, 3), {}, 'pass layout="HWC" or layout="CHW"'),
        ((2, 4, 9, 1), {}, 'pass layout="NHWC" or layout="NCHW"'),
        ((5, 6, 7), {}, 'pass layout="NHW"'),
        ((9,), {}, "2 or 3 axes"),
        ((0, 9), {}, "no pixels"),
        ((6, 7, 2), {"layout": "HWC"}, "2 channels"),
        ((6, 7), {"layout": "CHW"}, "has 3 axes"),
        ((6, 7), {"layout": "WH"}, "layout must be"),
        ((6, 7), {"order": "gbr"}, "order must be"),
        ((6, 7), {"out": np.zeros((7, 6), np.uint8)}, "out must have the image's shape"),
    ],
)
def test_a_bad_call_says_what_settles_it(shape, arguments, message):
    with pytest.raises(ValueError, match=message):
        blitlens.Filters("invert")(np.zeros(shape, np.uint8), **arguments)


def test_bad_chains(tmp_path):
    with pytest.raises(ValueError, match="gaussian"):
        blitlens.Filters("gausian")
    with pytest.raises(ValueError, match="odd"):
        blitlens.Filters("gaussian:size=4")
    with pytest.raises(TypeError, match="string"):
        blitlens.Filters(["invert"])
    with pytest.raises(FileNotFoundError, match="absent.json"):
        blitlens.Filters(preset=tmp_path / "absent.json")
    with pytest.raises(FileNotFoundError, match="absent.cu"):
        blitlens.Filters(f"kernel:file={tmp_path}/absent.cu")
    with pytest.raises(ValueError, match="outside"):
        blitlens.Filters("invert:region=4x4+99+99")(IMAGE)
    with pytest.raises(TypeError, match="dtype"):
        blitlens.Filters()(IMAGE, out=IMAGE.astype(np.uint16))


def test_presets_parameters_and_regions_survive_pickling(framework, tmp_path):
    steps = [{"name": "dilate", "parameters": {"size": 3}}, {"name": "sobel", "on": False}]
    (tmp_path / "chain.json").write_text(json.dumps({"version": 1, "filters": steps}))
    filters = blitlens.Filters("threshold:level=250,type=trunc", preset=tmp_path / "chain.json")
    assert [step.name for step in filters.steps] == ["dilate", "threshold"]
    image = framework.array(IMAGE)
    np.testing.assert_array_equal(framework.numpy(filters(image)), dilated(IMAGE).clip(max=250))

    filters.set_parameter(0, "size", np.int64(5))
    filters.set_parameter(-1, "type", "binary")
    filters.set_region(1, np.array([2, 3, 10, 8]))
    assert (filters.steps[0].parameters["size"].value, filters.steps[1].region) == (
        5,
        (2, 3, 10, 8),
    )
    expected = dilated(IMAGE, 5)
    expected[3:11, 2:12] = np.where(expected[3:11, 2:12] > 250, 255, 0)
    for each in (filters, pickle.loads(pickle.dumps(filters))):
        np.testing.assert_array_equal(framework.numpy(each(image)), expected)


def test_bad_changes_change_nothing():
    filters = blitlens.Filters("threshold")
    for name, value in [("levle", 1), ("level", 999), ("type", "soft"), ("kind", "binary")]:
        with pytest.raises(ValueError, match=name):
            filters.set_parameter(0, name, value)
    with pytest.raises(IndexError):
        filters.set_parameter(1, "level", 1)
    with pytest.raises(ValueError, match="region"):
        filters.set_region(0, (1, 2, 3))
    assert filters.steps[0] in blitlens.Filters.available()


def test_difference_runs_through_batches_and_calls(framework):
    difference = blitlens.Filters("difference:gain=1")
    change = np.abs(BATCH[0].astype(int) - BATCH[1])
    np.testing.assert_array_equal(
        framework.numpy(difference(framework.array(BATCH))), [0 * change, change]
    )
    np.testing.assert_array_equal(framework.numpy(difference(framework.array(IMAGE))), change)
    difference.reset_history()
    assert not framework.numpy(difference(framework.array(BATCH[1]))).any()


def test_threads_share_one_object(framework):
    filters = blitlens.Filters("dilate:size=3", "invert", "dilate:size=3")

    def check(width):
        image = IMAGE[:, :width]
        filters.set_parameter(0, "size", 3)
        result = framework.numpy(filters(framework.array(image)))
        np.testing.assert_array_equal(result, dilated(255 - dilated(image)))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(check, 4 * list(range(12, 24))))


KERNEL = """
// param level 7 0 255
extern "C" __global__ void filter(const unsigned char* src, int src_pitch, unsigned char* dst,
                                  int dst_pitch, int width, int height, int frame, float level) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    ((uchar4*)(dst + y * dst_pitch))[x] = make_uchar4(level, src[y * src_pitch + 4 * x], 0, 255);
  }
}
"""


def test_a_kernel_of_ones_own(cupy, tmp_path):
    (tmp_path / "fill.cu").write_text(KERNEL)
    filters = blitlens.Filters(f"kernel:file={tmp_path}/fill.cu,level=9")
    result = cupy.from_dlpack(filters(cupy.asarray(IMAGE))).get()
    assert (result[..., 0] == 9).all() and (result[..., 1] == IMAGE[..., 0]).all()
    with pytest.raises(ValueError, match="fill.cu needs"):
        filters(IMAGE)


def test_autograd_notices_that_out_has_changed(torch):
    weight, image = torch.ones(5, 5, requires_grad=True), torch.zeros(5, 5)
    loss = (weight * image).sum()
    blitlens.Filters("invert")(image, out=image)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()
    with torch.inference_mode():
        image = torch.zeros(5, 5)
        assert blitlens.Filters("invert")(image, out=image).min() == 1
