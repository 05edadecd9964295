"""Agents: random, scripted, trained, and a user's own."""

from .loading import make_agent

__all__ = ["make_agent"]
