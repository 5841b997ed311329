"""The commands for lessons, such as `mlp-lab check`. Each returns what `sys.exit` takes."""

import asyncio
import sys
from argparse import Namespace
from itertools import count
from pathlib import Path

from threadpoolctl import threadpool_limits

from mlp_lab.runtime.figures import figures as known_figures
from mlp_lab.runtime.refusals import RefusalError

from .checking import all_mistakes, dead_links
from .library import built_in, in_folder
from .marking import mark_all
from .mistakes import unknown
from .reading import read_lesson
from .reference import all_figures, one_figure


def check(options: Namespace) -> int | str:
    threadpool_limits(1)  # As on the server, so that the numbers are the same to the last digit.
    status = 0
    for path in options.files:
        files = [page.file for page in in_folder(path).values()] if path.is_dir() else [path]
        if not files:
            return f"{path} holds no lesson. A lesson’s name ends in .md."
        for file in files:
            lesson = read_lesson(file)
            mistakes = sorted([*all_mistakes(lesson), *dead_links(lesson)])
            lines = [f"{file}:{mistake.line}: {mistake.cause}" for mistake in mistakes]
            print("\n".join(lines) or f"{file} has no mistakes.", flush=True)
            status |= bool(mistakes)
    return status


def figures(options: Namespace) -> int | str:
    if options.name and options.name not in known_figures():
        return unknown(options.name, "a figure", known_figures())
    print(*(one_figure(options.name) if options.name else all_figures()), sep="\n")
    return 0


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


def mark(options: Namespace) -> int | str:
    threadpool_limits(1)
    is_built_in = options.lesson in built_in() and not Path(options.lesson).is_file()
    lesson = read_lesson(built_in()[options.lesson].file if is_built_in else Path(options.lesson))
    if lesson.mistakes:
        first = lesson.mistakes[0]
        return f"{lesson.file}:{first.line}: {first.cause}\nNothing was marked."
    names = (f"{lesson.name}-marks{f'-{copy}' if copy > 1 else ''}.csv" for copy in count(1))
    output = options.output or next(file for file in map(Path, names) if not file.exists())
    if output.suffix.lower() != ".csv":  # It is overwritten, so it must not be a learner's file.
        return f"--output must end in .csv, and {output} does not."
    files = [file for path in options.files for file in files_in(path)]
    if not files:
        return "There are no files of answers there. Their names end in .json."
    try:
        papers, gradebook = asyncio.run(mark_all(lesson, list(dict.fromkeys(files))))
        output.write_text(gradebook, encoding="utf-8", newline="")
    except RefusalError as error:
        return f"{lesson.file}: {error.detail}"
    except OSError as error:
        return f"{error.filename}: {error.strerror}. The marks were not saved."
    except KeyboardInterrupt:
        return "\nStopped. The marks were not saved."
    for paper in papers:
        for problem in paper.problems:
            # A problem may quote the file, which must not steer the terminal.
            print("".join(filter(str.isprintable, f"{paper.file}: {problem}")), file=sys.stderr)
    marked = sum(paper.hand_in is not None for paper in papers)
    print(f"Marked {marked} of {len(papers)} files. The marks are in {output}")
    return 0


def files_in(path: Path) -> list[Path]:
    """A folder's files of answers, or those that match a pattern, which Windows leaves to us."""
    if path.is_dir():
        return sorted(path.rglob("[!.]*.json*"))
    is_pattern = "*" in path.name and not path.exists()
    return sorted(path.parent.glob(path.name)) if is_pattern else [path]
