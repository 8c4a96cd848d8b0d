"""Random programs of views, writes, scalars and mixed types, each run on NumPy and on arrayrt.

    python random_programs.py FIRST COUNT

Every operation is exact, so the values must be equal. They are compared at the end and seldom before, since a read
evaluates. A statement that raises in NumPy must raise the same here, and change nothing.
"""

import random
import sys
import warnings

import arrayrt as xp
import numpy as np

DTYPES = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "f8", "f8", "i8", "c8", "c16"]
ERRORS = (IndexError, OverflowError, TypeError, ValueError)
STEPS = 24


class Program:
    """It writes each statement from what NumPy's variables hold, and runs it on both."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.theirs, self.ours = ({"np": np, "xp": library, "host": np.array} for library in (np, xp))
        self.names, self.lines = [], []
        self.theirs["fresh"] = lambda x: x if x.flags.c_contiguous else x.copy()  # new arrays are row-major
        self.ours["fresh"] = lambda x: x

    def chance(self, share):
        return self.random.random() < share

    def choose(self, *choices):
        return self.random.choice(choices)

    def peek(self, expression):
        return eval(expression, self.theirs)

    def variable(self, wanted=lambda x: True):
        fitting = [name for name in self.names if wanted(self.theirs[name])]
        fitting = [name for name in fitting if self.theirs[name].size or self.chance(0.2)]
        return self.random.choice(fitting[-8:]) if fitting else self.create()

    def array(self):
        return self.variable(lambda x: isinstance(x, np.ndarray))

    def literal(self, shape, dtype):
        values = np.array([self.random.randrange(9) for _ in range(int(np.prod(shape)))]).reshape(shape)
        values = values - 3 * (dtype[0] in "ifc") + (1j * (values % 3) if dtype[0] == "c" else 0)
        return f"host({values.tolist()}).reshape({tuple(shape)}).astype('{dtype}')"

    def create(self):
        shape = [self.choose(1, 2, 3, 4, 4, 6) for _ in range(self.choose(0, 1, 1, 2, 2, 2, 3, 3))]
        if self.chance(0.1):
            shape = [self.choose(48, 80), self.choose(64, 96)]
            return self.bind(f"xp.reshape(xp.arange({shape[0] * shape[1]}) % 97, {shape}).astype('f8')")
        return self.bind(f"xp.asarray({self.literal(shape, self.choose(*DTYPES))})")

    def number(self):
        value = self.choose(0, 1, 2, 3, 7)
        if self.chance(0.35):
            return f"np.dtype('{self.choose(*DTYPES)}').type({value})"
        return self.choose(str(value), str(value), f"{value}.5", f"(-{value})", "True", "300", "2**40")

    def position(self, extent):
        at = self.random.randrange(-extent, extent) if extent and self.chance(0.98) else extent
        return self.choose(str(at), str(at), str(at), f"np.int32({at})", f"(xp.asarray([{at}])[0] + 0)")

    def range(self, extent):
        start, stop = (self.choose("", "", self.random.randint(-extent - 1, extent + 1)) for _ in range(2))
        return self.choose(":", "1:", ":-1", "::-1", "::2", f"{start}:{stop}:{self.choose('', '', 2, -1, -2, 3)}")

    def basic_key(self, shape):
        items = [self.position(extent) if self.chance(0.3) else self.range(extent) for extent in shape]
        if self.chance(0.3):
            items = self.choose(items[: len(items) // 2], [*items[:-1], "..."], ["...", *items[1:]])
        if self.chance(0.15):
            items.insert(self.random.randint(0, len(items)), "None")
        return ", ".join(items) or self.choose("...", "()")

    def advanced_key(self, name):
        x = self.peek(name)
        if not x.ndim or not x.size:
            return self.basic_key(x.shape)
        if self.chance(0.3) and x.dtype.kind != "c":
            return f"{name} > {self.choose(0, 2)}"
        first = self.random.randrange(x.ndim)
        if self.chance(0.3) and x.size < 300:
            mask = self.literal(x.shape[first : self.random.randint(first + 1, x.ndim)], "u1")
            return ", ".join([*map(self.range, x.shape[:first]), f"xp.asarray({mask} > 3)"])
        count = self.choose(1, 2, 3, 5)
        return ", ".join(
            str([self.random.randrange(-extent, extent) for _ in range(count)])
            if axis == first or self.chance(0.4)
            else self.choose(self.range, self.range, self.position)(extent)
            for axis, extent in enumerate(x.shape)
        )

    def key(self, name):
        return self.advanced_key(name) if self.chance(0.35) else self.basic_key(self.peek(name).shape)

    def new_shape(self, size):
        shape = []
        for _ in range(self.choose(0, 1, 1, 2)):
            shape.append(self.choose(*(n for n in (1, 2, 3, 4, 6) if size % n == 0)))
            size //= shape[-1]
        shape.insert(self.random.randint(0, len(shape)), -1 if size else 0)
        return tuple(shape)

    def view(self, name):
        x = self.peek(name)
        axis = self.random.randrange(max(x.ndim, 1))
        choices = [
            *[f"{name}[{self.basic_key(x.shape)}]"] * 6,
            *[f"xp.reshape({name}, {self.new_shape(x.size)})"] * 3,
            f"{name}.T",
            f"xp.permute_dims({name}, {self.random.sample(range(x.ndim), x.ndim)})",
            f"xp.expand_dims({name}, axis={axis})",
            f"xp.squeeze({name})",
            f"xp.{self.choose('real', 'imag') if x.dtype.kind == 'c' else 'real'}({name})",
            f"xp.asarray({name})",
        ]
        if x.ndim:
            choices += [f"xp.flip({name}, axis={axis})", f"xp.moveaxis({name}, {axis}, -1)"]
            choices += [f"xp.broadcast_to({name}, {(2, *x.shape)})"]
        if x.ndim >= 2:
            choices += [f"{name}.mT", f"xp.linalg.diagonal({name}, offset={self.choose(0, 1, -1)})"]
        if x.ndim == 2 and x.shape[0] == x.shape[1]:
            choices += [f"xp.einsum('ii->i', {name})"] * 3
        return self.random.choice(choices)

    def operand(self, shape, name):
        """Something that broadcasts to the shape, and often overlaps the named array."""
        for _ in range(12 if self.chance(0.7) else 0):
            candidate = self.view(name if self.chance(0.6) else self.array())
            try:
                found = self.peek(candidate)
                if np.broadcast_shapes(found.shape, shape) == shape and (found.size > 1 or self.chance(0.2)):
                    return candidate
            except ERRORS:
                continue
        if self.chance(0.4) and np.prod(shape) < 100:
            listed = self.literal(shape[self.random.randint(0, len(shape)) :], self.choose(*DTYPES))
            return self.choose(listed, f"xp.asarray({listed})")
        return self.variable(lambda x: x.ndim == 0) if self.chance(0.3) else self.number()

    def operator(self, *expressions):
        if any(np.iscomplexobj(self.peek(expression)) for expression in expressions):
            return self.choose("+", "-")
        # An infinity // 2 is NaN to NumPy, and an infinity to the standard.
        finite = all(np.all(abs(np.float64(self.peek(expression))) < 6e4) for expression in expressions)
        return self.choose("+", "+", "-", "*", "*", "//" if finite else "*", "%", "&", "|", "^")

    def value(self):
        name = self.variable()
        x, kind = self.peek(name), self.peek(name).dtype.kind
        other = self.operand(x.shape, name if isinstance(x, np.ndarray) else self.array())
        left, right = self.choose((name, other), (other, name))
        choices = [f"({left}) {self.operator(left, right)} ({right})"] * 4
        choices += [f"({left}) == ({right})", f"{name}.copy()", f"-{name}", f"{name}[{self.advanced_key(name)}]"]
        if kind != "c" and not np.iscomplexobj(self.peek(other)):
            choices += [f"({left}) {self.choose('<', '>=')} ({right})", f"xp.maximum({left}, {right})"]
            choices += [f"({left}) / (abs({right}) + 1)", f"xp.max({name})", f"xp.argmin({name})"]
            choices += [f"xp.where({name} > 1, {name}, xp.asarray({other}))", f"{name}.astype('f4')"]
        if kind in "biu":
            choices += [f"xp.sum({name})", f"{name}.astype('{self.choose(*DTYPES)}')"]
        if x.ndim:
            choices += [f"xp.concat([{name}, xp.broadcast_to(xp.asarray({other}), {x.shape})])"]
        return f"fresh({self.random.choice(choices)})"

    def is_defined(self, value, dtype):
        """Whether NumPy says what assigning the value gives, or that it raises."""
        x = np.asarray(value)
        if x.dtype.kind == "c":
            return dtype.kind == "c"
        if dtype.kind not in "iu" or type(value) in (int, float):
            return True
        if x.dtype.kind != "f" and (x.ndim or isinstance(value, np.ndarray)):
            return True
        return bool(np.all((x.astype(float) >= max(np.iinfo(dtype).min, -1e15)) & (x < min(np.iinfo(dtype).max, 6e4))))

    def write(self):
        name = self.array()
        target = name if self.chance(0.7) else self.view(name)
        x = self.peek(target)
        if not isinstance(x, np.ndarray):
            return None
        key = self.key(target)
        selected = self.peek(f"{target}[{key}]")
        value = self.operand(selected.shape, name)
        operator = self.operator(target, value) if self.chance(0.5) else ""
        stored = self.peek(f"{target}[{key}] {operator} ({value})" if operator else value)
        if not self.is_defined(stored, x.dtype) or np.ndim(stored) > selected.ndim:
            return None
        if isinstance(stored, np.ndarray) and not operator and np.shares_memory(stored, x):
            value = f"({value}).copy() if xp is np else {value}"  # NumPy heeds some overlaps, and not all
        return f"{target}[{key}] {operator}= {value}"

    def update(self):
        name = self.variable()
        x = self.peek(name)
        value = self.operand(x.shape, name if isinstance(x, np.ndarray) else self.array())
        if x.ndim and self.chance(0.2):
            return f"for row in {name}: row {self.operator(name)}= 2"
        return f"{name} {self.operator(name, value)}= {value}"

    def bind(self, expression):
        name = f"v{len(self.lines)}"
        self.run(f"{name} = {expression}")
        if name in self.theirs:
            self.names.append(name)
        return name

    def run(self, line):
        self.lines.append(line)
        outcomes = []
        for variables in (self.theirs, self.ours):
            try:
                exec(line, variables)
                outcomes.append(())
            except ERRORS as error:
                outcomes.append(tuple(kind for kind in ERRORS if isinstance(error, kind)))
                self.lines.append(f"# {variables['xp'].__name__}: {error!r}")
        assert bool(outcomes[0]) == bool(outcomes[1]), "only one raised"

    def step(self):
        share = self.random.random()
        try:
            if share < 0.06:
                self.create()
            elif share < 0.3:
                self.bind(self.view(self.array()))
            elif share < 0.48:
                self.bind(self.value())
            elif share < 0.52:
                self.bind(self.variable())
            elif share < 0.56:
                self.run(f"xp is np or xp.eval({self.variable()})")
            elif share < 0.59:
                self.compare(self.variable())
            elif line := self.write() if share < 0.85 else self.update():
                self.run(line)
        except ERRORS:  # NumPy refused a part of the statement while it was being written
            pass

    def compare(self, name):
        ours, theirs = self.ours[name], self.theirs[name]
        self.lines.append(f"# {name} should be {theirs!r}")
        got = np.asarray(ours)
        assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype), f"{name} is {ours!r}"
        assert np.array_equal(got, theirs, equal_nan=True), f"{name} is {ours!r}"
        self.lines.pop()


def check(seed):
    program = Program(seed)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            for _ in range(STEPS):
                program.step()
            for name in program.random.sample(program.names, len(program.names)):
                program.compare(name)
    except AssertionError as error:
        raise AssertionError("\n".join([f"program {seed}:", *program.lines, str(error)])) from None


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    for seed in range(first, first + count):
        check(seed)
    print(f"{count} programs gave NumPy's values")
