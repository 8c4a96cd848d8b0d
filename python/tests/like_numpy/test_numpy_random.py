"""numpy.random: shapes, types and errors. The values differ, so a case makes them 0, or draws from a single outcome.

Every case runs on the module's functions and on a Generator's, where both have the name.
"""

import re

import numpy
import pytest
from agreement import cases, check

# Parameters that are right, and then some that are wrong.
DISTRIBUTIONS = """
    np.random.beta: 1, 2 | 0, 1 | 1, -1
    np.random.binomial: 5, 0.5 | -1, 0.5 | 5, 1.5 | 5, np.nan | w, 0.5
    np.random.chisquare: 2 | 0
    np.random.exponential: 2 | -1 | v | z
    np.random.f: 1, 2 | 0, 1 | 1, 0
    np.random.gamma: 1, 2 | -1 | 1, [1, -1] | w, m * m | 1j
    np.random.geometric: 0.5 | 0 | 1.5 | np.nan
    np.random.gumbel: 1, 2 | 1, -1
    np.random.hypergeometric: 3, 4, 2 | -1, 4, 2 | 3, 4, 8 | 3, 4, k + 6
    np.random.laplace: 1, 2 | 1, -1
    np.random.logistic: 1, 2 | 1, -1
    np.random.lognormal: 1, 2 | 1, -1
    np.random.logseries: 0.5 | 1 | -0.5 | n
    np.random.negative_binomial: 2.5, 0.5 | 0, 0.5 | 1, 2
    np.random.noncentral_chisquare: 1, 2 | 0, 1 | 1, -1
    np.random.noncentral_f: 1, 2, 3 | 0, 1, 1 | 1, 0, 1 | 1, 1, -1
    np.random.normal: 1, 2 | 0, -1 | 0, [np.nan, -1] | 0, v[1] | z
    np.random.pareto: 2 | 0
    np.random.poisson: 2 | -1 | np.nan | 1e19 | n
    np.random.power: 2 | 0
    np.random.rayleigh: 2 | -1
    np.random.standard_gamma: 2 | -1
    np.random.standard_t: 2 | 0
    np.random.triangular: 1, 2, 3 | 2, 1, 3 | 1, 4, 3 | 1, 1, 1 | 0, w, 3
    np.random.uniform: 1, 2 | 0, np.inf | -1e308, 1e308 | 0, [1, np.inf] | np.nan, 1
    np.random.vonmises: 1, 2 | 1, -1
    np.random.wald: 1, 2 | 0, 1 | 1, 0
    np.random.weibull: 2 | -1
    np.random.zipf: 2 | 1 | np.nan
"""


def distribution_cases():
    for line in DISTRIBUTIONS.strip().splitlines():
        name, right, *wrong = re.split(r": | \| ", line.strip())
        first, *rest = right.split(", ")
        vector = ", ".join([f"np.array([{first}] * 3)", *rest])
        yield f"type({name}({right})).__name__"
        yield f"[0 * abs({name}({right}, size)) for size in (2, (2, 0), ())][:2], {name}({right}, ()).shape"
        yield f"0 * abs({name}({vector})), 0 * abs({name}({vector}, size=(2, 3)))"
        yield from (f"{name}({arguments})" for arguments in (*wrong, f"{vector}, 4", f"{right}, -1", f"{right}, 1.5"))


SHARED = """
    [type(x).__name__ for x in (np.random.random(), np.random.standard_normal(), np.random.standard_cauchy())]
    0 * np.random.random((2, 3)), 0 * np.random.standard_normal(2), 0 * np.random.standard_exponential([1, 2])
    np.random.standard_cauchy(3) * 0, np.random.normal(size=0), np.random.poisson(e), np.random.uniform(e, 1)
    (f * np.random.uniform(1, 1)), u + np.random.poisson(0)
    np.random.normal(v, 0), np.random.normal(f, [[0]]), np.random.uniform(i, i), np.random.lognormal(b, 0)
    np.random.normal(0, np.nan, 2), np.random.gamma([np.nan, 0]), np.random.vonmises(0, np.nan, 2)
    np.random.gamma(0, size=2), np.random.weibull(0, 2), np.random.exponential(0, 2), np.random.poisson(0, 2)
    np.random.binomial(k, 1), np.random.binomial(k, 0), np.random.binomial(0, w / 4), np.random.binomial(3.0, 1)
    np.random.geometric(1, 2), np.random.negative_binomial(w, 1), np.random.logseries(0, 2), np.random.zipf(100, 2)
    np.random.hypergeometric(k, 3, k + 3), np.random.hypergeometric(0, 5, 2, 2), np.random.hypergeometric(5, 0, 2)
    np.random.uniform(np.array([-100, 100], "int8"), np.int8(100)) * 0
    len(np.random.bytes(13)), type(np.random.bytes(0)).__name__
    np.random.dirichlet(w, (2, 3)).sum(axis=-1), np.random.dirichlet([2]), np.random.dirichlet([1, 2], 0)
    np.random.dirichlet([1, -1])
    np.random.dirichlet(m * m)
    np.random.multinomial(7, [0, 1, 0]), np.random.multinomial(7, [0, 0, 0], 2), np.random.multinomial(4, [1], (2, 1))
    np.random.multinomial(9, w / w.sum(), 3).sum(axis=1), np.random.multinomial(0, [0.5, 0.5])
    np.random.multinomial(1, [0.7, 0.7, 0])
    np.random.multinomial(1, [-0.1, 0.5])
    np.random.multinomial(-1, [0.5, 0.5])
    np.random.multivariate_normal([1, 2], np.zeros((2, 2)), (3, 1)), np.random.multivariate_normal([1], [[0]])
    x = np.random.multivariate_normal([0, 1], [[1, 1], [1, 1]], 5, "raise"); (x[:, 1] - x[:, 0]).round(6)
    np.random.multivariate_normal([0, 0], [[1, 2], [2, 1]], check_valid="raise")
    np.random.multivariate_normal([0, 0], [[1, 2], [2, 1]], check_valid="other")
    np.random.multivariate_normal([0, 0], np.eye(3))
    np.random.multivariate_normal(0, 1)
    np.random.choice(1), np.random.choice(1, 3), np.random.choice(0, 0), np.random.choice([], (0, 2))
    type(np.random.choice(3)).__name__, np.random.choice([2.5]), np.random.choice(v[:1]), np.random.choice(range(4, 5))
    np.random.choice(v, (2, 2), p=[0, 0, 1, 0, 0, 0]), np.random.choice(f[0], p=k == 0), np.random.choice(v[:1], ())
    np.sort(np.random.choice(v, 6, False)), np.sort(np.random.choice(6, 3, False, b / 3))
    np.random.choice(["ab", "c"], 2, p=[0, 1]), np.random.choice(["ab"]), np.random.choice([None, None]) is None
    np.random.choice(3, 2, p=np.ones(3, "float32") / 3) * 0
    np.random.choice(0)
    np.random.choice(-1, 2)
    np.random.choice([], 2)
    np.random.choice(2.5)
    np.random.choice(3, 4, replace=False)
    np.random.choice(3, 2, False, [1, 0, 0])
    np.random.choice(3, p=[0.5, 0.5])
    np.random.choice(2, p=[0.5, 0.6])
    np.random.choice(2, p=[1.5, -0.5])
    np.random.choice(2, p=[np.nan, 1])
    np.sort(np.random.permutation(5)), np.random.permutation(0), np.sort(np.random.permutation([3.5, 1]))
    np.sort(np.random.permutation(j), axis=0), sorted(np.random.permutation(["b", "a"]).tolist())
    np.random.permutation(2.5)
    np.random.shuffle(v[::2]); v[::2] = np.sort(v[::2]); np.random.shuffle(e)
    x = [1, "a", (2,)]; np.random.shuffle(x); sorted(map(str, x))
    x = numpy.arange(6).reshape(3, 2); np.random.shuffle(x); sorted(x.tolist())
    np.random.shuffle((1, 2))
    np.random.shuffle(np.array(1))
    np.random.shuffle(np.broadcast_to(v, (2, 6)))
"""


@pytest.mark.parametrize("source", ["np.random.", "np.random.default_rng(1)."])
@pytest.mark.parametrize("case", [*distribution_cases(), *map(str.strip, SHARED.strip().splitlines())])
def test_shared(case, source):
    numpy.random.seed(1)
    check(case.replace("np.random.", source))


test_the_module = cases("""
    0 * np.random.rand(2, 3), 0 * np.random.randn(2), 0 * np.random.random_sample(2), 0 * np.random.ranf(1)
    [type(x).__name__ for x in (np.random.rand(), np.random.randn(), np.random.sample(), np.random.randint(3))]
    np.random.rand((2, 3))
    np.random.randint(1, size=2), np.random.randint(i, i + 1), np.random.randint(4, 5, dtype="uint8")
    np.random.randint(0), 1
    np.random.random_integers(1, size=2), np.random.random_integers(3, 3, 2)
    x = np.random.uniform(2, 1, 9); (x > 1) & (x <= 2)
    np.random.choice(m)
    np.random.RandomState(1).tomaxint(2) >= 0, np.random.PCG64(1).random_raw(2) * 0
    np.random.seed(3); x = np.random.rand(3); np.random.seed(3); x == np.random.rand(3)
    np.random.seed([1, 2]); np.random.RandomState([1, 2]).randn(3) == np.random.randn(3)
    np.random.seed(-1)
    np.random.seed(1.5)
    x = np.random.get_state(); y = np.random.rand(3); np.random.set_state(x); len(x), y == np.random.rand(3)
    x = np.random.get_state(legacy=False); y = np.random.rand(); np.random.set_state(x); y == np.random.rand()
    x = np.random.RandomState(np.random.MT19937(1)); x.seed(2); x.rand() == np.random.RandomState(2).rand()
""")

test_generators = cases(
    """
    g.integers(1), g.integers(3, 4, 2, "int8"), g.integers(3, 3, endpoint=True), g.integers(1, 2, (2, 1), bool)
    [type(g.integers(2, dtype=dtype)).__name__ for dtype in (int, bool, "uint8", np.int64)]
    g.integers(i, i + 1), g.integers(k, k, (2, 4), "uint8", True), g.integers([[4], [4]], [5, 5, 5]), g.integers([1])
    g.integers(u, u, dtype="uint8", endpoint=True), g.integers(np.array([2**64 - 1], "uint64"), 2**64, dtype="uint64")
    g.integers(2.5, 3.5, 2), g.integers(0, 0, 0), g.integers(5, 2, (3, 0), bool), g.integers(k[:0], 3), g.integers(k[2])
    g.integers(0, 2**64, 2, "uint64") * 0, g.integers(-(2**63), 2**63, 2) * 0
    g.integers(3, 3)
    g.integers(i, 2)
    g.integers(257, dtype="uint8")
    g.integers(-1, 2, dtype="uint8")
    g.integers(i, 9, dtype="uint8")
    g.integers([1, 300], dtype="uint8")
    g.integers(3, dtype=bool)
    g.integers(3, dtype=float)
    g.integers(k, 9, 3)
    g.uniform(2, 1)
    g.uniform(w, 1)
    g.negative_binomial(1, 0)
    g.negative_binomial(np.nan, 0.5)
    g.negative_binomial(1e18, 1e-5)
    0 * g.random(2, "float32"), 0 * g.standard_normal(2, np.float32), 0 * g.standard_gamma(w, dtype="float32")
    0 * g.standard_exponential(2, "float32", "inv"), type(g.random(dtype="float32")).__name__
    g.random(2, int)
    g.standard_gamma(0, out=m) is m, g.standard_gamma(0, (3, 4), "float32", f) is f
    x = g.random(out=v) is v, g.standard_normal(out=m.T).shape; v *= 0; m *= 0; x
    g.random(out=f)
    g.random(2, out=v)
    g.standard_exponential(out=v[::2])
    g.multinomial(k, [0, 1]), g.multinomial([[2], [3]], np.eye(3)), g.multinomial(k, [1, 0], (2, 4))
    g.multinomial(k, [1, 0], 3)
    g.multivariate_hypergeometric(k, 5, 2), g.multivariate_hypergeometric([3, 4], 0)
    g.multivariate_hypergeometric([], 0)
    g.multivariate_hypergeometric(k, 6)
    g.multivariate_hypergeometric(i, 1)
    g.multivariate_normal([0, 0], [[1, 2], [2, 1]], method="cholesky")
    g.multivariate_normal([0, 0], np.eye(2), method="other")
    g.choice(m[:1]), g.choice(m[:, :1], (2, 3), axis=1), g.choice(t, 1, p=[0, 1, 0], axis=-2), g.choice([[1, 2]])
    np.sort(g.choice(j, 4, False, axis=1, shuffle=False), axis=1)
    g.choice(m, axis=2)
    np.sort(g.permutation(j, axis=1), axis=1)
    g.permutation(j, axis=2)
    g.shuffle(j, axis=1); j[...] = np.sort(j, axis=1); 0
    np.sort(g.permuted(j, axis=0), axis=0), np.sort(g.permuted(j), axis=None), g.permuted(e, axis=1)
    x = g.permuted(j, axis=1, out=j) is j; j[...] = np.sort(j, axis=1); x
    sorted(g.permuted([["a", "b"], ["c", "d"]], axis=1)[1].tolist())
    g.permuted(j, out=i)
    x, y = g.spawn(2); len({r.random() for r in (g, x, y, *g.spawn(1), *x.spawn(1))})
    g.spawn(2)[1].random() == np.random.default_rng(np.random.SeedSequence(1).spawn(2)[1]).random()
    g.random() == np.random.Generator(np.random.PCG64(np.random.SeedSequence(1))).random()
    x = g.bit_generator.state; y = g.random(3); g.bit_generator.state = x; y == g.random(3)
    x = np.random.SFC64(1); np.random.Generator(x).random() == np.random.default_rng(x).random()
    issubclass(np.random.PCG64DXSM, np.random.BitGenerator)
    x = np.random.Philox(1); len({np.random.Generator(y).random() for y in (x.jumped(), x.jumped(2), x)})
    x = np.random.default_rng(); np.random.default_rng(x.bit_generator.seed_seq.entropy).random() == x.random()
    np.random.default_rng(g) is g, np.random.default_rng(2**200).random() == np.random.default_rng(2**200).random()
    np.random.default_rng(-1)
    np.random.default_rng(1.5)
    """.replace("\n    ", "\n    g = np.random.default_rng(1); ").rpartition("\n")[0]
)
