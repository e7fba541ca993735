"""The package among threads, forks and other libraries, and at the interpreter's exit."""

import importlib.util
import subprocess
import sys

import pytest


def test_it_loads_no_library_releases_the_gil_forks_and_exits_cleanly(run_python, tmp_path):
    program = """
        import os, sys, threading
        import blitlens

        assert not {"numpy", "torch", "cupy", "jax"} & set(sys.modules)
        assert "libQt" not in open("/proc/self/maps").read()
        image = memoryview(bytearray(range(256)) * 256).cast("B", (256, 256))
        blur = blitlens.Filters("box:size=5")
        result = blur(image)
        held = result.__dlpack__(), memoryview(result)

        writer = blitlens.VideoWriter(sys.argv[1], codec="ffv1")
        writer.write(image)
        if os.fork() == 0:
            sys.exit(bytes(blur(image)) != bytes(result))
        assert os.wait()[1] == 0 and not os.path.exists(sys.argv[1])
        writer.close()
        assert os.path.getsize(sys.argv[1]) > 0

        # The interpreter no longer switches threads itself, so this one gets on only if the other
        # releases the GIL. That thread is still at work when the interpreter exits.
        def work():
            while True:
                blur(image)

        sys.setswitchinterval(1000)
        threading.Thread(target=work, daemon=True).start()
        print("done")
    """
    assert run_python(program, tmp_path / "out.mkv") == "done\n"


def test_a_crash_leaves_no_file(tmp_path):
    program = (
        "import blitlens, sys; writer = blitlens.VideoWriter(sys.argv[1], codec='ffv1');"
        "writer.write(memoryview(bytes(256)).cast('B', (16, 16))); 1 / 0"
    )
    command = [sys.executable, "-c", program, tmp_path / "out.mkv"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 1
    assert done.stderr.endswith("ZeroDivisionError: division by zero\n")
    assert not list(tmp_path.iterdir())


NEIGHBOURS = {
    "cv2": "import cv2; assert cv2.blur(cv2.UMat(8, 8, 0), (3, 3)).get().shape == (8, 8)",
    "PySide6": "from PySide6 import QtWidgets; app = QtWidgets.QApplication(['', *OFFSCREEN])",
    "torch": "import torch; assert (torch.ones(99, 99) @ torch.ones(99, 99)).min() == 99",
}


@pytest.mark.parametrize("is_first", [True, False], ids=["first", "last"])
def test_it_works_beside_libraries_that_bring_their_own_qt_and_ffmpeg(run_python, is_first):
    neighbours = [code for name, code in NEIGHBOURS.items() if importlib.util.find_spec(name)]
    if not neighbours:
        pytest.skip(f"needs one of {', '.join(NEIGHBOURS)}")
    ours = [
        "import blitlens",
        "image = blitlens.Filters('invert')(memoryview(bytes(64)).cast('B', (8, 8)))",
        "assert bytes(image) == 64 * b'\\xff'",
    ]
    lines = [
        "OFFSCREEN = ['-platform', 'offscreen']",
        *(ours + neighbours if is_first else neighbours + ours),
        "window = blitlens.imshow(image)",
        "print(window.wait(timeout=3))",  # this raises an exception if the viewer fails to start
        "window.close()",
    ]
    assert run_python("\n".join(lines)) == "False\n"
