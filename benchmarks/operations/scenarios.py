"""A moment at which each command succeeds, found by watching the tests play."""

import sys
from contextlib import redirect_stdout
from typing import NamedTuple

import pytest

from awen_api import context
from awen_core.campaign import game
from awen_core.campaign.commands import Command
from awen_core.campaign.entities import Entity
from awen_core.campaign.performing import perform
from awen_core.campaign.viewers import Viewer
from awen_core.games import ENTITIES

_TESTS = [
    "tests/api/mutations",
    "tests/api/test_power_plays.py",
    "tests/api/test_updates.py",
    *(f"tests/core/{part}" for part in ("campaign", "catalog", "characters", "creation", "edge")),
    *(f"tests/core/{part}" for part in ("exchange", "injuries", "projects", "scenes")),
    "tests/core/power_plays",
]


class Scenario(NamedTuple):
    entities: list[Entity]
    viewer: Viewer
    command: Command


def record_scenarios():
    """For each command that the tests use: the campaign just before it first changed anything."""
    scenarios = {}

    def perform_and_record(command, table, *more):
        outcome = perform(command, table, *more)
        if command.mutation() not in scenarios and table.changes():
            before = [each for kind in ENTITIES.values() for each in table.state.all(kind)]
            scenarios[command.mutation()] = Scenario(before, table.viewer, command)
        return outcome

    with pytest.MonkeyPatch.context() as patch, redirect_stdout(sys.stderr):
        for module in (context, game):
            patch.setattr(module, "perform", perform_and_record)
        pytest.main(["-q", "-p", "no:cacheprovider", *_TESTS])
    return scenarios
