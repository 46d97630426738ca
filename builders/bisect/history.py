"""A private repository that borrows the objects of another, which is only ever read."""

from __future__ import annotations

import os
import re
import shutil

from accel_doctor.builders.files import remove_file, remove_tree
from accel_doctor.checks.core.errors import InputError
from accel_doctor.checks.core.messages import tr
from accel_doctor.checks.core.process import Completed
from accel_doctor.checks.core.target import Target
from accel_doctor.checks.source.git import GITLINK, declared_submodules, git

_SECONDS = 4 * 3600
_PROTOCOLS = "file:git:http:https:ssh"


class History:
    """The repository whose work tree, or bare folder, is `folder`.

    With `is_store`, it is git's folder for a submodule, whose settings may name a work tree that is gone.
    """

    def __init__(self, folder: str, is_store: bool = False) -> None:
        self.folder, self._is_store = folder, is_store

    @classmethod
    def mirror(cls, url: str, folder: str) -> History:
        """Update a bare copy of a remote repository. The URL may hold a token, so it is not saved."""
        os.makedirs(folder, exist_ok=True)
        mirror = cls(folder)
        mirror.output("init", "-q", "--bare")
        refs = ("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*", "+HEAD:refs/doctor/HEAD")
        try:
            mirror.output("fetch", "-q", "--no-recurse-submodules", "--", url, *refs, protocols=_PROTOCOLS)
        finally:
            remove_file(f"{folder}/FETCH_HEAD")
        mirror.output("update-ref", "--no-deref", "HEAD", "refs/doctor/HEAD")
        return mirror

    def run(self, *arguments: str, protocols: str = "none") -> Completed:
        # Naming the folder also lets git read a repository that another user owns.
        own = os.path.join(self.folder, ".git")
        places = [f"--git-dir={own if os.path.exists(own) else self.folder}"]
        places += [f"--work-tree={self.folder}"] if self._is_store else []
        return git(Target(), *places, *arguments, cwd=self.folder, protocols=protocols, seconds=_SECONDS)

    def output(self, *arguments: str, protocols: str = "none") -> str:
        """Return what a git command prints. Its failure is an `InputError`."""
        ran = self.run(*arguments, protocols=protocols)
        if not ran.ok:
            said = next(
                iter(ran.stderr.strip().splitlines()), tr("it exited with {status}", status=ran.status)
            )
            message = tr(
                "git {command} failed in {folder}: {reason}",
                command=arguments[0],
                folder=self.folder,
                reason=said,
            )
            raise InputError(message)
        return ran.stdout.strip("\n")

    def commit(self, ref: str) -> str:
        """Return the commit that `ref` names, or nothing."""
        named = not ref.startswith("-") and self.run("rev-parse", "-q", "--verify", f"{ref}^{{commit}}")
        return named.stdout.strip() if named else ""

    def is_ancestor(self, older: str, newer: str) -> bool:
        return self.run("merge-base", "--is-ancestor", older, newer).ok

    def clone(self, folder: str) -> History:
        """Make an empty work tree that sees all of this repository's commits, and copies none."""
        remove_tree(folder)
        own = os.path.join(folder, ".git")
        os.makedirs(own)
        clone = History(folder)
        clone.output(f"--work-tree={folder}", "init", "-q", "--template=")
        objects, shallow = (self._path(name) for name in ("objects", "shallow"))
        with open(f"{own}/objects/info/alternates", "wb") as stream:
            stream.write(os.fsencode(objects) + b"\n")
        if os.path.exists(shallow):
            shutil.copyfile(shallow, f"{own}/shallow")
        return clone

    def check_out(self, commit: str, original: History) -> None:
        """Make the work tree that of `commit`, with each submodule that `original` has checked out."""
        wanted = self._submodules(commit)
        for path in set(self._submodules("HEAD") if self.commit("HEAD") else ()) - set(wanted):
            remove_tree(os.path.join(self.folder, path))
        self.output("checkout", "-q", "--force", "--detach", "--no-recurse-submodules", commit)
        self.output("clean", "-qffdx")
        declared = declared_submodules(Target(), self.folder)
        for path, pinned in wanted.items():
            theirs = original._submodule(path, declared.get(path, {}).get("name", path))
            if theirs:
                if not theirs.commit(pinned):
                    message = tr(
                        "{folder} lacks the commit {commit}; run git fetch there",
                        folder=theirs.folder,
                        commit=pinned,
                    )
                    raise InputError(message)
                ours = History(os.path.join(self.folder, path))
                exists = os.path.exists(f"{ours.folder}/.git")
                (ours if exists else theirs.clone(ours.folder)).check_out(pinned, theirs)

    def _submodule(self, path: str, name: str) -> History | None:
        """Find a submodule's repository. git keeps it by name, also after it was moved or removed."""
        folder = os.path.join(self.folder, path)
        if os.path.exists(f"{folder}/.git"):
            return History(folder)
        is_left_out = os.path.isdir(folder) and not os.listdir(folder)
        store = self._path(f"modules/{name}")
        return History(store, is_store=True) if os.path.isdir(store) and not is_left_out else None

    def _submodules(self, commit: str) -> dict[str, str]:
        rows = re.findall(rf"(?:^|\0){GITLINK} \w+ (\w+)\t([^\0]+)", self.output("ls-tree", "-rz", commit))
        return {path: pinned for pinned, path in rows}

    def _path(self, name: str) -> str:
        return os.path.join(self.folder, self.output("rev-parse", "--git-path", name))
