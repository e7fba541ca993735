"""Ordering on the GPU. A slow kernel delays one side, so that a missing wait gives wrong pixels."""

import gc
import os
from pathlib import Path

import numpy as np
import pytest

import blitlens

SHAPE = (3, 256, 320)  # CHW, so that each call takes several kernels and scratch memory
STALL_CYCLES = 400_000_000  # about 200 ms

invert = blitlens.Filters("box:size=3", "invert")


class TorchStreams:
    def __init__(self, torch):
        self.module = torch

    def new(self):
        return self.module.cuda.Stream()

    def using(self, stream):
        return self.module.cuda.stream(stream)

    def handle(self, stream):
        return stream.cuda_stream

    def is_busy(self, stream):
        return not stream.query()

    def stall(self, cycles=STALL_CYCLES):
        self.module.cuda._sleep(cycles)

    def full(self, level):
        return self.module.full(SHAPE, level, dtype=self.module.uint8, device="cuda")

    def levels(self, array):
        """The array's different values, once the current stream has come this far."""
        return np.unique(self.module.from_dlpack(array).cpu().numpy()).tolist()

    def finish(self):
        self.module.cuda.synchronize()


class CupyStreams:
    def __init__(self, cupy):
        self.module = cupy
        self.spin = cupy.RawKernel(
            """extern "C" __global__ void spin(long long cycles) {
                 for (const long long start = clock64(); clock64() - start < cycles;) {}
               }""",
            "spin",
        )

    def new(self):
        return self.module.cuda.Stream(non_blocking=True)

    def using(self, stream):
        return stream

    def handle(self, stream):
        return stream.ptr

    def is_busy(self, stream):
        return not stream.done

    def stall(self, cycles=STALL_CYCLES):
        self.spin((1,), (1,), (np.int64(cycles),))

    def full(self, level):
        return self.module.full(SHAPE, level, np.uint8)

    def levels(self, array):
        return np.unique(self.module.from_dlpack(array).get()).tolist()

    def finish(self):
        self.module.cuda.Device().synchronize()


@pytest.fixture(params=["torch_cuda", "cupy"])
def gpu(request):
    """A library with streams. Loading a kernel waits for the device, so each has run once."""
    kind = TorchStreams if request.param == "torch_cuda" else CupyStreams
    streams = kind(request.getfixturevalue(request.param))
    streams.side, streams.other = streams.new(), streams.new()
    for stream in (streams.side, streams.other):
        with streams.using(stream):
            streams.stall(1)
            spare = [streams.full(0) for _ in range(4)]
            spare[0][...] = 1
            spare[1] += 1
            assert streams.levels(streams.module.from_dlpack(invert(spare[0])) + 1) == [255]
    del spare
    streams.finish()
    yield streams
    streams.finish()


def test_we_wait_for_the_producer_and_the_consumer_waits_for_us(gpu):
    with gpu.using(gpu.side):
        image = gpu.full(0)
        gpu.stall()
        image[...] = 7
        result = invert(image)
    with gpu.using(gpu.other):
        taken = gpu.module.from_dlpack(result)
        assert gpu.is_busy(gpu.side), "the host has waited"
        assert gpu.levels(taken) == [248]


def test_our_own_results_are_ordered_between_streams(gpu):
    with gpu.using(gpu.side):
        gpu.stall()
        first = invert(gpu.full(11))
    with gpu.using(gpu.other):
        second = blitlens.Filters()(first[:, 1:])
    assert np.unique(second.cpu()).tolist() == [244]


def test_an_input_may_be_overwritten_or_freed_at_once(gpu):
    with gpu.using(gpu.side):
        kept, freed = gpu.full(21), gpu.full(22)
        gpu.stall()
        results = invert(kept), invert(freed)
        kept[...] = 0
        del freed
        reused = [gpu.full(0) for _ in range(2)]
        assert [gpu.levels(each) for each in (*results, *reused)] == [[234], [233], [0], [0]]


def test_out_is_ready_for_the_callers_next_operation(gpu):
    with gpu.using(gpu.side):
        image, out = gpu.full(31), gpu.full(0)
        gpu.stall()
        invert(image, out=out)
        out += 1
        assert gpu.is_busy(gpu.side), "the host has waited"
        assert gpu.levels(out) == [225]


def test_a_results_memory_is_not_reused_while_any_stream_reads_it(gpu):
    first, second = gpu.full(41), gpu.full(42)
    taken = gpu.module.from_dlpack(invert(first))
    gpu.finish()
    with gpu.using(gpu.other):  # a stream that DLPack has never named
        gpu.stall()
        read = taken + 1
    del taken
    for _ in range(64):  # more than the pool holds back before it frees any
        later = invert(second)
    gpu.finish()
    assert (gpu.levels(read), gpu.levels(later)) == ([215], [213])


def test_a_busy_stream_does_not_delay_the_others(gpu):
    with gpu.using(gpu.side):
        image = gpu.full(51)
    with gpu.using(gpu.other):
        gpu.stall(4 * STALL_CYCLES)
    with gpu.using(gpu.side):
        for _ in range(3):
            assert gpu.levels(invert(image)) == [204]
    assert gpu.is_busy(gpu.other)


class OnlyDlpack:
    """An array of a library whose streams we cannot know."""

    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


class OnlyInterface:
    def __init__(self, array, stream):
        self.array = array
        self.__cuda_array_interface__ = array.__cuda_array_interface__ | {
            "version": 3,
            "stream": stream,
        }


def test_an_unknown_librarys_memory_is_held_until_we_have_read_it(gpu):
    with gpu.using(gpu.side):
        image = gpu.full(61)
    gpu.finish()
    gpu.stall()
    result = invert(OnlyDlpack(image))
    del image
    with gpu.using(gpu.side):
        reused = [gpu.full(0) for _ in range(4)]
    gpu.finish()
    assert (gpu.levels(result), gpu.levels(reused[0])) == ([194], [0])


def test_the_cuda_array_interface_is_ordered_both_ways(gpu):
    with gpu.using(gpu.side):
        image = gpu.full(0)
        gpu.stall()
        image[...] = 71
    with gpu.using(gpu.other):
        out = gpu.full(0)
        gpu.stall(2 * STALL_CYCLES)
        invert(OnlyInterface(image, gpu.handle(gpu.side)), out=out)
        result = invert(out)
    with gpu.using(gpu.side):
        image[...] = 0
    taken = gpu.module.asarray(OnlyInterface(result, result.__cuda_array_interface__["stream"]))
    assert gpu.levels(taken) == [71]


def test_jax_is_ordered_both_ways(jax_cuda, torch_cuda):
    jnp = jax_cuda.numpy
    torch = TorchStreams(torch_cuda)
    ones = jnp.ones((8192, 8192), jnp.float32)

    @jax_cuda.jit
    def slow(matrix, level):
        for _ in range(5):
            matrix = jnp.matmul(matrix, matrix, precision="highest") / 8192
        return jnp.full(SHAPE, matrix.min() * level).astype(jnp.uint8)

    plus_one = jax_cuda.jit(lambda image: image + 1)
    for level in (80, 81, 82):  # the first round compiles
        taken = jnp.from_dlpack(invert(slow(ones, level)))
        assert np.unique(plus_one(taken)).tolist() == [256 - level]

        image = slow(ones, level).block_until_ready()
        with torch.using(torch.new()):
            torch.stall()
            result = invert(image)
        del image
        reused = [jnp.zeros(SHAPE, jnp.uint8) for _ in range(4)]
        assert np.unique(plus_one(jnp.from_dlpack(result))).tolist() == [256 - level]
        del reused


def test_a_consumers_stream_may_be_destroyed_first(cupy):
    with cupy.cuda.Stream(non_blocking=True) as stream:
        taken = cupy.from_dlpack(invert(cupy.full(SHAPE, 91, np.uint8)))
    stream.synchronize()
    del stream
    gc.collect()
    again = invert(taken)
    del taken
    assert np.unique(again.cpu()).tolist() == [91]


def test_unusual_device_arrays(cupy, torch_cuda):
    copy = blitlens.Filters()
    values = np.random.default_rng(4).random((6, 7, 3), np.float32)
    managed = cupy.ndarray(values.shape, np.float32, cupy.cuda.malloc_managed(values.nbytes))
    managed.set(values)
    tensor = torch_cuda.from_numpy(values)
    for source, expected, device in [
        (cupy.asarray(values)[::-1, ::-2], values[::-1, ::-2], "cuda:0"),
        (managed, values, "cuda:0"),
        (tensor.cuda()[:1].expand(6, 7, 3), values[[0] * 6], "cuda:0"),
        (tensor.cuda().requires_grad_(), values, "cuda:0"),
        (tensor.pin_memory(), values, "cpu"),
    ]:
        result = copy(source)
        assert result.device == device
        np.testing.assert_array_equal(np.from_dlpack(result, device="cpu"), expected)
    coarse = tensor.cuda().bfloat16()
    assert torch_cuda.equal(torch_cuda.from_dlpack(copy(coarse)), coarse)
    assert copy(coarse[None][:0]).cpu().shape == (0, 6, 7, 3)
    with pytest.raises(TypeError, match=r"\.cpu\(\)"):
        np.asarray(copy(coarse.float()))
    with pytest.raises(ValueError, match="device"):
        copy(tensor.cuda(), out=values)
    with pytest.raises(ValueError, match="forbids"):
        copy(coarse).__dlpack__(stream=0)


def test_a_tensor_may_span_several_of_torchs_expandable_segments(torch_cuda, run_python):
    program = """
        import torch, blitlens

        image = torch.ones(2160, 3840, 3, device="cuda")
        print(blitlens.Filters("invert")(image, out=image).max().item())
    """
    assert run_python(program, PYTORCH_CUDA_ALLOC_CONF="expandable_segments:True") == "0.0\n"


def test_a_second_gpu(torch_cuda):
    if torch_cuda.cuda.device_count() < 2:
        pytest.skip("needs two GPUs")
    for device in ("cuda:1", "cuda:0"):
        result = invert(torch_cuda.full(SHAPE, 5, dtype=torch_cuda.uint8, device=device))
        assert (result.device, torch_cuda.cuda.current_device()) == (device, 0)
        assert np.unique(result.cpu()).tolist() == [250]


def test_forks_and_the_exit_are_clean_while_work_is_queued(cupy, run_python):
    program = """
        import os, cupy, numpy, blitlens

        class OnlyDlpack:
            def __init__(self, array):
                self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__

        blur = blitlens.Filters("gaussian:size=63")
        image = cupy.zeros((2160, 3840, 3), "float32")
        kept = cupy.from_dlpack(blur(image)), blur(image).__dlpack__()
        if os.fork() == 0:
            del kept
            os._exit(int(numpy.asarray(blur(numpy.full((99, 99), 9, "uint8")))[0, 0]))
        print(os.waitstatus_to_exitcode(os.wait()[1]))
        results = [blur(OnlyDlpack(image)) for _ in range(20)]
    """
    assert run_python(program) == "9\n"


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def test_memory_stays_level_over_10000_frames(gpu_framework, torch_cuda):
    """The device's figure is for the whole GPU, so nothing else may use it meanwhile."""
    image = gpu_framework.array(np.full(SHAPE, 1, np.uint8))

    def used_after(frames):
        nonlocal image
        for _ in range(frames):
            image = gpu_framework.from_dlpack(invert(image))
        assert np.unique(gpu_framework.numpy(image)).tolist() == [1]
        torch_cuda.cuda.synchronize()
        gc.collect()
        free, total = torch_cuda.cuda.mem_get_info()
        return np.array([resident_bytes(), total - free])

    before = used_after(1000)
    host, device = (used_after(10_000) - before) / 2**20
    print(
        f"{gpu_framework.name}: the host has grown by {host:.1f} MiB, the GPU by {device:.1f} MiB"
    )
    assert host < 8 and device < 256  # the frames add up to 2,344 MiB
