"""The sparse matrix type."""

from __future__ import annotations

from typing import Any, overload

from .._base.dtypes import result_type
from .._base.promotion import common_dtype
from .._convert import as_operand, asarray, converted, to_numpy
from .._core import Array, dtypes, elementwise, files, sparse, subscript
from .._shape.creation import ones, zeros
from .._types import COMPLEXES, ArrayLike, Device, DeviceLike, DType, DTypeLike, Ints, as_dtype, bool_, int32
from ._build import from_scipy, from_tuple


def issparse(x: object) -> bool:
    """Whether it is a csr_array."""
    return isinstance(x, csr_array)


def is_any_sparse(x: object) -> bool:
    """Whether it is ours or SciPy's."""
    return hasattr(x, "tocsr")


def wrapped(handle: Array) -> csr_array:
    matrix = object.__new__(csr_array)
    matrix._array = handle
    return matrix


class csr_array:
    """An immutable sparse matrix on a device, made as SciPy's is.

    `arg1` is a dense or sparse matrix, (rows, columns), (data, (row, col)) or (data, indices, indptr).
    """

    __slots__ = ("__weakref__", "_array")
    _array: Array

    format = "csr"
    ndim = 2
    __array_ufunc__ = None  # NumPy's arrays leave an operator to this type

    def __init__(
        self,
        arg1: Any,
        shape: Ints | None = None,
        dtype: DTypeLike | None = None,
        copy: bool = False,
        *,
        device: DeviceLike | None = None,
    ) -> None:
        if isinstance(arg1, csr_array):
            self._array = converted(arg1._array, None if dtype is None else as_dtype(dtype), device, None)
        elif isinstance(arg1, tuple):
            self._array = from_tuple(arg1, shape, dtype, device)
        elif is_any_sparse(arg1):
            self._array = from_scipy(arg1, dtype, device)
        else:
            self._array = sparse.from_dense(asarray(arg1, dtype=dtype, device=device))
        if shape is not None and (isinstance(shape, int) or tuple(shape) != self.shape):
            raise ValueError(f"the matrix has shape {self.shape}, not {shape}")

    @property
    def shape(self) -> tuple[int, ...]:
        return self._array.shape

    @property
    def dtype(self) -> DType:
        return self._array.dtype

    @property
    def device(self) -> Device:
        return self._array.device

    @property
    def nnz(self) -> int:
        """How many entries are stored."""
        return sparse.nnz(self._array)

    size = nnz

    @property
    def indptr(self) -> Array:
        return sparse.parts(self._array)[0]

    @property
    def indices(self) -> Array:
        return sparse.parts(self._array)[1]

    @property
    def data(self) -> Array:
        return sparse.parts(self._array)[2]

    def triplets(self) -> tuple[Array, Array, Array]:
        """The row, the column and the value of each stored entry."""
        return sparse.triplets(self._array)

    def toarray(self) -> Array:
        return sparse.to_dense(self._array)

    todense = toarray

    def to_scipy(self) -> Any:
        """A scipy.sparse.csr_array with a copy of the entries."""
        import scipy.sparse

        return scipy.sparse.csr_array(tuple(to_numpy(part) for part in sparse.parts(self._array)[::-1]), self.shape)

    def copy(self) -> csr_array:
        return wrapped(self._array)

    def tocsr(self, copy: bool = False) -> csr_array:
        return self.copy() if copy else self

    def astype(self, dtype: DTypeLike, *, copy: bool = True) -> csr_array:
        return wrapped(dtypes.astype(self._array, dtype)) if copy or as_dtype(dtype) is not self.dtype else self

    def to_device(self, device: DeviceLike, /) -> csr_array:
        return csr_array(self, device=device)

    def transpose(self) -> csr_array:
        """It is built at each call, so a loop should keep it."""
        return wrapped(sparse.transpose(self._array))

    @property
    def T(self) -> csr_array:
        return self.transpose()

    def conj(self) -> csr_array:
        if self.dtype not in COMPLEXES:
            return self.copy()
        pointers, columns, values = sparse.parts(self._array)
        return wrapped(sparse.from_parts(pointers, columns, elementwise.conj(values), self.shape))

    def diagonal(self, k: int = 0) -> Array:
        """The diagonal that lies `k` above the main one."""
        if k == 0:
            return sparse.diagonal(self._array)
        if self.dtype is bool_:
            return dtypes.astype(self.astype(int32).diagonal(k), bool_)
        rows, columns, values = self.triplets()
        length = min(self.shape[0] + min(k, 0), self.shape[1] - max(k, 0))
        result = zeros(max(length, 0), dtype=self.dtype, device=self.device)
        if length > 0:
            chosen = columns - rows == k
            subscript.add_at(result, (rows if k > 0 else columns)[chosen], values[chosen])
        return result

    def sum(self, axis: Ints | None = None, dtype: DTypeLike | None = None) -> Array:
        """The dense sums along an axis, or of all entries."""
        if dtype is None:
            return sparse.sum(self._array, axis)
        return dtypes.astype(sparse.sum(dtypes.astype(self._array, dtype), axis), dtype)

    def multiply(self, other: ArrayLike) -> csr_array:
        """Each entry times a number, or the element at its place in a dense array that broadcasts to the matrix."""
        if is_any_sparse(other):
            raise NotImplementedError("two sparse matrices cannot be multiplied entry by entry; make one dense")
        factor = self._operand(other)
        if factor is None:
            raise TypeError(f"expected an array or a number, not {type(other).__name__}")
        dtype = result_type(self._array, factor)
        if dtype is bool_:
            return self.astype(int32).multiply(factor).astype(bool_)
        if isinstance(factor, Array):
            factor = converted(factor, dtype, None, None)
        return wrapped(sparse.multiply(converted(self._array, dtype, None, None), factor))

    def _operand(self, other: Any) -> Any:
        """An Array or a number, or None if it is foreign."""
        if isinstance(other, csr_array):
            return other._array
        if isinstance(other, Array | int | float | complex):
            return other
        return csr_array(other, device=self.device)._array if is_any_sparse(other) else as_operand(other, self._array)

    def _product(self, other: Any, reflected: bool) -> Any:
        operand = self._operand(other)
        if operand is None:
            return NotImplemented
        first, second = (operand, self._array) if reflected else (self._array, operand)
        if self.dtype is bool_ and getattr(operand, "dtype", None) is bool_:
            product = dtypes.astype(dtypes.astype(first, int32) @ dtypes.astype(second, int32), bool_)
        else:
            product = first @ second
        return wrapped(product) if sparse.is_sparse(product) else product

    @overload
    def __matmul__(self, other: csr_array) -> csr_array: ...
    @overload
    def __matmul__(self, other: ArrayLike) -> Array: ...
    def __matmul__(self, other: Any) -> Any:
        if isinstance(other, Array) and other.dtype is not bool_:  # a solver's inner loop
            return self._array @ other
        return self._product(other, False)

    def __rmatmul__(self, other: Any) -> Any:
        return self._product(other, True)

    def dot(self, other: Any) -> Any:
        return self * other if isinstance(other, int | float | complex) else self @ other

    def __mul__(self, other: ArrayLike) -> csr_array:
        return self.multiply(other)

    __rmul__ = __mul__

    def __truediv__(self, other: ArrayLike) -> csr_array:
        if is_any_sparse(other):
            raise NotImplementedError("a sparse matrix cannot be a divisor")
        operand = self._operand(other)
        if operand is None:
            return NotImplemented
        if hasattr(operand, "dtype"):  # so that its reciprocal is as precise as the result
            dtype = common_dtype([self.dtype, operand.dtype], self.device)
            operand = asarray(operand, dtype=dtype, device=self.device)
        return self.multiply(1 / operand)

    def __neg__(self) -> csr_array:
        return self.multiply(-ones((), dtype=self.dtype, device=self.device))

    def _sum(self, other: Any, subtracts: bool, reflected: bool) -> Any:
        """Sparse if both are, and else dense."""
        operand = self._operand(other)
        if operand is None:
            return NotImplemented
        if is_any_sparse(other):
            dtype = common_dtype([self.dtype, operand.dtype], self.device)
            first, second = (wrapped(operand), self) if reflected else (self, wrapped(operand))
            wide = int32 if dtype is bool_ else dtype
            first, second = first.astype(wide, copy=False), second.astype(wide, copy=False)
            total = wrapped(sparse.add(first._array, (-second if subtracts else second)._array))
            return total.astype(dtype, copy=False)
        if isinstance(operand, Array):
            pair = (operand, self.toarray()) if reflected else (self.toarray(), operand)
            return (elementwise.subtract if subtracts else elementwise.add)(*pair)
        if operand != 0:
            raise NotImplementedError("adding a number would fill a sparse matrix; use toarray")
        return -self if subtracts and reflected else self.copy()

    def __add__(self, other: Any) -> Any:
        return self._sum(other, subtracts=False, reflected=False)

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        return self._sum(other, subtracts=True, reflected=False)

    def __rsub__(self, other: Any) -> Any:
        return self._sum(other, subtracts=True, reflected=True)

    def __eq__(self, other: object) -> bool:
        """SciPy compares entry by entry, so Python's comparison of identities would mislead."""
        if self._operand(other) is None:
            return NotImplemented
        raise NotImplementedError("sparse matrices cannot be compared; use toarray")

    def __bool__(self) -> bool:
        raise ValueError("the truth of a sparse matrix is ambiguous; use nnz")

    def __reduce__(self) -> tuple[Any, ...]:
        return csr_array, (sparse.parts(self._array)[::-1], self.shape)

    def __str__(self) -> str:
        return files.text(self._array, 0, 0, 0, 0, False)

    def __repr__(self) -> str:
        return f"<csr_array of shape {self.shape}, {self.nnz} entries, dtype={self.dtype}, device='{self.device}'>"
