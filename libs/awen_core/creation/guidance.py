"""What a draft can do next, and what stands between it and a finished sheet."""

from collections.abc import Iterator, Sequence
from enum import auto

from awen_core.campaign.campaigns import campaign_of
from awen_core.campaign.regions import Region, seen_place
from awen_core.campaign.table import Table, remembered
from awen_core.catalog.catalog import named
from awen_core.catalog.homebrew import catalog_of
from awen_core.characters.traits import TraitKind, first_of
from awen_core.creation.affinities import affinity_choice, praxis_choice
from awen_core.creation.drafts import Draft
from awen_core.creation.kith_and_culture import (
    ancestral_culture_choice,
    culture_choice,
    kith_choice,
    other_kith_choice,
)
from awen_core.creation.sheets import AFFINITIES, CAREER, FURTHER
from awen_core.creation.table_rules import TableRule, in_force
from awen_core.creation.vocations import (
    SHARED_EXPERIENCE,
    career_options,
    companions,
    further_options,
    unshared,
)
from awen_core.creation.world_map import empty_regions, hub_choice, placed_cultures
from awen_core.names import counted, listed
from awen_core.values import Value, Word


class Step(Word):
    """A step of creation, in the book's order. Each is named after the mutation that takes it."""

    DRAW_MAP = auto()
    START_DRAFT = auto()
    CHOOSE_KITH = auto()
    CHOOSE_ANCESTRAL_CULTURE = auto()
    CHOOSE_HOME_CULTURE = auto()
    PLACE_CULTURE = auto()
    CHOOSE_AFFINITIES = auto()
    CHOOSE_PRAXIS = auto()
    PLACE_PRAXIS_HUB = auto()
    CHOOSE_CAREER = auto()
    SET_STARTING_SITE = auto()
    ADD_FURTHER_TRAIT = auto()
    CREATE_TIE = auto()
    UPDATE_DRAFT = auto()
    FINISH_DRAFT = auto()


GUIDES_STEPS = (Step.DRAW_MAP, Step.SET_STARTING_SITE)


class Task(Value):
    """Something that is still to be done."""

    step: Step
    """The step that does it."""
    prompt: str
    """What to do, fit to show to a player."""
    options: tuple[str, ...] = ()
    """What it may be done with. For a name, these are only suggestions."""
    rule: TableRule | None = None
    """The table-wide rule that asks for it, which the Guide can waive."""


class Guidance(Value):
    """Where a draft stands."""

    next: tuple[Task, ...]
    """Everything that can be done now, in the book's order. Optional steps are included."""
    blockers: tuple[Task, ...]
    """What must be done before the draft can be finished."""


def guidance(table: Table, draft: Draft) -> Guidance:
    needed = blockers(table, draft)
    legal = [task for task in needed if _can_be_done(table, draft, task)]
    legal += _hubs(table, draft)
    if not needed:
        legal.append(Task(step=Step.FINISH_DRAFT, prompt="Finish the character."))
    return Guidance(next=_in_order(legal), blockers=needed)


def _can_be_done(table: Table, draft: Draft, task: Task) -> bool:
    """A blocker may have to wait for a map, a companion, or something to choose from."""
    if task.step in (Step.SET_STARTING_SITE, Step.PLACE_CULTURE) and not table.all(Region):
        return False
    if task.step in (Step.ADD_FURTHER_TRAIT, Step.CREATE_TIE):
        shared = in_force(table, TableRule.SHARED_EXPERIENCE, draft.waived)
        if shared and not companions(table, draft):
            return False
    return bool(task.options) or not _needs_options(task)


def _needs_options(task: Task) -> bool:
    """A kith can always be chosen again with no mixed ancestry."""
    unmixing = task.step is Step.CHOOSE_KITH and task.rule is not None
    return not unmixing and task.step not in (*GUIDES_STEPS, Step.UPDATE_DRAFT)


def blockers(table: Table, draft: Draft) -> tuple[Task, ...]:
    tasks = (*_choices(table, draft), *_ties(table, draft), *table_tasks(table, draft.waived))
    standing = (t for t in tasks if not t.rule or in_force(table, t.rule, draft.waived))
    return _in_order([_without_traits_held(task, draft) for task in standing])


def _without_traits_held(task: Task, draft: Draft) -> Task:
    """Changed homebrew can give an option the name of a trait that is already on the sheet."""
    if task.step not in (Step.CHOOSE_KITH, Step.CHOOSE_HOME_CULTURE):
        return task
    held = {trait.name for trait in draft.traits}
    return task.but(options=[option for option in task.options if option not in held])


def table_tasks(table: Table, waived: tuple[TableRule, ...] = ()) -> Iterator[Task]:
    """What the table must do together, whether or not it has been waived."""
    if not table.all(Region):
        yield _task(Step.DRAW_MAP, "The Guide draws the map.", rule=TableRule.REGIONS_OCCUPIED)
    if empty := empty_regions(table):
        left = counted(len(empty), "region is", "regions are")
        prompt = f"Place cultures until every region is occupied: {left} still empty."
        options = culture_choice(table, waived).options
        yield _task(Step.PLACE_CULTURE, prompt, options, TableRule.REGIONS_OCCUPIED)
    if not seen_place(table, campaign_of(table).starting_site):
        prompt = "The Guide picks the site where play begins."
        yield _task(Step.SET_STARTING_SITE, prompt, rule=TableRule.STARTING_SITE)


def _choices(table: Table, draft: Draft) -> Iterator[Task]:
    """The parts of the sheet that are still blank."""
    kith = first_of(TraitKind.KITH, draft.traits)
    if not kith:
        yield _task(Step.CHOOSE_KITH, "Choose a kith.", kith_choice(table).options)
    if not draft.origins.ancestral_culture:
        options = ancestral_culture_choice(table, draft).options
        if kith and not options:
            prompt = f"{kith} has no culture left in this campaign. Choose another kith."
            yield _task(Step.CHOOSE_KITH, prompt, kith_choice(table).options)
        yield _task(Step.CHOOSE_ANCESTRAL_CULTURE, "Choose the culture of your ancestors.", options)
    if not first_of(TraitKind.CULTURE, draft.traits):
        options = culture_choice(table, draft.waived).options
        yield _task(Step.CHOOSE_HOME_CULTURE, "Choose the culture you were raised in.", options)
    if len(draft.affinities) < AFFINITIES:
        prompt = "Choose two affinities. One of your own and one shared works well."
        yield _task(Step.CHOOSE_AFFINITIES, prompt, affinity_choice(table).options)
    yield from (_praxis(table, draft, a) for a in draft.affinities if not draft.first_praxis(a))
    if len(draft.origins.career) < CAREER:
        prompt = "Choose three vocations, in the order you followed them."
        yield _task(Step.CHOOSE_CAREER, prompt, career_options(table, draft))
    if spots := FURTHER - len(draft.further):
        prompt = f"Choose {counted(spots, 'further trait', 'further traits')}."
        yield _task(Step.ADD_FURTHER_TRAIT, prompt, further_options(table, draft))
    if not draft.name:
        entry = named(kith, catalog_of(table).kiths) if kith else None
        names = [
            n for sort in (entry.names if entry else ()) if not sort.family for n in sort.names
        ]
        yield _task(Step.UPDATE_DRAFT, "Name the character.", names)


def _praxis(table: Table, draft: Draft, affinity: str) -> Task:
    held, legal = {trait.name for trait in draft.traits}, praxis_choice(table, draft).legal
    if options := [p.name for p in legal if p.affinity == affinity and p.name not in held]:
        return _task(Step.CHOOSE_PRAXIS, f"Choose a praxis of {affinity}.", options)
    prompt = f"{affinity} has no praxis left in this campaign. Choose your affinities again."
    return _task(Step.CHOOSE_AFFINITIES, prompt, affinity_choice(table).options)


def _ties(table: Table, draft: Draft) -> Iterator[Task]:
    """Where the sheet does not yet fit the table, or has stopped fitting it."""
    home = first_of(TraitKind.CULTURE, draft.traits)
    mixed, homes = other_kith_choice(table, draft), culture_choice(table, draft.waived)
    settled = set(kith_choice(table).options)
    kiths = [kith for kith in mixed.options if kith in settled]
    for step, choice, chosen, options in (
        (Step.CHOOSE_KITH, mixed, draft.origins.mixed_with, kiths),
        (Step.CHOOSE_HOME_CULTURE, homes, home, homes.options),
    ):
        if choice.forbids(chosen):
            prompt = f"{chosen} can no longer be chosen. {choice.rule}"
            yield _task(step, prompt, options, TableRule.KITHS_IN_PLAY)
    placeable = set(homes.options) - placed_cultures(table)
    for culture in dict.fromkeys((draft.origins.ancestral_culture, home)):
        if culture and culture in placeable:
            prompt = f"Place {culture} on the map."
            yield _task(Step.PLACE_CULTURE, prompt, [culture], TableRule.CULTURES_PLACED)
    if alone := unshared(table, draft):
        prompt = f"{SHARED_EXPERIENCE} Tie {listed(alone)} to one."
        yield _task(Step.CREATE_TIE, prompt, alone, TableRule.SHARED_EXPERIENCE)


@remembered(Region)
def _praxes_with_hubs(table: Table) -> set[str]:
    sites = (site for region in table.all(Region) for site in region.sites)
    return {praxis for site in sites for each in site.versions(table) for praxis in each.praxes}


def _hubs(table: Table, draft: Draft) -> Iterator[Task]:
    placeable = set(hub_choice(table).options) - _praxes_with_hubs(table)
    homeless = [trait.name for trait in draft.traits if trait.affinity and trait.name in placeable]
    if table.all(Region) and homeless:
        prompt = f"If you like, mark a hub for {listed(homeless)}."
        yield _task(Step.PLACE_PRAXIS_HUB, prompt, homeless)


def _task(
    step: Step, prompt: str, options: Sequence[str] = (), rule: TableRule | None = None
) -> Task:
    return Task(step=step, prompt=prompt, options=tuple(options), rule=rule)


def _in_order(tasks: Sequence[Task]) -> tuple[Task, ...]:
    return tuple(sorted(tasks, key=lambda task: list(Step).index(task.step)))
