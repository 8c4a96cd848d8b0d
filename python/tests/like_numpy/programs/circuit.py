"""Grover's search and a Fourier transform on a state vector, with the entropy of a cut."""

import functools

import numpy as np

n = 5
H = np.array([[1, 1], [1, -1]]) / np.sqrt(2)


def apply(gate, state, *qubits):
    gate = np.reshape(gate, [2] * 2 * len(qubits))
    moved = np.tensordot(gate, state, axes=(list(range(len(qubits), gate.ndim)), qubits))
    return np.moveaxis(moved, range(len(qubits)), qubits)


state = functools.reduce(np.kron, [H[:, 0]] * n).astype(np.complex128)
state.shape = (2,) * n
for _ in range(int(np.pi / 4 * np.sqrt(2**n)) - 2):
    state.flat[19] *= -1
    state = 2 * state.mean() - state
found = np.abs(state.ravel()) ** 2

for q in range(n):
    state = apply(H, state, q)
    for other in range(q + 1, n):
        state = apply(np.diag([1, 1, 1, np.exp(1j * np.pi / 2 ** (other - q))]), state, other, q)
state = state.transpose()

weights = np.linalg.svd(state.reshape(4, -1), compute_uv=False) ** 2
weights = weights[weights > 1e-12]
bits = (np.arange(2**n)[:, None] >> np.arange(n)) & 1
parity = 1 - 2 * np.bitwise_xor.reduce(bits, axis=1)
results = [found, format(found.argmax(), "05b"), state, -np.dot(weights, np.log2(weights)), parity @ found]
