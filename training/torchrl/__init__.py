"""TorchRL and BenchMARL, which are optional. Only `making` can be imported without them."""
