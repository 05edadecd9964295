"""SOAP (Vyas and others, 2024): Adam, in the eigenbasis of each weight matrix's gradients.

Games are dear and the networks small, so it pays to spend more on each update. The state is plain
tensors, as a checkpoint needs.
"""

from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import Tensor

_MOMENTUM, _MEMORY = 0.9, 0.99
_TURN_EVERY = _WARM_UP = 20  # steps
_TINY = 1e-7

State = dict[str, Tensor]


class Soap(torch.optim.Optimizer):
    def __init__(self, parameters: Iterable[Tensor], lr: float) -> None:
        super().__init__(parameters, {"lr": lr})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weights in group["params"]:
                state = self.state[weights]
                state |= {} if state else _fresh_state(weights)
                step = int(state["step"].add_(1))
                rate = group["lr"] * min(step / _WARM_UP, 1) / (1 - _MOMENTUM**step)
                weights.sub_(_direction(weights.grad, state, step), alpha=rate)


def _fresh_state(weights: Tensor) -> State:
    state = {name: torch.zeros_like(weights) for name in ("mean", "square")}
    for axis, size in enumerate(weights.shape if weights.dim() == 2 else ()):
        state[f"spread_{axis}"] = weights.new_zeros(size, size)
        state[f"basis_{axis}"] = torch.eye(size, device=weights.device)
    return state | {"step": torch.zeros(())}


def _direction(gradient: Tensor, state: State, step: int) -> Tensor:
    def adam(mean: Tensor, latest: Tensor) -> Tensor:
        square = state["square"].lerp_(latest * latest, 1 - _MEMORY)
        return mean / ((square / (1 - _MEMORY**step)).sqrt_() + _TINY)

    mean = state["mean"].lerp_(gradient, 1 - _MOMENTUM)
    if gradient.dim() != 2:
        return adam(mean, gradient)
    left, right = state["basis_0"], state["basis_1"]
    direction = left @ adam(left.T @ mean @ right, left.T @ gradient @ right) @ right.T
    for axis, rows in enumerate((gradient, gradient.T)):
        state[f"spread_{axis}"].addmm_(rows, rows.T, beta=_MEMORY, alpha=1 - _MEMORY)
        if step < 5 or step % _TURN_EVERY == 1:
            _turn_basis(state, axis)
    return direction


def _turn_basis(state: State, axis: int) -> None:
    """One round of power iteration. Adam's squares follow their eigenvectors into the new order."""
    spread, basis = state[f"spread_{axis}"], state[f"basis_{axis}"]
    image = spread / (spread.trace() + 1e-30) @ basis + _TINY * basis
    order = (basis * image).sum(dim=0).argsort(descending=True)
    state["square"] = state["square"].index_select(axis, order)
    state[f"basis_{axis}"] = torch.linalg.qr(image[:, order]).Q.contiguous()


OPTIMIZERS: dict[str, Callable[[Iterable[Tensor], float], torch.optim.Optimizer]] = {
    "soap": Soap,
    "adam": lambda parameters, lr: torch.optim.Adam(parameters, lr, eps=1e-5, fused=True),
}
