"""MaxSAT, as the number of clauses that an assignment leaves unsatisfied."""

import functools

import numba
import numpy as np


@numba.njit
def unsatisfied(bits, literals):
    """The literals are as in DIMACS: k or -k for variable k, and 0 to end a clause."""
    count, satisfied = 0, False
    for literal in literals:
        if literal == 0:
            count += not satisfied
            satisfied = False
        else:
            satisfied |= bits[abs(literal) - 1] == (literal > 0)
    return count


def from_dimacs(n, rng, file):
    lines = [line for line in file.read_text().splitlines() if not line.startswith(("c", "p"))]
    literals = np.array(" ".join(lines).split(), dtype=np.int64)
    if abs(literals).max() > n:  # Numba does not check indices
        raise ValueError(f"{file.name} has more than {n} variables")
    # Compiled once. A closure over `literals` would be compiled again for each run.
    return functools.partial(unsatisfied, literals=literals)
