"""A regression with bootstrapped errors and a permutation test. Its results do not depend on the draws."""

import numpy as np

rng = np.random.default_rng(42)
n = 400
dose = rng.uniform(0, 10, n)
group = rng.choice(3, size=n, p=[0.5, 0.3, 0.2])
response = 2.0 + 0.7 * dose + np.array([0, 1.5, -1.5])[group] + rng.normal(scale=0.3, size=n)

design = np.hstack([np.vander(dose, 2), np.eye(3)[group][:, 1:]])
beta, *_ = np.linalg.lstsq(design, response, rcond=None)
residual = response - design @ beta
samples = rng.integers(0, n, (200, n))
Xs, ys = design[samples], response[samples]
betas = np.linalg.solve(Xs.mT @ Xs, Xs.mT @ ys[..., None]).squeeze(-1)
low, high = np.percentile(betas, [2.5, 97.5], axis=0)

np.random.seed(0)
observed = np.corrcoef(dose, response)[0, 1]
shuffled = np.array([np.corrcoef(np.random.permutation(dose), response)[0, 1] for _ in range(20)])
results = [
    np.allclose(beta, [0.7, 2, 1.5, -1.5], atol=0.25),
    np.all((low < beta) & (beta < high)),
    round(residual.std(ddof=4), 1),
    np.mean(np.abs(shuffled) >= observed),
    np.argsort([np.median((response - beta[0] * dose)[group == g]) for g in range(3)]),
]
