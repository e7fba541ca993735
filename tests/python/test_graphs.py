"""Other code may capture a CUDA graph while Blitlens's arrays exist."""

import numpy as np
import pytest

import blitlens


def test_an_array_may_be_dropped_during_a_capture(torch_cuda):
    torch, invert = torch_cuda, blitlens.Filters("invert")
    image = torch.full((48, 60, 3), 5, dtype=torch.uint8, device="cuda")
    results = [invert(image.add_(0)) for _ in range(40)]  # more than the pool frees at once
    results.append(torch.from_dlpack(invert(image)))
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        image.add_(1)
        results.clear()
        with pytest.raises(ValueError, match="CUDA graph"):
            invert(image)
    graph.replay()
    assert np.unique(invert(image).cpu()).tolist() == [249]
