"""Tests play, mostly by what the real viewer puts on the X display."""

import os
import signal
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from clips import ffmpeg
from desktop import Screen, eventually, xdotool

import blitlens

SHAPE = (48, 60)
ERROR_COLOUR = (0xFF, 0x7A, 0x90)
NAME = f"play-{os.getpid()}.mp4"

pytestmark = pytest.mark.usefixtures("settings")


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """Each frame differs. NVDEC needs at least this size."""
    path = tmp_path_factory.mktemp("play") / NAME
    source = ["-f", "lavfi", "-i", "testsrc2=s=240x192:r=5", "-frames:v", "8"]
    ffmpeg(*source, "-pix_fmt", "yuv420p", path)
    return path


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Makes a shell command the viewer."""

    def use(command):
        script = tmp_path / "viewer"
        script.write_text(f"#!/bin/sh\n{command}\n")
        script.chmod(0o700)
        monkeypatch.setenv("BLITLENS_VIEWER", str(script))

    return use


def has_window():
    return bool(xdotool("search", "--onlyvisible", "--name", f"^{NAME} "))


def shows_an_error(screen):
    pixels = screen.grab()
    return pixels is not None and (pixels == ERROR_COLOUR).all(axis=-1).sum() > 20


def play_for(user, *arguments, **keywords):
    """Plays on this thread while `user(screen)` runs on another, and then quits the viewer."""

    def use_and_quit():
        screen = Screen(NAME)
        try:
            user(screen)
        finally:
            screen.press("ctrl+q")
            eventually(lambda: not has_window(), "the window's end")

    with ThreadPoolExecutor() as pool:
        using = pool.submit(use_and_quit)
        try:
            blitlens.play(*arguments, **keywords)
        finally:
            using.result()


def test_shows_the_results_and_then_raises_the_functions_exception(clip, framework):
    frames = [np.asarray(frame) for frame in blitlens.VideoReader(clip, "cpu")]
    tolerance = 2 if framework.device == "cuda" else 1
    inputs = {}

    def detect(frame, number):
        assert threading.current_thread() is threading.main_thread()
        inputs[number] = frame = framework.from_dlpack(frame)
        small = frame[::4, ::4]
        if number == 1:
            planes = framework.array(framework.numpy(small).transpose(2, 0, 1) / np.float32(255))
            mask = framework.array(np.ones((2, 2), bool))
            return blitlens.Annotated(
                planes, layout="CHW", order="bgr", mask=mask, mask_colors=(0, 0, 255)
            )
        if number == 2:
            raise KeyError("<b>no cat</b>")
        return 255 - small

    def user(screen):
        screen.expect(255 - frames[0][::4, ::4], "the first result", tolerance)
        screen.press("Right")
        blended = (frames[1][::4, ::4, ::-1] + np.array([0, 0, 255])) / 2
        screen.expect(blended, "the annotated result", tolerance + 1)
        screen.press("End")
        screen.expect(255 - frames[7][::4, ::4], "the last result", tolerance)
        screen.press("Home", "Right", "Right")
        eventually(lambda: shows_an_error(screen), "the message")

    with pytest.raises(KeyError, match="no cat") as raised:
        play_for(user, clip, detect, device=framework.device, numbered=True, paused=True)
    assert traceback.extract_tb(raised.tb)[-1].name == "detect"
    assert sorted(inputs) == [0, 1, 2, 7]
    for number, kept in inputs.items():
        assert np.abs(framework.numpy(kept).astype(int) - frames[number]).max() < tolerance


def test_ctrl_c_in_the_function_closes_the_window(clip):
    def interrupted(frame):
        if has_window():  # it gets its title with the first picture
            signal.raise_signal(signal.SIGINT)
        return frame

    with pytest.raises(KeyboardInterrupt):
        blitlens.play(clip, interrupted, device="cpu")
    eventually(lambda: not has_window(), "the window's end")


def test_ctrl_c_ends_the_wait_for_a_frame(clip, stand_in, tmp_path):
    hung_up = tmp_path / "hung-up"
    watch = "import select; p = select.poll(); p.register(3, select.POLLRDHUP); assert p.poll(9999)"
    stand_in(f"kill -INT $PPID; '{sys.executable}' -S -c '{watch}' && touch '{hung_up}'")
    with pytest.raises(KeyboardInterrupt):
        blitlens.play(clip, print, device="cpu")
    eventually(hung_up.exists, "the end of the connection")


def test_a_viewer_that_crashes_is_an_error(clip, stand_in):
    stand_in("kill -USR1 $$")
    with pytest.raises(RuntimeError, match=f"died of signal {signal.SIGUSR1.value}"):
        blitlens.play(clip, print, device="cpu")


def test_a_mistake_raises_before_a_window_opens(clip, stand_in, tmp_path):
    stand_in("exit 1")
    with pytest.raises(FileNotFoundError):
        blitlens.play(tmp_path / "absent.mp4", print, device="cpu")
    with pytest.raises(TypeError, match="must be a function"):
        blitlens.play(clip, "invert")
    with pytest.raises(ValueError, match="device must be"):
        blitlens.play(clip, print, device="gpu")


def test_waits_for_a_slow_kernel_of_the_function(clip, torch_cuda):
    torch, side = torch_cuda, torch_cuda.cuda.Stream()
    first = np.asarray(blitlens.VideoReader(clip, "cpu")[0])

    def slow(frame):
        frame = torch.from_dlpack(frame)
        assert frame.is_cuda
        result = torch.zeros((*SHAPE, 3), dtype=torch.uint8, device="cuda")
        torch.cuda._sleep(1_000_000_000)
        return result.copy_(frame[::4, ::4])

    def user(screen):
        screen.expect(first[::4, ::4], tolerance=2)

    with torch.cuda.stream(side):
        play_for(user, clip, slow, paused=True)


def test_a_script_that_ends_with_imshow_leaves_its_picture(torch_cuda, run_python):
    title = f"last-{os.getpid()}"
    script = """
        import sys, torch, blitlens
        image = torch.full((48, 60, 3), 50, dtype=torch.uint8, device="cuda")
        for _ in range(2):
            blitlens.imshow(image.add_(0), sys.argv[1])
        torch.cuda._sleep(4_000_000_000)
        blitlens.imshow(image.add_(100), sys.argv[1])
        assert not torch.cuda.current_stream().query()
    """
    run_python(script, title)
    screen = Screen(title)
    try:
        screen.expect(np.full(SHAPE, 150))
    finally:
        screen.press("ctrl+q")
