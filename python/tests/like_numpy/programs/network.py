"""PageRank, shortest paths and components of a directed graph."""

import numpy as np

n = 40
nodes = np.arange(n, dtype=np.int32)
src = np.tile(nodes, 3)
dst = np.r_[(nodes * 7 + 2) % n, (nodes**2 + 2 * nodes) % n, np.roll(nodes, 4)]
src, dst = src[src != dst], dst[src != dst]
degree = np.bincount(src, minlength=n)

rank, change, rounds = np.full(n, 1 / n), np.inf, 0
while change > 1e-6:
    new = 0.15 / n + 0.85 * np.bincount(dst, rank[src] / degree[src], n)
    change, rank, rounds = np.abs(new - rank).sum(), new, rounds + 1

adjacent = np.zeros((n, n), bool)
adjacent[src, dst] = True
distance = np.full(n, -1)
frontier, level = np.array([0]), 0
while frontier.size:
    distance[frontier] = level
    frontier = np.flatnonzero(adjacent[frontier].any(axis=0) & (distance < 0))
    level += 1

label = nodes.copy()
while True:
    before = label.copy()
    np.minimum.at(label, dst, label[src])
    np.minimum.at(label, src, label[dst])
    if np.array_equal(label, before):
        break
sizes = dict(zip(*np.unique(label, return_counts=True), strict=True))
triangles = np.trace(np.linalg.matrix_power((adjacent | adjacent.T).astype(int), 3)) // 6
order = np.lexsort((nodes, -rank.round(9)))
results = [rank, rounds, distance, sizes[0], triangles, order[:5], np.isin(nodes, order[:5]).nonzero()[0]]
