"""Sees and operates a viewer's window on the X display, as a user would."""

import ctypes
import functools
import subprocess
import time

import numpy as np

PATIENCE = 60
BACKGROUND = (14, 15, 18)


class XImage(ctypes.Structure):
    _fields_ = [
        *((name, ctypes.c_int) for name in ("width", "height", "xoffset", "format")),
        ("data", ctypes.POINTER(ctypes.c_uint8)),
        ("bit_layout", ctypes.c_int * 5),
        ("bytes_per_line", ctypes.c_int),
    ]


# Xlib's own handler would end the process when a window changes during a request.
IGNORE_ERROR = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)(lambda *_: 0)


@functools.cache
def xlib_and_display():
    xlib = ctypes.CDLL("libX11.so.6")
    xlib.XOpenDisplay.restype = ctypes.c_void_p
    xlib.XGetImage.restype = ctypes.POINTER(XImage)
    xlib.XSetErrorHandler(IGNORE_ERROR)
    display = xlib.XOpenDisplay(None)
    assert display, "there is no X display"
    return xlib, ctypes.c_void_p(display)


def xdotool(*arguments):
    command = ["xdotool", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE).stdout


def eventually(condition, what):
    """Returns the first true result of `condition`."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"{what() if callable(what) else what} did not happen"
        time.sleep(0.05)
    return result


class Screen:
    """The window with a title, in which a picture that is narrower than the window is fitted."""

    def __init__(self, title):
        found = eventually(
            lambda: xdotool("search", "--onlyvisible", "--name", f"^{title} ").split(), title
        )
        self.id = int(found[-1])

    def grab(self):
        """The whole window as RGB, or None while it changes."""
        xlib, display = xlib_and_display()
        window = ctypes.c_ulong(self.id)
        xlib.XRaiseWindow(display, window)
        root, numbers = ctypes.c_ulong(), [ctypes.c_int() for _ in range(6)]
        xlib.XGetGeometry(display, window, *map(ctypes.byref, [root, *numbers]))
        width, height, all_planes, z_pixmap = *numbers[2:4], ctypes.c_ulong(-1), 2
        image = xlib.XGetImage(display, window, 0, 0, width, height, all_planes, z_pixmap)
        if not image:
            return None
        shape = (height.value, image.contents.bytes_per_line // 4, 4)
        pixels = np.ctypeslib.as_array(image.contents.data, shape)[:, : width.value, 2::-1].copy()
        xlib.XDestroyImage(image)
        return pixels

    def picture(self, shape):
        """The screen's pixels that show a picture of this shape, and their left and top."""
        pixels = self.grab()
        rows = [] if pixels is None else np.flatnonzero((pixels[:, 2] == BACKGROUND).all(axis=-1))
        if len(rows) == 0:
            return None, 0, 0
        top, height = rows[0], rows[-1] + 1 - rows[0]
        width = round(height * shape[1] / shape[0])
        left = (pixels.shape[1] - width + 1) // 2
        return pixels[top : top + height, left : left + width], left, top

    def samples(self, shape):
        """The colour at the centre of each pixel of the picture."""
        pixels = self.picture(shape)[0]
        if pixels is None:
            return np.full((*shape[:2], 3), -1000)
        rows, columns = (
            ((np.arange(count) + 0.5) * length / count).astype(int)
            for count, length in zip(shape[:2], pixels.shape[:2], strict=True)
        )
        return pixels[np.ix_(rows, columns)].astype(int)

    def expect(self, expected, what="the picture", tolerance=1):
        """Waits for an RGB or grey picture. Its rim, where the viewer's tags lie, is ignored."""
        expected = np.atleast_3d(expected)

        def error():
            return np.abs(self.samples(expected.shape) - expected)[8:-8, 8:-8].max()

        eventually(lambda: error() <= tolerance, lambda: f"{what}, off by {error()},")

    def press(self, *keys):
        self.focus()
        xdotool("key", *keys)

    def point_at(self, x, y, shape):
        pixels, left, top = self.picture(shape)
        scale = len(pixels) / shape[0]
        self.focus()
        xdotool(
            "mousemove",
            "--window",
            self.id,
            int(left + (x + 0.5) * scale),
            int(top + (y + 0.5) * scale),
        )

    def focus(self):
        xdotool("windowraise", self.id, "windowfocus", "--sync", self.id)
