"""The events of scenes, and of the conditions, curses, projects and duels that go on in them."""

from collections.abc import Sequence

from awen_core.campaign.narration import Narrator, SeenChange, life_cycle, on_update, quoted
from awen_core.characters.character import Character
from awen_core.injuries.curses import Curse, CurseView
from awen_core.names import listed
from awen_core.projects.projects import Project, ProjectView
from awen_core.projects.rune_duels import RuneDuel, RuneDuelView
from awen_core.scenes.conditions import Condition, ConditionView
from awen_core.scenes.scene import Scene, SceneView
from awen_core.values import Id

_MOST_NAMED = 12


def _scenes(seen: SeenChange[SceneView]) -> tuple[SceneView, SceneView]:
    """A campaign has a scene before one is stored."""
    return seen.before if seen.was else SceneView(id=seen.after.id), seen.after


def _began(seen: SeenChange[SceneView]) -> str | None:
    before, after = _scenes(seen)
    if _is_blank(after) or not _is_another(before, after):
        return None
    title = f"A new scene: {after.name}" if after.name else "A new scene"
    return f"{title}, with {_names(seen, after.present)}." if after.present else f"{title}."


def _cast_changed(seen: SeenChange[SceneView]) -> str | None:
    before, after = _scenes(seen)
    if _is_blank(after) or _is_another(before, after):
        return None
    moves = {
        "Enter": [id for id in after.present if id not in before.present],
        "Exit": [id for id in before.present if id not in after.present],
    }
    return " ".join(f"{verb} {_names(seen, ids)}." for verb, ids in moves.items() if ids)


def _is_another(before: SceneView, after: SceneView) -> bool:
    return _is_blank(before) or before.name != after.name


def _names(seen: SeenChange[SceneView], ids: Sequence[Id]) -> str:
    names = [seen.name(id, Character) for id in ids[:_MOST_NAMED]]
    return listed([*names, f"{len(ids) - len(names)} more"] if ids[_MOST_NAMED:] else names)


def _ended(seen: SeenChange[SceneView]) -> str | None:
    before, after = _scenes(seen)
    if _is_blank(before) or not _is_blank(after):
        return None
    return f"The scene {quoted(before.name)} ends." if before.name else "The scene ends."


def _is_blank(scene: SceneView) -> bool:
    return not (scene.name or scene.present)


def _round(seen: SeenChange[SceneView]) -> str | None:
    before, after = _scenes(seen)
    return f"Round {after.round} begins." if after.round > before.round else None


def _conflict_ended(seen: SeenChange[SceneView]) -> str | None:
    before, after = _scenes(seen)
    return "The conflict is over." if after.round < before.round else None


def _day(seen: SeenChange[SceneView]) -> str | None:
    before, after = _scenes(seen)
    return f"Day {after.day} begins." if after.day > before.day else None


def _condition(seen: SeenChange[ConditionView]) -> str:
    view = seen.view
    owner = f"{seen.name(view.bearer, Character)}'s aura" if view.bearer else "the condition"
    return f"{owner} {view.name} {view.rating}"


def _curse(seen: SeenChange[CurseView]) -> str:
    caster, target = (seen.name(id, Character) for id in (seen.view.caster, seen.view.target))
    return f"{caster}'s curse on {target}"


def _project(seen: SeenChange[ProjectView]) -> str:
    return f"{seen.name(seen.view.character, Character)}'s project {quoted(seen.view.name)}"


def _progressed(seen: SeenChange[ProjectView]) -> str | None:
    view = seen.after
    return None if view.finished else f"{_project(seen)} is at {view.progress} of {view.target}."


def _finished(seen: SeenChange[ProjectView]) -> str | None:
    is_done = seen.now and seen.after.finished and not (seen.was and seen.before.finished)
    return f"{_project(seen)} is finished." if is_done else None


def _duel(seen: SeenChange[RuneDuelView]) -> str:
    names = (seen.name(id, Character) for id in (seen.view.challenger, seen.view.rival))
    return f"the rune duel between {listed(names)}"


def _scored(seen: SeenChange[RuneDuelView]) -> str:
    return f"{_duel(seen)} stands at {seen.after.challenger_score} to {seen.after.rival_score}."


def _won(seen: SeenChange[RuneDuelView]) -> str | None:
    return seen.after.winner and f"{seen.name(seen.after.winner, Character)} wins {_duel(seen)}."


_SCORES = "challenger_score", "rival_score"

NARRATORS = (
    Narrator(
        Project,
        "project",
        20,
        life_cycle(_project, created="{} begins.", told_elsewhere="progress finished")
        | {"progressed": on_update(_progressed, "progress"), "finished": _finished},
    ),
    Narrator(
        RuneDuel,
        "rune_duel",
        22,
        life_cycle(_duel, created="{} begins.", told_elsewhere=" ".join((*_SCORES, "winner")))
        | {"scored": on_update(_scored, *_SCORES), "won": on_update(_won, "winner")},
    ),
    Narrator(
        Curse,
        "curse",
        40,
        life_cycle(_curse, created="{} takes hold.", deleted="{} ends.", told_elsewhere="lasts"),
    ),
    Narrator(
        Condition,
        "condition",
        42,
        life_cycle(_condition, created="{} sets in.", deleted="{} ends.", told_elsewhere="lasts"),
    ),
    Narrator(
        Scene,
        "scene",
        50,
        {
            "conflict_ended": _conflict_ended,
            "ended": _ended,
            "day_began": _day,
            "began": _began,
            "changed": _cast_changed,
            "round_began": _round,
        },
    ),
)
