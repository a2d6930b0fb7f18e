"""Sampling against DPPy, greedy selection against pyversity, and memory at a million items."""

import io
import sys
from contextlib import redirect_stdout

import numpy as np
import pyversity
from dppy.finite_dpps import FiniteDPP

from measuring import peak_gigabytes, print_table, race, run
from phil.dpp import DPP

FEATURES = "import numpy as np; rows = np.random.default_rng(0).standard_normal({}, np.{})"
PHIL_SAMPLE = "from phil.dpp import DPP; DPP.from_features(rows).sample(10)"
DPPY_SAMPLE = (
    "from dppy.finite_dpps import FiniteDPP;"
    "FiniteDPP('likelihood', L_gram_factor=rows.T).sample_exact_k_dpp(10)"
)
random = np.random.default_rng(0)


def compared(name, ours, theirs, calls=1):
    def repeated(work):
        return lambda: [work() for _ in range(calls)]

    with redirect_stdout(io.StringIO()):  # DPPy reports what it computes
        ours(), theirs()
        seconds = race({"Phil": repeated(ours), "peer": repeated(theirs)}, rounds=9)
    phil, peer = (1e3 * each / calls for each in seconds.values())
    return [name, phil, peer, f"{peer / phil:.1f}x"]


def sampling(size, width, k, as_kernel=False):
    rows, quality = random.standard_normal((size, width)), random.uniform(0.2, 1, size)
    scaled = rows / np.linalg.norm(rows, axis=1)[:, None] * quality[:, None]
    given = {"L": scaled @ scaled.T} if as_kernel else {"L_gram_factor": scaled.T}
    made = {}

    def ours():
        made["Phil"] = (
            DPP.from_kernel(given["L"]) if as_kernel else DPP.from_features(rows, quality)
        )
        made["Phil"].sample(k)

    def theirs():
        made["DPPy"] = FiniteDPP("likelihood", **given)
        made["DPPy"].sample_exact_k_dpp(k)

    name = f"k {k}, {size:,} items, " + ("a kernel" if as_kernel else f"{width} features")
    yield compared(f"{name}: first", ours, theirs)
    again = lambda: made["Phil"].sample(k), lambda: made["DPPy"].sample_exact_k_dpp(k)
    yield compared(f"{name}: repeated", *again, calls=10)


def in_new_process(size):
    def process(code):
        rows = FEATURES.format((size, 50), "float64")
        return lambda: run(sys.executable, "-c", f"{rows}; {code}")

    name = f"k 10, {size:,} items: a whole process"
    return compared(name, process(PHIL_SAMPLE), process(DPPY_SAMPLE))


def greedy(size, k, diversity):
    rows, scores = random.standard_normal((size, 384), np.float32), random.random(size)

    def ours():
        standard = (scores - scores.mean()) / scores.std()  # the qualities that pyversity takes
        return DPP.from_features(rows, log_quality=(1 - diversity) * standard).greedy(k)

    def theirs():
        return pyversity.diversify(rows, scores, k, strategy="dpp", diversity=diversity).indices

    name = f"{k} of {size:,}, diversity {diversity}"
    shared = len(set(ours()) & set(theirs()))
    return [*compared(name, ours, theirs, calls=20_000 // size), f"{shared} of {k}"]


def memory(dtype):
    shape = 1_000_000, 64
    peak = peak_gigabytes(sys.executable, "-c", f"{FEATURES.format(shape, dtype)}; {PHIL_SAMPLE}")
    features = np.prod(shape) * np.dtype(dtype).itemsize / 1024e6  # in the same units as the peak
    return [dtype, features, peak, f"{peak / features:.2f}x"]


def main():
    cases = (1_000, 50, 10), (100_000, 50, 10), (10_000, 384, 100), (1_000, 1_000, 100, True)
    rows = [row for case in cases for row in sampling(*case)]
    rows += map(in_new_process, (1_000, 100_000))
    print_table(["A k-DPP sample", "Phil, ms", "DPPy, ms", "Ratio"], rows)
    rows = [greedy(size, k, each) for each in (0.5, 0.95) for size, k in [(100, 10), (10_000, 100)]]
    print_table(["Greedy", "Phil, ms", "pyversity, ms", "Ratio", "The same items"], rows)
    run(sys.executable, "-c", f"{FEATURES.format((100, 64), 'float32')}; {PHIL_SAMPLE}")  # compiles
    header = ["A million items of 64 features", "Features, GB", "Peak of the process, GB", "Ratio"]
    print_table(header, map(memory, ["float32", "float64"]))


if __name__ == "__main__":
    main()
