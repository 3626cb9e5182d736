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
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "DPKG"))}
ENVIRONMENT["LC_ALL"] = "C"
DATABASE = "var/lib/dpkg"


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


def machine_packages():
    """The names and versions of what is installed here, against which dpkg checks `Depends`."""
    fields = ("Package", "Status", "Version", "Architecture", "Multi-Arch", "Maintainer")
    entry = "".join(f"{field}: ${{{field}}}\n" for field in fields) + "Description: -\n\n"
    entries = run("dpkg-query", "--show", f"--showformat={entry}").split("\n\n")
    return "".join(f"{entry}\n\n" for entry in entries
                   if "install ok installed" in entry and not entry.startswith("Package: specmut\n"))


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

    def dpkg_root(self, installed=""):
        """A root with a package database of its own, and the command that works on it."""
        root = Path(tempfile.mkdtemp(dir=self.scratch))
        (root / DATABASE).mkdir(parents=True)
        (root / DATABASE / "status").write_text(installed)
        return root, ["dpkg", f"--root={root}", f"--log={self.scratch}/dpkg.log", "--force-not-root",
                      "--force-bad-path", "--path-include=*"]

    def test_dpkg_installs_the_deb_and_removes_all_of_it(self):
        root, dpkg = self.dpkg_root(machine_packages())
        run(*dpkg, "--install", self.deb)
        self.assertIn("Status: install ok installed", run(*dpkg, "--status", "specmut"))
        installed = files_below(root)
        self.assertIn("usr/share/zsh/vendor-completions/_specmut", installed)
        self.assertIn("usr/share/man/man1/specmut.1.gz", installed)
        self.assertEqual(run(*dpkg, "--verify", "specmut"), "")
        self.assert_audits_billing(root / "usr")
        run(*dpkg, "--remove", "specmut")
        self.assertEqual([path.name for path in root.iterdir()], ["var"])
        self.assertEqual([path for path in root.rglob("*") if "specmut" in path.name], [])

    def test_dpkg_refuses_the_deb_without_its_libraries(self):
        _, dpkg = self.dpkg_root()
        with self.assertRaises(AssertionError) as refusal:
            run(*dpkg, "--install", self.deb)
        for library in ("libyaml", "libcjson", "libpcre2", "libssl"):
            self.assertIn(f"specmut depends on {library}", str(refusal.exception))
