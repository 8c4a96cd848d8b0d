"""Whole NumPy programs, with only the import changed. Each leaves a list of `results`."""

import pathlib
import re

import numpy as np
import pytest


def run(path, library):
    source = re.sub(r"^(import|from) numpy", rf"\1 {library}", path.read_text(), flags=re.MULTILINE)
    names = {}
    exec(compile(source, str(path), "exec"), names)
    return names["results"]


@pytest.mark.parametrize(
    "path", sorted(pathlib.Path(__file__).with_name("programs").glob("*.py")), ids=lambda p: p.stem
)
def test_program(path):
    for ours, theirs in zip(run(path, "arrayrt"), run(path, "numpy"), strict=True):
        if isinstance(theirs, str | bytes):
            assert ours == theirs
        else:
            np.testing.assert_allclose(np.asarray(ours), np.asarray(theirs), rtol=1e-8, atol=1e-9, strict=True)
