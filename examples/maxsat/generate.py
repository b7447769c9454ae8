"""`python generate.py` writes the instances: random 3-SAT with a planted solution."""

import random
from pathlib import Path


def planted(seed, variables=50, clauses=215):
    draw = random.Random(seed).random  # the one method whose stream Python promises to keep
    solution = [draw() < 0.5 for _ in range(variables)]
    lines = []
    while len(lines) < clauses:
        signs = {int(draw() * variables): draw() < 0.5 for _ in range(3)}
        if len(signs) == 3 and any(solution[i] == sign for i, sign in signs.items()):
            lines.append(" ".join(str(i + 1 if sign else -i - 1) for i, sign in signs.items()))
    header = f"c solution {''.join(str(int(bit)) for bit in solution)}\np cnf {variables} {clauses}"
    return "".join([f"{header}\n", *(f"{line} 0\n" for line in lines)])


if __name__ == "__main__":
    for seed in (1, 2, 3):
        Path(__file__).with_name(f"planted-{seed}.cnf").write_text(planted(seed))
