"""Rating an agent against a frozen ladder, and rating the rungs of a new one."""
