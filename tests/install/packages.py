"""Installs from a clone, a tarball and a .deb, and audits with the checkout gone.

`make install-test` runs it. It tests the last commit, built without optimisation.
"""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}


def run(*command, cwd=None):
    done = subprocess.run(
        [str(word) for word in command], cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True
    )
    if done.returncode:
        raise AssertionError(f"{command} exited with {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stdout


def make(folder, *goals):
    run("make", "-C", folder, "CFLAGS=-O0", *goals)


def files_below(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


class Packages(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.scratch = scratch = Path(tempfile.mkdtemp(prefix="specmut-install-"))
        cls.addClassCleanup(shutil.rmtree, scratch)
        clone = scratch / "clone"
        run("git", "clone", "--quiet", ROOT.as_uri(), clone)
        (clone / "examples/service-repo/node_modules").mkdir()
        (clone / "examples/service-repo/node_modules/left-behind.js").touch()
        make(clone, "install", f"PREFIX={scratch}/from clone")
        make(clone, "dist", "deb")
        cls.deb = shutil.move(next(clone.glob("build/specmut_*.deb")), scratch)
        cls.tarball = shutil.move(next(clone.glob("build/specmut-*.tar.gz")), scratch)
        cls.tracked = sorted(run("git", "ls-files", cwd=clone).splitlines())
        shutil.rmtree(clone)

    def assert_audits_billing(self, prefix):
        specmut = prefix / "bin/specmut"
        self.assertRegex(run(specmut, "--version"), r"^specmut \d+\.\d+\.\d+\n")
        page = self.scratch / "audit.html"
        billing = prefix / "share/specmut/examples/billing"
        report = f"--report=html={page}"
        text = run(specmut, "audit", "--path", billing, "--target", "billing", report, cwd="/")
        self.assertRegex(text, r"^mutation audit of billing .* [1-9]\d* killed, 0 survived")
        self.assertIn("Lifecycles", page.read_text())

    def test_a_clone_installs_everything_and_nothing_else(self):
        prefix = self.scratch / "from clone"
        self.assert_audits_billing(prefix)
        installed = files_below(prefix)
        for name in (
            "share/man/man1/specmut.1",
            "share/bash-completion/completions/specmut",
            "share/zsh/site-functions/_specmut",
            "share/specmut/spec-schemas/specification.schema.json",
            "share/doc/specmut/dagre.min.js.LEGAL.txt",
        ):
            self.assertIn(name, installed)
        self.assertEqual([name for name in installed if "node_modules" in name], [])

    def test_the_tarball_installs_below_destdir_and_uninstalls(self):
        source, stage = self.scratch / "source", self.scratch / "stage"
        source.mkdir()
        run("tar", "-xzf", self.tarball, "--strip-components=1", "-C", source)
        needed = [name for name in self.tracked if "/" in name or name == "Makefile"]
        self.assertEqual(set(needed) - set(files_below(source)), set())
        make(source, "install", f"DESTDIR={stage}", "PREFIX=/opt/specmut")
        kept = Path(shutil.copytree(stage, self.scratch / "kept"))
        (stage / "opt/specmut/bin/neighbour").touch()
        make(source, "uninstall", f"DESTDIR={stage}", "PREFIX=/opt/specmut")
        self.assertEqual(files_below(stage), ["opt/specmut/bin/neighbour"])
        shutil.rmtree(source)
        self.assert_audits_billing(kept / "opt/specmut")

    def test_the_deb_names_its_libraries_and_runs(self):
        depends = run("dpkg-deb", "--field", self.deb, "Depends")
        for library in ("libyaml", "libcjson", "libpcre2", "libssl"):
            self.assertIn(library, depends)
        root = self.scratch / "root"
        run("dpkg-deb", "--extract", self.deb, root)
        self.assertIn("usr/share/zsh/vendor-completions/_specmut", files_below(root))
        self.assert_audits_billing(root / "usr")
