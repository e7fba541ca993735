"""Shows, reads, filters and writes images and video, on the CPU or on a CUDA device.

Arrays of NumPy, torch, CuPy and JAX go in as they are. Results are `Array` objects, which each of
those libraries takes with its `from_dlpack`. Device memory is never downloaded on the way.
"""

from ._filters import FilterInfo, Filters, ParameterInfo
from ._imshow import Click, Key, Window, close_windows, imshow, wait
from ._native import Array, __version__
from ._play import Annotated, play
from ._reader import DamageWarning, VideoReader
from ._writer import VideoWriter

__all__ = [
    "Annotated",
    "Array",
    "play",
    "Click",
    "DamageWarning",
    "FilterInfo",
    "Filters",
    "Key",
    "ParameterInfo",
    "VideoReader",
    "VideoWriter",
    "Window",
    "__version__",
    "close_windows",
    "imshow",
    "wait",
]
