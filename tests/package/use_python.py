"""use_python.py VIDEO: uses each part of an installed package, with no other package at hand."""

import importlib.metadata
import importlib.util
import sys
import tempfile
from pathlib import Path

import blitlens


def pixels(array: blitlens.Array) -> bytes:
    return memoryview(array).tobytes()


package = Path(blitlens.__file__).parent
assert package.is_relative_to(sys.prefix), package
assert importlib.util.find_spec("numpy") is None
assert importlib.metadata.version("blitlens") == blitlens.__version__
assert (package / "py.typed").exists() and (package / "_native.pyi").exists()

frame = blitlens.VideoReader(sys.argv[1], device="cpu")[3][:48, :64]
inverted = blitlens.Filters("invert")(frame)
assert pixels(inverted) == bytes(255 - level for level in pixels(frame))

with tempfile.TemporaryDirectory() as folder:
    file = Path(folder, "inverted.mkv")
    with blitlens.VideoWriter(file, fps=30, codec="ffv1") as writer:
        writer.write(inverted)
    assert pixels(blitlens.VideoReader(file, device="cpu")[0]) == pixels(inverted)

# This raises an exception if the viewer is not found, or fails as it starts.
window = blitlens.imshow(inverted, title="installed")
try:
    assert not window.wait(timeout=3)
finally:
    window.close()
assert "libQt" not in Path("/proc/self/maps").read_text(encoding="utf-8")
