"""Tests VideoReader. FFmpeg and NumPy give the expected pixels."""

import os
import pickle
import struct
import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np
import pytest
from clips import ffmpeg

import blitlens

FRAMES, HEIGHT, WIDTH = 24, 144, 176


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """H.264 with B-frames and three GOPs."""
    path = tmp_path_factory.mktemp("reader") / "clip.mp4"
    source = f"testsrc2=s={WIDTH}x{HEIGHT}:r=25"
    encoding = ["-c:v", "libx264", "-preset", "veryfast", "-g", 8, "-pix_fmt", "yuv420p"]
    ffmpeg(
        "-f", "lavfi", "-i", source, "-frames:v", FRAMES, *encoding, "-movflags", "faststart", path
    )
    return path


@pytest.fixture(scope="module")
def frames(clip):
    """The clip's frames, from the plainest use of the reader."""
    pixels = np.stack([np.asarray(frame) for frame in blitlens.VideoReader(clip, "cpu")])
    assert pixels.shape == (FRAMES, HEIGHT, WIDTH, 3)
    return pixels


def agree(framework, array, expected):
    """NVDEC's frames are converted on the GPU, which may round differently."""
    actual = framework.numpy(array)
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    error = np.abs(actual.astype(int) - expected).max(initial=0)
    return error <= (1 if framework.device == "cuda" else 0)


def test_frames_are_ffmpegs_in_rgb(clip, frames):
    scale = "scale=flags=bilinear+accurate_rnd+full_chroma_int"
    exact = ["-vf", f"{scale}:in_h_chr_pos=0:in_v_chr_pos=128,format=yuv444p,{scale}"]
    raw = ffmpeg("-i", clip, *exact, "-pix_fmt", "rgb24", "-f", "rawvideo", "-")
    expected = np.frombuffer(raw, np.uint8).reshape(frames.shape).astype(int)
    errors = [[np.abs(theirs - ours).mean() for theirs in expected] for ours in frames]
    assert np.argmin(errors, axis=1).tolist() == list(range(FRAMES))
    assert np.min(errors, axis=1).max() < 0.5


def test_every_kind_of_index(framework, clip, frames):
    video = blitlens.VideoReader(clip, device=framework.device)
    assert isinstance(video, Sequence)
    assert (len(video), video.fps, video.width, video.height) == (FRAMES, 25, WIDTH, HEIGHT)
    assert video.device == video[0].device == ("cpu" if framework.device == "cpu" else "cuda:0")
    assert (video.why_not_nvdec == "") == (framework.device == "cuda")
    consecutive = [np.s_[:5], np.s_[5:10], np.s_[10:99]]
    mask = np.arange(FRAMES) % 5 == 0
    keys = [7, -1, np.int64(3), np.s_[10:20:2], np.s_[::-7], np.s_[5:5], [20, 7, 7, -2], [], mask]
    for key in [*keys, *consecutive, range(2, 4)]:
        assert agree(framework, video[key], frames[key]), key
    for numbers in ([17, 0, 17], [4], 4):
        assert agree(framework, video[framework.array(numbers)], frames[numbers])


def test_bad_indices_and_arguments(clip, tmp_path):
    video = blitlens.VideoReader(clip, "cpu")
    video[FRAMES - 2]
    for key in ([FRAMES - 1, FRAMES], FRAMES, -FRAMES - 1, [0, FRAMES], 10**30, [True, False]):
        with pytest.raises(IndexError, match=str(FRAMES)):
            video[key]
    for key in (1.5, "1", (1, 2), [1.0], [[1]], None):
        with pytest.raises(TypeError):
            video[key]
    for name in ("device", "dtype", "layout", "channels", "decoder"):
        with pytest.raises(ValueError, match=f"{name} must be"):
            blitlens.VideoReader(clip, **{name: "other"})
    with pytest.raises((RuntimeError, ValueError), match=r"CUDA|driver|cuda:99"):
        blitlens.VideoReader(clip, device="cuda:99")
    with pytest.raises(ValueError, match="needs a CUDA device"):
        blitlens.VideoReader(clip, "cpu", decoder="nvdec")
    with pytest.raises(FileNotFoundError):
        blitlens.VideoReader(tmp_path / "absent.mp4", "cpu")


def test_iterators_are_independent_and_can_be_reversed(clip, frames):
    with blitlens.VideoReader(clip, "cpu") as video:
        first, second = iter(video), iter(video)
        next(second)
        for number, (one, next_one) in enumerate(zip(first, second, strict=False)):
            assert np.array_equal([one, next_one], frames[number : number + 2])
            if number == 10:
                assert np.array_equal(video[2], frames[2])
        assert number == FRAMES - 2
        kept = list(reversed(video))
        unfinished = iter(video)
        next(unfinished)
    assert np.array_equal(kept, frames[::-1])
    for use in (lambda: video[0], lambda: next(unfinished)):
        with pytest.raises(ValueError, match="closed"):
            use()


def test_a_number_over_the_rate_finds_that_frame_despite_rounded_times(tmp_path):
    path = tmp_path / "ntsc.mkv"
    with blitlens.VideoWriter(path, 30000 / 1001, codec="ffv1") as writer:
        writer.write(np.zeros((12, 16, 16, 1), np.uint8))
    video = blitlens.VideoReader(path, "cpu")
    assert [video.index_at(number / video.fps) for number in range(12)] == list(range(12))
    assert video.index_at(video.times[2] - 1e-4) == 1
    with pytest.raises(TypeError, match="seconds"):
        video.at("12")


def test_times_are_exact_at_a_variable_rate(tmp_path):
    path = tmp_path / "uneven.mkv"
    source = "testsrc2=s=64x48:r=10:d=0.4,setpts=N*N/10/TB"
    ffmpeg("-f", "lavfi", "-i", source, "-fps_mode", "passthrough", "-c:v", "ffv1", path)
    video = blitlens.VideoReader(path, "cpu")
    assert video.times == pytest.approx([0, 0.1, 0.4, 0.9])
    assert video.duration > 0.9
    assert [video.index_at(time) for time in (*video.times, 0.399)] == [0, 1, 2, 3, 1]
    assert np.array_equal(video.at(0.5), video[2])
    assert np.array_equal(video.at(np.array([0.9, 0.2])), video[[3, 1]])
    for time in (-1, video.duration, float("nan")):
        with pytest.raises(ValueError, match="no frame at"):
            video.at(time)


@pytest.mark.parametrize(
    ("matrix", "upright"),
    [
        ((0, 1, -1, 0), lambda batch: np.rot90(batch, -1, (1, 2))),
        ((-1, 0, 0, 1), lambda batch: batch[:, :, ::-1]),
        ((0, 1, 1, 0), lambda batch: batch.transpose(0, 2, 1, 3)),
    ],
    ids=["turned", "mirrored", "both"],
)
def test_frames_are_upright_in_both_layouts(framework, clip, frames, tmp_path, matrix, upright):
    data = bytearray(clip.read_bytes())
    a, b, c, d = (value << 16 for value in matrix)
    struct.pack_into(">5i", data, data.index(b"tkhd") + 44, a, b, 0, c, d)
    path = tmp_path / "turned.mp4"
    path.write_bytes(data)
    expected = upright(frames[[9, 1]])

    video = blitlens.VideoReader(path, framework.device)
    assert (video.height, video.width) == expected.shape[1:3]
    assert agree(framework, video[[9, 1]], expected)
    planar = blitlens.VideoReader(path, framework.device, layout="NCHW")
    assert agree(framework, planar[[9, 1]], expected.transpose(0, 3, 1, 2))
    assert agree(framework, planar[9], expected[0].transpose(2, 0, 1))
    assert planar[9].strides[-1] == 1


def test_deep_sources_keep_their_own_values(framework, tmp_path):
    generator = np.random.default_rng(1)
    words = generator.integers(0, 65536, (2, 5, 7, 4), np.uint16)
    (tmp_path / "words.raw").write_bytes(words.tobytes())
    floats = generator.normal(0, 1000, (2, 5, 7, 1)).astype(np.float32)
    (tmp_path / "floats.raw").write_bytes(floats.tobytes())

    def read(name, raw_format, **options):
        video = blitlens.VideoReader(
            tmp_path / name, framework.device, raw_size=(7, 5), raw_format=raw_format, **options
        )
        return framework.numpy(video[:]), video.bit_depth

    for actual, expected, depth in [
        (read("words.raw", "rgba64le", dtype=np.uint16), words[..., :3], 16),
        (read("words.raw", "rgba64le", dtype="source", channels="rgba"), words, 16),
        (read("floats.raw", "grayf32le", dtype="source", channels="gray"), floats, 32),
        (read("floats.raw", "grayf32le", dtype="float32"), floats.repeat(3, -1), 32),
    ]:
        np.testing.assert_array_equal(actual[0], expected, strict=True)
        assert actual[1] == depth
    fractions, _ = read("words.raw", "rgba64le", dtype="float32")
    np.testing.assert_allclose(fractions, words[..., :3] / 65535, atol=1e-6)


def test_a_change_of_size_is_refused_only_within_a_batch(tmp_path):
    for number, size in enumerate([(6, 4), (8, 2)]):
        header = b"P5 %d %d 255\n" % size
        (tmp_path / f"{number}.pgm").write_bytes(header + bytes([number] * size[0] * size[1]))
    video = blitlens.VideoReader(tmp_path / "%d.pgm", "cpu")
    with pytest.raises(ValueError, match=r"frame 0 is 6x4 .* frame 1 is 8x2"):
        video[:]
    assert [frame.shape for frame in video] == [(4, 6, 3), (2, 8, 3)]
    assert [frame.shape for frame in reversed(video)] == [(2, 8, 3), (4, 6, 3)]


def test_damage_is_a_warning_at_the_callers_line(clip, frames, tmp_path):
    path = tmp_path / "cut.mp4"
    path.write_bytes(clip.read_bytes()[: os.path.getsize(clip) * 2 // 3])
    video = blitlens.VideoReader(path, "cpu")
    with pytest.warns(blitlens.DamageWarning, match="cut.mp4: .*cut short") as caught:
        read = list(video)
    assert {warning.filename for warning in caught} == {__file__}
    assert 8 < len(read) == len(video) < FRAMES
    assert "cut short" in video.damage
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert np.array_equal(video[:8], frames[:8])


# Threads, signals and processes


def test_threads_share_a_reader(clip, frames):
    video = blitlens.VideoReader(clip, "cpu")
    keys = [3, [20, 1], np.s_[8:11], -1] * 3
    with ThreadPoolExecutor(4) as pool:
        for key, result in zip(keys, pool.map(video.__getitem__, keys), strict=True):
            assert np.array_equal(result, frames[key])


def test_a_live_input_iterates_and_close_ends_a_blocked_read(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(pipe, "r+b", buffering=0) as sender, ThreadPoolExecutor(1) as pool:
        sender.write(b"YUV4MPEG2 W64 H48 F25:1 Cmono XCOLORRANGE=FULL\n")
        for level in range(12):
            sender.write(b"FRAME\n" + bytes([level]) * 64 * 48)
        with blitlens.VideoReader(pipe, "cpu") as video:
            assert video.is_live and video
            assert (video.width, video.height) == (64, 48)
            for use in (len, pickle.dumps, lambda live: live[0], lambda live: live.duration):
                with pytest.raises(TypeError, match="live input"):
                    use(video)
            assert [np.asarray(next(iter(video)))[0, 0, 0] for _ in range(3)] == [0, 1, 2]
            rest = pool.submit(list, video)
            assert not wait([rest], timeout=0.1).done
        assert "closed" in str(rest.exception(timeout=60))


def test_a_pickled_reader_opens_the_same_file(clip, frames, monkeypatch):
    monkeypatch.chdir(clip.parent)
    with blitlens.VideoReader(clip.name, "cpu", layout="NCHW") as video:
        pickled = pickle.dumps(video)
    monkeypatch.chdir("/")
    assert np.array_equal(pickle.loads(pickled)[5], frames[5].transpose(2, 0, 1))


def test_fork_ctrl_c_and_exit(run_python, clip, tmp_path):
    os.mkfifo(pipe := tmp_path / "silent")
    code = """
        import os, signal, sys, threading, blitlens
        video = blitlens.VideoReader(sys.argv[1], "cpu")
        expected = [bytes(frame) for frame in blitlens.VideoReader(sys.argv[1], "cpu")]
        frames = iter(video)
        next(frames)
        if (child := os.fork()) == 0:
            signal.alarm(60)
            is_right = [bytes(frame) for frame in frames] == expected[1:]
            video.close()
            os._exit(0 if is_right else 1)
        assert os.waitpid(child, 0)[1] == 0
        assert [bytes(frame) for frame in frames] == expected[1:]

        def read_for_ever():
            while True:
                video[::5]
        # Opening a FIFO with no writer blocks. The timer then runs only if the GIL is released.
        for block in (lambda: blitlens.VideoReader(sys.argv[2], "cpu"), read_for_ever):
            try:
                threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
                block()
            except KeyboardInterrupt:
                print("interrupted")
        assert bytes(video[9]) == expected[9]

        threading.Thread(target=read_for_ever, daemon=True).start()
        video[0]
    """
    assert run_python(code, clip, pipe).split() == ["interrupted"] * 2


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_a_data_loader_collates_in_its_workers(torch, clip, frames, start):
    video = blitlens.VideoReader(clip, "cpu")
    video[3]
    loader = torch.utils.data.DataLoader(
        video, batch_size=10, num_workers=1, multiprocessing_context=start, timeout=100
    )
    assert np.array_equal(torch.cat(list(loader)), frames)


def test_a_forked_child_of_a_cuda_reader(torch_cuda, run_python, clip):
    code = """
        import os, signal, sys, blitlens
        chosen = blitlens.VideoReader(sys.argv[1], "cuda")
        automatic = blitlens.VideoReader(sys.argv[1])
        frame = chosen[5]
        expected = bytes(frame.cpu())
        if (child := os.fork()) == 0:
            signal.alarm(60)
            del frame
            try:
                chosen[0]
            except RuntimeError as error:
                print("spawn" in str(error), automatic.device, automatic[0].device, flush=True)
            os._exit(0)
        assert os.waitpid(child, 0)[1] == 0
        print(automatic.device, bytes(chosen[5].cpu()) == bytes(frame.cpu()) == expected)
    """
    assert run_python(code, clip).split() == ["True", "cpu", "cpu", "cuda:0", "True"]


def test_a_dropped_frame_is_not_reused_while_an_unnamed_stream_reads_it(torch_cuda, clip):
    torch = torch_cuda
    video = blitlens.VideoReader(clip, "cuda")
    expected = torch.cat(list(torch.utils.data.DataLoader(video, batch_size=10)))
    frame = torch.from_dlpack(video[0])
    copy = frame.clone().zero_()
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(1_000_000_000)
        copy.copy_(frame)
    del frame
    later = [video[number] for number in range(1, FRAMES)]
    torch.cuda.synchronize()
    assert torch.equal(copy, expected[0])
    assert torch.equal(torch.from_dlpack(later[-1]), expected[-1])
