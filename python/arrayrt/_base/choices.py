"""Arguments that take one of a few values."""


def choose(name: str, value: object, choices: tuple[object, ...]) -> int:
    """The position of an argument's value among the choices, which are in the order of a C enum."""
    if getattr(value, "ndim", 0) or value not in choices:  # an array would be compared by elements
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return choices.index(value)
