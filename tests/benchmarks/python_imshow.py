"""python_imshow.py WIDTHxHEIGHT

Prints the median milliseconds for which `blitlens.imshow` of a CUDA tensor holds its caller, and
the same for `.cpu().numpy()`. Each is timed back to back, and at 60 calls a second, where the
viewer takes every picture and the caller's caches have gone cold. torch's own `clone` shows what
queueing any copy costs then. Other percentiles go to stderr.
"""

import statistics
import sys
import time
from collections.abc import Callable
from functools import partial

import torch

import blitlens

CALLS = {"back to back": 300, "60 a second": 90}
DOWNLOADS = 20
VIEWER_START_S = 2


def milliseconds_of(call: Callable[[], object], count: int, interval_s: float) -> list[float]:
    times = []
    began = time.perf_counter()
    for number in range(count):
        if (wait := began + number * interval_s - time.perf_counter()) > 0:
            time.sleep(wait)
        before = time.perf_counter()
        call()
        times.append(1000 * (time.perf_counter() - before))
    torch.cuda.synchronize()
    return times


def report(name: str, times: list[float]) -> None:
    print(f"{name}: {statistics.median(times):.4f}", flush=True)
    slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
    mean = statistics.fmean(times)
    print(f"{name}: mean {mean:.3f}, 95% {slow:.3f}, most {max(times):.3f}", file=sys.stderr)


def download(tensor: torch.Tensor) -> object:
    return tensor.cpu().numpy()


def main() -> None:
    width, height = map(int, sys.argv[1].split("x"))
    tensors = {
        "uint8 HWC": torch.randint(256, (height, width, 3), dtype=torch.uint8, device="cuda"),
        "float32 CHW": torch.rand(3, height, width, device="cuda"),
    }
    paces = {"back to back": 0.0, "60 a second": 1 / 60}
    # The downloads go first, so that no viewer competes with them for the GPU.
    for name, tensor in tensors.items():
        download(tensor)
        for pace, interval_s in paces.items():
            times = milliseconds_of(partial(download, tensor), DOWNLOADS, interval_s)
            report(f"download, {name}, {pace}", times)

    window = blitlens.imshow(tensors["uint8 HWC"], title="benchmark")
    try:
        time.sleep(VIEWER_START_S)
        for name, tensor in tensors.items():
            show = partial(blitlens.imshow, tensor, title="benchmark")
            milliseconds_of(show, 30, 1 / 60)  # allocates the shared buffers
            for pace, interval_s in paces.items():
                report(f"imshow, {name}, {pace}", milliseconds_of(show, CALLS[pace], interval_s))
            report(f"clone, {name}, 60 a second", milliseconds_of(tensor.clone, 30, 1 / 60))
        if not window.is_open:
            sys.exit("the viewer has closed")
    finally:
        window.close()


if __name__ == "__main__":
    main()
