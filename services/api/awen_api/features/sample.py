"""The sample campaign, which a data folder holds at most once."""

from sqlalchemy import select

from awen_api.context import RequestContext, new_id
from awen_api.features.tokens import mint
from awen_api.service import Service
from awen_api.storage.campaigns import StoredCampaign
from awen_api.storage.database import advisory_lock
from awen_api.storage.tables import campaigns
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
        id = connection.scalar(select(campaigns.c.id).where(campaigns.c.sample))

        def run(command: Command) -> object:
            return context.apply(command, StoredCampaign.open(connection, id), GUIDE)

        if id is None:
            id = StoredCampaign.create(connection, new_id(), sample=True).id
            run(SAMPLE)
            build_sample(run)
        characters = StoredCampaign.open(connection, id).all(Character)

        def secret(role: Role) -> str:
            seat = characters[0].player if characters and role is Role.PLAYER else None
            token = Token(id=new_id(), name=f"Sample {role}", campaign=id, role=role, player=seat)
            return mint(context, connection, None, token, lambda: token).secret

        return Sample(
            campaign=id,
            characters=tuple(character.id for character in characters),
            tokens={role: secret(role) for role in Role},
        )
