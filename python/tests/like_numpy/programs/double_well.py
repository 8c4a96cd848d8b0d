"""The states of a double well, and a packet that tunnels."""

import numpy as np

x, dx = np.linspace(-3, 3, 60, retstep=True)
V = np.polyval([1, 0, -4, 0, 4], x)
off = np.full(x.size - 1, -0.5 / dx**2)
energies, states = np.linalg.eigh(np.diag(1 / dx**2 + V) + np.diag(off, 1) + np.diag(off, -1))
states /= np.sqrt(dx)
states *= np.sign(states[10])

packet = np.exp(-2 * (x + 1.4) ** 2).astype(complex)
packet /= np.sqrt(np.trapezoid(abs(packet) ** 2, x))
weights = states.conj().T @ packet * dx
times = np.geomspace(0.1, 100, 8)
waves = states @ (weights[:, None] * np.exp(-1j * np.multiply.outer(energies, times)))
right = np.sum(np.abs(waves[x > 0]) ** 2, axis=0) * dx
current = np.imag(waves.conj() * np.gradient(waves, dx, axis=0))
nodes = [int(np.sum(np.diff(np.signbit(state[8:-8])))) for state in states.T[:4]]
minima = np.sort(np.roots(np.polyder([1, 0, -4, 0, 4])).real)
results = [energies[:6], right, current.max(axis=0), nodes, minima, np.unwrap(np.angle(waves[15]))]
