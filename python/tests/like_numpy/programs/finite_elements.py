"""Poisson's equation on a square, with linear triangles."""

import numpy as np

n = 7
X, Y = np.mgrid[0 : 1 : n * 1j, 0 : 1 : n * 1j]
points = np.c_[X.ravel(), Y.ravel()]
ids = np.arange(n * n).reshape(n, n)
a, b, c, d = (corner.flatten() for corner in (ids[:-1, :-1], ids[1:, :-1], ids[1:, 1:], ids[:-1, 1:]))
triangles = np.vstack([np.column_stack((a, b, c)), np.column_stack((a, c, d))])

corners = np.concatenate([np.ones((len(triangles), 3, 1)), points[triangles]], axis=2)
area = 0.5 * np.abs(np.linalg.det(corners))
grads = np.linalg.inv(corners)[:, 1:, :]
local = np.einsum("e,eki,ekj->eij", area, grads, grads)
K = np.zeros((n * n, n * n))
np.add.at(K, (triangles[:, :, np.newaxis], triangles[:, np.newaxis, :]), local)
exact = np.prod(np.sin(np.pi * points), axis=-1)
load = 2 * np.pi**2 * exact * np.bincount(triangles.flat, weights=np.repeat(area / 3, 3))

edges = np.sort(triangles[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2), axis=1)
edges, counts = np.unique(edges, axis=0, return_counts=True)
free = np.setdiff1d(np.arange(n * n), edges[counts == 1])
u = np.zeros_like(load)
u[free] = np.linalg.solve(K[np.ix_(free, free)], load[free])
results = [u, np.linalg.norm(u - exact, np.inf), np.allclose(K, K.T), np.count_nonzero(K.round(12)), free.tolist()]
