"""PettingZoo and Gymnasium environments, as thin layers on the engine."""
