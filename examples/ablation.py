"""What does one special rule cost? Train with and without it, and report on both."""

import sys
from pathlib import Path

from hullbreach.evaluation import report
from hullbreach.training import sweep

steps, seeds = map(int, sys.argv[1:] or (300_000, 5))
file = Path("ablation.toml")
file.write_text(f"""
description = "The failing helm"
mission = "ghost_in_the_machine"
preset = "quick"
steps = {steps}
seeds = {list(range(seeds))}

[settings]
helm_not_responding = [true, false]
""")
result = sweep(file, progress=True)
print(result)
print(report(result, "ablation.html"))
