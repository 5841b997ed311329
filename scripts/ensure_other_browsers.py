"""Makes sure that the tests have a Firefox, and a WebKit with a screen to open its window on."""

import os
import shutil
import subprocess
import sys

PACKAGES = {"firefox-esr": "firefox-esr", "WebKitWebDriver": "webkit2gtk-driver", "Xvfb": "xvfb"}


def installed(program: str) -> str | None:
    """Where it is on the PATH. Any Firefox will do for Debian's extended support release."""
    return shutil.which(program) or shutil.which(program.removesuffix("-esr"))


def main() -> None:
    missing = [package for program, package in PACKAGES.items() if not installed(program)]
    if not missing:
        return
    if not shutil.which("apt-get") or os.geteuid() != 0:
        sys.exit(
            f"The tests in WebKit and Firefox need Debian's {', '.join(missing)}. To run the rest "
            "without them: .venv/bin/pytest -n 2 --ignore tests/browser/test_other_browsers.py"
        )
    subprocess.run(["apt-get", "update", "-qq"], check=True)
    install = ["apt-get", "install", "-y", "-qq", "--no-install-recommends"]
    subprocess.run([*install, *missing], check=True)


if __name__ == "__main__":
    main()
