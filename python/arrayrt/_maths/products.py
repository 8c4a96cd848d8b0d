"""NumPy's elementwise functions, products and derivatives that the standard lacks."""

from __future__ import annotations

import math
import operator
import string
from collections.abc import Iterable
from typing import Any

from .._base.dtypes import can_cast
from .._base.operands import as_arrays, axes_of, is_single
from .._base.promotion import product
from .._convert import asarray
from .._core import Array, elementwise, linalg, manipulation, maths, views
from .._core.maths import complex_from_parts, rsqrt
from .._types import INEXACT, ArrayLike, DTypeLike, Ints

__all__ = [
    "angle",
    "complex_from_parts",
    "dot",
    "einsum",
    "gradient",
    "rsqrt",
    "vdot",
]

_LETTERS = string.ascii_uppercase + string.ascii_lowercase


def angle(z: ArrayLike, deg: bool = False) -> Array:
    """The argument of each complex number, in radians or degrees."""
    x = asarray(z)
    radians = maths.angle(x) if x.dtype in INEXACT else elementwise.atan2(0, x)
    return radians * (180 / math.pi) if deg else radians


def dot(a: ArrayLike, b: ArrayLike) -> Array:
    """The sum of products over the last axis of `a` and the last but one of `b`. Nothing is conjugated."""
    a, b = as_arrays(a, b)
    if not a.ndim or not b.ndim:
        return a * b
    return a @ b if b.ndim <= 2 else product(lambda x1, x2: linalg.tensordot(x1, x2, -1, -2), a, b)


def vdot(a: ArrayLike, b: ArrayLike, /) -> Array:
    """sum(conj(a) * b) of the two, flattened."""
    return product(maths.vdot, *(manipulation.reshape(x, -1) for x in as_arrays(a, b)))


def _spelled(labels: Iterable[Any]) -> str:
    def spell(label: Any) -> str:
        if label is not ... and not 0 <= operator.index(label) < len(_LETTERS):
            raise ValueError(f"the label {label} is not from 0 to {len(_LETTERS) - 1}")
        return "..." if label is ... else _LETTERS[operator.index(label)]

    return "".join(map(spell, labels))


def _promoted(x: Array, dtype: DTypeLike) -> Array:
    if not can_cast(x, dtype):
        raise TypeError(f"{x.dtype} does not promote to {dtype}")
    return asarray(x, dtype=dtype)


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


def einsum(*operands: Any, dtype: DTypeLike | None = None, optimize: object = True) -> Array:
    """Index notation: einsum("ij,jk->ik", a, b), or einsum(a, [0, 1], b, [1, 2], [0, 2]).

    Operands are always contracted in the cheapest order, so an explicit path in `optimize` is refused.
    """
    if not isinstance(optimize, bool) and optimize not in ("greedy", "optimal"):
        raise NotImplementedError(f"einsum chooses its own order, and cannot follow {optimize!r}")
    if operands and isinstance(operands[0], str):
        subscripts, arrays = operands[0], operands[1:]
    else:
        target = f"->{_spelled(operands[-1])}" if len(operands) % 2 else ""
        subscripts, arrays = ",".join(map(_spelled, operands[1::2])) + target, operands[:-1:2]
    given = [x if dtype is None else _promoted(x, dtype) for x in as_arrays(*arrays)]
    result = product(lambda *promoted: maths.einsum(subscripts, promoted), *given)
    view = _rearranged(subscripts, given[0]) if len(given) == 1 and result.ndim else None
    return result if view is None else view


def gradient(
    f: ArrayLike, *varargs: ArrayLike, axis: Ints | None = None, edge_order: int = 1
) -> Array | tuple[Array, ...]:
    """The derivative along each axis. `varargs` are one spacing for all, or a spacing or coordinates for each."""
    x = asarray(f)
    axes = axes_of(x, axis)
    spacings = varargs or (1.0,)
    if len(spacings) == 1 and is_single(spacings[0]):
        spacings *= len(axes)
    if len(spacings) != len(axes):
        raise TypeError(f"{len(axes)} axes take one spacing, or an argument each, not {len(spacings)}")
    results = tuple(maths.gradient(x, step, along, edge_order) for step, along in zip(spacings, axes, strict=True))
    return results[0] if len(results) == 1 else results
