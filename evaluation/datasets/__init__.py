"""An agent's games as arrays, for imitation and offline learning."""
