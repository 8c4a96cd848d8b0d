"""Reads a record with gaps and spikes, cleans it, and finds its tide."""

import io

import numpy as np

hours = np.cumsum(0.5 + 0.2 * np.sin(np.arange(300.0)))
level = 0.002 * hours + 1.2 * np.cos(2 * np.pi * hours / 12.42) + 0.3 * np.sin(2 * np.pi * hours / 24)
level[[40, 41, 200]] += 9
level[100:104] = np.nan
file = io.StringIO()
np.savetxt(file, np.transpose([hours, level]), fmt="%.5f", delimiter=",", header="hour,level")

t, y = np.loadtxt(io.StringIO(file.getvalue()), delimiter=",", unpack=True)
spread = np.nanmedian(np.abs(y - np.nanmedian(y)))
good = ~np.isnan(y) & (np.abs(np.nan_to_num(y) - np.nanmedian(y)) < 5 * spread)
grid = np.arange(np.ceil(t[0]), np.floor(t[-1]), 0.5)
even = np.interp(grid, t[good], y[good])
trend = np.poly1d(np.polyfit(grid, even, 1))
even -= trend(grid)

power = np.abs(np.fft.rfft(even * np.hanning(len(even)))) ** 2
period = 1 / np.fft.rfftfreq(len(even), 0.5)[1:][power[1:].argmax()]
smooth = np.convolve(even, np.ones(5) / 5, mode="same")
(peaks,) = np.where((smooth[1:-1] > smooth[:-2]) & (smooth[1:-1] > smooth[2:]))
day = np.digitize(grid, np.arange(0, 200, 24))
ranges = np.array([np.ptp(part) for part in np.split(even, np.flatnonzero(np.ediff1d(day)) + 1)])
lagged = np.correlate(even, even, "full")[even.size - 1 :]
results = [trend.coeffs, period, np.diff(grid[peaks + 1]), ranges, lagged[:30] / lagged[0], np.argwhere(~good)]
