"""A (1+lambda) EA that shrinks lambda after a success and grows it after a failure."""


def self_adjusting(problem, rng, rate, factor):
    parent = rng.integers(0, 2, problem.n)
    fitness, size = problem(parent), 1.0
    while True:
        problem.record(**{"lambda": round(size)})  # lambda=... would be a syntax error
        children = parent ^ (rng.random((round(size), problem.n)) < rate)
        scores = [problem(child) for child in children]
        best = max(scores)
        size = max(size / factor, 1) if best > fitness else min(size * factor, problem.n)
        if best >= fitness:
            parent, fitness = children[scores.index(best)], best
