"""The networks of trained policies, and what each reads of a decision."""
