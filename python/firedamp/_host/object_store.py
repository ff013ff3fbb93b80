"""Files in one folder of any fsspec file system."""

import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any, TypeVar

from firedamp._host import HostError

_Value = TypeVar("_Value")


def _on_store(action: Callable[..., _Value]) -> Callable[..., _Value]:
    @wraps(action)
    def run(url: str, **arguments: Any) -> _Value:
        try:
            import fsspec

            files, folder = fsspec.core.url_to_fs(url)
            files.invalidate_cache()
            return action(files, folder.rstrip("/"), **arguments)
        except ImportError as error:
            raise HostError(
                f"The state store needs a package: {error}. "
                "Install fsspec, and s3fs, gcsfs or adlfs."
            ) from None
        except Exception as error:  # Each file system raises its own kinds.
            raise HostError(
                f"The state store cannot be used: {error or type(error).__name__}. "
                "Check --state-store and its credentials."
            ) from None

    return run


@_on_store
def names(files: Any, folder: str) -> list[str]:
    with suppress(FileNotFoundError):
        return [path.rpartition("/")[2] for path in files.ls(folder, detail=False)]
    return []


@_on_store
def read(files: Any, folder: str, name: str) -> str | None:
    with suppress(FileNotFoundError):
        return str(files.read_text(f"{folder}/{name}"))
    return None


@_on_store
def create(files: Any, folder: str, name: str, text: str) -> bool:
    """Returns False if the file exists. The store decides that, in the same step."""
    if "file" in files.protocol:
        files.makedirs(folder, exist_ok=True)
    with suppress(FileExistsError):
        with files.open(f"{folder}/{name}", "xb") as file:
            file.write(text.encode())
        return True
    return False


@_on_store
def write(files: Any, folder: str, name: str, text: str) -> None:
    files.pipe_file(f"{folder}/{name}", text.encode())


@_on_store
def download(files: Any, folder: str, name: str, path: str) -> None:
    files.get_file(f"{folder}/{name}", path)


@_on_store
def upload(files: Any, folder: str, name: str, path: str) -> None:
    """Replaces the file whole or not at all, which an object store does by itself."""
    if "file" not in files.protocol:
        files.put_file(path, f"{folder}/{name}")
        return
    draft = f"{folder}/draft-{uuid.uuid4().hex}"
    files.put_file(path, draft)
    files.mv(draft, f"{folder}/{name}")


@_on_store
def remove(files: Any, folder: str, name: str) -> None:
    with suppress(FileNotFoundError):
        files.rm_file(f"{folder}/{name}")
