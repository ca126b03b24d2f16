"""The sample campaign, which a data folder holds at most once."""

from awen_api.context import RequestContext, new_id
from awen_api.features.tokens import store_token
from awen_api.service import Service
from awen_api.storage.campaigns import StoredCampaign, sample_id
from awen_api.storage.database import advisory_lock
from awen_api.storage.tokens import Token
from awen_core.campaign.commands import Command
from awen_core.campaign.viewers import GUIDE, Role
from awen_core.characters.character import Character
from awen_core.sample import SAMPLE, build_sample
from awen_core.values import Id, Value


class Sample(Value):
    """The sample campaign, with a fresh token for each role."""

    campaign: Id
    characters: tuple[Id, ...]
    tokens: dict[Role, str]


def add_sample(service: Service) -> Sample:
    """Add the sample unless it is there already. The player's token plays the first character."""
    with (
        RequestContext(service, f"Bearer {service.admin_key}") as context,
        context.writing() as connection,
    ):
        advisory_lock(connection, "sample")
        existing = sample_id(connection)
        id = existing or StoredCampaign.create(connection, new_id(), sample=True).id

        def run(command: Command) -> object:
            return context.apply(command, StoredCampaign.open(connection, id), GUIDE)

        if not existing:
            run(SAMPLE)
            build_sample(run)
        characters = StoredCampaign.open(connection, id).all(Character)

        def issue(role: Role) -> str:
            seat = characters[0].player if characters and role is Role.PLAYER else None
            token = Token(id=new_id(), name=f"Sample {role}", campaign=id, role=role, player=seat)
            return store_token(context, connection, token)

        return Sample(
            campaign=id,
            characters=tuple(character.id for character in characters),
            tokens={role: issue(role) for role in Role},
        )
