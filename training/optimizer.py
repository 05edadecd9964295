"""SOAP (Vyas and others, 2024): Adam, in the eigenbasis of each weight matrix's gradients.

Games are dear and the networks small, so it pays to spend more on each update. The state is plain
tensors, as a checkpoint needs.
"""

from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import Tensor

_MOMENTUM = 0.9
_MEMORY = 0.99
_WARM_UP = 20  # steps
_REFRESH_EVERY = 20  # steps between updates of a basis
_WIDEST_BASIS = 1024  # time grows with the cube of an axis, so a longer one is left as in Adam
_TINY = 1e-7

State = dict[str, Tensor]


class Soap(torch.optim.Optimizer):
    def __init__(self, parameters: Iterable[Tensor], lr: float) -> None:
        super().__init__(parameters, {"lr": lr})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weights in group["params"]:
                if weights.grad is None:  # frozen, or of a head that no loss reaches
                    continue
                state = self.state[weights]
                gradient = weights.grad.flatten(1) if weights.dim() > 2 else weights.grad
                if not state:
                    state.update(_fresh_state(gradient))
                step = int(state["step"].add_(1))
                rate = group["lr"] * min(step / _WARM_UP, 1) / (1 - _MOMENTUM**step)
                weights.sub_(_direction(gradient, state, step).view_as(weights), alpha=rate)


def _fresh_state(gradient: Tensor) -> State:
    """Adam's two moments, and for each axis of a matrix the gradients' spread and its basis."""
    state = {name: torch.zeros_like(gradient) for name in ("mean", "square")}
    state["step"] = torch.zeros((), dtype=torch.float32, device="cpu")
    for axis, size in enumerate(gradient.shape):
        if gradient.dim() == 2 and size <= _WIDEST_BASIS:
            state[f"spread_{axis}"] = gradient.new_zeros(size, size)
            state[f"basis_{axis}"] = gradient.new_ones(size).diag()
    return state


def _direction(gradient: Tensor, state: State, step: int) -> Tensor:
    mean = state["mean"].lerp_(gradient, 1 - _MOMENTUM)
    rotated = _into_basis(gradient, state)
    square = state["square"].lerp_(rotated * rotated, 1 - _MEMORY)
    scale = (square / (1 - _MEMORY**step)).sqrt_() + _TINY
    direction = _out_of_basis(_into_basis(mean, state) / scale, state)

    for axis in (0, 1):
        if f"spread_{axis}" in state:
            rows = gradient.T if axis else gradient
            state[f"spread_{axis}"].addmm_(rows, rows.T, beta=_MEMORY, alpha=1 - _MEMORY)
            if step < 5 or step % _REFRESH_EVERY == 1:
                _refresh_basis(state, axis)
    return direction


def _into_basis(matrix: Tensor, state: State) -> Tensor:
    if "basis_0" in state:
        matrix = state["basis_0"].T @ matrix
    if "basis_1" in state:
        matrix = matrix @ state["basis_1"]
    return matrix


def _out_of_basis(matrix: Tensor, state: State) -> Tensor:
    if "basis_0" in state:
        matrix = state["basis_0"] @ matrix
    if "basis_1" in state:
        matrix = matrix @ state["basis_1"].T
    return matrix


def _refresh_basis(state: State, axis: int) -> None:
    """One round of power iteration. Adam's squares follow their eigenvectors into the new order."""
    spread = state[f"spread_{axis}"]
    basis = state[f"basis_{axis}"]
    image = spread / (spread.trace() + 1e-30) @ basis + _TINY * basis
    order = (basis * image).sum(dim=0).argsort(descending=True)
    state["square"] = state["square"].index_select(axis, order)
    state[f"basis_{axis}"] = torch.linalg.qr(image[:, order]).Q.contiguous()


OPTIMIZERS: dict[str, Callable[[Iterable[Tensor], float], torch.optim.Optimizer]] = {
    "soap": Soap,
    "adam": lambda parameters, lr: torch.optim.Adam(parameters, lr, eps=1e-5, fused=True),
}
