"""Renders spheres, then finds the picture's edges and threshold."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

h, w = 24, 32
rays = np.dstack((*np.meshgrid(np.linspace(-1, 1, w), np.linspace(0.75, -0.75, h)), np.ones((h, w))))
rays /= np.linalg.norm(rays, axis=2, keepdims=True)
light = np.array([1.0, 1.0, -1.0]) / np.sqrt(3)
depth = np.inf * np.ones((h, w))
image = np.zeros((h, w, 3), dtype="float32")
for centre, radius, colour in [((-0.6, 0, 3), 1, (1, 0.2, 0.2)), ((0.9, 0.2, 2.6), 0.7, (0.2, 0.4, 1))]:
    b = np.dot(rays, centre)
    with np.errstate(invalid="ignore"):
        t = b - np.sqrt(b * b - np.inner(centre, centre) + radius**2)
    hit = np.isfinite(t) & (t < depth)
    depth[hit] = t[hit]
    normals = (rays[hit] * t[hit, None] - centre) / radius
    image[hit] = np.outer(0.1 + (normals @ light).clip(min=0), colour)

pixels = (255 * np.clip(image, 0, 1) ** (1 / 2.2)).astype(np.uint8)
grey = np.average(pixels, axis=2, weights=[0.3, 0.59, 0.11])
windows = sliding_window_view(np.pad(grey, 1, mode="edge"), (3, 3))
sobel = np.array([[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]])
edges = np.hypot(np.tensordot(windows, sobel), np.tensordot(windows, np.rot90(sobel)))
share = np.histogram(grey, 16)[0] / grey.size
below, mean = np.cumsum(share)[:-1], np.cumsum(share * np.arange(16))
threshold = np.argmax((mean[-1] * below - mean[:-1]) ** 2 / (below * (1 - below)))
brightest = np.unravel_index(grey.argmax(), grey.shape)
results = [pixels[::-1, :, ::-1], edges, np.median(windows, axis=(2, 3)), threshold, brightest, str(pixels[12, 8])]
