"""The questions that place a character's traits in the world, and their answers."""

from pydantic import Field

from awen_core.campaign.commands import AT_THE_TABLE, Command
from awen_core.campaign.entities import Entity, Identified
from awen_core.campaign.groups import Group
from awen_core.campaign.table import Table, remembered
from awen_core.campaign.visibility import Private
from awen_core.catalog.catalog import named
from awen_core.catalog.entries import Question
from awen_core.catalog.homebrew import Homebrew, catalog_of
from awen_core.characters.traits import Trait, TraitKind
from awen_core.creation.party import Member, require_own_member, seen_member
from awen_core.creation.ties import TieSpec, add_tie, is_secret, ties_with_trait
from awen_core.names import pick, same
from awen_core.refusals import InvalidInput
from awen_core.values import Id, Name, Text, Value

_COLLEAGUES, _WHAT_THEY_WANT = "group", "group-wants"


class OpenQuestion(Question):
    """A question about one of a character's traits."""

    trait: Name
    """The trait that it is about."""


class Answer(OpenQuestion):
    """A question, and what the player said."""

    answer: Text
    """The answer."""


class StoryFields(Value):
    answers: Private[tuple[Answer, ...]] = Field((), max_length=500)
    """The questions answered so far."""


class StoryView(StoryFields, Identified):
    """What has been told of a character's past."""


class Story(StoryFields, Entity):
    """Kept apart from the sheet, which is read and changed far more often."""

    kind = "story"
    limit = 10_000
    holds_plugin_data = False

    def seen_by(self, table: Table) -> bool:
        return seen_member(table, self.id) is not None

    def view(self, table: Table) -> StoryView:
        owner = seen_member(table, self.id)
        held = [trait.name for trait in owner.traits] if owner else []
        answers = [answer for answer in self.answers if answer.trait in held]
        return self.show(StoryView, table.viewer, answers=answers)


def story_of(table: Table, id: Id) -> Story:
    return table.find(Story, id) or Story(id=id)


def questions_about(table: Table, trait: Trait) -> tuple[Question, ...]:
    """The general questions, then those of the affinity or category, then the trait's own."""
    if trait.affinity:
        return _praxis_questions(table, trait.affinity)
    return _vocation_questions(table, trait.entry) if trait.kind is TraitKind.VOCATION else ()


@remembered(Homebrew)
def _praxis_questions(table: Table, name: str) -> tuple[Question, ...]:
    catalog = catalog_of(table)
    affinity = named(name, catalog.affinities)
    return catalog.praxis_questions + (affinity.questions if affinity else ())


@remembered(Homebrew)
def _vocation_questions(table: Table, name: str) -> tuple[Question, ...]:
    catalog = catalog_of(table)
    if not (vocation := named(name, catalog.vocations)):
        return catalog.vocation_questions
    category = named(vocation.category, catalog.vocation_categories)
    return (
        catalog.vocation_questions + (category.questions if category else ()) + vocation.questions
    )


def open_questions(table: Table, owner: Member) -> list[OpenQuestion]:
    answered = {(answer.trait, answer.key) for answer in story_of(table, owner.id).answers}
    return [
        OpenQuestion.of(question, trait=trait.name)
        for trait in owner.traits
        for question in questions_about(table, trait)
        if (trait.name, question.key) not in answered
    ]


class AnswerQuestion(Command):
    """Answer a question about a trait. Answering again replaces the answer and its ties."""

    roles = AT_THE_TABLE

    character: Id
    """The character or draft."""
    trait: Name
    """The trait that the question is about."""
    key: Name
    """The question's key."""
    text: Text = ""
    """For a question that the table has made up: its wording. Any key will then do."""
    answer: Text
    """The answer."""
    ties: tuple[TieSpec, ...] = Field((), max_length=20)
    """The groups, people and places that the answer brings out."""

    def apply(self, table: Table) -> Story:
        owner = require_own_member(table, self.character)
        if not self.answer.strip():
            raise InvalidInput("The answer is empty.")
        trait, story = owner.trait(self.trait), story_of(table, owner.id)
        name, question = trait.name, self._question(table, trait, story)
        for tie in ties_with_trait(table, owner.id, name):
            if tie.question == question.key:
                table.remove(tie)
        for spec in self.ties:
            noted = spec.but(note=spec.note or self.answer)
            add_tie(table, owner, noted, question.brings_out, trait=name, question=question.key)
        if question.key == _WHAT_THEY_WANT:
            self._note_wants(table, owner, name)
        answers = {(answer.trait, answer.key): answer for answer in story.answers}
        answers[name, question.key] = Answer.of(question, trait=name, answer=self.answer)
        return table.put(story.but(answers=tuple(answers.values())))

    def _note_wants(self, table: Table, owner: Member, trait: str) -> None:
        """A hidden character's answer never goes on a group in plain sight."""
        for tie in ties_with_trait(table, owner.id, trait):
            group = table.seen(Group, tie.group) if tie.question == _COLLEAGUES else None
            if group and (group.hidden or not is_secret(table, owner)):
                table.put(group.but(wants=self.answer))

    def _question(self, table: Table, trait: Trait, story: Story) -> Question:
        earlier = [answer for answer in story.answers if answer.trait == trait.name]
        known = {q.key: q for q in (*earlier, *questions_about(table, trait))}
        if self.text:
            return Question.of(self, key=next((k for k in known if same(k, self.key)), self.key))
        what = f"the key of a question about {trait.name}"
        return known.get(self.key) or pick(self.key, known, what)
