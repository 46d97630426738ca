"""The searches themselves, against real repositories and indexes. A function stands in for the build."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from accel_doctor.builders.bisect.differences import BuildSettings, DifferenceSearch
from accel_doctor.builders.bisect.model import Conclusion, Question, TrialVerdict
from accel_doctor.builders.bisect.ordered import OrderedSearch
from accel_doctor.builders.bisect.subject import search_for
from accel_doctor.builders.bisect.variation import Variations
from accel_doctor.builders.matrix.select import Request, select
from accel_doctor.checks.core.errors import InputError
from tests.support.builds import Tiny, wheel
from tests.support.repositories import GIT_ENV, clone, commit, git, repository
from tests.support.tiers import CHECKOUT

GOOD, BAD, SKIP = TrialVerdict


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    for name, value in {**GIT_ENV, "DOCTOR_CACHE_DIR": tmp_path / "cache"}.items():
        monkeypatch.setenv(name, str(value))


def variations(**request):
    return Variations(Request(**request), select(Request(**request)).cells[0])


def of_tiny(tmp_path, plugin=(), **keys):
    tiny = Tiny(tmp_path)
    tiny.define(plugin, **keys)
    return variations(matrix=str(tiny.matrix), stack="tiny")


def searching(varied, over, good, bad, between=()):
    return search_for(Question(over, (good,), (bad,), between), varied)


def all_values(search):
    """A search in which nothing can be judged names every value."""
    found = search.narrow(lambda value, left: SKIP)
    return [found.last_good, *found.untested, found.first_bad]


@given(st.integers(2, 60), st.data())
def test_an_ordered_search_finds_the_culprit_or_the_least_range_around_it(size, data):
    culprit = data.draw(st.integers(1, size - 1))
    broken = data.draw(st.sets(st.integers(0, size - 1))) - {0, size - 1}
    tried = []

    def judge(value, left):
        tried.append(value)
        return SKIP if int(value) in broken else BAD if int(value) >= culprit else GOOD

    found = OrderedSearch(list(map(str, range(size))), None).narrow(judge)
    low, high = max(set(range(culprit)) - broken), min(set(range(culprit, size)) - broken)
    assert found == Conclusion(str(low), str(high), tuple(map(str, range(low + 1, high))))
    assert len(tried) == len(set(tried)) and (broken or 2 ** len(tried) < 2 * size)


def test_an_sdk_axis_is_in_the_vendors_order_and_nothing_else_moves():
    varied = variations(stack="torch-npu", settings=("arch=x86_64", "chip=310p"))
    with searching(varied, "sdk", "8.2.rc1", "9.1.0") as search:
        assert all_values(search) == ["8.2.RC1", "8.3.RC1", "8.5.0", "9.0.0", "9.1.0"]
        assert dict(search.cell("9.0.0").axes) == {**varied.base.axes, "sdk": "9.0.0"}


def test_the_plugin_follows_a_framework_that_it_is_tied_to():
    cell = variations(stack="torch-npu", settings=("arch=x86_64",)).with_settings({"framework": "2.9.0"})
    assert (cell.axes["plugin"], cell.axes["chip"]) == ("2.9.0", "910b")


def test_the_user_can_list_the_values_of_any_key(tmp_path):
    with searching(of_tiny(tmp_path), "base.image", "a:1", "a:4", ("a:2", "a:3")) as search:
        assert [search.cell(value).base.image for value in all_values(search)] == ["a:1", "a:2", "a:3", "a:4"]


def test_a_value_that_is_listed_twice_is_one_candidate(tmp_path):
    with searching(of_tiny(tmp_path, options={"a": "0"}), "a", "0", "3", tuple("01321")) as search:
        assert all_values(search) == list("0123")


def test_between_needs_a_key_of_set(tmp_path):
    with pytest.raises(InputError, match="--between lists values of one key of --set"):
        searching(of_tiny(tmp_path), "ref", "v1", "v3", ("v2",))


def test_a_switch_may_be_good_when_on(tmp_path):
    with searching(of_tiny(tmp_path, options={"fast": "0"}), "fast", "1", "0") as search:
        assert all_values(search) == ["1", "0"]


def test_an_end_may_be_a_version_that_the_matrix_does_not_list(tmp_path):
    with searching(of_tiny(tmp_path, axes={"sdk": ["1.0", "2.0"]}), "sdk", "1.0", "7.0") as search:
        assert all_values(search) == ["1.0", "2.0", "7.0"]


@pytest.mark.parametrize("over", ["framework", "frame", "Helper_Lib", "wheel:unlisted"])
def test_releases_come_from_the_index_whatever_names_the_wheel(tmp_path, monkeypatch, over):
    name = {"Helper_Lib": "helper-lib", "wheel:unlisted": "unlisted"}.get(over, "frame")
    for version in ("1.0", "1.2", "1.9rc1", "1.10", "2.0", "3.0"):
        wheel(tmp_path / "index", name, version)
    wheel(tmp_path / "index", name, "1.5", tag="cp27-cp27m-win32")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path / "index"))
    framework = {"name": "frame", "wheel": "frame==${framework}", "dependencies": ["helper-lib>=1"]}
    varied = of_tiny(tmp_path, framework=framework, axes={"framework": ["3.0"]})
    with searching(varied, over, "1.0.0", "2.0") as search:
        assert all_values(search) == ["1.0", "1.2", "1.10", "2.0"]
        pins = [text for text in search.cell("1.2").framework.wheels if text.startswith(name)]
        assert pins == [f"{name}==1.2"]


def history(folder, count):
    origin = repository(folder, {"sub/n": "0"})
    return origin, [
        git(origin, "rev-parse", "HEAD"),
        *(commit(origin, {"sub/n": str(n)}) for n in range(1, count)),
    ]


def test_commits_of_a_checkouts_subfolder_are_tried_without_touching_it(tmp_path):
    origin, commits = history(tmp_path / "origin", 9)
    (origin / "sub/n").write_text("not committed")
    before = {path: path.read_bytes() for path in origin.rglob("*") if path.is_file()}
    varied = of_tiny(tmp_path, {"source": {"checkout": str(origin / "sub")}})

    def judge(value, left):
        with open(f"{search.cell(value).plugin.checkout}/n") as stream:
            number = int(stream.read())
        return SKIP if number == 4 else BAD if number >= 6 else GOOD

    with searching(varied, "ref", "HEAD~8", "main") as search:
        assert search.narrow(judge) == Conclusion(commits[5], commits[6])
    with searching(varied, "plugin", commits[3], commits[6][:8]) as search:
        assert all_values(search) == commits[3:7]
    with searching(varied, "commit", "HEAD~1", "HEAD") as search:
        assert search.narrow(None) == Conclusion(commits[7], commits[8])
    assert before == {path: path.read_bytes() for path in origin.rglob("*") if path.is_file()}


def test_a_fault_on_a_merged_branch_is_found_in_a_remote_source(tmp_path):
    origin, commits = history(tmp_path / "origin", 3)
    git(origin, "tag", "v1", commits[1])
    git(origin, "checkout", "-qb", "topic", commits[0])
    side = [commit(origin, {"side": str(n)}) for n in range(3)]
    git(origin, "checkout", "-q", "main")
    git(origin, "merge", "-q", "--no-edit", "topic")
    source = {"git": f"file://{origin}", "ref": "${branch}"}
    varied = of_tiny(tmp_path, {"source": source}, options={"branch": "main"})

    def judge(value, left):
        ref = search.cell(value).plugin.source.ref
        return (
            GOOD if git(origin, "merge-base", "--is-ancestor", side[1], ref, check=False).returncode else BAD
        )

    with searching(varied, "branch", "v1", "HEAD") as search:
        assert search.narrow(judge) == Conclusion(side[0], side[1])
    with searching(varied, "ref", "v1", "topic") as search, pytest.raises(
        InputError, match="common ancestor"
    ):
        search.narrow(lambda value, left: BAD)


def test_submodules_follow_each_commit_from_the_users_own_copies(tmp_path):
    inner, _ = history(tmp_path / "inner", 1)
    origin = repository(tmp_path / "origin", {}, {"third/inner": inner, "unused": inner})
    commit(inner, {"sub/n": "1"})
    git(origin / "third/inner", "pull", "-q")
    commit(origin)
    checkout = clone(origin, tmp_path / "checkout")
    git(checkout, "submodule", "update", "-q", "--init", "third/inner")
    inner.rename(tmp_path / "out of reach")
    with searching(
        of_tiny(tmp_path, {"source": {"checkout": str(checkout)}}), "ref", "HEAD~1", "HEAD"
    ) as search:
        for value, content in ((search.good, "0"), (search.bad, "1"), (search.good, "0")):
            folder = tmp_path / search.cell(value).plugin.checkout
            assert ((folder / "third/inner/sub/n").read_text(), list((folder / "unused").iterdir())) == (
                content,
                [],
            )


@pytest.mark.parametrize("change", [("mv", "third party", "moved"), ("rm", "-q", "third party")])
def test_a_submodule_that_was_moved_or_removed_is_in_the_older_commits(tmp_path, change):
    inner, _ = history(tmp_path / "inner", 1)
    origin = repository(tmp_path / "origin", {}, {"third party": inner})
    git(origin, *change)
    commit(origin)
    varied = of_tiny(tmp_path, {"source": {"checkout": str(origin)}})
    with searching(varied, "ref", "HEAD~1", "HEAD") as search:
        for value in (search.good, search.bad, search.good):
            folder = tmp_path / search.cell(value).plugin.checkout
            assert (folder / "third party/sub/n").exists() == (value == search.good)


def test_the_user_is_told_of_uncommitted_changes_and_of_a_wait(tmp_path):
    origin, _ = history(tmp_path / "origin", 2)
    varied, told = of_tiny(tmp_path, {"source": {"checkout": str(origin)}}), []
    question = Question("ref", ("HEAD~1",), ("HEAD",))
    with contextlib.ExitStack() as first:
        first.enter_context(search_for(question, varied, told.append))
        (origin / "sub/n").write_text("not committed")
        with search_for(question, varied, lambda remark: (told.append(remark), first.close())):
            assert told == [
                f"waiting for another bisection of {origin}",
                f"{origin} has uncommitted changes, which no trial builds",
            ]


@pytest.mark.parametrize(
    "over, good, bad, said",
    [
        ("ref", "HEAD", "HEAD", "are both HEAD"),
        ("ref", "HEAD", "main", "are the same commit"),
        ("ref", "HEAD", "HEAD~1", "the wrong way round"),
        ("ref", "v9", "HEAD", "--good v9: .* has no such commit"),
        ("ref", "HEAD~1", "--all", "--bad --all: .* has no such commit"),
        ("sdk", "8.0.0", "8.0.RC3", "the wrong way round"),
        ("sdk", "8.0.rc3", "8.0.RC3", "are both"),
        ("sdk", "8", "8.0.0", "are both"),
        ("sdk", "8.0.0", "8", "are both"),
        ("chip", "a", "z", "no chosen stack has it"),
        ("sdk", "8.0.RC3", "banana", "--bad banana: the matrix lists no such value; choose from 8.0.0"),
        ("wheel:", "1", "2", "give just a package's name"),
        ("wheel:numpy<2", "1", "2", "give just a package's name"),
        ("sdkk", "1", "2", "did you mean 'sdk'"),
        ("framework.source.ref", "1", "2", "not built from git"),
    ],
)
def test_ends_that_make_no_sense_get_one_line(tmp_path, over, good, bad, said):
    origin, _ = history(tmp_path / "origin", 2)
    axes = {"sdk": ["8.0.RC3", "8.0.0"], "chip": ["a", "b"]}
    varied = of_tiny(tmp_path, {"source": {"checkout": str(origin)}}, axes=axes)
    with pytest.raises(InputError, match=said) as raised, searching(varied, over, good, bad):
        pass
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize("culprits", ["c", "ag", "bcf"])
def test_the_smallest_set_of_options_is_found(tmp_path, culprits):
    varied = of_tiny(tmp_path, options=dict.fromkeys("abcdefg", "0"))
    search = DifferenceSearch(varied, {"a": "0"}, dict.fromkeys("abcdefg", "1"))

    def judge(value, left):
        values = search.cell(value).values
        return BAD if all(values[key] == "1" for key in culprits) else GOOD

    ends = (" ".join(f"{key}={value}" for key in culprits) for value in "01")
    assert search.narrow(judge) == Conclusion(*ends)


def test_options_that_do_not_build_apart_leave_doubt(tmp_path):
    search = DifferenceSearch(of_tiny(tmp_path, options={"a": "0", "b": "0"}), {}, {"a": "1", "b": "1"})
    found = search.narrow(lambda value, left: SKIP if value == "a=1 b=0" else GOOD)
    assert found == Conclusion("a=0 b=0", "a=1 b=1", ("a=1",))


def test_an_end_is_settings_or_a_manifest(tmp_path):
    words = ["a=1,B-c=x y, plugin.env.CFLAGS=-O2 -DX=1", "d="]
    assert BuildSettings.read("--bad", words).values == {
        "a": "1",
        "b_c": "x y",
        "plugin.env.CFLAGS": "-O2 -DX=1",
        "d": "",
    }
    assert BuildSettings.read("--good", [str(CHECKOUT / "tests/stored/version-1/manifest.json")]).stack
    with pytest.raises(InputError, match="give KEY=VALUE, or the manifest"):
        BuildSettings.read("--good", [str(tmp_path)])
