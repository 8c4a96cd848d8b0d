"""Lennard-Jones molecular dynamics in a periodic box, and its radial distribution."""

import numpy as np

side, box, dt = 3, 3.6, 0.004
pos = (np.indices((side,) * 3).reshape(3, -1).T + 0.5) * box / side
N = pos.shape[0]
vel = np.sin(np.arange(3 * N, dtype=np.float64) ** 2).reshape(N, 3)
vel -= vel.mean(0)


def forces(pos):
    d = pos[:, None, :] - pos[None, :, :]
    d -= box * np.rint(d / box)
    r2 = (d**2).sum(-1)
    np.fill_diagonal(r2, np.inf)
    inv6 = np.where(r2 < (box / 2) ** 2, r2**-3, 0.0)
    return np.sum((48 * inv6 * (inv6 - 0.5) / r2)[..., None] * d, axis=1), 2 * np.sum(inv6 * (inv6 - 1)), r2


force, potential, r2 = forces(pos)
log = np.zeros((15, 2))
for step in range(len(log)):
    vel += 0.5 * dt * force
    pos += dt * vel
    pos %= box
    force, potential, r2 = forces(pos)
    vel += 0.5 * dt * force
    log[step] = potential, 0.5 * np.square(vel).sum()

counts, edges = np.histogram(np.sqrt(r2[np.triu_indices(N, k=1)]), bins=12, range=(0, box / 2))
g = counts / (4 / 3 * np.pi * np.diff(edges**3)) / (N * (N - 1) / 2 / box**3)
nearest = np.sort(np.argpartition(r2, 3, axis=1)[:, :3])
results = [log, g, nearest, np.cross(pos, vel).sum(axis=0)]
