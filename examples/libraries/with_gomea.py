"""GOMEA with a linkage tree, from the `gomea` library."""

import gomea


def linkage_tree(problem, rng):
    class Fitness(gomea.fitness.BBOFitnessFunctionDiscrete):
        def objective_function(self, objective_index, variables):
            return problem(variables)

    fitness = Fitness(problem.n)
    model = gomea.linkage.LinkageTree()  # run() fails unless a variable keeps this alive
    seed = int(rng.integers(1, 2**31))  # gomea has a generator of its own, in C++
    gomea.DiscreteGOMEA(fitness=fitness, linkage_model=model, random_seed=seed).run()
