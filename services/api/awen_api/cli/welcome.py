"""What `awen serve` prints once it is listening."""

import json

from awen_api.base.settings import Settings
from awen_api.features.sample import Sample
from awen_core.campaign.viewers import Role

_QUERY = "{ campaign { name characters { name traits { name rating } } } }"


def welcome(address: str, settings: Settings, sample: Sample | None) -> str:
    key = "AWEN_ADMIN_KEY" if settings.admin_key else settings.data_dir.resolve() / "admin-key"
    lines = [
        f"Awen is at {address}",
        f"  Table page        {address}/",
        f"  GraphQL explorer  {address}/graphql",
        f"  REST reference    {address}/v1/docs",
        f"  Admin key         in {key}",
    ]
    return "\n".join(lines + _sample_lines(address, sample) if sample else lines)


def _sample_lines(address: str, sample: Sample) -> list[str]:
    return [
        "",
        f"The sample campaign is {sample.campaign}",
        f"  Be its Guide      {address}/#token={sample.tokens[Role.GUIDE]}",
        f"  Be a player       {address}/#token={sample.tokens[Role.PLAYER]}",
        *(f"  {f'{role.title()} token':<18}{secret}" for role, secret in sample.tokens.items()),
        "",
        "Try it:",
        f"  curl {address}/graphql \\",
        f"    -H 'Authorization: Bearer {sample.tokens[Role.GUIDE]}' \\",
        "    -H 'Content-Type: application/json' \\",
        f"    -d '{json.dumps({'query': _QUERY})}'",
        "",
    ]
