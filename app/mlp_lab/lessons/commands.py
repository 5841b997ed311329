"""The commands `mlp-lab check` and `mlp-lab copy`. Each returns what `sys.exit` takes."""

import sys
from argparse import Namespace

from threadpoolctl import threadpool_limits

from .checking import all_mistakes
from .library import built_in, in_folder
from .mistakes import unknown
from .reading import read_lesson


def check(options: Namespace) -> int | str:
    threadpool_limits(1)  # As on the server, so that the numbers are the same to the last digit.
    # A cause quotes the lesson, which a pipe on Windows may have no characters for.
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    status = 0
    for path in options.files:
        files = [page.file for page in in_folder(path).values()] if path.is_dir() else [path]
        if not files:
            return f"{path} holds no lesson. A lesson’s name ends in .md."
        for file in files:
            mistakes = all_mistakes(read_lesson(file))
            lines = [f"{file}:{mistake.line}: {mistake.cause}" for mistake in mistakes]
            print("\n".join(lines) or f"{file} has no mistakes.", flush=True)
            status |= bool(mistakes)
    return status


def copy(options: Namespace) -> int | str:
    if options.name not in built_in():
        return unknown(options.name, "a built-in lesson", built_in())
    file = options.folder / f"{options.name}.md"
    try:
        options.folder.mkdir(parents=True, exist_ok=True)
        with file.open("xb") as stream:
            stream.write(built_in()[options.name].file.read_bytes())
    except OSError as error:
        return f"{error.filename}: {error.strerror}. Nothing was copied."
    print(f"Copied to {file}. To see it, run: mlp-lab --lessons {options.folder}")
    return 0
