"""A fault ends with a message and a non-zero status, and an output is whole or as it was."""

import os
import random
import resource
import signal
import subprocess
import time
import unittest

from auditing import TOO_LONG, AuditTest, by_id, runner, serve
from harness import SPECMUT

OLD = "what was here before\n"
SANITIZED = bool(os.environ.get("SPECMUT_SANITIZED"))


def tree(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class FaultTest(AuditTest):
    def writers(self, out):
        """Each command that replaces a file."""
        path = ["--path", self.desk()]
        return [
            ["compile", *path, "--out", out],
            ["synthesize", *path, "--out", out],
            ["run", *path, "--target", "interpreted", "--report-out", out],
            ["audit", *path, "--target", "interpreted", "--report-out", out],
            ["audit", *path, "--target", "interpreted", "--report", f"html={out}"],
        ]

    def start(self, *arguments, **options):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(list(map(str, [SPECMUT, *arguments])), **{**quiet, **options})


class Outputs(FaultTest):
    def test_a_full_disk_leaves_the_old_file(self):
        out = self.write("out", OLD)
        for arguments in self.writers(out):
            result = self.specmut(*arguments, status=1, limits={resource.RLIMIT_FSIZE: 100})
            self.assertIn(f"cannot write {out}: File too large", result.stderr)
            self.assertEqual(tree(out.parent), {"out": OLD.encode()})

    @unittest.skipUnless(os.path.exists("/dev/full"), "no /dev/full")
    def test_a_full_device(self):
        for arguments in self.writers("/dev/full"):
            self.assertIn("No space left", self.specmut(*arguments, status=1).stderr)

    def test_a_full_disk_leaves_no_emission(self):
        folder = self.folder()
        for options in [], ["--pack"]:
            result = self.specmut("audit", "--path", self.desk(), "--emit", folder / "e", *options,
                                  limits={resource.RLIMIT_FSIZE: 100})
            self.assert_refused(result, 1, "File too large")
            self.assertEqual(os.listdir(folder), [])

    def test_an_unwritable_path(self):
        file = self.write("file", OLD)
        for out in file / "below", file.parent:
            for arguments in self.writers(out):
                self.assertIn(f"cannot write {out}", self.specmut(*arguments, status=1).stderr)
        self.assert_refused(self.specmut("audit", "--path", self.desk(), "--emit", file / "e"), 1, str(file))
        self.assertEqual(tree(file.parent), {"file": OLD.encode()})

    @unittest.skipIf(os.geteuid() == 0, "root may write anything")
    def test_a_read_only_file_is_kept(self):
        out = self.write("out", OLD)
        out.chmod(0o444)
        self.assert_refused(self.specmut(*self.writers(out)[0]), 1, "Permission denied")
        self.assertEqual(out.read_text(), OLD)

    def test_a_closed_pipe(self):
        for arguments in ["synthesize"], ["audit", "--target", "billing"]:
            reading, writing = os.pipe()
            os.close(reading)
            with self.start(*arguments, "--path", self.example("billing"), stdout=writing) as process:
                os.close(writing)
                self.assertIn("cannot write to standard output: Broken pipe", process.stderr.read())
            self.assertEqual(process.returncode, 1)

    def test_closed_streams_do_not_reach_the_adapter(self):
        spec = self.desk()
        with self.start("run", "--trace", "--path", spec, *serve(spec),
                        preexec_fn=lambda: (os.close(0), os.close(2))) as process:
            self.assertEqual(process.wait(), 0)


class Exhaustion(FaultTest):
    @unittest.skipIf(SANITIZED, "the sanitizers need all the address space")
    def test_memory(self):
        spec = self.spec("a: [" + "1," * 2000000 + "]")
        out = self.write("out", OLD)
        result = self.specmut("synthesize", "--path", spec, "--out", out, limits={resource.RLIMIT_AS: 64 << 20})
        self.assert_refused(result, 1, "out of memory while reading", "system.yaml")
        self.assertEqual(out.read_text(), OLD)

    @unittest.skipIf(SANITIZED, "the sanitizers need descriptors of their own")
    def test_descriptors_never_change_a_verdict(self):
        spec = self.desk()
        chosen = ["--path", spec, "--class", "guard-boundary"]
        emission = self.emit(*chosen[1:])
        self.answer(emission, "--path", spec, "--target", "interpreted")
        refusals = 0
        for route in [*chosen, *serve(spec)], [*chosen, "--runner", runner(spec)], ["--collect", emission]:
            arguments = ["audit", "--format", "json", "--jobs", 2, *route]
            expected = self.specmut(*arguments, status=0).stdout
            for count in 4, 5, 6, 8:
                result = self.specmut(*arguments, limits={resource.RLIMIT_NOFILE: count})
                if result.status == 0:
                    self.assertEqual(result.stdout, expected)
                    continue
                refusals += "Too many open files" in result.stdout + result.stderr
                self.assertRegex(result.stderr.splitlines()[-1], "^specmut: ")
                self.assertNotIn('"verdict": "survived"', result.stdout)
        self.assertGreater(refusals, 2)


class Signals(FaultTest):
    def test_each_stops_the_runner_and_removes_its_files(self):
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            folder, temporary = self.write("out", OLD).parent, self.folder()
            with self.start("audit", "--path", self.desk(), "--runner", "echo started >&2; sleep 100",
                            "--report-out", folder / "out", env={**os.environ, "TMPDIR": str(temporary)},
                            preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
                self.assertEqual(process.stderr.readline(), "started\n")
                process.send_signal(number)
                self.assertEqual(process.stderr.read(), f"specmut: interrupted by {number.name}\n")
            self.assertEqual(process.returncode, -number)
            self.assertEqual((tree(folder), os.listdir(temporary)), ({"out": OLD.encode()}, []))

    def stopped_at_random(self, number, arguments):
        """Yields the folder that each run wrote to, after that of one run that was left alone."""
        rng, duration = random.Random(9), None
        for _ in range(int(os.environ.get("SPECMUT_KILLS", 12))):
            folder = self.write("out", OLD).parent
            began = time.monotonic()
            with self.start("audit", "--path", self.example("seats-python"), *arguments, cwd=folder,
                            stderr=subprocess.DEVNULL) as process:
                if duration:
                    time.sleep(rng.uniform(0.2, 1.1) * duration)
                    process.send_signal(number)
            duration = duration or time.monotonic() - began
            yield folder

    def test_a_killed_audit_leaves_the_old_report_or_the_new(self):
        whole, *others = self.stopped_at_random(signal.SIGKILL, ["--target", "interpreted", "--report", "html=out"])
        for folder in others:
            self.assertIn((folder / "out").read_text(), [OLD, (whole / "out").read_text()])

    def test_a_killed_emission_is_whole_or_missing(self):
        whole, *others = self.stopped_at_random(signal.SIGKILL, ["--emit", "e"])
        for folder in others:
            self.assertIn(tree(folder / "e"), [{}, tree(whole / "e")])

    def test_an_interrupted_emission_also_leaves_no_draft(self):
        whole, *others = self.stopped_at_random(signal.SIGTERM, ["--emit", "e"])
        for folder in others:
            self.assertEqual({name for name in tree(folder) if not name.startswith("e/")}, {"out"})
            self.assertIn(tree(folder / "e"), [{}, tree(whole / "e")])


class Links(FaultTest):
    def test_none_is_followed_out_of_an_emission(self):
        spec = self.desk()
        pristine = self.emit(spec, "--class", "guard-boundary")
        self.answer(pristine, "--path", spec, "--target", "interpreted")
        for name in ["manifest.json", "specmut-emission.json", "baseline", "baseline/report.json",
                     "guard-boundary", f"{TOO_LONG}/suite.json", f"{TOO_LONG}/report.json"]:
            with self.subTest(name):
                emission = self.copy(pristine)
                (emission / name).rename(emission.parent / "moved")
                (emission / name).symlink_to(pristine / name)
                result = self.specmut("audit", "--collect", emission, "--format", "json")
                if name == f"{TOO_LONG}/report.json":
                    self.assertIn("symbolic link", by_id(result.json())[TOO_LONG]["unscored"])
                else:
                    self.assert_refused(result, 1, "symbolic link")

    def test_an_emission_does_not_go_through_one(self):
        target, link = self.folder(), self.folder() / "link"
        link.symlink_to(target)
        self.assert_refused(self.specmut("audit", "--path", self.desk(), "--emit", link), 1, str(link))
        self.assertEqual(os.listdir(target), [])

    def test_what_a_runner_links_to_is_not_removed(self):
        spec, kept = self.desk(), self.write("kept", OLD).parent
        command = f'ln -s {kept} "$SPECMUT_SUITE.link"; {runner(spec)}'
        self.specmut("audit", "--path", spec, "--class", "guard-boundary", "--runner", command, status=0)
        self.assertEqual(tree(kept), {"kept": OLD.encode()})
