"""Having a server's workers work out a job."""

import time
from collections.abc import Generator
from contextlib import suppress

import httpx

from awen_api.cli.local_jobs import OnProgress
from awen_core.jobs.formats import Format
from awen_core.jobs.spec import JobSpec
from awen_core.refusals import Conflict, InvalidInput, Unauthenticated

_POLL_SECONDS = 0.2
_WAIT_SECONDS = 60


def run_on_server(
    server: str, token: str | None, spec: JobSpec, format: Format, on_progress: OnProgress
) -> Generator[bytes]:
    if not (token and token.isascii() and token.isprintable()):
        raise Unauthenticated("A server needs a token. Give --token, or set AWEN_TOKEN.")
    try:
        with httpx.Client(
            base_url=server if "://" in server else f"http://{server}",
            headers={"Authorization": f"Bearer {token.strip()}"},
            timeout=_WAIT_SECONDS,
            event_hooks={"response": [_check_response]},
        ) as http:
            accepted = http.post("/v1/jobs", json=spec.model_dump(mode="json"))
            job = f"/v1/jobs/{accepted.json()['id']}"
            _wait_for(http, job, on_progress)
            with http.stream("GET", f"{job}/result", params={"format": format}) as result:
                yield from result.iter_bytes()
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise InvalidInput(f"The --server did not answer: {error}") from None


def _wait_for(http: httpx.Client, job: str, on_progress: OnProgress) -> None:
    """Wait for a job to end. If this command is interrupted, the job is cancelled."""
    try:
        while (seen := http.get(job).json())["status"] in ("queued", "running"):
            on_progress(seen["progress"])
            time.sleep(_POLL_SECONDS)
    except (KeyboardInterrupt, SystemExit):
        with suppress(Conflict, httpx.HTTPError):
            http.post(f"{job}/cancel")
        raise
    on_progress(seen["progress"])


def _check_response(response: httpx.Response) -> None:
    """Pass on a refusal in the server's own words."""
    kind = response.headers.get("content-type", "")
    if kind.startswith("application/problem+json"):
        response.read()
        raise Conflict(response.json()["detail"])
    if not response.is_success or kind.startswith("text/html"):
        raise InvalidInput(
            f"The --server answered {response.status_code}, and not as Awen would. "
            "Give the address that `awen serve` prints."
        )
