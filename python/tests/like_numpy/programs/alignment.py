"""Aligns two sequences, and decodes a hidden Markov model."""

import numpy as np

a, b = (np.frombuffer(text, dtype=np.uint8) for text in (b"GATTACAGGCT", b"GCATGCAGCT"))
score = np.zeros((len(a) + 1, len(b) + 1), dtype=int)
score[:, 0] = -np.arange(len(a) + 1)
score[0] = -np.arange(len(b) + 1)
for i, j in np.ndindex(len(a), len(b)):
    score[i + 1, j + 1] = max(score[i, j] + (1 if a[i] == b[j] else -1), score[i, j + 1] - 1, score[i + 1, j] - 1)

symbols = np.searchsorted(np.unique(a), a)
move, emit = np.log([[0.8, 0.2], [0.3, 0.7]]), np.log([[0.35, 0.1, 0.15, 0.4], [0.1, 0.45, 0.35, 0.1]])
best = total = np.log(0.5) + emit[:, symbols[0]]
back = np.empty((len(a) - 1, 2), np.intp)
for t, symbol in enumerate(symbols[1:]):
    ways = best[:, None] + move
    back[t], best = ways.argmax(0), ways.max(0) + emit[:, symbol]
    total = np.logaddexp.reduce(total[:, None] + move, axis=0) + emit[:, symbol]
path = [best.argmax()]
for row in back[::-1]:
    path.insert(0, row[path[0]])
results = [score, "".join("LH"[state] for state in path), np.exp(total).sum(), bytes(a[symbols > 1].tolist())]
