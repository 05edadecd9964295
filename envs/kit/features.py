"""The range of a feature."""

from .jit import rule

# Features are scaled so that usual values lie within 1 of zero. None goes past this.
FEATURE_LIMIT = 4.0


@rule
def clip(value: float) -> float:
    return min(max(value, -FEATURE_LIMIT), FEATURE_LIMIT)
