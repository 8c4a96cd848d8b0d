"""Runs one piece of source with `np` as NumPy and as arrayrt, and compares all that a program could see.

A case is statements that end in an expression, over the arrays of INPUTS. The two runs must raise the same kind of
error, or agree in the result's structure, types, shapes and values, in whether it is a scalar, in whether a write to
it is allowed and reaches an input, and in what has become of the inputs.
"""

import ast
import warnings

import arrayrt
import numpy
import pytest

_draw = numpy.random.default_rng(7)
INPUTS = {
    "v": numpy.array([0.5, -1.25, 3.0, 0.0, 2.5, -1.25]),
    "w": numpy.array([2.0, 0.75, 1.0, 4.0, 0.25, 3.5]),  # positive
    "n": numpy.array([1.5, numpy.nan, -numpy.inf, 2.0, numpy.inf, -0.0]),
    "i": numpy.array([3, 0, -2, 5, 3, 1]),
    "k": numpy.array([2, 0, 1, 2]),  # positions along any axis of m
    "u": numpy.array([200, 0, 7, 255, 7, 64], "uint8"),
    "b": numpy.array([True, False, True, True, False, False]),
    "z": numpy.array([1 + 2j, -0.5j, 3, -1 - 1j, 0, 2 + 0.5j]),
    "f": _draw.normal(size=(3, 4)).astype("float32"),
    "m": _draw.normal(size=(3, 4)),
    "j": _draw.integers(-4, 9, (3, 4)),
    "s": _draw.normal(size=(4, 4)) + 4 * numpy.eye(4),  # square, and far from singular
    "t": _draw.normal(size=(2, 3, 4)),
    "e": numpy.zeros((0, 3)),
}
ERRORS = (numpy.linalg.LinAlgError, IndexError, OverflowError, ZeroDivisionError, TypeError, ValueError, OSError)


def _run(source, library):
    *statements, last = ast.parse(source).body
    used = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
    inputs = {name: library.asarray(value.copy()) for name, value in INPUTS.items() if name in used}
    names = {"np": library, "numpy": numpy, **inputs}
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            exec(compile(ast.Module(statements, []), "<case>", "exec"), names)
            return eval(compile(ast.Expression(last.value), "<case>", "eval"), names), inputs
    except ERRORS as error:
        return error, inputs


def _compare(ours, theirs):
    """Gives the pairs of arrays that the two are made of."""
    if isinstance(ours, Exception) and not isinstance(theirs, Exception):
        raise ours
    if isinstance(theirs, Exception):
        assert isinstance(ours, next(kind for kind in ERRORS if isinstance(theirs, kind))), f"{ours!r}, not {theirs!r}"
    elif isinstance(theirs, tuple | list):
        assert isinstance(ours, tuple if isinstance(theirs, tuple) else list), f"{ours!r}, not {theirs!r}"
        assert getattr(ours, "_fields", None) == getattr(theirs, "_fields", None)
        return [pair for both in zip(ours, theirs, strict=True) for pair in _compare(*both)]
    elif isinstance(theirs, numpy.ndarray | numpy.generic):
        _compare_arrays(ours, theirs)
        return [(ours, theirs)] if isinstance(theirs, numpy.ndarray) and isinstance(ours, arrayrt.Array) else []
    else:
        assert ours == (pytest.approx(theirs, nan_ok=True) if isinstance(theirs, float | complex) else theirs)
    return []


def _compare_arrays(ours, theirs):
    assert isinstance(ours, arrayrt.Array) or type(ours) is type(theirs), f"{ours!r}, not {theirs!r}"
    assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape), f"{ours!r}, not {theirs!r}"
    if isinstance(ours, arrayrt.Array):
        assert arrayrt._core.views.is_scalar(ours) == isinstance(theirs, numpy.generic), "only one is a scalar"
    if theirs.dtype.kind in "fc":
        tolerance = min(500 * float(numpy.finfo(theirs.dtype).eps), 0.01)
        numpy.testing.assert_allclose(numpy.asarray(ours), theirs, rtol=tolerance, atol=tolerance)
    else:
        numpy.testing.assert_array_equal(numpy.asarray(ours), theirs)


def _overwritten(x):
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")  # NumPy warns of a write that it is going to refuse
            x[...] = 77
    except (ValueError, DeprecationWarning):
        return False
    return True


def check(source):
    (ours, our_inputs), (theirs, their_inputs) = _run(source, arrayrt), _run(source, numpy)
    results = _compare(ours, theirs)
    _compare(list(our_inputs.values()), list(their_inputs.values()))
    for pair in results:
        assert _overwritten(pair[0]) == _overwritten(pair[1]), "only one can be written to"
    try:
        _compare(list(our_inputs.values()), list(their_inputs.values()))
    except AssertionError as error:
        raise AssertionError("only one result is a view of an input") from error


def cases(text):
    """A test of each line of the text."""

    @pytest.mark.parametrize("source", [line.strip() for line in text.strip().splitlines() if line.strip()])
    def test(source):
        check(source)

    return test
