"""Runs the tests for CTest, on the backend in AR_BACKEND. Exits with 77 if that or a package is absent."""

import importlib.util
import pathlib
import sys

SKIPPED = 77

if __name__ == "__main__":
    absent = [name for name in ("pytest", "numpy", "ml_dtypes", "scipy") if not importlib.util.find_spec(name)]
    if absent:
        print("not installed:", *absent)
        sys.exit(SKIPPED)

    import arrayrt

    try:
        arrayrt.get_backend()
    except RuntimeError as error:
        print(error)
        sys.exit(SKIPPED)

    import pytest

    sys.exit(pytest.main(["-q", "-rs", str(pathlib.Path(__file__).parent), *sys.argv[1:]]))
