"""Arguments that take one of a few values."""


def choose(name: str, value: object, choices: tuple[object, ...]) -> int:
    """The position of an argument's value among the choices, which are in the order of a C enum."""
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return choices.index(value)
