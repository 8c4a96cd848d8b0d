"""Index notation."""

from __future__ import annotations

import operator
import string
from collections.abc import Iterable
from typing import Any

import numpy

from .._base.choices import choose
from .._base.operands import as_arrays
from .._base.promotion import cast, product, result_dtype
from .._base.results import Casting, Out, deliver
from .._core import Array, maths, views
from .._types import INEXACT, DType, DTypeLike, as_dtype

__all__ = ["einsum", "einsum_path"]

_LETTERS = string.ascii_uppercase + string.ascii_lowercase


def _spelled(labels: Iterable[Any]) -> str:
    def spell(label: Any) -> str:
        if label is not ... and not 0 <= operator.index(label) < len(_LETTERS):
            raise ValueError(f"the label {label} is not from 0 to {len(_LETTERS) - 1}")
        return "..." if label is ... else _LETTERS[operator.index(label)]

    return "".join(map(spell, labels))


def _split(operands: tuple[Any, ...]) -> tuple[str, list[Array]]:
    if len(operands) < 2:
        raise ValueError("einsum needs subscripts and at least one operand")
    if isinstance(operands[0], str):
        return operands[0], as_arrays(*operands[1:])
    target = f"->{_spelled(operands[-1])}" if len(operands) % 2 else ""
    return ",".join(map(_spelled, operands[1::2])) + target, as_arrays(*operands[:-1:2])


def _cast(x: Array, dtype: DType, casting: Casting) -> Array:
    if not numpy.can_cast(x.dtype, dtype, casting):
        raise TypeError(f"the rule {casting!r} does not let {x.dtype} become {dtype}")
    return cast(x, dtype)


def _rearranged(subscripts: str, x: Array) -> Array | None:
    """The view that valid subscripts give of their only operand, or None if they sum."""
    source, arrow, target = subscripts.replace(" ", "").replace("...", ".").partition("->")
    if not arrow:
        target = "".join(sorted(label for label in source if source.count(label) == 1))
    unnamed = "".join(map(chr, range(x.ndim + 1 - len(source))))
    source, target = source.replace(".", unnamed), target.replace(".", unnamed)
    if set(source) != set(target):
        return None
    for label in set(source):
        while source.count(label) > 1:
            x = views.diagonal(views.moveaxis(x, (source.index(label), source.rindex(label)), (-2, -1)), 0)
            source = "".join(source.replace(label, "", 1).rsplit(label, 1)) + label
    return views.permute_dims(x, [source.index(label) for label in target])


def _contracted(subscripts: str, given: list[Array]) -> Array:
    return product(lambda *promoted: maths.einsum(subscripts, promoted), *given)


def einsum(
    *operands: Any,
    out: Out = None,
    optimize: object = False,
    dtype: DTypeLike | None = None,
    order: str = "K",
    casting: Casting = "safe",
) -> Array:
    """Index notation: einsum("ij,jk->ik", a, b), or einsum(a, [0, 1], b, [1, 2], [0, 2]).

    Operands are always contracted in the cheapest order, whatever `optimize` says. With one operand and no sum the
    result is a view, which as in NumPy keeps its type whatever `dtype` says.
    """
    choose("order", order, ("K", "C", "F", "A"))
    subscripts, given = _split(operands)
    if len(given) == 1 and out is None:
        result = _contracted(subscripts, given)  # which checks the subscripts
        if (view := _rearranged(subscripts, given[0])) is not None:
            return view if view.ndim else result
        if dtype is None:
            return result
    if dtype is None and (wide := getattr(out, "dtype", None)) in INEXACT:
        dtype = result_dtype([as_dtype(wide), *(x.dtype for x in given)])
    if dtype is not None:
        given = [_cast(x, as_dtype(dtype), casting) for x in given]
    delivered: Array = deliver(_contracted(subscripts, given), out, casting)
    return delivered


def einsum_path(*operands: Any, optimize: Any = "greedy") -> tuple[list[Any], str]:
    """The order that NumPy would contract operands of these shapes in, and its report. einsum finds its own."""
    subscripts, given = _split(operands)
    return numpy.einsum_path(subscripts, *(numpy.broadcast_to(0.0, x.shape) for x in given), optimize=optimize)
