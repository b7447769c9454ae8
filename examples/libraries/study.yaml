# Optimisers from two libraries against GIGA. Needs `pip install deap gomea`.
name: libraries
seed: 1
runs: 10
budget: {evaluations: 20000}
baseline: GIGA

problems:
  - type: hiff2
    n: 32

algorithms:
  - name: GIGA
    type: giga
  - name: DEAP
    type: python
    function: with_deap.py:simple_ga
    parameters: {population: 100, mutation_rate: 1/n}
  - name: GOMEA
    type: python
    function: with_gomea.py:linkage_tree
