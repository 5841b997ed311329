"""Where the static files and the templates are."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries both folders inside the package. A checkout has them at its top.
ROOT = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parents[1]
STATIC, TEMPLATES = ROOT / "static", ROOT / "templates"
