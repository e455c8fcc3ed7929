"""Copies the started interpreter for each run. launcher/interpreter.rs is the other side.

The first process never learns a run's arguments or streams. An exception ends the process that it
happens in, and the run then starts cold.
"""

from __future__ import annotations

# `ctypes` would take longer to import than several runs take.
import _ctypes
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# The descriptors that the launcher passes, after the three standard ones.
ARCHIVE, CONTROL, JOBS, RULESET = range(3, 7)
# It outlasts `serve`, since /proc reads the command line from it.
JOB = memoryview(bytearray(32 << 10))

PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_MM, PR_GET_TID_ADDRESS = 1, 22, 35, 40
PR_GET_DUMPABLE, PR_SET_DUMPABLE = 3, 4
SIGKILL, SECCOMP_MODE_FILTER, PR_SET_MM_MAP, RLIMIT_CPU = 9, 2, 14, 0
SYS_LANDLOCK_RESTRICT_SELF = 446
# As `fork` does it, and CLONE_PARENT, which makes the copy the launcher's own child.
CLONE_FLAGS = 0x01200011 | 0x8000
# The places in `struct prctl_mm_map`.
BRK, ARG_START, ARG_END, ENV_START = 5, 7, 8, 9


def require(condition: object) -> None:
    if not condition:
        raise OSError


def hide(modules: set[str]) -> None:
    """Takes back our path and all but `modules`, and imports the installation's own `sitecustomize`."""
    archive = os.environ.pop("PYTHONPATH")
    sys.path.remove(archive)
    del sys.path_importer_cache[archive], sys.modules["zipimport"]._zip_directory_cache[archive]
    os.close(ARCHIVE)
    for name in (set(sys.modules) - modules) | {__name__}:
        del sys.modules[name]
    sys.modules["site"].execsitecustomize()


def is_copyable() -> bool:
    """Whether start-up has left nothing that copies would lack, or must not share."""
    with open("/proc/self/maps", "rb") as maps:
        shares_memory = b" rw-s " in maps.read()
    return (
        sys.implementation.name == "cpython"
        and sys.hexversion >= 0x03080000
        and sys.maxsize > 1 << 32
        and not shares_memory
        and not {"numpy.random", "multiprocessing"} & set(sys.modules)
        and len(os.listdir("/proc/self/task")) == 1
        # The standard three, our three, and the listing's own.
        and len(os.listdir("/proc/self/fd")) == 7
    )


class Long(_ctypes._SimpleCData):  # type: ignore[type-arg]
    _type_ = "l"


class Int(_ctypes._SimpleCData):  # type: ignore[type-arg]
    _type_ = "i"


class Function(_ctypes.CFuncPtr):
    _flags_ = _ctypes.FUNCFLAG_CDECL | _ctypes.FUNCFLAG_PYTHONAPI
    _restype_ = Long
    _argtypes_ = (Long,) * 6


class Libc:
    _handle = _ctypes.dlopen(None)  # type: ignore[arg-type]


NAMES = ("syscall", "prctl", "recvmsg", "setrlimit", "sbrk", "exit")
LIBC = {name: Function((name, Libc)) for name in NAMES}  # type: ignore[arg-type]


def call(name: str, *arguments: int) -> int:
    result: int = LIBC[name](*(*arguments, 0, 0, 0, 0, 0)[:6])
    # Also the -1 of a function that returns an `int`.
    require(result & 0xFFFFFFFF != 0xFFFFFFFF)
    return result


def words(*values: int) -> memoryview:
    packed = b"".join([value.to_bytes(8, sys.byteorder) for value in values])
    return memoryview(bytearray(packed)).cast("Q")


def address(memory: memoryview) -> int:
    return _ctypes.addressof(Long.from_buffer(memory))


def serve(
    greeting: bytes, modules: set[str], shutdown: Callable[[Callable[[], int]], object]
) -> None:
    """Returns only in a copy, which is then ready to run the program."""
    hide(modules)
    require(is_copyable())

    # The C library keeps the thread's id there, and the kernel must write each copy's over it.
    thread_id = words(0)
    call("prctl", PR_GET_TID_ADDRESS, address(thread_id))
    require(Int.from_address(thread_id[0]).value == os.getpid())

    # What /proc shows as the environment loses its first entry, our PYTHONPATH.
    with open("/proc/self/stat", "rb") as stat:
        fields = [b""] * 3 + stat.read().rpartition(b")")[2].split()
    # The fields that `struct prctl_mm_map` repeats; it ends with no `auxv` and no `exe_fd`.
    places = (26, 27, 45, 46, 47, 47, 28, 48, 49, 50, 51)
    layout = words(*[int(fields[place]) for place in places], 0, 0xFFFFFFFF << 32)
    layout[ENV_START] += len(f"PYTHONPATH=/proc/self/fd/{ARCHIVE}\0")

    def show_layout() -> None:
        place = address(layout)
        layout[BRK] = call("sbrk", 0)
        call("prctl", PR_SET_MM, PR_SET_MM_MAP, place, layout.nbytes)

    show_layout()

    # An `iovec`, a `cmsghdr` with three descriptors, and the `msghdr` that points to both.
    job_start, header = address(JOB), JOB[:32].cast("Q")
    vector, rights = words(job_start, len(JOB)), words(0, 0, 0, 0)
    message = words(0, 0, address(vector), 1, address(rights), rights.nbytes, 0)
    message_start, streams = address(message), rights.cast("B").cast("i")[4:7]
    random, threading = sys.modules.get("random"), sys.modules.get("threading")

    def take_job() -> None:
        if dumpable_key:
            call("prctl", PR_SET_DUMPABLE, 1, dumpable_key)
        else:
            # A second layer of the same rules puts the first process out of this one's reach.
            call("syscall", SYS_LANDLOCK_RESTRICT_SELF, RULESET)
        call("prctl", PR_SET_PDEATHSIG, SIGKILL)
        if random:
            random.seed()
        if threading:
            threading.main_thread()._native_id = os.getpid()
        end = call("recvmsg", JOBS, message_start)
        require(end)
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
            os.close(stream)
        # The job: an `rlimit`, a `sock_fprog` that lacks its pointer, that filter, the command line.
        call("setrlimit", RLIMIT_CPU, job_start)
        if header[2]:
            header[3] = job_start + 32
            call("prctl", PR_SET_SECCOMP, SECCOMP_MODE_FILTER, job_start + 16)
        start = 32 + 8 * header[2]
        if end - start > layout[ARG_END] - layout[ARG_START]:
            rest = JOB[start + layout[ARG_END] - layout[ARG_START] : end - 1]
            arguments = os.fsdecode(bytes(rest)).split("\0")
            sys.argv += arguments
            getattr(sys, "orig_argv", []).extend(arguments)
            layout[ARG_START], layout[ARG_END] = job_start + start, job_start + end
            show_layout()
        os.write(JOBS, b".")
        os.closerange(CONTROL, RULESET + 1)

    shutdown(lambda: call("exit", 0))
    clone_call, dumpable_key = map(int, os.read(CONTROL, 32).split())
    if dumpable_key:
        # There is no Landlock, so this is what keeps copies from our memory and descriptors.
        call("prctl", PR_SET_DUMPABLE, 0, dumpable_key)
        require(call("prctl", PR_GET_DUMPABLE) == 0)
    clone = [Long(clone_call), Long(CLONE_FLAGS), Long(0), Long(0)]
    # Architectures differ in which of the last two arguments is the place for the id.
    clone += [Long(thread_id[0])] * 2
    syscall = LIBC["syscall"]
    os.write(CONTROL, greeting)
    while os.read(CONTROL, 1):
        copy = syscall(*clone)
        if copy == 0:
            return take_job()
        os.write(CONTROL, b"%d" % copy)
    os._exit(0)
