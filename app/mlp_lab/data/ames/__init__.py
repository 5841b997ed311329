"""Dean De Cock's 2,930 house sales in Ames, Iowa. The credit is beside the file."""

import gzip
from pathlib import Path

FILE = Path(__file__).with_name("ames.csv.gz")
TARGET = "SalePrice"
ROWS, COLUMNS = 2930, 82


def content() -> bytes:
    """The table as a CSV file, to be read as an upload is."""
    return gzip.decompress(FILE.read_bytes())
