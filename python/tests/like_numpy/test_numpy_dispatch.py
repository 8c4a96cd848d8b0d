"""Code that imports the real NumPy, and is given arrays of ours."""

import io
import pathlib
import re
import subprocess
import sys

import arrayrt as xp
import numpy as np
import pytest
import scipy.special
from support import assert_matches

DATA = np.arange(24.0).reshape(2, 3, 4) % 7


def counted(function):
    before = xp.stats()
    result = function()
    return result, {name: value - before[name] for name, value in xp.stats().items()}


@pytest.mark.parametrize(
    "function",
    [
        lambda x: np.mean(np.sin(x) ** 2, axis=1),
        lambda x: np.concatenate([x, DATA], 2),
        lambda x: np.where(DATA > 2, x, 0),
        lambda x: np.linalg.norm(x, axis=0),
        lambda x: np.fft.rfft(x),
        lambda x: np.maximum.accumulate(x, 2),
        lambda x: np.add(x, 1, where=x > 2, out=np.zeros_like(x)),
        lambda x: np.lib.stride_tricks.sliding_window_view(x, 2, axis=2),
        lambda x: np.arange(3, like=x),
        scipy.special.log1p,
    ],
)
def test_numpys_functions_stay_lazy_and_on_the_device(function):
    x = xp.asarray(DATA)
    result, counts = counted(lambda: function(x))
    assert counts["launches"] == counts["host_fallbacks"] == 0
    assert_matches(result, function(DATA))


@pytest.mark.parametrize(
    "function", [lambda x: np.emath.sqrt(x - 3), scipy.special.dawsn, lambda x: np.char.mod("%g", x)]
)
def test_a_function_that_we_lack_runs_in_numpy_and_is_counted(function):
    result, counts = counted(lambda: function(xp.asarray(DATA)))
    assert counts["host_fallbacks"] == 1
    np.testing.assert_array_equal(result, function(DATA), strict=True)


@pytest.mark.parametrize("make", [np.zeros, xp.zeros])
@pytest.mark.parametrize(
    ("write", "expected"),
    [
        (lambda target, x: np.copyto(target, x), [1, 2]),
        (lambda target, x: np.put(target, xp.asarray([1, 0]), x), [2, 1]),
        (lambda target, x: np.putmask(target, x > 1, x), [0, 2]),
        (lambda target, x: np.cumsum(x, out=target), [1, 3]),
        (lambda target, x: np.cumsum(x, 0, None, target), [1, 3]),
        (lambda target, x: np.add.at(target, [0, 0], x), [3, 0]),
        (lambda target, x: scipy.special.dawsn(x, out=target), scipy.special.dawsn([1, 2])),
    ],
)
def test_no_write_is_lost(make, write, expected):
    target = make(2)
    write(target, xp.asarray([1.0, 2.0]))
    np.testing.assert_array_equal(np.asarray(target), expected)


def test_xarray():
    xarray = pytest.importorskip("xarray")

    def analyse(data):
        field = xarray.DataArray(data, dims=("run", "y", "time"), coords={"time": range(4)})
        anomaly = (field - field.mean("time")) / field.std(("y", "time"))
        return anomaly.rolling(time=2).mean().where(field > 0).transpose("time", ...).sum("run").data

    result, counts = counted(lambda: analyse(xp.asarray(DATA)))
    assert counts["host_fallbacks"] == 0
    assert_matches(result, analyse(DATA))


@pytest.mark.parametrize("imports", ["arrayrt, einops", "einops, arrayrt"])
def test_einops(imports):
    pytest.importorskip("einops")
    program = f"""import {imports}
x = einops.rearrange(arrayrt.arange(8), "(a b c) -> b (a c)", a=2, b=2)
x = einops.repeat(einops.reduce(x, "b (a c) -> b c", "sum", c=2), "b c -> (b c two)", two=2)
assert isinstance(x, arrayrt.ndarray) and x.tolist() == [4, 4, 6, 6, 8, 8, 10, 10]"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_matplotlib_draws_the_same_picture():
    figures = pytest.importorskip("matplotlib.figure")

    def draw(np):
        x = np.arange(20) / 4
        z = np.outer(x, x - 2)
        figure = figures.Figure((3, 2), 40)
        (a, b), (c, d) = figure.subplots(2, 2)
        a.errorbar(x, x**2, x)
        a.scatter(x, -x, c=x, s=x + 1)
        a.axhline(x.mean())
        b.hist(z.ravel(), bins=x)
        c.imshow(z, vmax=z.max() / 2, extent=(x[0], x[-1], 0, 1))
        d.contourf(*np.meshgrid(x, x), z)
        figure.savefig(file := io.BytesIO(), format="raw")
        return file.getvalue()

    assert draw(xp) == draw(np)


@pytest.mark.parametrize(
    ("module", "name", "advice"),
    [
        (xp, "linspce", "'linspace'"),
        (xp, "NaN", "'nan'"),
        (xp, "busday_count", "numpy.busday_count"),
        (xp.linalg, "eigs", "'eig'"),
    ],
)
def test_a_missing_name_gets_advice(module, name, advice):
    with pytest.raises(AttributeError, match=advice):
        getattr(module, name)


def test_numpys_helpers_are_its_own():
    assert isinstance(xp.zeros(1).flat, xp.flatiter)
    xp.testing.assert_allclose(xp.polynomial.legendre.legval(xp.asarray([0.0, 1.0]), [0, 0, 1]), [-0.5, 1])


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [(xp, np), (xp.linalg, np.linalg), (xp.fft, np.fft), (xp.random, np.random), (xp.ndarray, np.ndarray)],
    ids=lambda space: space.__name__,
)
def test_every_name_that_numpy_shares_is_compared_and_described(ours, theirs):
    words = {
        word
        for path in pathlib.Path(__file__).parents[1].rglob("*.py")
        for word in re.findall(r"\w+", path.read_text())
    }
    shared = {name for name in set(vars(ours)) & set(dir(theirs)) if not name.startswith("_")}
    assert shared - words == set()
    functions = [value for name in shared if callable(value := getattr(ours, name))]
    assert [function for function in functions if "Calls ar_" in (function.__doc__ or "Calls ar_")] == []
