from collections.abc import Callable

from . import Array

def frexp(x: Array, /) -> tuple[Array, Array]: ...

# Each takes its operands by position. arrayrt/_ufuncs/catalog.py gives them their public forms.
def __getattr__(name: str) -> Callable[..., Array]: ...
