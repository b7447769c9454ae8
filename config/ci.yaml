# Every rule at a reduced size. Its numbers say nothing about the papers.
name: ci
runs: 3
budget_scale: 0.06
