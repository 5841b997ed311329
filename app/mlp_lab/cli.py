"""The `mlp-lab` command. Compute processes import this module too, so it imports little."""

import argparse
import gc
import os
import sys
from importlib.metadata import version

MOST_WORKERS = 60  # Windows can wait on no more processes than this.
ZALANDO = "http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/"


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mlp-lab", description="Serve MLP Lab and open it.")
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s, this machine")
    parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 takes a free one")
    parser.add_argument(
        "--workers",
        type=int,
        default=min(2, os.cpu_count() or 1),
        metavar="N",
        help="compute processes (default: %(default)s)",
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--download-fashion-mnist",
        nargs="?",
        const=ZALANDO,
        metavar="URL",
        help="fetch the full set (31 MB) from Zalando, or from a mirror's URL, and exit",
    )
    parser.add_argument("--version", action="version", version=version("mlp-lab"))
    return parser


def download_fashion_mnist(url: str) -> None:
    from .data.fashion_download import download
    from .data.fashion_files import FullSetError

    try:
        print(f"The full Fashion-MNIST set is in {download(url)}")
    except FullSetError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("\nStopped. Run the command again to fetch the rest.")


def main() -> None:
    commands = parser()
    options = commands.parse_args()
    if options.download_fashion_mnist is not None:
        download_fashion_mnist(options.download_fashion_mnist)
        return
    if not 0 <= options.port <= 65535:
        commands.error("--port must be from 0 to 65535")
    if not 1 <= options.workers <= MOST_WORKERS:
        commands.error(f"--workers must be from 1 to {MOST_WORKERS}")

    gc.disable()  # Start-up makes no garbage, and `serve` turns collection back on.
    from .web.server import serve

    serve(options.host, options.port, options.workers, open_browser=not options.no_browser)
