"""A user's own torch module, as a policy's network. docs/networks.md has the contract."""

import inspect
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from ...envs.engine.spec import Spec
from ...envs.kit.errors import UsageError
from ...storage.runs import SHARED, Architecture
from .base import Network, Tensors
from .layers import CPU_FLOATS
from .layouts import whole_layout

ModuleBuilder = Callable[[Spec], nn.Module]

_TRIAL_SIZES = (3, 1)  # a squeeze goes wrong only on one decision
_GLOBAL_GENERATOR = threading.RLock()


class OwnNetwork(Network):
    """Building one tries the module, so an unusable one is refused before any game."""

    def __init__(
        self, spec: Spec, architecture: Architecture, build: ModuleBuilder, seed: int
    ) -> None:
        super().__init__(spec, whole_layout(spec, architecture))
        self.name = architecture.name
        self.has_value = architecture.critic == SHARED  # beside another critic it is not trained
        self._feature_count = spec.observer.size
        with self.randomness(seed):
            self.module = self._built(build, spec)
            self._takes_mask = _takes_two_arguments(self.module.forward)
            self._try_out()

    @contextmanager
    def randomness(self, seed: int) -> Iterator[None]:
        """torch's layers draw from its global generator, which the caller must find unchanged."""
        on_gpu = self.device.type == "cuda"
        with _GLOBAL_GENERATOR, torch.random.fork_rng([self.device] if on_gpu else []):
            torch.default_generator.manual_seed(seed)
            if on_gpu:
                torch.cuda.default_generators[self.device.index].manual_seed(seed)
            yield

    def score(self, inputs: Tensors, decisions: Tensor) -> tuple[Tensor, Tensor]:
        count = len(inputs.counts)
        if count == 0:  # few modules can take an empty batch
            return inputs.situation.new_empty(0), inputs.situation.new_empty(0)
        mask = inputs.situation.new_zeros((count, self.action_count), dtype=torch.bool)
        mask[decisions, inputs.actions] = True
        logits, values = self._checked(self._call(inputs.situation, mask), count)
        return logits[decisions, inputs.actions], values

    def _call(self, observation: Tensor, mask: Tensor) -> Any:
        return self.module(observation, mask) if self._takes_mask else self.module(observation)

    def _built(self, build: ModuleBuilder, spec: Spec) -> nn.Module:
        if isinstance(build, nn.Module):
            raise UsageError(
                f"the network {self.name} is a module that is already built. Give its class, "
                "or a function that builds it from a spec"
            )
        try:
            module = build(spec)
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise UsageError(
                f"the network {self.name} failed to build from a spec: {cause}"
            ) from error
        if not isinstance(module, nn.Module):
            kind = type(module).__name__
            raise UsageError(f"the network {self.name} must be a torch.nn.Module, not {kind}")
        return module.eval()

    def _try_out(self) -> None:
        for count in _TRIAL_SIZES:
            observation = torch.rand(count, self._feature_count, **CPU_FLOATS)
            mask = torch.ones(count, self.action_count, dtype=torch.bool, device="cpu")
            with torch.inference_mode(False), torch.enable_grad():
                try:
                    output = self._call(observation, mask)
                except Exception as error:
                    fault = f"It raised {type(error).__name__}: {error}"
                    raise self._unusable(count, fault) from error
                logits, values = self._checked(output, count)
            if not logits.requires_grad:
                raise self._unusable(count, "Its logits depend on no parameter that can be trained")
            if logits.isnan().any() or not values.isfinite().all():
                raise self._unusable(count, "Its output is not finite")

    def _checked(self, output: Any, count: int) -> tuple[Tensor, Tensor]:
        parts = list(output) if isinstance(output, tuple | list) else [output]
        if not all(isinstance(part, Tensor) and part.is_floating_point() for part in parts):
            raise self._unusable(count, _returned(parts))
        shapes = [tuple(part.shape) for part in parts]
        logits_fit = shapes[:1] == [(count, self.action_count)]
        value_fits = len(parts) == 2 and parts[1].numel() == count
        if not (logits_fit and (value_fits or (len(parts) == 1 and not self.has_value))):
            raise self._unusable(count, _returned(parts))
        values = parts[1].reshape(count) if self.has_value else parts[0].new_zeros(count)
        return parts[0].float(), values.float()

    def _unusable(self, count: int, fault: str) -> UsageError:
        value = f" and values of shape ({count},)" if self.has_value else ""
        return UsageError(
            f"the network {self.name} is unusable. Given observations of shape "
            f"({count}, {self._feature_count}), it must return logits of shape "
            f"({count}, {self.action_count}){value}. {fault}"
        )


def _takes_two_arguments(forward: Callable[..., Any]) -> bool:
    try:
        inspect.signature(forward).bind(None, None)
    except TypeError:
        return False
    return True


def _returned(parts: list[Any]) -> str:
    described = [
        f"{str(part.dtype).removeprefix('torch.')} of shape {tuple(part.shape)}"
        if isinstance(part, Tensor)
        else type(part).__name__
        for part in parts
    ]
    return f"It returned {' and '.join(described) or 'nothing'}"
