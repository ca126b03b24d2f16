import pytest

from awen_core.campaign.groups import Group
from awen_core.campaign.viewers import SPECTATOR
from awen_core.creation.characters import CreateOpponent, DeleteCharacter
from awen_core.creation.drafts import DiscardDraft, Draft
from awen_core.creation.questions import AnswerQuestion
from awen_core.creation.random_characters import CreateRandomCharacter
from awen_core.creation.ties import CreateTie, Tie
from awen_core.creation.vocations import AddFurtherTrait, unshared
from tests.support.creation import draft_of, seven_traits


@pytest.fixture
def heidrun(game):
    return seven_traits(game, draft_of(game, "Jotunn")).id


def ties(game):
    table = game.table(SPECTATOR)
    views = (tie.view(table) for tie in table.visible(Tie))
    return [(tie.other_character, tie.relation, tie.note) for tie in views]


def test_an_experience_outlasts_a_discarded_draft_and_waits_for_another_companion(game, heidrun):
    jif, askr = draft_of(game, "Striga", "Jif"), draft_of(game, "Ghul", "Askr")
    game.run(AddFurtherTrait(draft=heidrun, trait="Spy", shared_with=jif, experience="We hid."))
    game.run(DiscardDraft(draft=jif))
    assert ties(game) == [(None, "shared_past", "We hid.")]
    assert unshared(game.table(), game.find(Draft, heidrun)) == ["Spy"]
    game.run(CreateTie(character=heidrun, trait="Spy", other_character=askr))
    assert ties(game) == [(askr, "shared_past", "We hid.")]
    assert unshared(game.table(), game.find(Draft, heidrun)) == []


def test_a_tie_to_a_deleted_character_stays_as_secret_as_they_were(game, heidrun):
    for note, hidden in (("Open.", False), ("Secret.", True)):
        other = game.run(CreateOpponent(name="Wolf", threat=1, hidden=hidden)).id
        game.run(CreateTie(character=heidrun, other_character=other, note=note))
        game.run(DeleteCharacter(id=other))
    assert ties(game) == [(None, "acquaintance", "Open.")]


def test_a_hidden_characters_answer_is_not_copied_to_a_group_in_sight(game, heidrun):
    spy = game.run(CreateRandomCharacter(seed=1, hidden=True))
    group = game.run(CreateTie(character=heidrun, group={"name": "The Oars"})).group
    answer = AnswerQuestion(
        character=spy.id, trait=spy.origins.career[1], key="group", answer="So."
    )
    game.run(answer.but(ties=[{"group": {"name": "The Oars"}}]))
    game.run(answer.but(key="group-wants", answer="Treason."))
    assert game.find(Group, group).wants == ""
