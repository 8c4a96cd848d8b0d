"""What is done about overflow, division by 0 and invalid values. Here nothing is, since no kernel reports them."""

from __future__ import annotations

from typing import Any, Literal, TypeAlias

import numpy
from numpy import geterr

__all__ = ["errstate", "geterr", "seterr"]

Action: TypeAlias = Literal["ignore", "warn"] | None


def _checked(**actions: Any) -> dict[str, Any]:
    """A program that asks for an exception or a report may depend on it. "warn" is only the default."""
    for name, action in actions.items():
        if action in ("raise", "call", "log", "print"):
            raise NotImplementedError(
                f"{name}={action!r} is not offered, since floating-point errors are not detected; "
                "test the result with isfinite"
            )
    return actions


def seterr(
    all: Action = None, divide: Action = None, over: Action = None, under: Action = None, invalid: Action = None
) -> Any:
    """numpy.seterr, which bears only on NumPy's own numbers. An Array never warns, and to ask for more is refused."""
    return numpy.seterr(**_checked(all=all, divide=divide, over=over, under=under, invalid=invalid))


def errstate(
    *,
    call: Any = None,
    all: Action = None,
    divide: Action = None,
    over: Action = None,
    under: Action = None,
    invalid: Action = None,
) -> numpy.errstate:
    """seterr for the length of a `with` block, or of a function that it decorates."""
    actions = _checked(all=all, divide=divide, over=over, under=under, invalid=invalid)
    return numpy.errstate(**actions) if call is None else numpy.errstate(call=call, **actions)
