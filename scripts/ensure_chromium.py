"""Makes sure that the browser tests have a Chromium, by the most direct route there is."""

import os
import shutil
import subprocess
import sys


def installed() -> str | None:
    """`CHROMIUM`, or one on the PATH. None leaves the choice to Playwright."""
    return os.environ.get("CHROMIUM") or shutil.which("chromium")


def main() -> None:
    if installed():
        return
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(["apt-get", "install", "-y", "-qq", "chromium"], check=True)
    else:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


if __name__ == "__main__":
    main()
