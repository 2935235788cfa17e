"""Who has approved this very commit, and whether that is enough."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from fleetgate.github.payloads import Review
from fleetgate.model.report import Approval, OwnerGroup

# REQUEST_CHANGES is Gitea's spelling.
_DECISIONS = ("APPROVED", "CHANGES_REQUESTED", "REQUEST_CHANGES", "DISMISSED")


def approvers(
    reviews: Sequence[Review], head: str, author: str | None, can_write: Callable[[str], bool]
) -> tuple[str, ...]:
    decisions = [review for review in reviews if review.state in _DECISIONS]
    # A review is listed from when it was begun, and another can be submitted meanwhile.
    if all(review.submitted_at for review in decisions):
        decisions.sort(key=lambda review: review.submitted_at or 0)
    last = {
        review.user.login: review for review in decisions if review.user and not review.user.is_bot
    }
    return tuple(
        login
        for login, review in sorted(last.items())
        if review.state == "APPROVED"
        and not review.dismissed
        and review.commit_id == head
        and login.lower() != (author or "").lower()
        and can_write(login)
    )


def settle(needed: Approval, given_by: tuple[str, ...], author: str | None) -> Approval:
    given = {login.lower() for login in given_by}

    def has_approved(group: OwnerGroup) -> bool:
        # Nobody can approve their own change, so any writer stands in for a sole owner.
        others = {user.lower() for user in group.users} - {(author or "").lower()}
        return bool(given & others if others else given)

    waiting_for = tuple(group for group in needed.owners if not has_approved(group))
    satisfied = len(given) >= needed.count and not waiting_for
    return replace(needed, given_by=given_by, waiting_for=waiting_for, satisfied=satisfied)
