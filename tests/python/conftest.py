"""Fixtures that run a test once for each array library.

A library that is not installed is left out, and so is a GPU that is not there. BLITLENS_FRAMEWORKS
changes that: it is a comma-separated list of names from FRAMEWORKS, and exactly those are used, so
that a missing one fails.
"""

import functools
import importlib
import importlib.util
import os
import subprocess
import sys
import textwrap

import numpy as np
import pytest

# JAX would otherwise take most of the GPU's memory as it starts.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
# Streams that share a hardware queue wait for each other, and by default there are only eight.
os.environ.setdefault("CUDA_DEVICE_MAX_CONNECTIONS", "32")

FRAMEWORKS = ["numpy", "torch", "jax", "torch-cuda", "cupy", "jax-cuda"]


class Framework:
    """An array library on one device, which is "cpu" or "cuda"."""

    def __init__(self, name):
        self.name = name
        self.library = name.removesuffix("-cuda")
        self.device = "cuda" if on_gpu(name) else "cpu"
        self.is_mutable = self.library != "jax"
        self.module = importlib.import_module(self.library)

    def array(self, values):
        """Copies a NumPy array into the library."""
        values = np.array(values, order="C")
        if self.library == "torch":
            return self.module.from_numpy(values).to(self.device)
        if self.library == "jax":
            self.module.config.update("jax_enable_x64", True)
            return self.module.device_put(values, self.module.devices(self.device)[0])
        return self.module.asarray(values)

    def from_dlpack(self, array):
        """Takes any array into the library, without a copy."""
        return (self.module.numpy if self.library == "jax" else self.module).from_dlpack(array)

    def numpy(self, array):
        """Copies an array of the library, or one of Blitlens's on the same device, into NumPy."""
        if type(array).__module__.startswith("blitlens"):
            array = self.from_dlpack(array)
        if self.library == "torch":
            return array.detach().cpu().numpy().copy()
        return array.get() if self.library == "cupy" else np.array(array)


@functools.cache
def chosen_frameworks():
    if listed := os.environ.get("BLITLENS_FRAMEWORKS"):
        names = listed.split(",")
        if unknown := set(names) - set(FRAMEWORKS):
            raise pytest.UsageError(f"BLITLENS_FRAMEWORKS has unknown names: {sorted(unknown)}")
        return names
    has_gpu = os.path.exists("/dev/nvidiactl")
    return [
        name
        for name in FRAMEWORKS
        if importlib.util.find_spec(name.removesuffix("-cuda")) and (has_gpu or not on_gpu(name))
    ]


def on_gpu(name):
    return name == "cupy" or name.endswith("-cuda")


def framework_or_skip(name):
    if name not in chosen_frameworks():
        pytest.skip(f"needs {name}")
    return Framework(name)


@pytest.fixture(params=chosen_frameworks())
def framework(request):
    """Each array library, on each device."""
    return Framework(request.param)


@pytest.fixture(params=[name for name in FRAMEWORKS if on_gpu(name)])
def gpu_framework(request):
    """Each array library, on the GPU."""
    return framework_or_skip(request.param)


@pytest.fixture
def torch():
    """The torch module, for work on the CPU."""
    return framework_or_skip("torch").module


@pytest.fixture
def torch_cuda():
    """The torch module, with a GPU."""
    return framework_or_skip("torch-cuda").module


@pytest.fixture
def cupy():
    return framework_or_skip("cupy").module


@pytest.fixture
def jax_cuda():
    """The jax module, with a GPU."""
    return framework_or_skip("jax-cuda").module


@pytest.fixture
def run_python():
    """Runs code in a new interpreter, checks that it ends well, and returns what it printed."""

    def run(code, *arguments, **environment):
        done = subprocess.run(
            [sys.executable, "-c", textwrap.dedent(code), *map(str, arguments)],
            env=os.environ | environment,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    """Gives the viewers settings of their own, with no overlay on the picture."""
    folder = tmp_path_factory.mktemp("settings")
    (folder / "Blitlens").mkdir()
    (folder / "Blitlens/Blitlens.conf").write_text("[General]\nversion=1\noverlay=false\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(folder))
        if not os.path.exists("/dev/nvidiactl"):  # so that the viewer compiles no OpenCL kernels
            patch.setenv("OCL_ICD_VENDORS", str(folder / "none"))
        yield
    importlib.import_module("blitlens").close_windows()
