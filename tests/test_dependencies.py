"""Every package that is imported is declared in pyproject.toml."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

PROJECT = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))
RUNTIME = PROJECT["project"]["dependencies"]
DEVELOPMENT = RUNTIME + PROJECT["dependency-groups"]["dev"]
OURS = {"awen_core", "awen_queue", "awen_api", "awen_worker", "benchmarks", "harness", "tests"}


def normalised(requirement):
    return re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", requirement)[0]).lower()


def imported_by(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


@pytest.mark.parametrize(
    ("folders", "requirements"),
    [
        (["libs", "services"], RUNTIME),
        (["benchmarks", "examples", "harness", "tests"], DEVELOPMENT),
    ],
    ids=["source", "development"],
)
def test_every_imported_package_is_declared(folders, requirements):
    declared = set(map(normalised, requirements))
    provided = {
        module
        for module, distributions in packages_distributions().items()
        if declared & set(map(normalised, distributions))
    }
    files = [file for folder in folders for file in Path(folder).rglob("*.py")]
    undeclared = {
        (str(file), module)
        for file in files
        for module in set(imported_by(file)) - provided - OURS - sys.stdlib_module_names
    }
    assert files
    assert undeclared == set()
