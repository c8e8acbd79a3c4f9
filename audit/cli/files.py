"""Writing a command's output: to standard output, or to files that are replaced whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import click

from audit.errors import RegradeError

STANDARD = Path("-")


def is_stream(path: Path) -> bool:
    """A pipe or a device, which is written to and never replaced."""
    with suppress(OSError):
        return path.absolute().parts[1:2] == ("dev",) or (path.exists() and not (path.is_file() or path.is_dir()))
    return False


def write(data: bytes, path: Path | None, like: Path | None = None) -> None:
    """A new file takes the mode of `like`."""
    if path is None or path == STANDARD:
        click.echo(data, nl=False)
        return
    try:
        if is_stream(path):
            path.write_bytes(data)
        else:
            _replace({path: data}, like)
    except OSError as error:
        raise unwritable(error, path) from error


def write_folder(files: Mapping[str, bytes], folder: Path) -> None:
    try:
        for name in files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        _replace({folder / name: data for name, data in files.items()}, None)
    except OSError as error:
        raise unwritable(error, folder) from error


def unwritable(error: OSError, path: Path) -> RegradeError:
    return RegradeError(f"{error.strerror}.", "Give a path that you may write to.", str(path))


def _replace(files: Mapping[Path, bytes], like: Path | None) -> None:
    """Each is written beside its place and then moved there, so that a full disk leaves the old files whole."""
    drafts: dict[Path, Path] = {}
    try:
        for path, data in files.items():
            target = path.resolve()
            if target.exists():
                target.open("ab").close()  # a read-only file stays as it is
            draft = drafts[target] = target.parent / f".regrade-{uuid.uuid4().hex}.part"
            with draft.open("xb") as file:
                if model := next((each for each in (target, like) if each and each.is_file()), None):
                    shutil.copymode(model, draft)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        for target, draft in drafts.items():
            draft.replace(target)
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
