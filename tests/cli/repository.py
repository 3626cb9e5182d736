"""A scratch git repository, and the comparison of `--changed` with two whole audits."""

import os
import random
import re
import subprocess

from auditing import DESK, AuditTest, by_id

GIT = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
GIT_ENVIRONMENT = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


def replace(path, old, new):
    text = path.read_text()
    assert old in text, old
    path.write_text(text.replace(old, new, 1))


class RepositoryTest(AuditTest):
    def git(self, folder, *arguments):
        environment = {**os.environ, **GIT_ENVIRONMENT}
        subprocess.run([*GIT, *arguments], cwd=folder, env=environment, check=True, capture_output=True)

    def commit(self, folder):
        if not (folder / ".git").exists():
            self.git(folder, "init", "--initial-branch", "main")
        self.git(folder, "add", "--all")
        self.git(folder, "commit", "--message", "edit")
        return folder

    def repository(self, text=DESK):
        """The top of a repository, and its spec/system.yaml."""
        source = self.write("spec/system.yaml", text)
        return self.commit(source.parents[1]), source

    def listed(self, path, *options):
        listing = self.specmut("audit", "--path", path, "--list", "--format", "json", *options, status=0)
        return {mutant["id"] for mutant in listing.json()}

    def verdicts(self, path):
        report = self.detail("--path", path, "--target", "interpreted", "--class", "all")
        return {name: mutant["verdict"] for name, mutant in by_id(report).items()}

    def edited(self, source, rng, mutants):
        """One mutant's own edit, or a declaration removed, or a number or a grant changed."""
        lines = source.read_text().splitlines(keepends=True)
        roll = rng.random()
        if roll < 0.5:
            explained = self.specmut("explain", "--path", source, rng.choice(mutants)).stdout
            removed = re.findall(r"^-(?!--)(.*\n)", explained, re.MULTILINE)
            added = re.findall(r"^\+(?!\+\+)(.*\n)", explained, re.MULTILINE)
            return "".join(lines).replace("".join(removed), "".join(added), 1)
        index = rng.choice([i for i, line in enumerate(lines) if line.startswith("  - ")])
        if roll < 0.75:
            lines[index] = ""
            return "".join(lines)
        pattern, replacement = rng.choice(
            [
                (r"(?<=[ =])\d+\b", str(rng.randint(0, 40))),
                (r', \{"name": "\w+", "type": "[^"]+"\}', ""),
                (r', "\w+\.\w+\.\w+"', ""),
            ]
        )
        spots = list(re.finditer(pattern, "".join(lines)))
        if not spots:
            return "".join(lines)
        spot = rng.choice(spots)
        return spot.string[: spot.start()] + replacement + spot.string[spot.end() :]

    def compare_revisions(self, text, seed, edits):
        """Asserts that `--changed` holds each differing verdict, going to each edit and back from
        it. Gives how many verdicts differed, and how many mutants were selected, of how many."""
        rng = random.Random(seed)
        top, source = self.repository(text)
        original = source.read_text()
        before = self.verdicts(source)
        totals = [0, 0, 0]
        for _ in range(edits):
            edit = self.edited(source, rng, sorted(before))
            source.write_text(edit)
            if edit != original and self.specmut("compile", "--path", source).status == 0:
                after = self.verdicts(source)
                for old, new in ((before, after), (after, before)):
                    selected = self.listed(source, "--class", "all", "--changed", "HEAD")
                    differing = {name for name in new if old.get(name) != new[name]}
                    missed = {name: (old[name], new[name]) for name in differing - selected}
                    self.assertEqual(missed, {}, set(edit.splitlines()) ^ set(original.splitlines()))
                    totals = [a + len(b) for a, b in zip(totals, (differing, selected, new))]
                    self.commit(top)
                    source.write_text(original)
            source.write_text(original)
        return totals
