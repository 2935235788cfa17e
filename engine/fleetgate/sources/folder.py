"""A plain folder, such as rendered kustomize or Helm output."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from fleetgate.errors import CannotCheck
from fleetgate.sources.tree import read_bounded


def readable(path: str | os.PathLike[str]) -> str:
    """A path as text that any output can hold, whatever bytes it is made of."""
    return os.fsencode(path).decode(errors="backslashreplace")


class Folder:
    def __init__(self, root: Path, prefix: str = "") -> None:
        self.files: dict[str, str] = {}
        self.links: dict[str, str] = {}
        self.submodules: dict[str, str] = {}
        try:
            self._list(str(root.absolute()), prefix)
        except OSError as error:
            raise CannotCheck(
                f"Cannot read the folder {error.filename}: {error.strerror}."
            ) from None
        self._link_keys = frozenset(self.links.values())

    def _list(self, folder: str, prefix: str) -> None:
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            path = readable(prefix + entry.name)
            if entry.is_symlink():
                self.links[path] = entry.path
            elif entry.is_file():
                self.files[path] = entry.path
            elif entry.is_dir() and entry.name != ".git":
                self._list(entry.path, path + "/")

    def read(self, keys: Sequence[str]) -> Iterator[bytes]:
        for key in keys:
            try:
                if key in self._link_keys:
                    yield os.fsencode(Path(key).readlink())
                    continue
                with Path(key).open("rb") as stream:
                    yield read_bounded(stream, os.fstat(stream.fileno()).st_size)
            except OSError as error:
                raise CannotCheck(f"Cannot read {key}: {error.strerror}.") from None
