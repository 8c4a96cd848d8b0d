"""Fourier transforms against NumPy."""

import arrayrt as xp
import pytest
from support import assert_all_match, on_both


def cases(names, **options):
    return {name: lambda m, x, name=name: getattr(m.fft, name)(x, **options) for name in names}


@pytest.mark.parametrize("options", [{}, {"n": 7, "axis": 0, "norm": "ortho"}], ids=["defaults", "options"])
def test_one_axis(rng, options):
    real, imaginary = rng.normal(size=(2, 5, 6))
    assert_all_match(on_both(cases(["rfft", "ihfft"], **options), real))
    assert_all_match(on_both(cases(["fft", "ifft", "irfft", "hfft"], **options), real + 1j * imaginary))


@pytest.mark.parametrize("options", [{}, {"s": (3, 8), "axes": (2, 0), "norm": "forward"}], ids=["defaults", "options"])
def test_several_axes(rng, options):
    real, imaginary = rng.normal(size=(2, 4, 3, 6)).astype("float32")
    assert_all_match(on_both(cases(["rfftn", "rfft2"], **options), real))
    names = ["fftn", "ifftn", "irfftn", "fft2", "ifft2", "irfft2"]
    assert_all_match(on_both(cases(names, **options), real + 1j * imaginary))


def test_frequencies_and_shifts(rng):
    frequencies = {name: lambda m, name=name: getattr(m.fft, name)(7, d=0.5) for name in ("fftfreq", "rfftfreq")}
    shifts = on_both(cases(["fftshift"]) | cases(["ifftshift"], axes=1), rng.random((3, 5)))
    assert_all_match(on_both(frequencies) | shifts)
    assert xp.fft.next_fast_len(97) == 98


def test_failures():
    x = xp.ones(4)
    with pytest.raises(ValueError, match="at least one point"):
        xp.fft.fft(x, n=0)
    with pytest.raises(ValueError, match="norm must be one of"):
        xp.fft.fft(x, norm="none")
    with pytest.raises(TypeError, match="ar_rfftn"):
        xp.fft.rfft(x * 1j)
