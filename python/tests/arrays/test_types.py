"""Types are NumPy's: its objects, its promotion, and its refusals."""

import itertools
import operator
import warnings

import arrayrt as xp
import numpy as np
import pytest
from support import assert_all_match, assert_matches

DTYPES = [*map(np.dtype, "?bhilBHILefdFD"), np.dtype(xp.bfloat16)]
UFUNCS = sorted({f.__name__ for f in vars(xp).values() if isinstance(f, xp.ufunc) and "vec" not in f.__name__})
only_on_the_cpu = pytest.mark.skipif(xp.Device("cpu") not in [xp.get_device()], reason="types are settled on the host")


def outcome(function, *arguments):
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return function(*arguments)
    except (TypeError, OverflowError, ValueError) as error:
        return next(kind for kind in (TypeError, OverflowError, ValueError) if isinstance(error, kind))


def difference(ours, theirs):
    """What is wrong with an outcome, or None."""
    if isinstance(ours, type) or isinstance(theirs, type):
        return None if ours is theirs or (ours, theirs) == (ValueError, OverflowError) else f"{ours!r}, not {theirs!r}"
    if isinstance(theirs, tuple):
        return next(filter(None, map(difference, ours, theirs)), None)
    if (ours.dtype, ours.shape) != (theirs.dtype, theirs.shape):
        return f"{ours!r}, not {theirs!r}"
    exact = theirs.dtype.kind in "biu"
    got, expected = (np.asarray(x, None if exact else complex) for x in (ours, theirs))
    tolerance = 0 if exact else 100 * xp.finfo(theirs.dtype).eps if theirs.itemsize > 2 else 0.02
    same = np.array_equal(got, expected) or np.allclose(got, expected, tolerance, tolerance, equal_nan=True)
    return None if same else f"{ours!r}, not {theirs!r}"


def on_device(value):
    return xp.asarray(value) if isinstance(value, np.ndarray) else value


@only_on_the_cpu
@pytest.mark.parametrize("name", UFUNCS)
def test_a_ufunc_of_any_operands(name):
    theirs, ours = getattr(np, name), getattr(xp, name)
    arrays = [np.array([1, 2, 5]).astype(dtype) for dtype in DTYPES] + [
        np.int8([-1, 1, 1]),
        np.array([True, False, True]),
    ]
    numbers = [True, 3, -3, 300, 2**63, 2**70, 2.5, 2j, *(dtype.type(2) for dtype in DTYPES), np.int8(-2)]
    if theirs.nin == 1:
        cases = [(x,) for x in arrays + numbers if type(x) is not int or abs(x) < 2**63]
    else:
        cases = [*itertools.product(arrays, arrays + numbers), *itertools.product(numbers, arrays)]
        cases += itertools.product([True, 3, 2.5, np.float32(2), np.uint8(2)], repeat=2)
    wrong = []
    for case in cases:
        # NumPy refuses a vast integer beside bools, and an infinity // 2 is NaN to it but not to the standard.
        vast = any(type(x) is int and x >= 2**63 for x in case)
        if vast and (
            name.startswith("logical") or {np.dtype("?"), np.dtype("f2")} & {np.asarray(x).dtype for x in case}
        ):
            continue
        if vast and name.endswith("power") and any(map(np.iscomplexobj, case)):
            continue
        expected = outcome(theirs, *case)
        if name == "matmul" and not isinstance(expected, type) and {x.dtype for x in case} == {DTYPES[-1]}:
            expected = expected.astype(xp.bfloat16)
        if found := difference(outcome(ours, *map(on_device, case)), expected):
            wrong.append(f"{case}: {found}")
    assert wrong == []


PAIRED = {
    "where": lambda xp, a, b: xp.where(a == 2, a, b),
    "clip": lambda xp, a, b: xp.clip(a, b, 4),
    "concat": lambda xp, a, b: xp.concat([a, b]),
    "stack": lambda xp, a, b: xp.stack([a, b]),
    "asarray": lambda xp, a, b: xp.asarray([a, b]),
    "dot": lambda xp, a, b: xp.dot(a, b),
    "vdot": lambda xp, a, b: xp.vdot(a, b),
    "vecdot": lambda xp, a, b: xp.vecdot(a, b),
    "tensordot": lambda xp, a, b: xp.tensordot(a, b, axes=1),
    "einsum": lambda xp, a, b: xp.einsum("i,i", a, b),
    "outer": lambda xp, a, b: xp.linalg.outer(a, b),
    "cross": lambda xp, a, b: xp.linalg.cross(a, b),
    "diff": lambda xp, a, b: xp.diff(a, prepend=b),
    "searchsorted": lambda xp, a, b: xp.searchsorted(a, b),
    "isin": lambda xp, a, b: xp.isin(a, b),
    "union1d": lambda xp, a, b: xp.union1d(a, b),
    "intersect1d": lambda xp, a, b: xp.intersect1d(a, b),
    "average": lambda xp, a, b: xp.average(a, weights=b),
    "cov": lambda xp, a, b: xp.cov(a, b),
    "solve": lambda xp, a, b: xp.linalg.solve(xp.diag(a), b),
    "lstsq": lambda xp, a, b: xp.linalg.lstsq(xp.diag(a), b)[0],
    "linspace": lambda xp, a, b: xp.linspace(a[0], b[2], 3),
    "histogram": lambda xp, a, b: xp.histogram(a, 2, weights=b)[0],
    "gradient": lambda xp, a, b: xp.gradient(a, b[0]),
    "quantile": lambda xp, a, b: xp.quantile(a, b[0] / 4),
}
SINGLE = {
    **{
        name: lambda xp, a, name=name: getattr(xp, name)(a)
        for name in [
            "sum",
            "prod",
            "mean",
            "var",
            "std",
            "min",
            "max",
            "median",
            "cumulative_sum",
            "cumulative_prod",
            "diff",
            "nansum",
            "nanprod",
            "nanmean",
            "nanvar",
            "nanstd",
            "nanmin",
            "nanmedian",
            "average",
            "gradient",
            "angle",
            "real",
            "imag",
            "round",
            "sort",
            "argsort",
            "argmax",
            "count_nonzero",
            "cov",
            "corrcoef",
        ]
    },
    **{
        name: lambda xp, a, name=name: getattr(xp.linalg, name)(xp.diag(a))
        for name in [
            "inv",
            "det",
            "pinv",
            "cholesky",
            "svdvals",
            "eigvalsh",
            "trace",
            "matrix_norm",
            "vector_norm",
            "matrix_rank",
        ]
    },
    **{
        name: lambda xp, a, name=name: getattr(xp.fft, name)(a) for name in ["fft", "ifft", "rfft", "irfft", "fftshift"]
    },
    "matrix_power": lambda xp, a: xp.linalg.matrix_power(xp.diag(a), 2),
    "unique_values": lambda xp, a: xp.sort(xp.unique_values(a)),
    "percentile": lambda xp, a: xp.percentile(a, 30),
    "quantiles": lambda xp, a: xp.quantile(a, [0.3, 0.5]),
    "edges": lambda xp, a: xp.histogram(a, 2)[1],
    "bincount": lambda xp, a: xp.bincount(xp.arange(3), weights=a),
    "pad": lambda xp, a: xp.pad(a, 1, constant_values=1),
    "full": lambda xp, a: xp.full(2, a[1]),
}


@only_on_the_cpu
@pytest.mark.parametrize("name", [*PAIRED, *SINGLE])
def test_a_function_gives_numpys_type_or_raises(name):
    """Either may refuse what the other takes, but ours takes all real types that are not bool or of 16 bits."""
    function = PAIRED.get(name) or SINGLE[name]
    wrong = []
    for dtypes in itertools.product(DTYPES[:-1], repeat=2 if name in PAIRED else 1):
        arrays = [np.array(values).astype(dtype) for values, dtype in zip(([1, 2, 5], [1, 3, 4]), dtypes, strict=False)]
        ours, theirs = outcome(function, xp, *map(xp.asarray, arrays)), outcome(function, np, *arrays)
        unusual = any(dtype.kind in "bc" or dtype == "f2" for dtype in dtypes)
        # Transforms of f16 are computed and given in f32.
        if isinstance(theirs, type) or (ours is TypeError and unusual) or ("fft" in name and dtypes[0] == "f2"):
            continue
        if found := difference(ours, np.asarray(theirs)):
            wrong.append(f"{dtypes}: {found}")
    assert wrong == []


def test_types_are_numpys_objects():
    x = xp.zeros(2)
    assert [x.dtype == spelling for spelling in (np.float64, float, "float64", "f8", xp.float64)] == [True] * 5
    assert x.dtype != xp.float32 and x.dtype.kind == "f" and isinstance(x.dtype, xp.dtype)
    assert np.zeros(1, x.dtype).dtype == np.float64 and xp.float32(1.5) == 1.5
    assert xp.zeros(1, dtype=">f4").dtype == np.float32
    assert np.asarray(xp.asarray([1.5], dtype=xp.bfloat16)).dtype == xp.bfloat16
    assert xp.finfo(x).tiny == np.finfo(float).tiny and isinstance(xp.finfo(xp.float32).eps, float)


@pytest.mark.opencl
def test_mixed_types_lose_nothing():
    byte, time, mask = xp.asarray([0, 200], dtype=xp.uint8), xp.asarray([1700000001]), xp.asarray([True, False])
    large = xp.asarray([2**63 + 1, 5], dtype=xp.uint64)
    assert_all_match({
        "typed scalar": (byte * np.int64(2), [0, 400]),
        "integer and single": (time + xp.asarray([0.5], dtype=xp.float32) - 1700000000, [1.5]),
        "integer and half": (xp.asarray([70000], dtype=xp.int32) * xp.asarray([0.5], dtype=xp.float16), [35000.0]),
        "beyond the type": (byte > -1, [True, True]),
        "beyond any type": (time >= 10**30, [False]),
        "signed and unsigned": (large > xp.asarray([2**63 - 1, -1]), [True, True]),
        "searching": (xp.searchsorted(byte, 300), 2),
        "or": (mask + mask, [True, False]),
        "and": (mask * ~mask, [False, False]),
        "paths": (mask[:, None] @ mask[None], [[True, False], [False, False]]),
    })  # fmt: skip


@pytest.mark.parametrize("apply", [operator.add, operator.mul, operator.matmul, operator.sub])
@pytest.mark.parametrize("dtypes", [("?", "?"), ("i4", "f4"), ("u1", "i1"), ("?", "f4")], ids=str)
def test_sparse_matrices_promote_as_scipys(apply, dtypes):
    import scipy.sparse

    a, b = (
        np.array(rows).astype(dtype) for rows, dtype in zip(([[1, 0], [1, 1]], [[1, 1], [0, 1]]), dtypes, strict=True)
    )
    ours, theirs = (
        apply(module.csr_array(a), b if apply is operator.mul else module.csr_array(b))
        for module in (xp.sparse, scipy.sparse)
    )
    assert_matches(ours.toarray(), theirs.toarray())


@pytest.mark.opencl
def test_what_numpy_refuses_raises_and_changes_nothing():
    x, byte = xp.asarray([2, 4]), xp.zeros(2, dtype=xp.uint8)
    for error, refused in [
        (ValueError, lambda: x.__setitem__(x > 1, np.nan)),
        (ValueError, lambda: x[1:].__setitem__(0, np.float32("nan"))),
        (ValueError, lambda: xp.full(2, np.nan, dtype=int)),
        (ValueError, lambda: xp.put(x, [0], np.nan)),
        (OverflowError, lambda: x.__setitem__(0, np.inf)),
        (OverflowError, lambda: byte.__setitem__(..., 300.0)),
        (ValueError, lambda: x**-2),
        (ValueError, lambda: x.__ipow__(np.int8(-1))),
        (ValueError, lambda: 2 ** (x - 3)),
        (ValueError, lambda: xp.nanargmax([np.nan, np.nan])),
        (ValueError, lambda: xp.nanargmin([[1, 2], [np.nan, np.nan]], 1)),
        (ZeroDivisionError, lambda: xp.average(x, weights=[1, -1])),
        (TypeError, lambda: (x > 0) - (x > 0)),
    ]:
        with pytest.raises(error):
            refused()
    assert (x.tolist(), byte.tolist()) == ([2, 4], [0, 0])


def test_complex_numbers_become_real_with_numpys_warning():
    z, target = xp.asarray([1 + 2j, 3j]), xp.zeros(2)
    with pytest.raises(np.exceptions.ComplexWarning):
        target[:] = z
    assert target.tolist() == [0, 0]
    with pytest.warns(np.exceptions.ComplexWarning):
        target[:] = z
    with pytest.warns(np.exceptions.ComplexWarning):
        assert target.tolist() == z.astype(int).tolist() == [1, 0]
