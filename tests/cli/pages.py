"""The manual's pages, and their fenced blocks."""

import os
import re
from pathlib import Path

from harness import ROOT

BLOCK = re.compile(
    r'^(?P<indent> *)```(?P<kind>\w*)(?: title="(?P<file>[^"]+)")?\n(?P<body>.*?)^(?P=indent)```$', re.M | re.S
)


def find_pages():
    for folder, below, names in os.walk(ROOT):
        below[:] = [name for name in below if name not in ("build", "node_modules") and not name.startswith(".")]
        yield from (Path(folder, name) for name in names if name.endswith(".md"))


PAGES = sorted(find_pages())


def checkout_commands(text):
    """The lines of the `sh` blocks, less their comments."""
    blocks = [block for block in BLOCK.finditer(text) if block["kind"] == "sh" and not block["file"]]
    lines = [line for block in blocks for line in block["body"].replace("\\\n", "").splitlines()]
    return [command for line in lines if (command := re.sub(r"(^|\s)#.*", "", line).strip())]
