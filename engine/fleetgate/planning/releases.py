"""The releases of a track, as a change sees them."""

from collections import defaultdict

from fleetgate.model.fleet import Fleet
from fleetgate.model.profile import Release


class Releases:
    """Those on either side count, so deleting one in the same change does not hide it.

    Only a withdrawal that has merged takes one out.
    """

    def __init__(self, base: Fleet, head: Fleet) -> None:
        withdrawn = {release.name for release in base.releases if release.withdrawn}
        self._tracks: dict[tuple[str, int], dict[str, Release]] = defaultdict(dict)
        for release in sorted((*base.releases, *head.releases), key=lambda r: r.order):
            if release.name not in withdrawn:
                self._tracks[release.line, release.minor][release.name] = release

    def on_track(self, line: str, minor: int) -> list[Release]:
        """Oldest first."""
        return list(self._tracks.get((line, minor), {}).values())

    def after(self, release: Release) -> list[Release]:
        return [r for r in self.on_track(release.line, release.minor) if r.order > release.order]
