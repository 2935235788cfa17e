"""The seven calls that the gate makes. PyGithub does the paging, waiting and retrying."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal, TypeVar
from urllib.parse import quote

from github import Auth, Github, GithubException, GithubRetry
from github.GithubException import RateLimitExceededException
from github.GithubObject import NonCompletableGithubObject
from github.PaginatedList import PaginatedList
from github.Requester import Requester
from requests.exceptions import RequestException, RetryError
from urllib3 import BaseHTTPResponse

from fleetgate.errors import CannotCheck
from fleetgate.github.job import Job
from fleetgate.github.payloads import (
    Comment,
    Permission,
    PostedStatus,
    PullRequest,
    Review,
    parse,
)

T = TypeVar("T")
State = Literal["pending", "success", "failure", "error"]

LONGEST_WAIT = 120
LONGEST_DESCRIPTION = 140


class Denied(CannotCheck):
    """The token may not do this."""


class NotFound(Denied):
    """GitHub also answers so for what the token may not see."""


class _Retry(GithubRetry):
    """Also heeds the reset time of a 429, and gives up rather than wait past the bound."""

    def get_retry_after(self, response: BaseHTTPResponse) -> float | None:
        wait = super().get_retry_after(response)
        reset = response.headers.get("x-ratelimit-reset", "")
        spent = response.headers.get("x-ratelimit-remaining") == "0"
        if wait is None and response.status in (403, 429) and spent and reset.isdigit():
            wait = max(int(reset) - time.time(), 0) + 1
        if wait is not None and wait > LONGEST_WAIT:
            raise RateLimitExceededException(response.status)
        return wait


class _Item(NonCompletableGithubObject):
    """PyGithub's own classes make further requests for the fields that a reply leaves out."""

    def _initAttributes(self) -> None:
        pass

    def _useAttributes(self, attributes: Any) -> None:
        pass


def _requester(api_url: str, token: str, **retrying: Any) -> Requester:
    retry = _Retry(
        total=3,
        backoff_factor=0.5,
        max_rate_limit_wait=LONGEST_WAIT,
        allowed_methods={"GET", "POST", "PATCH"},
        **retrying,
    )
    return Github(
        base_url=api_url,
        auth=Auth.Token(token),
        api_version="2022-11-28",
        user_agent="fleetgate",
        per_page=100,
        retry=retry,
        # A run makes too few requests to need spacing.
        seconds_between_requests=None,
        seconds_between_writes=None,
    ).requester


class Client:
    def __init__(self, job: Job, token: str) -> None:
        if not job.api_url.startswith(("https://", "http://")):
            raise CannotCheck("GITHUB_API_URL must begin with https:// or http://.")
        self._root = f"/repos/{job.repository}"
        self._run_url = job.run_url
        self._patient = _requester(job.api_url, token, status_forcelist=[429, *range(500, 600)])
        # For a write that may have happened although it failed, and must not happen twice.
        self._careful = _requester(job.api_url, token, status_forcelist=[429], read=0)

    def pull_request(self, number: int) -> PullRequest:
        with _calling(f"read pull request {number}"):
            return parse(self._send("GET", f"pulls/{number}"), PullRequest, "The pull request")

    def reviews(self, number: int) -> list[Review]:
        with _calling("read the reviews"):
            return list(self._list(f"pulls/{number}/reviews", Review))

    def can_write(self, login: str) -> bool:
        try:
            with _calling(f"look up the access of {login}"):
                reply = self._send("GET", f"collaborators/{quote(login, safe='')}/permission")
        except NotFound:
            return False  # An account that is gone. Were it an error, any passer-by could block.
        access = parse(reply, Permission, "A reviewer's access").permission
        return access in ("write", "maintain", "admin", "owner")

    def comments(self, number: int) -> Iterator[Comment]:
        with _calling("read the comments"):
            yield from self._list(f"issues/{number}/comments", Comment)

    def add_comment(self, number: int, body: str) -> None:
        with _calling("post the comment"):
            url = f"{self._root}/issues/{number}/comments"
            self._careful.requestJsonAndCheck("POST", url, input={"body": body})

    def edit_comment(self, comment: int, body: str) -> None:
        with _calling("edit the comment"):
            self._send("PATCH", f"issues/comments/{comment}", {"body": body})

    def post_status(self, commit: str, name: str, state: State, description: str) -> PostedStatus:
        status = {"context": name, "state": state, "description": _fitted(description)}
        if self._run_url:
            status["target_url"] = self._run_url
        with _calling(f"post the {state} status"):
            reply = self._send("POST", f"statuses/{commit}", status)
        return parse(reply or {}, PostedStatus, "The posted status")

    def _send(self, verb: str, path: str, body: dict[str, str] | None = None) -> object:
        return self._patient.requestJsonAndCheck(verb, f"{self._root}/{path}", input=body)[1]

    def _list(self, path: str, shape: type[T]) -> Iterator[T]:
        for item in PaginatedList(_Item, self._patient, f"{self._root}/{path}"):
            yield parse(item.raw_data, shape, f"A {shape.__name__.lower()}")


def _fitted(description: str) -> str:
    """GitHub refuses a long description, and one with a character of four bytes."""
    line = "".join(c if c <= "\uffff" else "?" for c in description)
    return line if len(line) <= LONGEST_DESCRIPTION else f"{line[: LONGEST_DESCRIPTION - 3]}..."


@contextmanager
def _calling(purpose: str) -> Iterator[None]:
    again = "Run the job again later."
    try:
        yield
    except RateLimitExceededException:
        raise CannotCheck(
            f"Could not {purpose}: GitHub's rate limit lasts over {LONGEST_WAIT} seconds. {again}"
        ) from None
    except GithubException as error:
        said = error.data.get("message") if isinstance(error.data, dict) else None
        kind = {403: Denied, 404: NotFound}.get(error.status, CannotCheck)
        answer = f"{error.status} ({said})" if said else error.status
        raise kind(f"Could not {purpose}: GitHub answered {answer}.") from None
    except RetryError as error:
        raise CannotCheck(f"Could not {purpose}: {error.args[0].reason}. {again}") from None
    except (RequestException, ValueError) as error:
        # Its text can quote the request's headers.
        raise CannotCheck(
            f"Could not {purpose}: no usable answer from GitHub ({type(error).__name__}). {again}"
        ) from None
