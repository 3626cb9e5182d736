"""`--gate`, `--tests`, `--deadline`, `specmut runs` and resuming."""

import os
import shlex
import subprocess
import time

from auditing import BUILD, OTHER_BUILD, UNOBSERVED, adapter, by_id, read, runner
from harness import SPECMUT
from repository import RepositoryTest, replace

AUDIT = ["audit", "--path", "spec", "--class", "sets-drop", "--class", "guard-boundary"]
INTERPRETED = [*AUDIT, "--target", "interpreted"]
HOLDS_THE_RULE = "grep -q 'sets: {note: input.note}' spec/system.yaml"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class GateTest(RepositoryTest):
    def setUp(self):
        self.top, self.source = self.repository()
        self.temporary = self.folder()
        self.log = self.write("log", "")
        self.cache = self.folder()
        self.env = {"TMPDIR": str(self.temporary), "XDG_CACHE_HOME": str(self.cache), "LOG": str(self.log)}

    def here(self, *arguments, status):
        return self.specmut(*arguments, cwd=self.top, env=self.env, status=status)

    def start(self, *arguments):
        process = subprocess.Popen(
            [SPECMUT, *map(str, arguments)],
            cwd=self.top,
            env={**os.environ, **self.env},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def copies(self):
        return list(self.temporary.glob("*/run-*"))

    def taken_log(self):
        text = self.log.read_text()
        self.log.write_text("")
        return text

    def test_gates_run_in_order_and_the_tests_only_for_what_is_still_alive(self):
        first, tests = ["--gate", 'echo "a $SPECMUT_MUTANT" >>"$LOG"'], ["--tests", 'echo t >>"$LOG"']
        third = ["--gate", 'echo c >>"$LOG"']
        result = self.here(*INTERPRETED, *first, "--gate", HOLDS_THE_RULE, *third, *tests, status=0)
        self.assertEqual(self.taken_log(), f"a \nc\nt\na {UNOBSERVED}\n")
        self.assertIn("only a gate 1, only the tests 0, and nothing 0", result.stdout)
        result = self.here(*INTERPRETED, "--gate", "true", "--tests", HOLDS_THE_RULE, status=0)
        self.assertIn("only a gate 0, only the tests 1, and nothing 0", result.stdout)

    def test_each_mutant_gets_a_clean_copy_and_the_checkout_is_untouched(self):
        (self.top / "alias").symlink_to(self.source)
        before = contents(self.top)
        spoils = "test ! -e made && test -s alias && touch made && : >alias && test ! -s spec/system.yaml"
        result = self.here(*INTERPRETED, "--gate", spoils, "--tests", spoils, "--jobs", "1", status=None)
        self.assertIn(UNOBSERVED, result.stdout)
        self.assertIn("only a gate 0, only the tests 0, and nothing 1", result.stdout)
        self.assertNotEqual(result.status, 0)
        self.assertEqual((contents(self.top), self.copies()), (before, []))

    def test_a_command_that_always_fails_is_refused_before_any_score(self):
        for option in ("--gate", "--tests"):
            result = self.here(*INTERPRETED, option, "echo broken; exit 4", "--report-out", "out", status=3)
            self.assert_refused(result, 3, "  broken\n", "exit status 4", "unedited copy")
        self.assertEqual((self.copies(), (self.top / "out").exists()), ([], False))

    def test_a_crash_is_counted_apart_and_kills_nothing(self):
        result = self.here(*INTERPRETED, "--gate", f"{HOLDS_THE_RULE} || kill -9 $$", "--report", "detail=out", status=None)
        self.assertNotEqual(result.status, 0)
        self.assertEqual(by_id(read(self.top / "out"))[UNOBSERVED]["cause"], "crashed")

    def test_a_gate_that_hangs_scores_nothing(self):
        hangs = ["--gate", f"{HOLDS_THE_RULE} || sleep 600", "--deadline", "2", "--report-out", "out"]
        self.assert_refused(self.here(*INTERPRETED, *hangs, status=3), 3, "deadline of 2 s passed", "no score")
        self.assertEqual((self.copies(), (self.top / "out").exists()), ([], False))

    def test_runs_kill_ends_a_live_run_and_clean_spares_one(self):
        process = self.start(*INTERPRETED, "--gate", 'echo >>"$LOG"; sleep 600')
        wait_until(self.log.read_text)
        name = self.copies()[0].name
        self.assertEqual(self.here("runs", "list", status=0).stdout, f"{name} running (pid {process.pid}) {self.top}\n")
        self.assertIn(" 0 dead", self.here("runs", "clean", status=0).stdout)
        self.assert_refused(self.here("runs", "kill", process.pid, status=1), 1, "there is no run")
        self.here("runs", "kill", name, status=0)
        self.assertEqual((process.wait(), self.copies()), (-15, []))

    def logged_adapter(self, stop_after=None):
        """Notes each request. With a count, and while $LOG.stall exists, it stalls after that many scenarios."""
        stall = f'case $line in *begin_scenario*) n=$((n+1));; esac; [ ${{n:-0}} -le {stop_after} ] || [ ! -e "$LOG.stall" ] || {{ rm "$LOG.stall"; cat >/dev/null; exit; }};'
        relay = f'while read -r line; do {stall if stop_after else ""} printf "%s\\n" "$line" >>"$LOG"; printf "%s\\n" "$line"; done'
        served = shlex.join(map(str, adapter(self.source)))
        return ["--target", "process", "--", "sh", "-c", f"{relay} | {served}"]

    def test_after_kill_9_the_checkout_stands_and_the_next_run_cleans_up_and_resumes(self):
        before = contents(self.top)
        folder = self.folder()
        audit = [*AUDIT, "--gate", "true", "--report-out", folder / "out", "--report", f"detail={folder}/detail"]
        target = self.logged_adapter(stop_after=3)
        whole = self.here(*audit, *target, status=None), contents(folder)
        asked = self.taken_log().count("begin_scenario")
        self.assertEqual(contents(self.cache), {})

        stall = self.write("log.stall", "", self.log.parent)
        process = self.start(*audit, "--implementation-build", BUILD, *target)
        wait_until(lambda: not stall.exists())
        process.kill()
        process.wait()
        self.taken_log()
        self.assertEqual(contents(self.top), before)
        (left,) = self.copies()
        self.assertIn(f"{left.name} dead", self.here("runs", "list", status=0).stdout)
        self.assert_refused(self.here("runs", "kill", left.name, status=1), 1, "nothing was signalled")

        counts = []
        for build in (BUILD, BUILD, OTHER_BUILD):
            again = self.here(*audit, "--implementation-build", build, *target, status=whole[0].status)
            self.assertEqual((again.stdout, contents(folder), self.copies()), (whole[0].stdout, whole[1], []))
            counts.append(self.taken_log().count("begin_scenario"))
        self.assertEqual(counts, [asked - 3, 0, asked])

    def test_a_runner_is_asked_only_what_is_new(self):
        served = self.copy(self.source.parent)
        command = f'grep -c \'"purpose"\' "$SPECMUT_SUITE" >>"$LOG"; {runner(served)}'

        def audit(*options):
            result = self.here(*AUDIT, "--runner", command, *options, status=None)
            return (result.status, result.stdout), sum(map(int, self.taken_log().split()))

        whole, asked = audit()
        kept = ["--implementation-build", BUILD]
        _, first = audit(*kept, "--only", "too-long")
        # The one scenario that proves the runner's wiring is asked every time.
        self.assertEqual(audit(*kept), (whole, asked - first + 1))
        self.assertEqual(audit(*kept), (whole, 1))
        (journal,) = self.cache.rglob("*.jsonl")
        journal.write_bytes(journal.read_bytes()[:-9])
        self.assertEqual(audit(*kept), (whole, 2))
        self.assertEqual(audit(*kept, "--no-reuse")[0], whole)

    def test_a_failure_that_nothing_foresaw_is_asked_again(self):
        served = self.copy(self.source.parent)
        audit = [*AUDIT, "--implementation-build", BUILD, "--target", "process", "--", *adapter(served)]
        replace(served / "system.yaml", "days > 28", "days > 20")
        self.assertIn("ESS-MUTATE-001", self.here(*audit, status=3).stderr)
        replace(served / "system.yaml", "days > 20", "days > 28")
        self.assertNotIn("ESS-MUTATE-001", self.here(*audit, status=None).stderr)
