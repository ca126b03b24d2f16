"""A pytest plugin: the whole suite fails if some mutation never succeeds in it."""

from functools import cache
from pathlib import Path

import pytest
from graphql import OperationType, build_schema, get_operation_ast, parse

_NARROWING = ("keyword", "markexpr", "deselect", "ignore", "ignore_glob", "lf", "collectonly")

succeeded = set()


def note_successes(document, data):
    """A `Problem` has a code or a message, or is empty where the document asks nothing of one."""
    for field in _mutations_in(document):
        result = data[(field.alias or field.name).value]
        if (result or "on Problem" in document) and not {"code", "message"} & set(result):
            succeeded.add(field.name.value)


@cache
def _mutations_in(document):
    body = get_operation_ast(parse(document))
    return body.selection_set.selections if body.operation is OperationType.MUTATION else ()


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node):
    succeeded.update(getattr(node, "workeroutput", {}).get("mutations", ()))


def pytest_sessionfinish(session, exitstatus):
    config = session.config
    if hasattr(config, "workeroutput"):
        config.workeroutput["mutations"] = sorted(succeeded)
    elif exitstatus == pytest.ExitCode.OK and _is_whole_suite(config):
        schema = build_schema(Path(config.rootpath, "schema.graphql").read_text(encoding="utf-8"))
        if untested := sorted(set(schema.mutation_type.fields) - succeeded):
            print(f"\nFAILED: no test has these mutations succeed: {', '.join(untested)}")
            session.exitstatus = pytest.ExitCode.TESTS_FAILED


def _is_whole_suite(config):
    named_no_tests = config.args_source is pytest.Config.ArgsSource.TESTPATHS
    return named_no_tests and not any(config.getoption(option, None) for option in _NARROWING)
