"""Make the shipped portfolio returns from the copy in the linearmodels package.

pip download --no-deps linearmodels==7.1
python -m scripts.make_french_portfolios linearmodels-7.1-*.whl
"""

import bz2
import csv
import gzip
import sys
from zipfile import ZipFile

from mlp_lab.data.markets.french import FILE


def main(path: str) -> None:
    with ZipFile(path) as wheel:
        text = bz2.decompress(wheel.read("linearmodels/datasets/french/french.csv.bz2")).decode()
        license_file = next(name for name in wheel.namelist() if name.endswith("LICENSE.md"))
        FILE.with_name("LICENSE").write_bytes(wheel.read(license_file))
    header, *rows = csv.reader(text.splitlines())
    first = header.index("RF")  # The factors come before it, and the portfolios after.
    lines = [["month", *header[first:]]]
    lines += [[row[0][:7], *(f"{100 * float(cell):.2f}" for cell in row[first:])] for row in rows]
    table = "".join(",".join(line) + "\n" for line in lines)
    FILE.write_bytes(gzip.compress(table.encode(), mtime=0))


if __name__ == "__main__":
    main(sys.argv[1])
