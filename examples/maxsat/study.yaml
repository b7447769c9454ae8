# A new crossover against two standard ones, on MaxSAT instances in DIMACS files.
name: maxsat
seed: 1
runs: 20
budget: {evaluations: 20000}
baseline: Uniform

problems:
  - name: MaxSAT
    type: python
    factory: maxsat.py:from_dimacs
    n: 50
    minimise: true
    optimum: 0 # generate.py plants a solution
    sweep:
      data.file: [planted-1.cnf, planted-2.cnf, planted-3.cnf]

algorithms:
  - name: Balanced
    type: ga
    population: 100
    crossover: {type: python, function: "balanced.py:balanced", rate: 0.9}
    mutation: {type: per_bit, rate: 1/n}
  - name: Uniform
    type: ga
    population: 100
    crossover: {type: uniform, rate: 0.9}
    mutation: {type: per_bit, rate: 1/n}
  - name: Two-point
    type: ga
    population: 100
    crossover: {type: two_point, rate: 0.9}
    mutation: {type: per_bit, rate: 1/n}
