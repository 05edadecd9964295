"""The ways to name a Stable-Baselines3 model as an agent. None imports SB3 until it is used."""

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..envs.engine.spec import Spec
from ..envs.engine.view import Agent
from ..envs.kit.errors import UsageError, as_path
from .copying import is_sb3_model
from .names import import_from_working_folder

if TYPE_CHECKING:
    from stable_baselines3.common.vec_env import VecNormalize


class Sb3Model:
    """A model with options, for wherever an agent is taken. Without options, give the model itself.

    `normalize` is a `VecNormalize`, its file, or False. It is that of the model's own environment
    by default.
    """

    stateless = True

    def __init__(
        self,
        model: Any,
        *,
        greedy: bool = True,
        masked: bool | None = None,
        observation: str | None = None,
        normalize: "VecNormalize | str | Path | bool | None" = None,
    ) -> None:
        from .sb3_models import from_object

        if not is_sb3_model(model):
            raise UsageError(f"{model!r} is no SB3 model. For a file, the agent is sb3,path=FILE")
        self.label = type(model).__name__
        self._model = from_object(model, normalize)
        self._options = greedy, masked, observation

    def __call__(self, spec: Spec) -> Agent:
        from .sb3 import Sb3Agent

        return Sb3Agent(self._model, spec, *self._options)


def load_sb3_agent(
    device: str,
    spec: Spec,
    path: object,
    greedy: bool = True,
    masked: bool | None = None,
    observation: str | None = None,
    normalize: object = None,
    checksum: str | None = None,
) -> Agent:
    """With a `checksum`, files that have changed are refused before any of their code runs."""
    file = model_file(path)
    if checksum is not None and checksum != (found := checksum_of(file, normalize)):
        raise UsageError(f"{file} has changed: its checksum is {found}, and not {checksum}")
    from .devices import find_device
    from .sb3 import Sb3Agent
    from .sb3_models import from_file

    import_from_working_folder()  # the policy may be of the user's own classes
    model = from_file(file, find_device(device), normalize)
    return Sb3Agent(model, spec, greedy, masked, observation)


def model_file(path: object, home: Path = Path()) -> Path:
    """SB3's `save` adds the ending, so it may be left out here too."""
    given = home / as_path("path", path)
    for file in (given, Path(f"{given}.zip")):
        if file.is_file():
            return file
    raise UsageError(f"there is no SB3 model at {given}")


def checksum_of(file: Path, normalize: object) -> str:
    """Of a model's file, and of any statistics beside it."""
    files = [file, as_path("normalize", normalize)] if isinstance(normalize, str) else [file]
    try:
        content = b"".join(own.read_bytes() for own in files)
    except OSError as error:
        raise UsageError(f"cannot read {error.filename}: {error.strerror}") from None
    return f"sha256_{hashlib.sha256(content).hexdigest()[:12]}"
