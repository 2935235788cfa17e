"""A Git tree, read with one `ls-tree` and no checkout."""

from collections.abc import Iterator, Sequence

from fleetgate.errors import CannotCheck
from fleetgate.sources.git import GitCommand
from fleetgate.sources.tree import LARGEST_FILE, read_bounded


class GitTree:
    def __init__(self, git: GitCommand, tree: str) -> None:
        self._git = git
        self.files: dict[str, str] = {}
        self.links: dict[str, str] = {}
        self.submodules: dict[str, str] = {}
        by_mode = {"120000": self.links, "160000": self.submodules}
        listing = git.run("ls-tree", "-r", "-z", "--full-tree", tree).output
        for entry in listing.decode(errors="backslashreplace").split("\0")[:-1]:
            about, _, path = entry.partition("\t")
            mode, _, key = about.split(" ")
            by_mode.get(mode, self.files)[path] = key

    def read(self, keys: Sequence[str]) -> Iterator[bytes]:
        if not keys:
            return
        feed = "\n".join([*keys, ""]).encode()
        with self._git.stream("cat-file", "--batch", "--buffer", feed=feed) as output:
            for key in keys:
                header = output.readline().split()
                if len(header) != 3:
                    raise CannotCheck(
                        f"Git has no object {key}. In a partial clone, fetch it with"
                        " `git fetch --refetch --no-filter`; otherwise run `git fsck`."
                    )
                size = int(header[2])
                content = output.read(size) if size <= LARGEST_FILE else read_bounded(output, size)
                if output.read(1) != b"\n":
                    raise CannotCheck(f"Git stopped while reading object {key}. Run `git fsck`.")
                yield content
