"""Lets an interpreter that was started with a sanitizer's runtime preloaded start other programs.

The viewer has a runtime of its own, and must not inherit this one. A new interpreter needs it, and
so is started through the same launcher.
"""

import os
import sys

if launcher := os.environ.pop("BLITLENS_PYTHON_LAUNCHER", None):
    del os.environ["LD_PRELOAD"]
    sys.executable = launcher
