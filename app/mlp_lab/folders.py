"""Where the static files, the templates and the built-in lessons are."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries these folders inside the package. A checkout has them at its top.
ROOT = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parents[1]
STATIC, TEMPLATES, LESSONS = ROOT / "static", ROOT / "templates", ROOT / "content"
