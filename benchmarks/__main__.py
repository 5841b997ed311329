"""Runs every bench_*.py, or those named: `python -m benchmarks training http`."""

import importlib
import os
import platform
import subprocess
import sys
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_info


def main() -> None:
    files = sorted(Path(__file__).parent.glob("bench_*.py"))
    names = sys.argv[1:] or [file.stem.removeprefix("bench_") for file in files]
    if len(names) > 1:
        # A process for each, so that one's libraries and threads cannot disturb the next.
        for name in names:
            subprocess.run([sys.executable, "-m", "benchmarks", name], check=True)
        return
    blas: dict[str, object] = next(
        (pool for pool in threadpool_info() if pool["user_api"] == "blas"), {}
    )
    print(
        f"\n## {names[0]}\n\n{platform.machine()}, {os.cpu_count()} cores, "
        f"Python {platform.python_version()}, NumPy {np.__version__}, "
        f"BLAS {blas.get('internal_api')} {blas.get('version')}, "
        f"kernel {blas.get('architecture')}, {blas.get('num_threads')} threads"
    )
    importlib.import_module(f"benchmarks.bench_{names[0]}").main()


main()
