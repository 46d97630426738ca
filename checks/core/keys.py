"""The things by which one finding follows from another: a library, an import, a package and so on."""

from __future__ import annotations

from typing import NamedTuple

LINKING = "linking"  # of a file, with the libraries of other packages


class FoldKey(NamedTuple):
    """One thing that fails, such as `FoldKey("library", "libhccl.so")`.

    The kinds that checks share are `library`, `symbol`, `version`, `file`, `import`, `package`, `backend`,
    `cause` and `error`. An area may add kinds of its own.
    """

    kind: str
    name: str

    @classmethod
    def of_import(cls, module: str) -> FoldKey:
        """A module fails with its top-level package."""
        return cls("import", module.partition(".")[0])

    def covers(self, other: FoldKey) -> bool:
        """Whether it is the other key. A name that ends in `*` stands for all that begin so."""
        is_wildcard = self.name.endswith("*") and other.name.startswith(self.name[:-1])
        return self.kind == other.kind and (self.name == other.name or is_wildcard)


def library_stem(library: str) -> str:
    """What a library is called in every release: `libfoo` for /lib/libfoo.so.1."""
    return library.rpartition("/")[2].partition(".so")[0]
