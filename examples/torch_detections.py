"""Finds three moving blobs with torch, and shows their boxes, centres and masks.

The tensors stay on the GPU, if there is one. Escape or closing the window ends the program.
"""

import itertools

import torch

import blitlens

device = "cuda" if torch.cuda.is_available() else "cpu"
y, x = torch.meshgrid(
    torch.arange(360.0, device=device), torch.arange(640.0, device=device), indexing="ij"
)
phases = torch.tensor([0.0, 2.1, 4.2], device=device)[:, None, None]


def make_image(time: float) -> torch.Tensor:
    """A CHW image with one soft blob in each channel."""
    across = x - 320 - 200 * torch.cos(time + phases)
    down = y - 180 - 90 * torch.sin(time + phases)
    return 0.1 + 0.7 * torch.exp(-(across**2 + 2 * down**2) / 4000)


def detect(image: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Stands in for a model. Returns N instance masks, and their boxes as x1, y1, x2 and y2."""
    masks = image > 0.35
    lows = [torch.where(masks, axis, torch.inf).amin((1, 2)) for axis in (x, y)]
    highs = [torch.where(masks, axis + 1, 0).amax((1, 2)) for axis in (x, y)]
    return masks, torch.stack(lows + highs, dim=1)


window = blitlens.imshow(make_image(0), title="Detections")
for step in itertools.count():
    image = make_image(step / 100)
    masks, boxes = detect(image)
    is_open = window.update(
        image,
        boxes=boxes,
        labels=["red blob", "green blob", "blue blob"],
        colors=["orange", "cyan", "magenta"],
        mask=masks,
        points=(boxes[:, :2] + boxes[:, 2:] - 1) / 2,
    )
    if not is_open or window.wait_key(timeout=1 / 60) == "Escape":
        break
window.close()
