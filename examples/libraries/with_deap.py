"""DEAP's simple GA. It draws from `random`, which is seeded for each run."""

import random

from deap import algorithms, base, creator, tools

creator.create("FitnessMax", base.Fitness, weights=(1.0,))
creator.create("Individual", list, fitness=creator.FitnessMax)


def simple_ga(problem, population, mutation_rate):
    toolbox = base.Toolbox()
    toolbox.register("evaluate", lambda bits: (problem(bits),))
    toolbox.register("clone", creator.Individual)  # every offspring is mutated, so needs no fitness
    toolbox.register("select", tools.selTournament, tournsize=3)
    toolbox.register("mate", tools.cxTwoPoint)
    toolbox.register("mutate", tools.mutFlipBit, indpb=mutation_rate)
    members = [creator.Individual(random.choices((0, 1), k=problem.n)) for _ in range(population)]
    # More generations than the budget allows: `problem` ends the run.
    algorithms.eaSimple(members, toolbox, cxpb=0.7, mutpb=1, ngen=problem.budget, verbose=False)
