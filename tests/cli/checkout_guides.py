"""Every line of the manual's `sh` blocks succeeds in a checkout. `make guide-test` runs this.

Such a block shows no output. Each line runs in a copy of the working tree, in the folder of its page
if that is a README. A line that `.ci/run` has too, word for word, is left to it.
"""

import os
import shutil
import subprocess
import textwrap
from pathlib import Path

from harness import ROOT, CliTest
from pages import BLOCK, PAGES, checkout_commands

RUN_BY_CI = {".ci/run", *(ROOT / ".ci/run").read_text().splitlines()}
CONTRIBUTING = ROOT / "CONTRIBUTING.md"
SUDO = 'sudo() { "$@"; }\n'


def left_behind(folder, names):
    """The plain build comes along, which spares compiling it again. The other builds do not."""
    if Path(folder) == ROOT / "build":
        return [name for name in names if (ROOT / "build" / name / "src").is_dir()]
    return [".git"]


class CheckoutGuides(CliTest):
    def setUp(self):
        self.checkout = shutil.copytree(ROOT, self.folder() / "specmut", symlinks=True, ignore=left_behind)
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "SPECMUT"))}
        self.environment = {**inherited, "DESTDIR": str(self.folder()), "XDG_CACHE_HOME": str(self.folder())}
        # The fuzzer runs for seconds here, so optimizing it would cost more than it saves.
        self.environment["FUZZ_OPTIMIZE"] = "-O0"

    def shell(self, command, folder="."):
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", SUDO + command],
            cwd=self.checkout / folder, env=self.environment, text=True, timeout=900, check=False,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
        )
        self.assertEqual(done.returncode, 0, f"{command}\n{done.stdout[-4000:]}")
        return done.stdout

    def follow(self, text, folder="."):
        for command in checkout_commands(text):
            with self.subTest(command):
                if command == "npm ci":
                    # `make setup` has just run it, and a second run would compile SQLite again.
                    self.assertIn(f"cd {folder} && npm ci", self.shell("make --dry-run --always-make node-packages"))
                elif command not in RUN_BY_CI:
                    self.shell(command, folder)

    def replace_last(self, name, old, new):
        path = self.checkout / name
        before, found, after = path.read_text().rpartition(old)
        self.assertTrue(found, name)
        path.write_text(before + new + after)

    def test_each_command_succeeds(self):
        for page in PAGES:
            text = page.read_text(encoding="utf-8")
            folder = page.parent.relative_to(ROOT) if page.name == "README.md" else "."
            self.follow(split_walk(text)[0] if page == CONTRIBUTING else text, folder)

    def test_the_walk_adds_a_mutation_class(self):
        walk = split_walk(CONTRIBUTING.read_text(encoding="utf-8"))[1]
        finder, row = (textwrap.dedent(block["body"]) for block in BLOCK.finditer(walk) if block["kind"] == "c")
        self.replace_last("src/mutate/views.c", "\n", f"\n\n{finder}")
        self.replace_last("src/mutate/classes.h", "\n", f"\n{finder.splitlines()[0]};\n")
        self.replace_last("src/mutate/classes.c", "\n};", f"\n{row}}};")
        self.follow(walk)
        self.assertIn("killed filter-drop/billing.invoice.Receivables", self.shell(checkout_commands(walk)[-1]))


def split_walk(text):
    start = text.index("## Adding a mutation class")
    return text[:start], text[start:]
