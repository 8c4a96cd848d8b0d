"""A Kalman filter and smoother for a track with gaps."""

import numpy as np

dt, steps = 0.1, 25
F = np.block([[np.eye(2), dt * np.eye(2)], [np.zeros((2, 2)), np.identity(2)]])
H = np.eye(2, 4)
Q = np.kron([[dt**3 / 3, dt**2 / 2], [dt**2 / 2, dt]], np.eye(2))
R = np.diag([0.04, 0.09])
t = np.arange(steps) * dt
seen = np.stack([np.cos(t), np.sin(t)], axis=1) + 0.1 * np.sin(np.outer(t, [37, 53]))
seen[10:13] = np.nan

x, P = np.array([1, 0, 0, 1], dtype=float), np.eye(4)
means, covariances, log_likelihood = [], [], 0
for z in seen:
    x, P = F.dot(x), np.linalg.multi_dot([F, P, F.T]) + Q
    if not np.isnan(z).any():
        residual, S = z - H @ x, H @ P @ H.T + R
        gain = np.linalg.solve(S, H @ P).T
        x += gain @ residual
        P -= gain @ S @ gain.T
        log_likelihood -= 0.5 * (residual @ np.linalg.inv(S) @ residual + np.linalg.slogdet(2 * np.pi * S)[1])
    means.append(x.copy())
    covariances.append(P.copy())

smooth = np.asarray(means)
for i in reversed(range(steps - 1)):
    C = covariances[i] @ F.T @ np.linalg.pinv(F @ covariances[i] @ F.T + Q)
    smooth[i] += C @ (smooth[i + 1] - F @ means[i])
error = np.sqrt(np.nanmean((smooth[:, :2] - seen) ** 2, axis=0))
results = [smooth, error, "%.6f" % log_likelihood, np.trace(covariances, axis1=1, axis2=2)]  # noqa: UP031
