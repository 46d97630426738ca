"""Runs in the target's Python: imports what was asked, as `python -c` would, and says what happened.

Until the last import is over it uses only modules that are built in or already loaded, so that it neither
changes the order in which libraries load, nor hides a file that shadows the standard library. For the
same reason it does without `json`, `typing` and `__future__`.
"""

import _imp
import faulthandler
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

MESSAGE_LIMIT = 8000
LARGEST_BLOCK = 1 << 22
SIGALRM, MEASURING_SECONDS = 14, 10
GLIBC_THAT_UNDOES_A_FAILED_LOAD = (2, 31)  # its bug 20839: an older one may crash later
# The ELF machine, and its relocation that forces a block into static TLS.
FORCING = {"x86_64": (62, 18), "aarch64": (183, 1030)}
ESCAPES = {code: f"\\u{code:04x}" for code in (*range(32), ord('"'), ord("\\"))}
# The audit events that reach a host, and which of their arguments is the address.
NETWORK_EVENTS = {"socket.getaddrinfo": 0, "socket.gethostbyname": 0, "socket.connect": 1, "socket.sendto": 1}
ENETUNREACH = 101
SCRIPT, REQUEST, EVENTS = sys.argv[:3]


def as_json(value: "Any") -> str:
    if isinstance(value, str):
        return '"' + value.translate(ESCAPES) + '"'
    if isinstance(value, dict):
        return "{" + ",".join(f"{as_json(key)}:{as_json(item)}" for key, item in value.items()) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ",".join(map(as_json, value)) + "]"
    return "null" if value is None else str(value).lower()


def emit(event: str, **fields: "Any") -> None:
    with open(EVENTS, "ab") as stream:
        # An undecodable byte of a path is a lone surrogate, which this writes as JSON's own escape.
        stream.write(as_json(dict(fields, event=event)).encode("utf-8", "backslashreplace") + b"\n")


def mapped_files() -> "list[tuple[int, int, str]]":
    try:
        with open("/proc/self/maps", "rb") as stream:
            rows = [line.rstrip(b"\n").split(None, 5) for line in stream]
    except OSError:
        return []
    spans = [(row[0].split(b"-"), row[5]) for row in rows if len(row) == 6 and row[5].startswith(b"/")]
    return [(int(start, 16), int(end, 16), os.fsdecode(path)) for (start, end), path in spans]


def empty_library(size: int) -> bytes:
    """A shared object with no code: a TLS variable `block` of this size, which a relocation makes static."""

    def pack(width: int, *numbers: int) -> bytes:
        return b"".join(number.to_bytes(width, "little") for number in numbers)

    machine, relocation = FORCING[os.uname().machine]
    dynamic, symbols, strings, hashes, relocations, slot, end = 288, 416, 464, 472, 496, 520, 528
    parts = [
        b"\x7fELF\x02\x01\x01" + bytes(9) + pack(2, 3, machine) + pack(4, 1) + pack(8, 0, 64, 0),
        pack(4, 0) + pack(2, 64, 56, 4, 0, 0, 0),
        pack(4, 1, 6) + pack(8, 0, 0, 0, end, end, 65536),  # PT_LOAD
        pack(4, 2, 6) + pack(8, dynamic, dynamic, dynamic, 128, 128, 8),  # PT_DYNAMIC
        pack(4, 7, 4) + pack(8, 0, 0, 0, 0, size, 1),  # PT_TLS
        pack(4, 0x6474E551, 6) + pack(8, 0, 0, 0, 0, 0, 16),  # PT_GNU_STACK
        pack(8, 4, hashes, 5, strings, 6, symbols, 10, 8, 7, relocations, 8, 24, 9, 24, 0, 0),
        bytes(24) + pack(4, 1) + pack(2, 0x16, 1) + pack(8, 0, size),  # no symbol, and a global STT_TLS
        b"\0block\0\0" + pack(4, 1, 2, 1, 0, 0, 0) + pack(8, slot, relocation, 0, 0),
    ]
    return b"".join(parts)


def load_block(size: int) -> "int | None":
    """Load a block of static TLS, and return its library's handle. None where there is no room."""
    loader: Any = __import__("_ctypes")
    path = os.path.join(os.path.dirname(SCRIPT), f"block-{size}.so")
    with open(path, "wb") as stream:
        stream.write(empty_library(size))
    try:
        return int(getattr(loader, "unwatched_dlopen", loader.dlopen)(path, os.RTLD_NOW))
    except OSError as error:
        if "TLS block" not in str(error):
            raise
        return None


def address_of(block: "int | None") -> "int | None":
    return None if block is None else int(__import__("_ctypes").dlsym(block, "block"))


def unload(block: "int | None") -> None:
    if block:
        __import__("_ctypes").dlclose(block)


def measure_surplus() -> None:
    """Report where the loader puts the next byte of static TLS, and how many bytes it still accepts."""
    first = load_block(1)
    next_byte = address_of(first)
    unload(first)
    low, high = 0, LARGEST_BLOCK
    while low < high:
        middle = (low + high + 1) // 2
        block = load_block(middle)
        low, high = (middle, high) if block else (low, middle - 1)
        unload(block)
    if low < LARGEST_BLOCK:
        emit("surplus", free=low, next_byte=next_byte)


def measure_what_is_left() -> None:
    emit("left", next_byte=address_of(load_block(1)))


def measure_aside(measure: "Callable[[], None]") -> None:
    """In a fork, so that nothing that measuring loads or fails to load can change how the program behaves."""
    try:
        pid = os.fork()
        if pid:
            os.waitpid(pid, 0)
            return
    except OSError:
        return
    try:
        faulthandler.unregister(SIGALRM)
        __import__("_signal").alarm(MEASURING_SECONDS)  # another thread may have held a lock
        measure()
    finally:
        os._exit(0)


def measure_at_the_end() -> None:
    """Measure in this process where that is safe: after a fork, each page that Python frees costs a fault."""
    try:
        release = (os.confstr("CS_GNU_LIBC_VERSION") or "").rpartition(" ")[2].split(".")[:2]
        if "_ctypes" in sys.modules and tuple(map(int, release)) >= GLIBC_THAT_UNDOES_A_FAILED_LOAD:
            measure_what_is_left()
        else:
            measure_aside(measure_what_is_left)
    except Exception:  # it is not glibc, or a package has replaced what measuring uses
        return


def watch_loads() -> None:
    """Note each library that Python opens, and the loader's error before a package can hide it."""
    create = _imp.create_dynamic

    def create_dynamic(spec: "Any", *rest: "Any") -> "Any":
        emit("extension", path=spec.origin)
        try:
            module = create(spec, *rest)
        except ImportError as error:
            emit("refused", module=spec.name, path=spec.origin, message=str(error)[:MESSAGE_LIMIT])
            raise
        if spec.name == "_ctypes":
            watch_ctypes(module)
        return module

    _imp.create_dynamic = create_dynamic


def watch_ctypes(module: "Any") -> None:
    original = module.dlopen

    def dlopen(name: "Any", *rest: "Any") -> "Any":
        path = os.fsdecode(name) if name else ""
        if path:
            emit("extension", path=path)
        try:
            return original(name, *rest)
        except OSError as error:
            emit("refused", module="", path=path, message=str(error)[:MESSAGE_LIMIT])
            raise

    module.dlopen, module.unwatched_dlopen = dlopen, original


def describe(error: BaseException) -> "dict[str, Any]":
    frames, trace = [], error.__traceback__
    while trace:
        file = trace.tb_frame.f_code.co_filename
        if file != SCRIPT and not file.startswith("<frozen"):
            frames.append((file, trace.tb_lineno, str(trace.tb_frame.f_globals.get("__name__", ""))))
        trace = trace.tb_next
    try:
        message = str(error)
    except Exception:
        message = ""
    name = getattr(error, "name", None) if isinstance(error, ImportError) else None
    return {
        "kind": type(error).__name__,
        "message": message[:MESSAGE_LIMIT],
        "name": str(name or ""),
        "frames": frames[-12:],
    }


def chain_of(error: "BaseException | None") -> "list[dict[str, Any]]":
    """An exception and those beneath it, even where `from None` hides them."""
    chain: list[dict[str, Any]] = []
    while error is not None and len(chain) < 10:
        chain.append(describe(error))
        error = error.__cause__ or error.__context__
    return chain


def inspect_frameworks(inspectors: "dict[str, bytes]") -> None:
    """Run the `registered.py` of each framework that was imported."""
    for name, source in inspectors.items():
        if name in sys.modules:
            emit("inspecting", name=name)
            try:
                names: dict[str, Any] = {}
                exec(source, names)
                emit("framework", name=name, **names["registered"](sys.modules[name]))
            except Exception as error:  # these are private interfaces, and they move
                emit("opaque", name=name, message=describe(error)["message"])


def load(step: str) -> str:
    """Import a module, or open a library. Returns where it came from."""
    if "/" in step:
        __import__("_ctypes").dlopen(step, os.RTLD_NOW)
        return step
    __import__(step)
    return str(getattr(sys.modules.get(step), "__dict__", {}).get("__file__") or "")


def forbid_core_dumps() -> None:
    """`resource` is a common name for the user's own modules, so only Python's is imported, and forgotten."""
    path, sys.path = sys.path, [folder for folder in sys.path if folder.endswith("lib-dynload")]
    try:
        limits = __import__("resource")
        limits.setrlimit(limits.RLIMIT_CORE, (0, 0))
        del sys.modules["resource"]
    except (AttributeError, ImportError, OSError):
        pass
    sys.path = path


def forbid_network(refusal: str) -> None:
    """Make Python's own sockets refuse other hosts. Audit hooks came with Python 3.8."""

    def audit(event: str, arguments: "tuple[Any, ...]") -> None:
        if event in NETWORK_EVENTS:
            address = arguments[NETWORK_EVENTS[event]]
            host = address[0] if isinstance(address, tuple) else address
            is_local_socket = NETWORK_EVENTS[event] and not isinstance(address, tuple)
            own = ("", "localhost", "::", "::1", "0.0.0.0", os.uname().nodename)
            if isinstance(host, str) and not (is_local_socket or host in own or host.startswith("127.")):
                raise OSError(ENETUNREACH, refusal)

    if refusal and hasattr(sys, "addaudithook"):
        sys.addaudithook(audit)


def prepare(request: "dict[str, Any]") -> None:
    """Become `python -c`, with a Python stack for a crash or a hang."""
    for name in ("LD_DEBUG", "LD_DEBUG_OUTPUT"):
        os.environ.pop(name, None)
    stacks = os.open(os.path.join(request["folder"], "stack"), os.O_WRONLY | os.O_CREAT)
    faulthandler.enable(stacks, all_threads=False)
    # A signal, since a watchdog thread would change how old loaders treat TLS.
    faulthandler.register(SIGALRM, stacks, all_threads=True)
    signals = __import__("_signal")
    signals.setitimer(signals.ITIMER_REAL, max(0.001, request["stack_at"] - time.monotonic()))
    sys.argv[:] = ["-c"]
    if not getattr(sys.flags, "safe_path", False):
        sys.path[0] = request["first_path"]


def main() -> None:
    with open(REQUEST, "rb") as stream:
        # The request is the hexadecimal of a Python literal, in quotes.
        request = eval(bytes.fromhex(stream.read().decode().strip('"')), {})
    trace = os.path.join(request["folder"], f"trace.{os.getpid()}")

    def position() -> int:
        return os.path.getsize(trace) if os.path.exists(trace) else 0

    emit("started", pid=os.getpid(), maps=mapped_files())
    measure_aside(measure_surplus)
    forbid_core_dumps()
    prepare(request)
    watch_loads()
    forbid_network(request["no_network"])
    for index, step in enumerate(request["steps"]):
        emit("importing", name=step, position=position())
        try:
            emit("imported", file=load(step))
        except BaseException as error:
            emit("failed", chain=chain_of(error))
            break
        if index == request["inspect_after"]:
            inspect_frameworks(request["inspectors"])
            emit("inspected")
    emit("finished", position=position(), maps=mapped_files(), kmp=os.environ.get("KMP_DUPLICATE_LIB_OK"))
    measure_at_the_end()


if __name__ == "__main__":
    main()
