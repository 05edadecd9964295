"""One page, and its figures and data, from runs, sweeps, tournaments and evaluations."""
