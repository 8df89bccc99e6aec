"""Prints what happens in one situation that random operations cannot set up. Run inside and out."""

import contextlib
import ctypes
import errno
import fcntl
import os
import resource
import signal
import struct
import sys
import threading
import time

CREATE = os.O_WRONLY | os.O_CREAT
libc = ctypes.CDLL(None, use_errno=True)


def show(label, action, *arguments):
    try:
        result = action(*arguments)
    except OSError as error:
        result = errno.errorcode[error.errno]
    print(label, result, flush=True)


def touch(path, flags=CREATE, mode=0o666):
    os.close(os.open(path, flags, mode))


def read(path):
    with open(path, "rb") as file:
        return file.read()


@contextlib.contextmanager
def alongside(action):
    """Runs `action` in a child process, and waits for that at the end."""
    if (child := os.fork()) == 0:
        try:
            action()
        finally:
            os._exit(0)
    yield child
    os.waitpid(child, 0)


def in_threads(count, action):
    threads = [threading.Thread(target=action) for _ in range(count)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


def own_proc():
    def look():
        pid, tid = os.getpid(), threading.get_native_id()
        for name, expected in (("self", pid), ("thread-self", tid), (pid, pid),
                               (f"self/task/{tid}", tid), ("self/../self", pid)):
            show("stat", lambda: int(read(f"/proc/{name}/stat").split()[0]) == expected)
        for entry in ("maps", "environ", "auxv", "mountinfo", "exe", "fdinfo/0", "../mounts"):
            show(entry, lambda: bool(read(f"/proc/self/{entry}")))
        show("mem", touch, "/proc/self/mem", os.O_RDONLY)
        show("ns", touch, "/proc/self/ns/mnt", os.O_RDONLY)
        show("fd", lambda: "0" in os.listdir("/proc/self/fd"))
    look()
    in_threads(1, look)
    proc = os.open("/proc", os.O_RDONLY)
    print(int(os.read(os.open("self/stat", os.O_RDONLY, dir_fd=proc), 99).split()[0]) == os.getpid())
    show("root", touch, f"/proc/self/root{os.getcwd()}/made")


def descriptors_by_name():
    reader, writer = os.pipe()
    removed = os.open("removed", os.O_RDWR | os.O_CREAT)
    os.unlink("removed")
    unnamed = os.open(".", os.O_RDWR | os.O_TMPFILE)
    for prefix in ("/dev/fd", "/proc/self/fd", f"/proc/{os.getpid()}/fd"):
        for file, back in ((writer, reader), (removed, removed), (unnamed, unnamed),
                           (memory := os.memfd_create("memory"), memory)):
            show("write", lambda: os.write(os.open(f"{prefix}/{file}", CREATE | os.O_APPEND), b"x"))
            show("read", lambda: os.read(os.open(f"{prefix}/{back}", os.O_NONBLOCK), 9))
        show("closed", touch, f"{prefix}/900")
        show("no follow", touch, f"{prefix}/{removed}", os.O_WRONLY | os.O_NOFOLLOW)
        show("eventfd", touch, f"{prefix}/{os.eventfd(0)}")
    show("null", touch, "/dev/null", CREATE | os.O_TRUNC)
    show("name it", lambda: libc.linkat(unnamed, b"", -100, b"named", 0x1000))


def handles_from_openat2():
    os.mkdir("folder")
    how = struct.pack("3Q", os.O_PATH | os.O_DIRECTORY, 0, 8)  # RESOLVE_BENEATH
    handle = libc.syscall(437, -100, b"folder", how, len(how))
    show("make", lambda: os.close(os.open("file", CREATE, dir_fd=handle)))


def inherited_terminal():
    for flags in (os.O_RDONLY, os.O_RDWR, CREATE):
        print(os.isatty(os.open("/dev/tty", flags)))
        with alongside(lambda: (os.setsid(), show("left", touch, "/dev/tty", flags))):
            pass


def new_terminals():
    def leader(take):
        os.setsid()
        master = os.open("/dev/ptmx", os.O_RDWR | os.O_NOCTTY)
        libc.unlockpt(master)
        libc.ptsname.restype = ctypes.c_char_p
        slave = os.open(libc.ptsname(master), os.O_RDWR | (0 if take else os.O_NOCTTY))
        show("controlling", lambda: os.tcgetpgrp(slave) == os.getpid())
        show("through /dev/tty", lambda: (os.write(os.open("/dev/tty", CREATE), b"mine"),
                                          os.read(master, 9)))
        show("to read", lambda: os.tcgetpgrp(os.open("/dev/tty", os.O_RDONLY)) == os.getpid())
    for take in (False, True):
        with alongside(lambda: leader(take)):
            pass


def fifos():
    for index in range(12):
        os.mkfifo(f"pipe{index}")
    with contextlib.ExitStack() as writers:
        for index in range(12):
            writers.enter_context(alongside(lambda: os.write(os.open(f"pipe{index}", CREATE), b"x")))
        time.sleep(0.2)
        show("meanwhile", touch, "other")
        for index in reversed(range(12)):
            show("read", read, f"pipe{index}")


def abandoned_fifo_opens():
    os.mkfifo("pipe")
    signal.signal(signal.SIGALRM, lambda *_: None)
    for flags in (os.O_RDONLY, os.O_WRONLY):
        signal.setitimer(signal.ITIMER_REAL, 0.1, 0.1)
        print(libc.open(b"pipe", flags), errno.errorcode[ctypes.get_errno()])
        signal.setitimer(signal.ITIMER_REAL, 0)
    with alongside(lambda: read("pipe")) as child:
        time.sleep(0.1)
        os.kill(child, signal.SIGKILL)
    time.sleep(0.3)
    show("no reader is left", touch, "pipe", os.O_WRONLY | os.O_NONBLOCK)

    signal.siginterrupt(signal.SIGALRM, False)
    signal.setitimer(signal.ITIMER_REAL, 0.05, 0.05)
    with alongside(lambda: (time.sleep(0.3), os.write(os.open("pipe", os.O_WRONLY), b"late"))):
        show("restarted", os.read, libc.open(b"pipe", os.O_RDONLY), 9)
    signal.setitimer(signal.ITIMER_REAL, 0)


def fifo_open_on_the_thread_that_takes_signals():
    def wait():
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGALRM])
        signal.setitimer(signal.ITIMER_REAL, 0.1, 0.1)
        print(libc.open(b"pipe", os.O_RDONLY), errno.errorcode[ctypes.get_errno()])
        signal.setitimer(signal.ITIMER_REAL, 0)
    os.mkfifo("pipe")
    signal.signal(signal.SIGALRM, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])
    in_threads(1, wait)


def locks():
    for index in range(300):
        for flags in (CREATE | os.O_EXCL, os.O_RDWR, os.O_RDONLY):
            file = os.open(f"lock{index}", flags)
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            os.close(file)
    fcntl.lockf(os.open("lock0", os.O_RDWR), fcntl.LOCK_EX)
    with alongside(lambda: show("held", fcntl.lockf, os.open("lock0", os.O_RDWR),
                                fcntl.LOCK_EX | fcntl.LOCK_NB)):
        pass


def full_descriptor_table():
    os.write(os.open("precious", CREATE), b"kept")
    resource.setrlimit(resource.RLIMIT_NOFILE, (20, 20))
    with contextlib.suppress(OSError):
        while True:
            last = os.dup(0)
    show("truncate", touch, "precious", os.O_WRONLY | os.O_TRUNC)
    show("make", touch, "new", CREATE | os.O_EXCL)
    show("missing", touch, "missing", os.O_RDONLY)
    show("mkdir", os.mkdir, "folder")
    os.close(last - 3)
    show("the gap", lambda: os.open("last", CREATE) == last - 3)


def truncating_with_nothing_to_cut():
    os.mkfifo("pipe", 0o444)
    show("fifo", touch, "pipe", os.O_RDONLY | os.O_TRUNC | os.O_NONBLOCK)
    print(os.stat(os.open(".", os.O_TMPFILE | os.O_WRONLY | os.O_TRUNC, 0o4755)).st_mode)


def file_size_limit():
    touch("small")
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
    show("too long", os.truncate, "small", 101)
    show("fits", os.truncate, "small", 100)


def running_a_file_just_closed():
    program = read("/bin/true")
    for index in range(60):
        file = os.open(f"program{index}", CREATE | os.O_EXCL, 0o755)
        os.write(file, program)
        os.close(file)
        print(os.waitpid(os.posix_spawn(f"./program{index}", ["true"], {}), 0)[1])


def overlapping_folders():
    def make():
        for index in range(100):
            with contextlib.suppress(FileNotFoundError):
                touch(f"{index}/a/b/file")
            os.makedirs(f"{index}/a/b", exist_ok=True)
            touch(f"{index}/a/b/file")
            with contextlib.suppress(FileExistsError):
                touch(f"{index}/once", CREATE | os.O_EXCL)
                winners.append(index)
    winners = []
    in_threads(4, make)
    print(sorted(winners))


def umask_among_signals():
    signal.signal(signal.SIGALRM, lambda *_: None)
    signal.setitimer(signal.ITIMER_REAL, 0.0002, 0.0002)
    for index in range(300):
        os.umask((0o077, 0o022, 0)[index % 3])
        touch(f"file{index}")
    signal.setitimer(signal.ITIMER_REAL, 0)
    print("made")


def processors_stay_as_set():
    def look():
        for index in range(200):
            touch(f"file{index}")
            assert os.sched_getaffinity(0) == before
    before = os.sched_getaffinity(0)
    in_threads(3, look)
    print(os.sched_getaffinity(0) == before)


def deep_folders():
    for _ in range(25):
        os.mkdir("d" * 200)
        os.chdir("d" * 200)
    show("make", touch, "file")
    show("read", read, "file")
    show("rename", os.rename, "file", "other")
    show("remove", os.unlink, "other")
    for _ in range(25):
        os.chdir("..")
        os.rmdir("d" * 200)


def hidden_memory():
    libc.prctl(4, 0, 0, 0, 0)  # PR_SET_DUMPABLE, as ssh-agent and gpg do.
    show("make", touch, "file")
    show("read", read, "file")
    show("mkdir", os.mkdir, "folder")


if __name__ == "__main__":
    globals()[sys.argv[1]]()
