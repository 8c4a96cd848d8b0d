"""Two solitons of the Korteweg-de Vries equation, by a Fourier method with an integrating factor."""

import numpy as np

N = 128
x = np.linspace(-np.pi, np.pi, N, endpoint=False)
k = np.fft.fftfreq(N, d=1.0 / N)
k[N // 2] = 0
u = sum(3 * c**2 / np.cosh(0.5 * c * (x + shift)) ** 2 for c, shift in [(10, 2), (6, 1)])
dt = 0.4 / N**2
E = np.exp(0.5j * dt * k**3)
keep = np.abs(k) < 2 / 3 * k.max()


def rhs(v):
    return -0.5j * dt * k * keep * np.fft.fft(np.real(np.fft.ifft(v)) ** 2)


v = np.fft.fft(u)
frames, energy = [u.copy()], np.empty(20)
for step in range(20):
    a = rhs(v)
    b = rhs(E * (v + a / 2))
    c = rhs(E * v + b / 2)
    d = rhs(E**2 * v + E * c)
    v = E**2 * v + (E**2 * a + 2 * E * (b + c) + d) / 6
    energy[step] = np.vdot(v, v).real / N
    if step % 5 == 4:
        frames.append(np.fft.ifft(v).real)
history = np.array(frames)
results = [history, energy, x[history.argmax(axis=1)], f"{np.ptp(energy) / energy.mean():.1e}"]
