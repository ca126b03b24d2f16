"""The job that drafts power plays for a campaign."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from awen_core.campaign.campaigns import require_ruleset
from awen_core.campaign.rulesets import Ruleset
from awen_core.campaign.table import Table
from awen_core.creation.random_characters import seeded
from awen_core.jobs.spec import JobSpec, Part
from awen_core.power_plays.generator.inputs import GeneratorInput, gather_input
from awen_core.power_plays.generator.pins import Pins
from awen_core.power_plays.generator.search import MOST_FACTIONS, PlotSearch
from awen_core.power_plays.sheet.findings import FEWEST_FACTIONS
from awen_core.power_plays.sheet.markdown import as_markdown
from awen_core.power_plays.sheet.reading import PowerPlayDraft, read_whole
from awen_core.power_plays.sheet.record import Sheet
from awen_core.power_plays.writing.drafts import write_drafts
from awen_core.refusals import InvalidInput, NotFound
from awen_core.values import Id, Value

MOST_DRAFTS = 10
SEEDS = 2**31

_SECONDS_A_DRAFT = 0.02


class PowerPlayRequest(Value):
    seed: int | None = Field(None, ge=0, lt=SEEDS)
    """A whole number below 2^31. One is picked if it is left out."""
    drafts: int = Field(3, ge=1, le=MOST_DRAFTS)
    """How many drafts, up to 10."""
    factions: int | None = Field(None, ge=FEWEST_FACTIONS, le=MOST_FACTIONS)
    """How many factions, from 3 to 10. Four to six if it is left out."""
    pins: Pins = Pins()
    """What every draft must have."""
    regenerate: Id | None = None
    """A power play whose pinned parts every draft must keep."""
    sequel_to: Id | None = None
    """A power play whose escalation every draft starts from."""


class PowerPlayResult(Value):
    """The result of a power_play job."""

    kind: str
    """The kind of job."""
    rules_version: str
    """The version of the rules that it was accepted under."""
    drafts: tuple[PowerPlayDraft, ...]
    """The drafts, best first."""


class PowerPlayJob(PowerPlayRequest, JobSpec):
    """Drafts of an intrigue, built from the party's own history. For the Guide alone."""

    yields = PowerPlayResult

    kind: Literal["power_play"]
    """The kind of job."""
    campaign: Id
    """The Guide's campaign."""
    commission: SkipJsonSchema[GeneratorInput | None] = None
    """What is taken from the campaign on submission, in place of anything that was sent."""

    def snapshot(self, table: Callable[[], Table]) -> "PowerPlayJob":
        ours = table()
        if ours.state.id != self.campaign:
            raise NotFound(f'You reach no campaign with the id "{self.campaign}".')
        ours.require_guide("draw up a power play")
        require_ruleset(ours, Ruleset.AWEN, "A power play")
        inputs = gather_input(ours, self.pins, self.factions, self.regenerate, self.sequel_to)
        seed = seeded(ours, None).randrange(SEEDS) if self.seed is None else self.seed
        return self.but(commission=inputs, seed=seed)

    def parts(self) -> list[Part]:
        self._search()  # This refuses pins that cannot all hold.
        return [Part(0, self.drafts, self.drafts * _SECONDS_A_DRAFT)]

    def work(self, part: Part) -> str:
        sheets = write_drafts(self._search(), self.seed or 0, self.drafts)
        return "\n".join(sheet.model_dump_json() for sheet in sheets)

    def as_json(self, outputs: Iterable[str], rules_version: str) -> Iterator[str]:
        drafts = drafts_in(outputs)
        result = PowerPlayResult(kind=self.kind, rules_version=rules_version, drafts=drafts)
        yield result.model_dump_json()

    def as_markdown(self, outputs: Iterable[str]) -> Iterator[str]:
        yield "\n---\n\n".join(map(as_markdown, drafts_in(outputs)))

    def _search(self) -> PlotSearch:
        if not self.commission:
            raise InvalidInput("A power play needs a snapshot of its campaign.")
        return PlotSearch(self.commission)


def sheets_in(outputs: Iterable[str]) -> list[Sheet]:
    return [Sheet.model_validate_json(line) for output in outputs for line in output.split("\n")]


def drafts_in(outputs: Iterable[str]) -> tuple[PowerPlayDraft, ...]:
    return tuple(read_whole(sheet, {}) for sheet in sheets_in(outputs))
