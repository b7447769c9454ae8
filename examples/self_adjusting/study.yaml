# A (1+lambda) EA that adjusts lambda as it goes, against two fixed values, as n grows.
name: self_adjusting
seed: 1
runs: 20
budget: {evaluations: 100 * n * log(n)}

problems:
  - type: onemax
    sweep: {n: [25, 50, 100, 200]}

algorithms:
  - name: Self-adjusting
    type: python
    function: one_plus_lambda.py:self_adjusting
    parameters: {rate: 1/n, factor: 2}
  - name: Fixed
    type: ga
    population: 1
    survival: plus
    crossover: none
    mutation: {type: per_bit, rate: 1/n}
    sweep: {offspring: [1, 50]}
