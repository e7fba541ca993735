"""Times blitlens, torchcodec and PyNvVideoCodec on the work of blitlens-reader-speed.

Each library has a process of its own, so that a crash or a hang costs only its own figures. As for
VideoReader, the frames are RGB on the GPU, opening the file is timed, and a warm-up has started
CUDA and the library. Blitlens's last frame is compared with a software decoder's. The peers round
colours differently, so theirs is checked only for being a picture on the GPU.
"""

import importlib
import itertools
import multiprocessing
import signal
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

# The first so many frames in order, or a list of frames.
Reading = int | list[int]

LIBRARIES = ["torchcodec", "PyNvVideoCodec"]
TIME_LIMIT_S = 60
BATCH = 8


def read_with_blitlens(file: str, reading: Reading, on_done: Callable[[int, Any], None]) -> None:
    blitlens, torch = importlib.import_module("blitlens"), importlib.import_module("torch")
    with blitlens.VideoReader(file, device="cuda", decoder="nvdec") as video:
        if isinstance(reading, int):
            count = 0
            for frame in itertools.islice(video, reading):
                last = torch.from_dlpack(frame)
                count += 1
            number = count - 1
        else:
            frames = torch.from_dlpack(video[reading])
            count, last, number = len(frames), frames[-1], reading[-1]
        on_done(count, last)
        if video.parallel_failure:
            raise RuntimeError(f"one decoder went on alone: {video.parallel_failure}")
    with blitlens.VideoReader(file, device="cpu") as reference:
        if (torch.from_dlpack(reference[number]).short() - last.cpu()).abs().max() > 1:
            raise RuntimeError(f"frame {number} has the wrong pixels")


def read_with_torchcodec(file: str, reading: Reading, on_done: Callable[[int, Any], None]) -> None:
    decoder = importlib.import_module("torchcodec.decoders").VideoDecoder(file, device="cuda")
    if isinstance(reading, int):
        count = 0
        for first in range(0, reading, BATCH):
            frames = decoder[first : min(first + BATCH, reading)]
            count += len(frames)
    else:
        frames = decoder.get_frames_at(reading).data
        count = len(frames)
    on_done(count, frames[-1])
    if decoder.cpu_fallback:
        raise RuntimeError(str(decoder.cpu_fallback))


def read_with_pynv(file: str, reading: Reading, on_done: Callable[[int, Any], None]) -> None:
    nvc = importlib.import_module("PyNvVideoCodec")
    rgb = nvc.OutputColorType.RGB
    if not isinstance(reading, int):
        decoder = nvc.SimpleDecoder(file, output_color_type=rgb)
        frames = decoder.get_batch_frames_by_index(reading)
        on_done(len(frames), frames[-1])
        return
    decoder = nvc.ThreadedDecoder(file, 4 * BATCH, output_color_type=rgb)
    try:
        count = 0
        while count < reading:
            frames = decoder.get_batch_frames(min(BATCH, reading - count))
            if not frames:
                raise RuntimeError(f"it stopped after {count} frames")
            count += len(frames)
        on_done(count, frames[-1])
    finally:
        decoder.end()


READERS = {
    "blitlens": read_with_blitlens,
    "torchcodec": read_with_torchcodec,
    "PyNvVideoCodec": read_with_pynv,
}


def load(library: str) -> None:
    importlib.import_module(library)
    importlib.import_module("torch")


def measure(library: str, file: str, reading: Reading) -> float:
    signal.alarm(TIME_LIMIT_S)  # which ends the process, even inside a library's call
    try:
        torch = importlib.import_module("torch")
        read = READERS[library]
        torch.zeros(1, device="cuda")
        read(file, [0], lambda *_: torch.cuda.synchronize())
        wanted = reading if isinstance(reading, int) else len(reading)
        seconds = 0.0

        def on_done(count: int, last: Any) -> None:  # noqa: ANN401
            nonlocal seconds
            torch.cuda.synchronize()
            seconds = time.perf_counter() - began
            if count != wanted:
                raise RuntimeError(f"it gave {count} of {wanted} frames")
            picture = torch.from_dlpack(last)
            if not picture.is_cuda or 3 not in picture.shape or picture.min() == picture.max():
                raise RuntimeError("its last frame is not an RGB picture on the GPU")

        began = time.perf_counter()
        read(file, reading, on_done)
        return wanted / seconds
    except Exception as error:  # a library's own exception class may not survive pickling
        raise RuntimeError(f"{type(error).__name__}: {error}") from None
    finally:
        signal.alarm(0)


class PythonReader:
    """Starts importing its library at once. The GPU is not touched until the first measurement."""

    def __init__(self, library: str) -> None:
        self.library = library
        self._process = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
        self.loaded = self._process.submit(load, library)

    def frames_per_second(self, file: str, reading: Reading) -> float:
        """Raises an exception if the library is missing, fails or runs out of time."""
        self.loaded.result()
        return self._process.submit(measure, self.library, file, reading).result()
