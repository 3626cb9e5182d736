"""Every command that the manual shows is run, and prints what the manual says.

A page is one shell session in a scratch clone of the examples. In a `console` block, `$ ` starts a
command, `...` stands for lines left out, and a command must succeed unless `echo $?` follows it.
A block with `title="FILE"` is written to that file. `make docs` rewrites the shown output.
An `sh` block needs a whole checkout, and checkout_guides.py runs it.
"""

import difflib
import itertools
import os
import re
import shutil
import subprocess
from dataclasses import dataclass

from harness import ROOT, SPECMUT, CliTest
from pages import BLOCK, PAGES, checkout_commands
from repository import GIT

DATA_KINDS = {"c", "json", "yaml"}
COMMAND = re.compile(r"^\$ (?P<command>(?:.*\\\n)*.*)\n(?P<output>(?:(?!\$ ).*\n)*)", re.M)
# Whether progress is printed depends on the machine's load.
PROGRESS = re.compile(r"specmut: (working through \d+ \S+|\d+ of \d+ \S+(, about .* left)?)$")
GAP = "..."
END = "\x1e"


@dataclass
class Shown:
    command: str
    output: str
    span: tuple[int, int]


def read_session(text):
    """The page as a script that marks the end of each command, and the commands."""
    script, commands = ["set -o pipefail"], []
    for block in BLOCK.finditer(text):
        if block["file"]:
            script.append(f"mkdir -p $(dirname {block['file']})")
            script.append(f"cat > {block['file']} <<'END_OF_FILE'\n{block['body']}END_OF_FILE")
        elif block["kind"] == "console":
            for found in COMMAND.finditer(text, *block.span("body")):
                commands.append(Shown(found["command"], found["output"], found.span("output")))
                script.append(found["command"])
                script.append(f'status=$?; printf "{END}$status{END}"; (exit $status)')
    return "\n".join([*script, "exit 0"]), commands


def nearest(line, lines, start):
    if line in lines[start:]:
        return lines.index(line, start)
    places = range(min(start, len(lines) - 1), len(lines))
    return max(places, key=lambda place: difflib.SequenceMatcher(None, line, lines[place]).ratio())


def abridged(actual, shown):
    """The actual lines, less those that the shown ones leave out."""
    if GAP not in shown or not actual:
        return actual
    kept, position = [], 0
    runs = [list(run) for _, run in itertools.groupby(shown, lambda line: line == GAP)]
    for run in runs:
        if run[0] == GAP:
            kept.append(GAP)
            continue
        first = 0 if run is runs[0] else nearest(run[0], actual, position)
        if run is runs[-1]:
            position = len(actual)
        else:
            position = (first if len(run) == 1 else nearest(run[-1], actual, first)) + 1
        kept += actual[first:position]
    return kept


def is_run_or_data(block):
    if block["file"]:
        return not block["indent"]
    if block["kind"] == "console":
        return block["body"].startswith("$ ")
    return block["kind"] == "sh" or (block["kind"] in DATA_KINDS and not re.search(r"^ *\$ ", block["body"], re.M))


def never_run(text):
    """The blocks that no test would run, and any line of code outside a block that we can read."""
    blocks = [block[0] for block in BLOCK.finditer(text) if not is_run_or_data(block)]
    return blocks + re.findall(r"^[ >]*(?:```|~~~|<pre|\$ ).*|(?<=\n\n)(?: {4}|\t).*", BLOCK.sub("(block)", text), re.M)


class Guides(CliTest):
    def run_session(self, script):
        """The output and the exit status of each command."""
        folder = self.folder()
        environment = {
            **os.environ,
            "PATH": f"{folder / 'build'}:{os.environ['PATH']}",
            "XDG_CACHE_HOME": str(self.folder()),
            "GITHUB_ACTIONS": "",
            "GIT_CONFIG_GLOBAL": os.devnull,
        }
        for name in ("examples", "known-failures", "suites"):
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("node_modules"))
        for words in ("init", "add --all", "commit --message examples", "update-ref refs/remotes/origin/main HEAD"):
            subprocess.run([*GIT, *words.split()], cwd=folder, env=environment, check=True, capture_output=True)
        (folder / "build").mkdir()
        (folder / "build" / "specmut").symlink_to(SPECMUT)
        done = subprocess.run(
            ["bash", self.write("session.sh", script.encode())],
            cwd=folder, env=environment, text=True, timeout=300, check=True,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
        )
        parts = done.stdout.split(END)
        return list(zip(parts[0::2], parts[1::2]))

    def as_it_runs(self, text):
        script, commands = read_session(text)
        results = self.run_session(script) if commands else []
        self.assertEqual(len(results), len(commands))
        following = None
        for shown, (output, status) in reversed(list(zip(commands, results))):
            if following != "echo $?":
                self.assertEqual(status, "0", f"{shown.command}\n{output}")
            following = shown.command
            actual = [line.rstrip() for line in output.splitlines() if not PROGRESS.match(line)]
            lines = abridged(actual, shown.output.splitlines())
            text = text[: shown.span[0]] + "".join(f"{line}\n" for line in lines) + text[shown.span[1] :]
        return text

    def test_each_command_prints_what_is_shown(self):
        for page in PAGES:
            with self.subTest(str(page.relative_to(ROOT))):
                text = page.read_text(encoding="utf-8")
                actual = self.as_it_runs(text)
                if os.environ.get("SPECMUT_REWRITE_DOCS"):
                    page.write_text(actual, encoding="utf-8")
                else:
                    self.assertEqual(text, actual, "run `make docs`, and read its diff")

    def test_a_wrong_line_or_a_hidden_failure_is_noticed(self):
        page = "```console\n$ seq 10 15\n...\n12\n{}\n...\n```\n"
        self.assertEqual(self.as_it_runs(page.format(13)), page.format(13))
        self.assertEqual(self.as_it_runs(page.format(133)), page.format(13))
        with self.assertRaises(AssertionError):
            self.as_it_runs("```console\n$ false\n```\n")

    def test_no_command_is_shown_without_being_run(self):
        for page in PAGES:
            self.assertEqual(never_run(page.read_text(encoding="utf-8")), [], page)

    def test_a_block_that_would_not_run_is_noticed(self):
        for page in ("```bash\nls\n```\n", "```\nls\n```\n", "```console\nls\n```\n", "```yaml\n$ ls\n```\n",
                     "  ```console\n  $ ls\n  ```\n", "```sh skip\nls\n```\n", "~~~sh\nls\n~~~\n", "Run:\n\n    ls\n"):
            self.assertTrue(never_run(page), page)

    def test_each_make_goal_in_the_prose_is_run_by_a_block_or_by_ci(self):
        texts = [page.read_text(encoding="utf-8") for page in PAGES]
        commands = [*checkout_commands("\n".join(texts)), *(ROOT / ".ci/run").read_text().splitlines()]
        run = {word for command in commands if "make" in command.split() for word in command.split()}
        named = {goal for text in texts for goals in re.findall(r"`make ([a-z -]+)", text) for goal in goals.split()}
        self.assertEqual(named - run, set())

    def test_each_link_leads_somewhere(self):
        for page in PAGES:
            prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
            for name, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]+))?\)", prose):
                with self.subTest(page=page.name, link=name, anchor=anchor):
                    target = page.parent / name if name else page
                    self.assertTrue(target.exists())
                    if anchor:
                        headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
                        slugs = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
                        self.assertIn(anchor, slugs)

    def test_the_verdicts_page_lists_each_kind_of_proof_and_warning(self):
        source = "".join(path.read_text() for path in (ROOT / "src" / "prove").glob("*.c"))
        names = re.findall(r'(?:proved\(\s*|\.kind = |->span, )"([a-z-]+)"', source)
        self.assertGreater(len(set(names)), 10)
        manual = (ROOT / "docs" / "verdicts.md").read_text(encoding="utf-8")
        self.assertEqual([name for name in names if f"\n| `{name}` |" not in manual], [])
