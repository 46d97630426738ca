import contextlib
import os
import shutil
import struct
import subprocess
import sys

import pytest
from elftools.elf.elffile import ELFFile
from hypothesis import given
from hypothesis import strategies as st

from accel_doctor.checks.elf.hashes import HashCodes, gnu_hash, sysv_hash
from accel_doctor.checks.elf.layout import PT_DYNAMIC, ElfError, open_image
from accel_doctor.checks.elf.reader import ElfFile
from tests.support import environments
from tests.support.libraries import library

SOURCE = """
int puts(const char *), hook(void) __attribute__((weak));
__thread __attribute__((tls_model("initial-exec"), aligned(32))) char block[100];
int old_f(void) { return puts(block); }
int new_f(void) { return hook(); }
int plain(void) { return 0; }
__asm__(".symver old_f, f@V1"); __asm__(".symver new_f, f@@V2");
"""


@pytest.fixture(scope="module", params=["gnu", "sysv"])
def sample(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("elf") / "libsample.so.1"
    versions = "V1 { f; };\nV2 { f; } V1;"
    return library(path, SOURCE, f"-Wl,--hash-style={request.param}", runpath="$ORIGIN/x", versions=versions)


def assert_agrees_with_pyelftools(path):
    ours = ElfFile(str(path))
    with open(path, "rb") as stream:
        theirs = ELFFile(stream)
        tags = list(theirs.get_section_by_name(".dynamic").iter_tags())
        assert list(ours.needed) == [tag.needed for tag in tags if tag.entry.d_tag == "DT_NEEDED"]
        for name in ("soname", "rpath", "runpath"):
            assert getattr(ours, name) == next(
                (getattr(tag, name) for tag in tags if hasattr(tag, name)), None
            )
        symbols = list(theirs.get_section_by_name(".dynsym").iter_symbols())
        assert [(s.name.decode(), s.value, s.size) for s in ours.symbols] == [
            (s.name, s["st_value"], s["st_size"]) for s in symbols
        ]
        for binding, references in (
            ("STB_GLOBAL", ours.symbols.required),
            ("STB_WEAK", ours.symbols.optional),
        ):
            undefined = {
                s.name for s in symbols if s["st_shndx"] == "SHN_UNDEF" and s["st_info"]["bind"] == binding
            }
            assert {name.decode() for name, _ in references} == undefined
        needs = theirs.get_section_by_name(".gnu.version_r")
        expected = [
            (file.name, it.name) for file, names in (needs.iter_versions() if needs else ()) for it in names
        ]
        assert [(need.file, need.name) for need in ours.version_needs] == expected
        sections = filter(None, map(theirs.get_section_by_name, (".rela.dyn", ".rela.plt")))
        relocations = {
            (r["r_info_type"], r["r_info_sym"]) for each in sections for r in each.iter_relocations()
        }
        assert {r for r in ours.relocations() if r.symbol} == {r for r in relocations if r[1]}
    exported = {(s.name, s.version) for s in ours.symbols if s.defined and s.binding}
    assert set(ours.symbols.satisfied(exported, HashCodes())) == exported


def test_agrees_with_pyelftools(sample):
    assert_agrees_with_pyelftools(sample)


@pytest.mark.full
@pytest.mark.parametrize(
    "pattern", ["numpy.libs/libgfortran*", "paddle/libs/libcommon.so", "PIL/_imaging.*.so"]
)
def test_agrees_with_pyelftools_on_wheels(pattern):
    assert_agrees_with_pyelftools(next(environments.site_packages(environments.paddle3()).glob(pattern)))


def test_versions_and_tls(sample):
    elf = ElfFile(str(sample))
    symbols = elf.symbols
    assert elf.versions == ("V1", "V2")
    assert (elf.tls.memsz, elf.tls.align) == (100, 32)
    bound = [symbols[symbols.find(b"f", version)].version for version in ("V1", "V2", None)]
    assert bound == ["V1", "V2", "V1"]
    assert not symbols.defines(b"f", "V3")
    assert symbols.defines(b"plain", "V3")  # A definition with no version satisfies any.
    assert not symbols.defines(b"puts")
    assert symbols.containing(b"lai") == [b"plain"]


def test_section_headers_are_not_needed(sample, tmp_path):
    content = bytearray(sample.read_bytes())
    (start,) = struct.unpack_from("<Q", content, 40)
    content[40:48], content[58:64] = bytes(8), bytes(6)
    (tmp_path / "bare.so").write_bytes(content[:start])
    assert list(ElfFile(str(tmp_path / "bare.so")).symbols) == list(ElfFile(str(sample)).symbols)


def test_a_library_that_exports_nothing_still_has_its_references(tmp_path):
    source = "int wanted(void); __attribute__((constructor)) static void start(void) { wanted(); }"
    assert (b"wanted", None) in ElfFile(str(library(tmp_path / "libquiet.so", source))).symbols.required


def test_undefined_symbols_may_lie_anywhere_in_the_table(sample, tmp_path):
    with open(sample, "rb") as stream:
        table = ELFFile(stream).get_section_by_name(".dynsym")
        places = {it.name: table["sh_offset"] + 24 * at for at, it in enumerate(table.iter_symbols())}
    content = bytearray(sample.read_bytes())
    for name, section in {"plain": 0, "puts": 0x100}.items():
        struct.pack_into("<H", content, places[name] + 6, section)
    (tmp_path / "moved.so").write_bytes(content)
    symbols = ElfFile(str(tmp_path / "moved.so")).symbols
    undefined = [(at, it.name) for at, it in enumerate(symbols) if at and not it.defined]
    assert symbols.undefined_among({it.name for it in symbols}) == undefined
    assert {name for name, _ in symbols.required} & {b"plain", b"puts"} == {b"plain"}


def test_a_program():
    elf = ElfFile(os.path.realpath(sys.executable))
    assert elf.is_program and os.path.exists(elf.interpreter)


def test_what_is_wrong_with_a_file_is_named(sample, tmp_path):
    content = sample.read_bytes()
    cases = {
        b"": "truncated",
        content[:3000]: "truncated",
        b"x" * 99: "not-elf",
        b"\x7fELF\1" + content[5:]: "foreign",
    }
    os.mkfifo(tmp_path / "pipe")
    paths = {tmp_path / "pipe": "not-elf", tmp_path: "not-elf", tmp_path / "absent": "unreadable"}
    for number, (text, kind) in enumerate(cases.items()):
        (tmp_path / str(number)).write_bytes(text)
        paths[tmp_path / str(number)] = kind
    for path, kind in paths.items():
        with pytest.raises(ElfError) as caught:
            ElfFile(str(path))
        assert caught.value.kind == kind


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Its table of names has a megabyte."""
    names = "".join(f"int {'n' * 500}{number};" for number in range(2000))
    return library(tmp_path_factory.mktemp("elf") / "liblarge.so", SOURCE.partition("__asm__")[0] + names)


def test_no_descriptor_is_held(large):
    before = len(os.listdir("/proc/self/fd"))
    held = [ElfFile(str(large)) for _ in range(20)]
    assert len(os.listdir("/proc/self/fd")) <= before and len(held) == 20


def test_a_library_that_is_overwritten_after_it_was_read_keeps_its_answers(large, tmp_path):
    """`cp` empties a file first. In a child, because a mapping of it would end in SIGBUS."""
    code = (
        "import os, sys; from accel_doctor.checks.elf.reader import ElfFile\n"
        "elf = ElfFile(sys.argv[1]); os.truncate(sys.argv[1], 0)\n"
        "print(elf.symbols.defines(b'plain'), elf.relocations())"
    )
    ran = subprocess.run([sys.executable, "-c", code, shutil.copy(large, tmp_path)], capture_output=True)
    assert (ran.returncode, ran.stdout) == (0, b"True []\n"), ran


def test_a_library_that_is_overwritten_while_it_is_read_is_called_truncated(large, tmp_path):
    path = shutil.copy(large, tmp_path)
    with open_image(path) as image, pytest.raises(ElfError, match="truncated: 0 bytes") as caught:
        os.truncate(path, 0)
        image.table(image.segment(PT_DYNAMIC).vaddr, 16)
    assert caught.value.kind == "truncated"


EDGES = [0, 1, 2, 24, 0x7FFF, 0xFFFF, 1 << 20, (1 << 31) - 1, (1 << 32) - 1]
WORDS = st.sampled_from(EDGES) | st.integers(0, 0x5000)


@given(st.randoms(use_true_random=True), st.lists(WORDS, min_size=1, max_size=8))
def test_damage_gives_an_answer_or_an_elf_error(sample, random, words):
    original, path = sample.read_bytes(), sample.with_name("damaged.so")
    with open(sample, "rb") as stream:
        dynamic = ELFFile(stream).get_section_by_name(".dynamic").header
    # Headers and tables lie at the start, and in the dynamic section.
    places = [*range(4, 0x800, 2), *range(dynamic.sh_offset, dynamic.sh_offset + dynamic.sh_size, 2)]
    for _ in range(4):
        content = bytearray(original)
        for word in words:
            struct.pack_into("<I", content, random.choice(places), word)
        path.write_bytes(content[: random.choice([len(content)] * 9 + [random.randrange(len(content))])])
        with contextlib.suppress(ElfError):
            elf = ElfFile(str(path))
            symbols = elf.symbols
            wanted = symbols.required | symbols.optional | {(b"f", None)}
            assert all(symbols.defines(*each) for each in symbols.satisfied(wanted, HashCodes()))
            assert all(relocation.symbol < max(1, len(list(symbols))) for relocation in elf.relocations())
            assert all(map(symbols.defines, symbols.containing(b"f")))


@given(st.binary(max_size=40) | st.binary(min_size=590, max_size=610))
def test_hashes_agree_with_pyelftools(name):
    from elftools.elf.hash import ELFHashTable, GNUHashTable

    assert gnu_hash(name) == GNUHashTable.gnu_hash(name)
    assert sysv_hash(name) == ELFHashTable.elf_hash(name) & 0x0FFFFFFF
