"""Many trainings and their evaluations, from one file."""
