"""From bytes to text."""

import re
import unicodedata

from .table import UnreadableError

ZIP, OLD_WORKBOOK, GZIP = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b"
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # The first that fits is taken.
INVISIBLE = re.compile("[\ufeff\u200b\0\x1a]")


def decode(content: bytes) -> str:
    """UTF-8, UTF-16 or Windows-1252. A wider choice misreads the few accents of a table."""
    from charset_normalizer import from_bytes

    if content.startswith((ZIP, OLD_WORKBOOK)):
        raise UnreadableError("This kind of workbook cannot be read here. Save it as CSV.")
    if content.startswith(GZIP):
        raise UnreadableError("This is a compressed file. Unpack it first.")
    matches = from_bytes(content, cp_isolation=ENCODINGS, threshold=100, preemptive_behaviour=False)
    best = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if best is None:
        raise UnreadableError("This is not text in a known encoding. Save it as CSV in UTF-8.")
    return unicodedata.normalize("NFC", INVISIBLE.sub("", str(best)))
