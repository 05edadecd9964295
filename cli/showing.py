"""Printing a result, or as much of one as was finished."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..envs.kit.errors import as_path
from ..evaluation.stopping import Interrupted, UnfinishedError


def show(work: Callable[[], Any], as_json: bool = False, record: Path | None = None) -> None:
    def print_result(result: Any) -> None:
        print(result.to_json() if as_json else result)
        if record:
            count = len(list(as_path("record", record).glob("*_vs_*.json")))
            print(f"Games recorded in {record}: {count:,}", file=sys.stderr)

    try:
        result = work()
    except UnfinishedError as error:
        print_result(error.result)
        raise
    except Interrupted as stop:
        print_result(stop.result)
        print(f"hullbreach: {stop}", file=sys.stderr)
        raise
    print_result(result)
