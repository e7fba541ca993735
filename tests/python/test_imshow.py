"""Tests imshow by what the real viewer puts on the X display. Most tests share one window."""

import os
import pathlib
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
from desktop import PATIENCE, Screen, eventually, xdotool

import blitlens

SHAPE = (48, 60)
TITLE = f"imshow-{os.getpid()}"
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
RANDOM = np.random.default_rng(1)


def noise(*channels):
    """Each call gives another picture, so that a stale one cannot pass."""
    return RANDOM.integers(0, 256, SHAPE + channels, np.uint8)


def blended(image, where, colour, strength=1.0):
    weight = (where * strength / 2)[..., None]
    return image * (1 - weight) + np.array(colour) * weight


def area(x1, y1, x2, y2):
    inside = np.zeros(SHAPE, bool)
    inside[y1:y2, x1:x2] = True
    return inside


def show(image, **keywords):
    return blitlens.imshow(image, TITLE, **keywords)


@pytest.fixture(scope="module")
def screen(settings):
    show(noise(3))
    return Screen(TITLE)


def extent_of(screen, colour):
    """x1, y1, x2 and y2 of what has this colour on the screen, in the picture's pixels."""
    pixels = screen.picture(SHAPE)[0]
    ys, xs = np.nonzero((pixels == colour).all(axis=-1)) if pixels is not None else ([], [])
    if len(xs) == 0:
        return None
    return np.array([xs.min(), ys.min(), xs.max() + 1, ys.max() + 1]) * SHAPE[0] / len(pixels)


def expect_extent(screen, colour, expected, tolerance=0.2):
    def is_there():
        found = extent_of(screen, colour)
        if found is None or expected is None:
            return found is None and expected is None
        return np.abs(found - expected).max() <= tolerance

    eventually(is_there, lambda: f"{colour} at {expected}, and not {extent_of(screen, colour)},")


def test_shows_each_layout(screen, framework):
    cases = {
        "HWC": lambda rgb: show(framework.array(rgb)),
        "CHW": lambda rgb: show(framework.array(rgb.transpose(2, 0, 1))),
        "BGR": lambda rgb: show(framework.array(rgb[..., ::-1]), order="bgr"),
        "RGBA": lambda rgb: show(framework.array(np.dstack([rgb, np.full(SHAPE, 255, np.uint8)]))),
        "strided": lambda rgb: show(framework.array(rgb.repeat(2, 0).repeat(3, 1))[::2, 1::3]),
        "batch of one": lambda rgb: show(framework.array(rgb.transpose(2, 0, 1)[None])),
    }
    for name, case in cases.items():
        rgb = noise(3)
        case(rgb)
        screen.expect(rgb, name, tolerance=0)


def test_shows_each_type(screen, framework):
    for dtype, full_scale in [("uint16", 65535), ("float16", 1), ("float32", 1), ("float64", 1)]:
        rgb = noise(3)
        show(framework.array((rgb * (full_scale / 255)).astype(dtype)))
        screen.expect(rgb, dtype)
    rgb = noise(3)
    show(framework.array(rgb.astype(np.int64)))
    screen.expect(rgb, "int64 colours")
    truths = noise() > 127
    show(framework.array(truths))
    screen.expect(truths * 255, "bool")


def test_copies_the_image_before_it_returns(screen):
    rgb = noise(3)
    reversed_view = rgb[::-1, ::-1].copy()[::-1, ::-1]
    show(reversed_view)
    reversed_view[:] = 0
    screen.expect(rgb, tolerance=0)


def test_shows_bfloat16_that_requires_gradients(screen, torch):
    rgb = noise(3)
    weight = torch.ones(1, requires_grad=True)
    show((torch.from_numpy(rgb).permute(2, 0, 1) / 255 * weight).bfloat16())
    screen.expect(rgb)


def test_gives_each_integer_label_its_own_colour(screen, framework):
    large = [start + step for start in (2**23, 2**24, 2**40) for step in range(3)]
    labels = RANDOM.choice([0, 1, 2, -100, 70000, 70001, *large], SHAPE)
    show(framework.array(labels))

    def colours_follow_labels():
        pairs = np.dstack([labels, screen.samples(SHAPE)])[8:-8, 8:-8].reshape(-1, 4)
        return len(np.unique(pairs, axis=0)) == len(np.unique(pairs[:, 1:], axis=0)) == 15

    eventually(colours_follow_labels, "a colour for each label")


def test_applies_a_range_and_a_colour_map_to_one_image(screen):
    rgb = noise(3)
    show(rgb / 25.5 - 3, display_range=(-3, 7))
    screen.expect(rgb, "the range")
    rgb = noise(3)
    show(rgb / 50 - 2, display_range="auto")
    screen.expect(rgb, "the fitted range")
    ends = noise() > 127
    show(ends * 4.0, display_range=(0, 4), colormap="viridis")
    screen.expect(np.where(ends[..., None], (253, 231, 37), (68, 1, 84)), "viridis")
    rgb = noise(3)
    show(rgb)
    screen.expect(rgb, "the plain picture", tolerance=0)


def test_draws_boxes_and_points_from_arrays(screen, framework):
    black = framework.array(np.zeros(SHAPE, np.uint8))
    boxes = np.array([[10, 12, 30.5, 25, 0.9], [35, 20, 50, 38, 0.8], [np.nan, 0, 5, 5, 0.1]])
    points = np.array([[[20, 35, 1], [25, 30, 1]]])
    show(
        black,
        boxes=framework.array(boxes)[:, :4],
        colors=["red", "#00ff00", (0.0, 0.0, 1.0)],
        points=framework.array(points)[..., :2],
        point_colors=BLUE,
    )
    expect_extent(screen, RED, boxes[0, :4])
    expect_extent(screen, GREEN, boxes[1, :4])
    expect_extent(screen, BLUE, [20.5, 30.5, 25.5, 35.5], tolerance=0.6)

    # Class 5 has the colour that a mask gives its value 5.
    show(black, mask=framework.array(np.full((1, 1), 5)))
    expect_extent(screen, RED, None)
    tint = screen.samples(SHAPE)[24, 30]
    assert tint.max() > 100
    classes = framework.array(np.array([5]))
    show(black, boxes=framework.array(np.array([[20, 20, 40, 40]])), labels=classes)

    def has_plate_above_box():
        plate = screen.picture(SHAPE)[0]
        scale = len(plate) / SHAPE[0]
        return np.abs(plate[int(20 * scale) - 4, int(20 * scale) + 1] - 2 * tint).max() <= 2

    eventually(has_plate_above_box, "a label in its class's colour")


def test_blends_each_kind_of_mask(screen, framework):
    one, two = area(10, 10, 30, 30), area(20, 20, 46, 38)
    rgb = noise(3)
    show(framework.array(rgb), mask=framework.array(one), mask_colors="red")
    screen.expect(blended(rgb, one, RED), "a bool mask", 2)

    labels = np.where(one, 1, np.where(two, 300, -1))[::2, ::2]
    show(rgb, mask=framework.array(labels), mask_colors={1: "blue", 300: GREEN})
    screen.expect(blended(blended(rgb, one, BLUE), two & ~one, GREEN), "smaller labels", 2)

    soft = (noise() / 255).astype(np.float32)
    show(framework.array(rgb), mask=framework.array(soft[None]), mask_colors="red")
    screen.expect(blended(rgb, soft, RED), "a soft mask", 2)

    stack = framework.array(np.stack([one, two])[:, None] * np.float32(0.4) + np.float32(0.3))
    show(framework.array(rgb), mask=stack, boxes=[[0, 0, 1, 1]] * 2, colors=[GREEN, RED])
    screen.expect(blended(blended(rgb, one, GREEN), two & ~one, RED), "instances of boxes", 2)
    show(rgb, mask=framework.array(np.stack([two, one])), colors=[BLUE, GREEN])
    screen.expect(blended(blended(rgb, two, BLUE), one & ~two, GREEN), "instances alone", 2)
    show(rgb, mask=[framework.array(one), framework.array(two)], colors=[RED, BLUE])
    screen.expect(blended(blended(rgb, one, RED), two & ~one, BLUE), "a list of instances", 2)
    show(rgb, mask=two.tolist(), mask_colors=GREEN)
    screen.expect(blended(rgb, two, GREEN), "nested lists", 2)

    nothing = {"boxes": (0, 4), "labels": (0,), "mask": (0, 1, *SHAPE), "points": (0, 17, 2)}
    show(rgb, **{name: framework.array(np.zeros(shape, int)) for name, shape in nothing.items()})
    screen.expect(rgb, "no detections", tolerance=0)


def test_keys_switch_each_kind_of_annotation(screen):
    show(
        np.zeros(SHAPE, np.uint8),
        boxes=[10, 20, 30, 30],
        labels="猫",
        colors="red",
        points=[(40, 30)],
        point_colors=GREEN,
        mask=area(40, 10, 50, 20),
        mask_colors=(0, 0, 200),
    )
    eventually(lambda: (found := extent_of(screen, RED)) is not None and found[1] < 19.5, "a label")
    for key, colour, rest in [
        ("shift+l", RED, [10, 20, 30, 30]),
        ("shift+b", RED, None),
        ("shift+o", GREEN, None),
        ("shift+g", (0, 0, 100), None),
    ]:
        assert extent_of(screen, colour) is not None
        screen.press(key)
        expect_extent(screen, colour, rest)
    screen.press("shift+b", "shift+l", "shift+o", "shift+g")
    expect_extent(screen, (0, 0, 100), [40, 10, 50, 20])


def test_steps_through_a_batch_with_its_annotations(screen, framework):
    frames = np.stack([noise() for _ in range(3)])
    masks = np.stack([area(10 * n, 10, 10 * n + 20, 30) for n in range(3)])
    window = show(
        framework.array(frames), layout="NHW", mask=framework.array(masks), mask_colors="red"
    )
    while window.wait_key(0):
        pass
    for key, index in [("Home", 0), ("Right", 1), ("Right", 2), ("Left", 1)]:
        if key != "Home":
            screen.press(key)
        screen.expect(blended(frames[index][..., None], masks[index], RED), f"frame {index}", 2)
    keys = [window.wait_key(PATIENCE) for _ in range(3)]
    assert [(key, key.frame) for key in keys] == [("Right", 0), ("Right", 1), ("Left", 2)]

    # A list may mix types, and the viewer stays at the same frame.
    rgb = noise(3)
    black = framework.array(np.zeros(SHAPE, bool))
    show([rgb, black], boxes=[None, [[10, 10, 20, 30]]], colors="blue")
    expect_extent(screen, BLUE, [10, 10, 20, 30])
    screen.press("Left")
    screen.expect(rgb, "the list's first image", tolerance=0)


def test_reports_keys_and_clicks(screen):
    rgb = noise(3)
    window = show(rgb)
    screen.expect(rgb)
    while window.wait_key(0):
        pass
    assert window.wait_key(0.06) is None
    assert window.wait_click(0) is None

    screen.press("semicolon", "shift+j", "ctrl+j", "Escape", "F7")
    keys = [window.wait_key(PATIENCE) for _ in range(5)]
    assert keys == [";", "J", "j", "Escape", "F7"]
    assert [(key.shift, key.control) for key in keys[:3]] == [(0, 0), (1, 0), (0, 1)]

    screen.point_at(41, 17, SHAPE)
    xdotool("click", 1)
    assert window.wait_click(PATIENCE) == blitlens.Click(41, 17, "left", False, False, False, 0)
    screen.point_at(12, 30, SHAPE)
    xdotool("mousedown", 1, "mousemove_relative", 60, 0, "mouseup", 1)  # a drag is no click
    screen.point_at(20, 33, SHAPE)
    xdotool("keydown", "ctrl", "click", 2, "keyup", "ctrl", "mousemove", 1919, 1079)
    assert window.wait_click(PATIENCE) == blitlens.Click(20, 33, "middle", False, True, False, 0)


def test_the_viewer_leaves_plain_keys_to_a_program_that_reads_them(screen):
    window = show(rgb := noise(3))
    screen.expect(rgb)
    while window.wait_key(0):
        pass
    # The viewer would otherwise pause, step back, show one channel, or raise the exposure.
    for key, name in [("space", " "), ("Left", "Left"), ("c", "c"), ("u", "u")]:
        screen.press(key)
        assert window.wait_key(PATIENCE) == name
        window.update(rgb := noise(3))
        screen.expect(rgb, f"the picture after {key}", tolerance=0)


def test_a_mask_keeps_large_labels_apart(screen, framework):
    ids = np.array([2**24 + 1, 2**24 + 2, 2**40 + 1, 2**40 + 2, 2**63 - 1, -(2**40) - 1])
    show(np.zeros(SHAPE, np.uint8), mask=framework.array(ids[None]))

    def has_a_colour_for_each():
        colours = screen.samples(SHAPE)[24, 5::10]
        return len(np.unique(colours, axis=0)) == 6 and not colours[5].any()

    eventually(has_a_colour_for_each, "five colours and a clear part")


@pytest.mark.parametrize("wait", ["wait", "wait_key", "wait_click", "all"])
def test_ctrl_c_from_another_thread_ends_a_wait(screen, wait, request):
    # A shell's background job starts with the signal ignored.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, handler))
    window = blitlens.Window(TITLE)
    while window.wait_key(0) or window.wait_click(0):
        pass
    assert not blitlens.wait(0)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, os.kill, [os.getpid(), signal.SIGINT]).start()
        (blitlens.wait if wait == "all" else getattr(window, wait))()


def test_waits_for_a_slow_kernel_on_a_torch_side_stream(screen, torch_cuda):
    torch = torch_cuda
    rgb, inside = noise(3), area(10, 10, 30, 30)
    sources = [torch.from_numpy(each).cuda() for each in (rgb, inside, np.array([[0, 0, 7, 7]]))]
    image, mask, boxes = targets = [torch.zeros_like(each) for each in sources]
    keywords = {"mask": mask, "mask_colors": "red", "boxes": boxes, "colors": BLUE}
    for level in (10, 20, 30, 0):  # allocates the window's buffers, which may wait for the device
        show(image.fill_(level), **keywords)
        screen.expect(np.full(SHAPE, level))
    torch.cuda.synchronize()
    with torch.cuda.stream(side := torch.cuda.Stream()):
        targets[0].copy_(sources[0]).zero_()  # CUDA may also wait as it loads these kernels
        torch.cuda._sleep(3_000_000_000)
        for target, source in zip(targets, sources, strict=True):
            target.copy_(source)
        show(image, **keywords)
        assert not side.query(), "imshow waited for the stream"
        for target in targets:
            target.zero_()
    screen.expect(blended(rgb, inside, RED), tolerance=2)


def test_waits_for_a_slow_kernel_on_a_cupy_side_stream(screen, cupy):
    slow_copy = cupy.ElementwiseKernel(
        "uint8 source, int64 cycles",
        "uint8 target",
        "long long end = clock64() + cycles; while (clock64() < end) {} target = source;",
    )
    rgb = noise(3)
    source = cupy.asarray(rgb)
    image = slow_copy(source, 0)
    image.fill(0)
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True):
        slow_copy(source, 500_000_000, image)
        show(image)
        image.fill(0)
        screen.expect(rgb, tolerance=0)


def test_a_title_may_be_a_file_name_that_is_not_utf8():
    assert not blitlens.Window(os.fsdecode(b"frame \xff.png")).is_open


def test_the_user_closes_the_window(screen):
    """Comes last of those that share the window."""
    window = show(noise(3))
    assert window.is_open and not window.wait(0)
    rgb = noise(3)
    assert window.update(rgb)
    screen.expect(rgb, tolerance=0)
    screen.press("ctrl+q")
    assert window.wait(PATIENCE) and blitlens.wait(PATIENCE)
    assert not window.update(rgb) and not window.is_open
    assert window.wait_key() == "q"
    assert window.wait_key() is None and window.wait_click() is None


def test_the_torch_example_shows_its_detections(settings, torch):
    example = pathlib.Path(__file__).parents[2] / "examples/torch_detections.py"
    with subprocess.Popen([sys.executable, example]) as program:
        try:
            screen = Screen("Detections")

            def has_box_of_each_class():
                pixels = screen.grab()
                return pixels is not None and all(
                    (pixels == colour).all(axis=-1).sum() > 300
                    for colour in [(255, 165, 0), (0, 255, 255), (255, 0, 255)]
                )

            eventually(has_box_of_each_class, "the example's boxes")
            screen.press("ctrl+q")
            assert program.wait(PATIENCE) == 0
        finally:
            program.kill()


IMAGE = np.zeros((*SHAPE, 3), np.uint8)
BOX = [[1, 2, 3, 4]]


@pytest.mark.parametrize(
    ("image", "keywords", "error", "words"),
    [
        (np.zeros((3, 8, 4)), {}, ValueError, 'layout="HWC" or layout="CHW"'),
        (np.zeros((5, 8, 8)), {}, ValueError, 'layout="NHW"'),
        (np.zeros((0, 8)), {}, ValueError, "no pixels"),
        (np.zeros((8, 8), complex), {}, TypeError, "real numbers"),
        ([], {}, ValueError, "no images"),
        ([[1, 2], [3, 4]], {}, TypeError, "each image must be an array"),
        ([np.stack([IMAGE] * 2)], {}, ValueError, "a list holds single images"),
        ("title first", {}, TypeError, "an array first"),
        (IMAGE, {"order": "grb"}, ValueError, "order must be"),
        (IMAGE, {"masks": IMAGE}, TypeError, "no argument 'masks'.* mask,"),
        (IMAGE, {"boxes": np.zeros((2, 6))}, ValueError, r"\(N, 4\).*\(2, 6\)"),
        (IMAGE, {"boxes": [[1, 2, 3, 4], [1, 2]]}, ValueError, "a row of 2"),
        (IMAGE, {"boxes": [["a"] * 4]}, TypeError, "as numbers"),
        (IMAGE, {"boxes": BOX, "labels": ["a", "b"]}, ValueError, "labels has 2 entries"),
        (IMAGE, {"boxes": BOX, "labels": np.arange(3)}, ValueError, "labels has 3 entries"),
        (IMAGE, {"boxes": BOX, "colors": "reddish"}, ValueError, "colors takes"),
        (IMAGE, {"boxes": BOX, "colors": (0, 0, 300)}, ValueError, "colors takes"),
        (IMAGE, {"labels": ["a"]}, ValueError, "labels needs boxes"),
        (IMAGE, {"mask": IMAGE}, ValueError, "mask must be HW"),
        (IMAGE, {"mask": IMAGE[..., 0], "labels": ["a"]}, ValueError, "pass mask_labels"),
        ([IMAGE] * 2, {"boxes": BOX * 3}, ValueError, "an entry for each image"),
        (IMAGE, {"display_range": (1, 1)}, ValueError, "two different finite"),
        (IMAGE, {"display_range": (0, np.nan)}, ValueError, "two different finite"),
        (IMAGE, {"colormap": "jet"}, ValueError, "one of gray, turbo"),
    ],
)
def test_a_mistake_is_named_and_opens_no_window(image, keywords, error, words):
    with pytest.raises(error, match=words):
        blitlens.imshow(image, "mistake", **keywords)
    assert not blitlens.Window("mistake").is_open
