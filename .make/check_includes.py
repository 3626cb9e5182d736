"""Checks that a folder of src/ includes only the folders before it, and no library but in base."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ORDER = """base model check load interp solve suite synth target run mutate prove audit gate
report cli manual""".split()
OURS = re.compile(r'\s*#\s*include\s*"([^"/]+)/')
LIBRARY = re.compile(r"\s*#\s*include\s*<(yaml\.h|(cjson/)?cJSON\.h|pcre2\.h|openssl/.*)>")


def faults(path: Path) -> Iterator[str]:
    folder = path.parts[1]
    if folder not in ORDER:
        yield f"{path}: add {folder} to the order in {sys.argv[0]}"
        return
    allowed = ORDER[: ORDER.index(folder) + 1]
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if (ours := OURS.match(line)) and ours[1] not in allowed:
            yield f"{path}:{number}: {folder} may not include {ours[1]}"
        if (library := LIBRARY.match(line)) and folder != "base":
            yield f"{path}:{number}: only base may include {library[1]}"


def main() -> int:
    found = [fault for path in sorted(Path("src").rglob("*.[ch]")) for fault in faults(path)]
    for fault in found:
        print(fault, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
