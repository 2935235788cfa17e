"""Files that are not on disk, such as a policy test's or a proposed edit's."""

from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256

from fleetgate.sources.tree import Tree


class Overlay:
    """`contents` laid over another tree, or alone."""

    def __init__(self, contents: Mapping[str, bytes], below: Tree | None = None) -> None:
        keys = {path: "sha256:" + sha256(data).hexdigest() for path, data in contents.items()}
        self._contents = {keys[path]: data for path, data in contents.items()}
        self._below = below
        self.files = dict(sorted({**(below.files if below else {}), **keys}.items()))
        self.links = below.links if below else {}
        self.submodules = below.submodules if below else {}

    def read(self, keys: Sequence[str]) -> Iterator[bytes]:
        stored = [key for key in keys if key not in self._contents]
        below = self._below.read(stored) if self._below else iter(())
        return (self._contents[key] if key in self._contents else next(below) for key in keys)
