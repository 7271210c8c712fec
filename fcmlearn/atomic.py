"""Write a file without losing data: neither the user's files, nor an earlier save on failure."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4


def protect_source(path: Path, source: Path) -> None:
    """Raise if `path` is the file that was read, under any name or link."""
    if path.exists() and source.exists() and path.samefile(source):
        raise ValueError(f"That would overwrite your data in {source.name}. Choose another name.")


def protect_other_data(path: Path, is_earlier_output: Callable[[], bool]) -> None:
    """Raise if `path` has any content but an earlier output of the caller."""
    with suppress(Exception):  # a file that `is_earlier_output` cannot parse holds other data
        if not path.exists() or not path.stat().st_size or is_earlier_output():
            return
    raise ValueError(f"{path.name} holds other data. Choose another name, or delete it first.")


@contextmanager
def replace_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, and rename it to `path` on success."""
    target = path.resolve()  # replace the target of a symbolic link, not the link
    if not target.parent.is_dir():
        raise FileNotFoundError(f"The directory {target.parent} does not exist. Create it first.")
    if target.exists():
        target.open("ab").close()  # a rename would ignore read-only permissions
    temporary = target.with_name(f".{uuid4().hex}{path.suffix}")
    try:
        yield temporary
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
