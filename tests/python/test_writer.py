import gc
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from clips import ffmpeg

import blitlens

pytestmark = pytest.mark.filterwarnings("ignore:RGB is reduced")

FRAMES = np.random.default_rng(3).integers(0, 256, (5, 16, 24, 3), np.uint8)


def decoded(file, pixel_format="rgb24", dtype="uint8"):
    """The file's frames, according to ffmpeg."""
    output = ffmpeg("-i", file, "-f", "rawvideo", "-pix_fmt", pixel_format, "-")
    return np.frombuffer(output, dtype)


def test_any_layout_and_order_is_written_exactly(framework, tmp_path):
    file = tmp_path / "out.mkv"
    with blitlens.VideoWriter(file, fps=30, codec="ffv1") as writer:
        writer.write(framework.array(FRAMES[0]))
        writer.write(framework.array(FRAMES[1, ..., ::-1]), order="bgr")
        writer.write(blitlens.Filters()(framework.array(FRAMES[2:4].transpose(0, 3, 1, 2))))
        writer.write(FRAMES[4])
        assert not file.exists()
    assert (writer.closed, writer.frame_count) == (True, 5)
    assert "ffv1" in writer.encoder
    np.testing.assert_array_equal(decoded(file), FRAMES.ravel())
    with pytest.raises(ValueError, match="closed"):
        writer.write(FRAMES[0])


def test_depth_booleans_and_rate(tmp_path):
    depth = FRAMES[..., 0].astype(np.uint16) * 251
    with blitlens.VideoWriter(tmp_path / "d.mkv", Fraction(30000, 1001), codec="ffv1") as writer:
        writer.write(depth, layout="NHW")
    np.testing.assert_array_equal(decoded(tmp_path / "d.mkv", "gray16le", "<u2"), depth.ravel())
    assert blitlens.VideoReader(tmp_path / "d.mkv", device="cpu").fps == pytest.approx(30000 / 1001)

    mask = FRAMES[0, ..., 0] > 99
    with blitlens.VideoWriter(tmp_path / "mask%d.png") as writer:
        writer.write(mask)
    np.testing.assert_array_equal(decoded(next(tmp_path.glob("*.png")), "gray"), mask.ravel() * 255)


def test_an_exception_leaves_no_file_and_keeps_the_old_one(tmp_path):
    old = tmp_path / "old.mkv"
    old.write_bytes(b"old")
    for file in (old, tmp_path / "new.mkv"):
        with pytest.raises(TypeError), blitlens.VideoWriter(file, overwrite=True) as writer:
            writer.write(FRAMES)
            writer.write(FRAMES.astype(int))
    with pytest.raises(RuntimeError, match="no frame"):
        blitlens.VideoWriter(old, overwrite=True).close()
    assert (list(tmp_path.iterdir()), old.read_bytes()) == ([old], b"old")


@pytest.mark.parametrize("end", [KeyboardInterrupt, SystemExit])
def test_a_recording_that_is_ended_keeps_its_frames(tmp_path, end):
    file = tmp_path / "out.mkv"
    with pytest.raises(end), blitlens.VideoWriter(file, codec="ffv1") as writer:
        writer.write(FRAMES)
        raise end
    with (
        pytest.warns(UserWarning, match="not been replaced"),
        pytest.raises(end),
        blitlens.VideoWriter(file, codec="ffv1", overwrite=True) as writer,
    ):
        writer.write(FRAMES[0])
        raise end(1)
    np.testing.assert_array_equal(decoded(file), FRAMES.ravel())


def test_ctrl_c_keeps_the_frames_of_a_writer_that_is_never_closed(tmp_path):
    program = (
        "import sys, blitlens; writer = blitlens.VideoWriter(sys.argv[1], bitrate=2e6);"
        "writer.write(memoryview(bytes(256)).cast('B', (16, 16))); raise KeyboardInterrupt"
    )
    subprocess.run([sys.executable, "-c", program, tmp_path / "out.mp4"], timeout=120)
    assert len(blitlens.VideoReader(tmp_path / "out.mp4", "cpu")) == 1


def test_bad_requests(tmp_path):
    (tmp_path / "old.mkv").touch()
    with pytest.raises(FileExistsError) as caught:
        blitlens.VideoWriter(tmp_path / "old.mkv")
    assert caught.value.filename == str(tmp_path / "old.mkv")
    with pytest.raises(FileNotFoundError):
        blitlens.VideoWriter(tmp_path / "absent/out.mkv")
    with pytest.raises(FileNotFoundError):
        blitlens.VideoWriter(bytes(tmp_path) + b"/not utf-8 \xff/out.mkv")
    for options in ({"fps": 0}, {"codec": "absent"}, {"qp": -5}, {"pixel_format": "absent"}):
        with pytest.raises(ValueError):
            blitlens.VideoWriter(tmp_path / "no such file.mkv", **options)
    assert len(list(tmp_path.iterdir())) == 1


def test_notices_are_warnings_at_the_callers_line(tmp_path):
    with (
        pytest.warns(UserWarning, match="padded") as caught,
        blitlens.VideoWriter(tmp_path / "odd.mp4") as writer,
    ):
        writer.write(FRAMES[0, 1:, 1:])
    assert caught[0].filename == __file__


def test_a_forgotten_writer_finishes_its_file_where_it_began(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    writer = blitlens.VideoWriter("out.mkv", codec="ffv1")
    monkeypatch.undo()
    writer.write(FRAMES)
    with pytest.warns(ResourceWarning, match="unclosed"):
        del writer
        gc.collect()
    np.testing.assert_array_equal(decoded(tmp_path / "out.mkv"), FRAMES.ravel())
