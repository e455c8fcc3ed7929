"""A pytest plugin that runs only the tests in the JSON file beside it, named as in JUnit XML."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any

WANTED = {(group, name) for group, name in json.loads(Path(__file__).with_suffix(".json").read_bytes())}


def dotted(path: str) -> str:
    return (path.removesuffix(".py")).replace("/", ".")


def junit_name(node_id: str) -> tuple[str, str]:
    address, bracket, parameters = node_id.partition("[")
    path, *inner = address.split("::")
    *group, name = [dotted(path), *inner]
    return ".".join(group), name + bracket + parameters


def pytest_ignore_collect(collection_path: Path, config: Any) -> bool | None:
    """Leaves the other tests' files unimported, since importing one may loop or crash."""
    if collection_path.suffix != ".py" or collection_path.name == "__init__.py":
        return None
    module = dotted(os.path.relpath(collection_path, config.rootpath)) + "."
    return None if any((group + ".").startswith(module) for group, _ in WANTED) else True


def pytest_collection_modifyitems(items: list[Any]) -> None:
    items[:] = [item for item in items if junit_name(item.nodeid) in WANTED]
