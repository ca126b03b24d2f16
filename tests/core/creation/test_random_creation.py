"""Whatever guidance offers is accepted, however the campaign changes under a draft."""

from contextlib import suppress
from random import Random

import pytest

from awen_core.campaign.groups import Group
from awen_core.campaign.players import AddPlayer, Player
from awen_core.campaign.regions import Marker, Region
from awen_core.campaign.viewers import GUIDE, Role, Viewer
from awen_core.catalog.homebrew import Homebrew
from awen_core.catalog.packs import REFERENCES, entries
from awen_core.creation.drafts import Draft
from awen_core.creation.guidance import GUIDES_STEPS, Step, guidance
from awen_core.creation.questions import open_questions
from awen_core.creation.table_rules import TableRule
from awen_core.creation.vocations import companions
from awen_core.games import COMMANDS
from awen_core.refusals import Refusal
from tests.support.creation import draft_of, settle, seven_traits

BY_NAME = {command.__name__: command for command in COMMANDS}
OWN_NAMES = ["Ferrymen", "Tide", "Tidé", "Reed"]


class Creation:
    def __init__(self, game, seed):
        self.game, self.chance = game, Random(seed)

    def do(self, command, viewer=GUIDE, **fields):
        return self.game.run(BY_NAME[command](**fields), viewer)

    def choose(self, names):
        """Homebrew is favoured, since that is what changes."""
        own = [name for name in names if name in OWN_NAMES]
        return self.chance.choice(own if own and self.chance.random() < 0.7 else names)

    def any_id(self, kind):
        return self.chance.choice([each.id for each in self.game.all(kind)] or ["none"])

    def disturb(self):
        chance, table = self.chance, self.game.table()
        section, draft = chance.choice(list(REFERENCES)), self.any_id(Draft)
        field, parents = REFERENCES[section]
        whole, held = (
            Homebrew.at(table).whole(),
            [t.name for d in table.all(Draft) for t in d.traits],
        )
        entry = {"name": chance.choice(OWN_NAMES)}
        entry[field] = self.choose([parent.name for parent in entries(whole, parents)])
        names = [each.name for each in entries(whole, section)]
        switched = chance.choice([name for name in names if name in held] or names)
        own = [
            {"section": s, "name": each.name}
            for s in REFERENCES
            for each in entries(Homebrew.at(table).pack, s)
        ]
        site = {"region": self.any_id(Region), "marker": chance.choice(list(Marker))}
        command, fields = chance.choice(
            [
                *[("AddHomebrew", {"pack": {section: [entry]}})] * 8,
                *[("RemoveHomebrew", {"entries": chance.sample(own, min(len(own), 1))})] * 3,
                *[("SwitchEntry", {"section": section, "name": switched, "on": False})] * 2,
                ("SwitchEntry", {"section": section, "name": switched, "on": True}),
                ("DeleteRegion", {"id": site["region"]}),
                ("UpdateSite", {**site, "hidden": chance.random() < 0.7}),
                ("DeleteGroup", {"id": self.any_id(Group)}),
                ("DiscardDraft", {"draft": draft}),
                ("RemovePlayer", {"id": self.any_id(Player)}),
                ("WaiveRules", {"rules": chance.sample(list(TableRule), chance.randrange(3))}),
                (
                    "WaiveRulesForDraft",
                    {"draft": draft, "rules": chance.sample(list(TableRule), 2)},
                ),
            ]
        )
        with suppress(Refusal):
            self.do(command, **fields)

    def follow_guidance(self):
        if len(self.game.all(Draft)) < self.chance.choice([1, 2, 2]):
            self.do("StartDraft", player=self.game.run(AddPlayer(name="Someone")).id)
        draft = self.chance.choice(self.game.all(Draft))
        viewer = (
            Viewer(Role.PLAYER, draft.player) if self.game.find(Player, draft.player) else GUIDE
        )
        table = self.game.table(viewer)
        if (asked := open_questions(table, draft)) and self.chance.random() < 0.1:
            question = self.chance.choice(asked)
            told = {"answer": "So.", "ties": [{"group": {"name": self.choose(OWN_NAMES)}}]}
            about = {"character": draft.id, "trait": question.trait, "key": question.key}
            self.do("AnswerQuestion", viewer, **about, **told)
        if offered := guidance(table, draft).next:
            task = self.chance.choice(offered)
            fields = self.fields(task, draft, table)
            command = task.step.title().replace("_", "")
            self.do(command, GUIDE if task.step in GUIDES_STEPS else viewer, **fields)

    def fields(self, task, draft, table):
        """What to send for a task, with its options chosen at random."""
        picks = [self.choose(task.options) for _ in range(3)] if task.options else [None]
        option, own = picks[0], {"draft": draft.id}
        other = self.chance.choice(companions(table, draft) or [None])
        if task.step is Step.PLACE_PRAXIS_HUB:
            return {"praxis": option, **self.site(table, table.all(Region), "name")}
        if task.step is Step.PLACE_CULTURE:
            free = [r for r in table.all(Region) if option not in [p.culture for p in r.cultures]]
            land = {"region_name": "Rime", "terrain": "shore", "relations": "Warily."}
            return {"culture": option, **land, **self.site(table, free, "hub")}
        shared = {"trait": option, "shared_with": other, "experience": "War."}
        return {
            Step.DRAW_MAP: {"regions": 2},
            Step.SET_STARTING_SITE: {"site": {"region": self.any_id(Region), "marker": "circle"}},
            Step.CHOOSE_KITH: own | {"kith": option},
            Step.CHOOSE_ANCESTRAL_CULTURE: own | {"culture": option},
            Step.CHOOSE_HOME_CULTURE: own | {"culture": option},
            Step.CHOOSE_AFFINITIES: own | {"affinities": list(dict.fromkeys(picks[:2]))},
            Step.CHOOSE_PRAXIS: own | {"praxis": option},
            Step.CHOOSE_CAREER: own | {"vocations": list(dict.fromkeys(picks))},
            Step.ADD_FURTHER_TRAIT: own | shared,
            Step.CREATE_TIE: {"character": draft.id, "trait": option, "other_character": other},
            Step.UPDATE_DRAFT: own | {"name": option or "Hel"},
            Step.FINISH_DRAFT: own,
        }[task.step]

    def site(self, table, regions, name_field):
        region = self.chance.choice(regions).view(table)
        site = self.chance.choice(region.sites)
        return {"region": region.id, "marker": site.marker, name_field: site.name or "Saltgate"}


@pytest.mark.parametrize("seed", range(12))
def test_whatever_guidance_offers_is_accepted(game, seed):
    creation = Creation(game, seed)
    for _ in range(120):
        creation.disturb()
        creation.follow_guidance()


def test_no_hub_is_offered_for_a_praxis_that_has_been_removed(game):
    def hubs():
        offered = guidance(game.table(), game.find(Draft, hel)).next
        return next(task.options for task in offered if task.step is Step.PLACE_PRAXIS_HUB)

    creation, hel = Creation(game, 0), seven_traits(game, draft_of(game, "Jotunn")).id
    settle(game)
    creation.do("AddHomebrew", pack={"praxes": [{"name": "Pikeman", "affinity": "Steel Sign"}]})
    creation.do("ChoosePraxis", draft=hel, praxis="Pikeman")
    assert set(hubs()) == {"Pikeman", "True-Speaker"}
    creation.do("RemoveHomebrew", entries=[{"section": "praxes", "name": "Pikeman"}])
    assert hubs() == ("True-Speaker",)
