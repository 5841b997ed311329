"""From bytes to text."""

from .table import UnreadableError

ZIP, OLD_WORKBOOK, GZIP = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b"


def decode(content: bytes) -> str:
    """UTF-8, UTF-16 or Windows-1252. A wider choice misreads the few accents of a table."""
    from charset_normalizer import from_bytes

    if content.startswith((ZIP, OLD_WORKBOOK)):
        raise UnreadableError("This kind of workbook cannot be read here. Save it as CSV.")
    if content.startswith(GZIP):
        raise UnreadableError("This is a compressed file. Unpack it first.")
    best = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if best is None:
        raise UnreadableError("This is not text in a known encoding. Save it as CSV in UTF-8.")
    return str(best).removeprefix("\ufeff").replace("\0", "")
