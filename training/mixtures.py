"""The parts of a run: each combination of scenario, varied settings, opponent and partner."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from ..agents.loading import label_of
from ..agents.names import is_self
from ..envs.engine.config import Config
from ..envs.engine.view import AgentChoice
from ..envs.kit.errors import UsageError, one_of
from ..envs.kit.mission import Mission
from ..envs.kit.settings import flatten
from ..envs.scenarios.files import load_config, restore_config, scenario_files
from ..envs.scenarios.overrides import as_table
from ..storage.headings import scenario_label
from ..storage.runs import Manifest

MAX_PARTS = 256


class Part(NamedTuple):
    config: Config
    opponent: AgentChoice
    partner: AgentChoice | None = None
    # Parts of one scenario would meet the same layouts, so this number gives each its own.
    stream: int = 0


def as_list(choice: Any, name: str) -> list[Any]:
    """Of an argument that takes one or several. None gives an empty list."""
    if not isinstance(choice, list | tuple):
        return [] if choice is None else [choice]
    if not choice:
        raise UsageError(f"{name} is an empty list")
    return list(choice)


def checked_vary(vary: object, settings: Mapping[str, Any]) -> dict[str, list[Any]]:
    """By dotted key. `settings` are the changes that hold for all games."""
    table = {
        key: list(values) if isinstance(values, range) else values
        for key, values in as_table("vary", vary).items()
    }
    fixed = {key.removesuffix(".enabled") for key in flatten(settings)}
    varied = flatten(table)
    for key, values in varied.items():
        if not (isinstance(values, list) and values):
            raise UsageError(f"vary takes a list of values, as in {key}=[1,2], not {values!r}")
        if key.removesuffix(".enabled") in fixed:
            raise UsageError(f"{key!r} is given twice: it is both set and varied")
        check_size(len(values))
        if any(value in values[:place] for place, value in enumerate(values)):
            raise UsageError(f"vary gives {key} one value twice")
    return varied


def check_size(*counts: int) -> None:
    if (parts := math.prod(counts)) > MAX_PARTS:
        raise UsageError(
            f"the scenarios, varied settings, opponents and partners make {parts:,} combinations, "
            f"and the limit is {MAX_PARTS}"
        )


def variants_of(config: Config, vary: Mapping[str, list[Any]]) -> list[Config]:
    variants = []
    for values in product(*vary.values()):
        changes = dict(zip(vary, values, strict=True))
        try:
            variants.append(config.changed(changes))
        except UsageError as error:
            takes_list = any(isinstance(flatten(config.values).get(key), list) for key in vary)
            hint = ". A setting that takes a list needs a list of lists" * takes_list
            raise UsageError(f"vary in scenario {config.scenario}: {error}{hint}") from None
    return variants


def also_names(mission: Mission, also: Sequence[str]) -> list[str]:
    names = (one_of("scenario in also", name, scenario_files(mission)) for name in also)
    return list(dict.fromkeys(names))


def own_scenarios(mission: Mission, manifest: Manifest) -> list[Config]:
    """Those that the run was given, before any setting is varied."""
    if manifest.mixture is None:
        return [restore_config(mission, manifest.scenario, manifest.settings)]
    return [restore_config(mission, s.name, s.settings) for s in manifest.mixture.scenarios]


def also_scenarios(mission: Mission, manifest: Manifest) -> list[Config]:
    """Those of the hyperparameter `also`."""
    return [
        restore_config(mission, name, manifest.also_settings[name])
        if name in manifest.also_settings
        else load_config(mission, name, {})
        for name in also_names(mission, manifest.hyperparameters.get("also", []))
    ]


def parts_of(
    mission: Mission,
    manifest: Manifest,
    opponents: Sequence[AgentChoice],
    partners: Sequence[AgentChoice],
) -> list[Part]:
    """The first is the one that the run's heading describes. Equal games count once."""
    scenarios = [*own_scenarios(mission, manifest), *also_scenarios(mission, manifest)]
    vary = manifest.mixture.vary if manifest.mixture else {}
    check_size(len(scenarios), *map(len, vary.values()), len(opponents), len(partners) or 1)
    parts = []
    seen: set[str] = set()
    beside: Sequence[AgentChoice | None] = partners or (None,)
    for scenario in scenarios:
        configs = {config.hash: config for config in variants_of(scenario, vary)}
        new = [config for key, config in configs.items() if key not in seen]
        seen.update(configs)
        combinations = product(new, opponents, beside)
        parts += [Part(*each, stream) for stream, each in enumerate(combinations)]
    return parts


def for_validation(parts: Sequence[Part], side: str) -> dict[str, Part]:
    """By label. Self-play is validated against the usual opponent."""
    labelled: dict[str, Part] = {}
    for part in parts:
        if is_self(part.opponent):
            part = part._replace(opponent=part.config.mission.default_opponent(side))
        label = f"{scenario_label(part.config)}, against {label_of(part.opponent)}"
        if part.partner is not None:
            label += f", beside {label_of(part.partner)}"
        earlier = labelled.setdefault(label, part)
        if earlier.config.hash != part.config.hash:  # a label cuts long values short
            labelled[f"{label} ({part.config.hash})"] = part
    return labelled
