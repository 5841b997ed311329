"""The lab's one download, made only when it is asked for on the command line."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pooch

from .files import CHECKSUMS, VARIABLE, FullSetError, checked, folders, locate

TIMEOUT_SECONDS = 30
AGAIN = "Run the command again to fetch what is missing, or give it a mirror's URL."


def download(url: str) -> Path:
    """Fetch whichever of the four files is missing or damaged. Returns their folder."""
    folder = folders()[0]
    for name in CHECKSUMS:
        if checked(locate(folder, name), name) is None:
            try:
                folder.mkdir(parents=True, exist_ok=True)
                # A file takes its place only once it is known to be whole.
                with TemporaryDirectory(dir=folder) as scratch:
                    fetch(url, name, Path(scratch)).replace(folder / f"{name}.gz")
            except OSError as error:
                raise FullSetError(
                    f"Cannot write to {folder}: {error.strerror}. Set {VARIABLE} to another folder."
                ) from None
    return folder


def fetch(url: str, name: str, folder: Path) -> Path:
    address, path = f"{url.rstrip('/')}/{name}.gz", folder / f"{name}.gz"
    print(address, file=sys.stderr)
    downloader = pooch.HTTPDownloader(progressbar=True, chunk_size=2**16, timeout=TIMEOUT_SECONDS)
    try:
        downloader(address, path, None)
    except (OSError, ValueError) as error:
        raise FullSetError(f"Could not download {name}.gz: {error}\n{AGAIN}") from None
    if checked(path, name) is None:
        raise FullSetError(f"{name}.gz arrived damaged: its checksum is wrong.\n{AGAIN}")
    return path
