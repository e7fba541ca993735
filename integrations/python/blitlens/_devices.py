"""Reads the `device` argument."""

import os
import re

from . import _native

_IMPORTING_PROCESS = os.getpid()
_FORK_ADVICE = (
    'CUDA cannot be used in a forked process once its parent has used it. Pass device="cpu", or '
    'start the process with "spawn", as in DataLoader(..., multiprocessing_context="spawn")'
)


def cuda_ordinal(device: str) -> int | None:
    """The CUDA device that the name selects, or None for the CPU."""
    if not re.fullmatch(r"auto|cpu|cuda(:\d{1,4})?", device):
        raise ValueError(f'device must be "auto", "cpu", "cuda" or "cuda:N", not {device!r}')
    if device.startswith("cuda:"):
        return int(device.removeprefix("cuda:"))
    if device == "cuda" or (device == "auto" and _native.count_cuda_devices()):
        require_cuda()
        return _native.current_cuda_device()
    return None


def require_cuda() -> None:
    """Explains a failure that is due to a fork. The library explains the others."""
    if os.getpid() != _IMPORTING_PROCESS and not _native.count_cuda_devices():
        raise RuntimeError(f"no CUDA device is usable. {_FORK_ADVICE}")
