"""What `a.flags` gives."""

from __future__ import annotations

from .._core import Array, views

_LISTED = ("C_CONTIGUOUS", "F_CONTIGUOUS", "OWNDATA", "WRITEABLE", "ALIGNED", "WRITEBACKIFCOPY")
_OTHERS = ("CONTIGUOUS", "FORTRAN", "FORC", "FNC", "BEHAVED", "CARRAY", "FARRAY")
_NAMES_BY_KEY = {name: name for name in _LISTED + _OTHERS} | dict(
    zip(("C", "F", "O", "W", "A", "X", "B", "CA", "FA"), _LISTED + _OTHERS[-3:], strict=True)
)


class Flags:
    """NumPy's flags of an array, as attributes or by their names in capitals. Only `writeable` can be set."""

    __slots__ = ("_array",)

    aligned = True
    writebackifcopy = False

    def __init__(self, array: Array) -> None:
        self._array = array

    @property
    def c_contiguous(self) -> bool:
        return views.has_no_gaps(self._array, False)

    @property
    def f_contiguous(self) -> bool:
        return views.has_no_gaps(self._array, True)

    @property
    def owndata(self) -> bool:
        return self._array.base is None

    @property
    def writeable(self) -> bool:
        return not views.is_read_only(self._array) and not views.is_scalar(self._array)

    @writeable.setter
    def writeable(self, value: bool) -> None:
        x = self._array
        if views.is_scalar(x):
            raise ValueError("the flags of a scalar cannot be set")
        if value and x.base is not None and views.is_read_only(x.base):
            raise ValueError("a view of a read-only array cannot be made writeable")
        (views.writable if value else views.read_only)(x)

    contiguous = c_contiguous
    fortran = f_contiguous
    behaved = property(lambda self: self.writeable)
    forc = property(lambda self: self.f_contiguous or self.c_contiguous)
    fnc = property(lambda self: self.f_contiguous and not self.c_contiguous)
    carray = property(lambda self: self.writeable and self.c_contiguous)
    farray = property(lambda self: self.writeable and self.fnc)

    def __getitem__(self, key: str) -> bool:
        return bool(getattr(self, _NAMES_BY_KEY[key].lower()))

    def __setitem__(self, key: str, value: bool) -> None:
        if _NAMES_BY_KEY[key] != "WRITEABLE":
            raise KeyError(f"the flag {key} cannot be set")
        self.writeable = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Flags) and all(self[name] == other[name] for name in _LISTED)

    def __repr__(self) -> str:
        return "".join(f"  {name} : {self[name]}\n" for name in _LISTED)
