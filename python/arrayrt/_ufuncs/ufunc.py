"""The class of elementwise functions."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy

from .._base.operands import as_arrays
from .._base.results import Out
from .._core import Array, UfuncBase, views
from .._types import COMPLEXES, ArrayLike, DTypeLike, Ints
from . import calls, folds, runs

R_co = TypeVar("R_co", covariant=True)


@functools.cache
def _signature(nin: int, nout: int, has_core: bool) -> tuple[inspect.Signature, str]:
    P = inspect.Parameter
    own = {"axes": None, "axis": None, "keepdims": False} if has_core else {"where": True}
    options = {**own, "casting": "same_kind", "order": "K", "dtype": None, "subok": True, "signature": None}
    signature = inspect.Signature([
        *(P(name, P.POSITIONAL_ONLY) for name in (["x"] if nin == 1 else ["x1", "x2"])),
        P("out", P.POSITIONAL_OR_KEYWORD, default=None if nout == 1 else (None,) * nout),
        *(P(name, P.KEYWORD_ONLY, default=default) for name, default in options.items()),
    ])  # fmt: skip
    return signature, str(signature)


_OPTIONS = """The result is written to `out`, if that is given, at the places where `where` is true. `dtype` or
`signature` chooses the type to compute in, and `casting` the conversions that are allowed."""


class ufunc(UfuncBase, Generic[R_co]):
    """An elementwise function, whose operands broadcast and promote as for NumPy's of the same name.

    reduce, accumulate, reduceat and at are parallel for the functions that are associative. For any other they loop in
    Python, with one step on the device for each element that is combined into a result.
    """

    __module__ = "arrayrt"

    def __init__(self, name: str, function: Callable[..., R_co], description: str) -> None:
        self._theirs: numpy.ufunc = getattr(numpy, name)
        self._function = function
        self._fold = folds.DIRECT.get(name)
        self.__name__ = self.__qualname__ = name
        self.nin = self._nin = self._theirs.nin
        self.nout: int = self._theirs.nout
        self.nargs = self.nin + self.nout
        self.identity = self._theirs.identity
        self.signature: str | None = self._theirs.signature
        self.__signature__, text = _signature(self.nin, self.nout, self.signature is not None)
        self.__doc__ = f"{name}{text}\n\n{description}\n\n{_OPTIONS}"

    if TYPE_CHECKING:

        def __call__(self, /, *arguments: Any, **options: Any) -> R_co: ...

    def _call(self, /, *arguments: Any, **options: Any) -> Any:
        return calls.call(self, arguments, options)

    def __repr__(self) -> str:
        return f"<ufunc {self.__name__!r}>"

    def __reduce__(self) -> str:
        return self.__name__

    @property
    def types(self) -> list[str]:
        """The types that it takes and gives, as "ff->f"."""
        return [codes for codes in self._theirs.types if not set(codes) & set("gGmMO")]

    @property
    def ntypes(self) -> int:
        """The length of `types`."""
        return len(self.types)

    def resolve_dtypes(self, dtypes: tuple[Any, ...], **options: Any) -> tuple[Any, ...]:
        """The types that a call would compute in and give, for operands of these."""
        return self._theirs.resolve_dtypes(dtypes, **options)

    def _check_binary(self, method: str) -> None:
        if self.signature is not None:
            raise (TypeError if method == "outer" else RuntimeError)(f"{self.__name__} has no {method}")
        if self.nin != 2 or (self.nout != 1 and method != "outer"):
            raise ValueError(f"{method} is for functions of two operands and one result, and not {self.__name__}")

    def reduce(
        self,
        array: ArrayLike,
        axis: Ints | None = 0,
        dtype: DTypeLike | None = None,
        out: Out = None,
        keepdims: bool = False,
        initial: Any = folds.IDENTITY,
        where: ArrayLike = True,
    ) -> Array:
        """The elements along the axes combined into one, starting from `initial` and skipping those not in `where`."""
        plain = dtype is None and out is None and initial is folds.IDENTITY and where is True
        if plain and self._fold and type(array) is Array and array.dtype not in COMPLEXES:
            return self._fold(array, axis, keepdims)
        self._check_binary("reduce")
        x = folds.prepared(self, array, dtype, out)
        return folds.hand_over(folds.reduce(self, x, axis, keepdims, initial, where), out)

    def accumulate(self, array: ArrayLike, axis: int = 0, dtype: DTypeLike | None = None, out: Out = None) -> Array:
        """Each element combined with all before it along an axis."""
        self._check_binary("accumulate")
        x = folds.prepared(self, array, dtype, out)
        return folds.hand_over(folds.accumulate(self, x, folds.one_axis(x, axis)), out)

    def reduceat(
        self, array: ArrayLike, indices: ArrayLike, axis: int = 0, dtype: DTypeLike | None = None, out: Out = None
    ) -> Array:
        """reduce from each index up to the next, or just its element if the next is not larger. It waits for them."""
        self._check_binary("reduceat")
        x = folds.prepared(self, array if isinstance(array, Array) else as_arrays(array, indices)[0], dtype, out)
        return folds.hand_over(runs.reduceat(self, x, indices, folds.one_axis(x, axis)), out)

    def outer(self, A: ArrayLike, B: ArrayLike, /, **kwargs: Any) -> R_co:
        """The function of every element of `A` with every element of `B`. The axes of `A` come first."""
        self._check_binary("outer")
        first, second = as_arrays(A, B)
        return self(views.reshape(first, first.shape + (1,) * second.ndim), second, **kwargs)

    def at(self, a: Array | numpy.ndarray[Any, Any], indices: Any, b: ArrayLike | None = None, /) -> None:
        """a[indices] = f(a[indices], b) in place, where an index that is repeated counts each time."""
        if self.signature is not None:
            raise TypeError(f"{self.__name__} has no at")
        if self.nout != 1:
            raise ValueError(f"at is for functions of one result, and not {self.__name__}")
        if (b is None) != (self.nin == 1):
            raise ValueError(f"{self.__name__}.at {'needs a' if b is None else 'takes no'} second operand")
        runs.at(self, a, indices, b)
