"""Seeded file operations. As a program, it runs those of each seed that it is sent in a folder."""

import os
import random
import sys

NAMES = ["a", "b", "c", "d", "with space", "-dash", "new\nline", "é", "\udcff", '"q\\', ".wh.a",
         "x" * 255]
FILE_MODES = [0o644, 0o600, 0o755, 0o444, 0o640]
FOLDER_MODES = [0o755, 0o700, 0o555, 0o750, 0o1777]
KINDS = ("write write write append mkdir mkdir mkdir symlink link rename rename rename rename "
         "unlink rmdir rmtree chmod chmod truncate fifo retype retype").split()
# Writing to a file of the host's with several names gives it a copy of its own, unlike outside.
FIRST_KINDS = "write write write write mkdir mkdir mkdir symlink chmod".split()


def listing(folder):
    for path, is_folder in sorted((entry.path, entry.is_dir(follow_symlinks=False))
                                  for entry in os.scandir(folder)):
        yield path, is_folder
        if is_folder:
            yield from listing(path)


def operate(kind, chance, top):
    entries = list(listing(top))
    folders = [top, *(path for path, is_folder in entries if is_folder)]
    new = os.path.join(chance.choice(folders), chance.choice(NAMES))
    old = chance.choice(entries)[0] if entries else new
    either = chance.choice([old, new])
    data = chance.choice([b"", b"text\n", b"one\ntwo\nthree", chance.randbytes(chance.randrange(99))])
    was_folder = old in folders
    if kind in ("write", "append"):
        how = os.O_TRUNC if kind == "write" else os.O_APPEND
        with open(os.open(either, os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW | os.O_NONBLOCK | how,
                          0o666), "wb") as file:
            file.write(data)
    elif kind == "mkdir":
        os.mkdir(new)
    elif kind == "symlink":
        os.symlink(chance.choice([*NAMES, "..", "/etc/passwd", "a/b"]), new)
    elif kind == "link" and os.path.isfile(old) and not os.path.islink(old):
        os.link(old, new)
    elif kind == "rename":
        os.rename(chance.choice([old, chance.choice(folders[1:] or [old])]),
                  chance.choice([new, new, chance.choice(entries or [(new,)])[0]]))
    elif kind == "unlink":
        os.unlink(old)
    elif kind == "rmdir":
        os.rmdir(old)
    elif kind == "rmtree" and was_folder:
        for path, is_folder in reversed([(old, True), *listing(old)]):
            (os.rmdir if is_folder else os.unlink)(path)
    elif kind == "chmod" and not os.path.islink(old):
        os.chmod(old, chance.choice(FOLDER_MODES if was_folder else FILE_MODES))
    elif kind == "truncate" and not os.path.islink(old):
        os.truncate(old, chance.randrange(5000))
    elif kind == "fifo":
        os.mkfifo(new)
    elif kind == "retype" and was_folder:
        for path, is_folder in reversed([(old, True), *listing(old)]):
            (os.rmdir if is_folder else os.unlink)(path)
        if data:
            os.mknod(old, 0o644)
        else:
            os.mkdir(old)
    elif kind == "retype":
        os.unlink(old)
        os.mkdir(old)


def perform(seed, top, kinds, count):
    """Returns what each operation gave."""
    chance = random.Random(seed)
    results = []
    for _ in range(count):
        kind = chance.choice(kinds)
        try:
            operate(kind, chance, top)
            results.append(kind)
        except OSError as error:
            results.append(f"{kind}:{error.errno}")
    return " ".join(results)


def main():
    os.umask(0o022)
    for line in sys.stdin:
        action, seed, top = line.split()
        if action == "fill":
            os.mkdir(top)
            print(perform(f"first {seed}", top, FIRST_KINDS, 25), flush=True)
        else:
            print(perform(seed, top, KINDS, 25), flush=True)


if __name__ == "__main__":
    main()
