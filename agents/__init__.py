"""Agents: random, scripted, trained, and a user's own."""

from .loading import make_agent
from .sb3_choices import Sb3Model

__all__ = ["Sb3Model", "make_agent"]
