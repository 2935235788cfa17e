"""Documents, places in them, and the faults that keep one from being read."""

from typing import Literal

from msgspec import Struct

from fleetgate.model.values import KeyPath, Value

Side = Literal["base", "head"]


class Document(Struct, frozen=True, eq=False, gc=False):
    """One YAML or JSON document. `source` is its whole file, kept to find lines on demand.

    `root` is its path, if it is an item of a list of documents.
    """

    file: str
    index: int
    data: Value
    source: bytes
    side: Side
    root: KeyPath = ()

    def at(self, *path: str | int) -> "Place":
        return Place(self, path)

    def __repr__(self) -> str:
        return f"Document({self.file!r}, {self.index})"


class Place(Struct, frozen=True, gc=False):
    """A key path in a document, which becomes a line only when a finding needs one.

    `needle` is text to look for from there on, past `skipping` lines that have it, for
    places inside embedded YAML. `line` is for files that do not parse.
    """

    document: Document
    path: KeyPath = ()
    needle: str = ""
    skipping: int = 0
    line: int = 0

    def at(self, *path: str | int) -> "Place":
        return Place(self.document, self.path + path)

    def holding(self, needle: str, skipping: int = 0) -> "Place":
        return Place(self.document, self.path, needle, skipping)


class Problem(Struct, frozen=True, eq=False):
    """A finding of a structure rule.

    `basis` is the input that it rests on. A problem with the same rule and basis at the base
    is one that the change neither touched nor caused.
    """

    rule: str
    place: Place
    message: str
    fix: str
    basis: bytes
    cluster: str | None = None
