"""The man page and the completions say what --help says."""

import os
import pty
import re
import select
import subprocess

from harness import SPECMUT, CliTest

MANUAL = SPECMUT.parent / "manual"


class Manual(CliTest):
    def options_by_command(self):
        overview = self.specmut("--help", status=0).stdout.split("Commands:")[1].split("Options:")[0]
        for command in re.findall(r"^  (\S+)", overview, re.M):
            options = self.specmut(command, "--help", status=0).stdout.split("\nOptions:")[1]
            yield command, re.findall(r"^  (--[\w-]+)", options, re.M)

    def bash(self, *words, cwd=None):
        script = """source "$0"; COMP_WORDS=(specmut "$@"); COMP_CWORD=$#
                    _specmut; printf '%s\\n' "${COMPREPLY[@]}" """
        command = ["bash", "-c", script, MANUAL / "specmut.bash", *words]
        output = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=True).stdout
        return sorted(filter(None, output.splitlines()))

    def test_the_man_page_lists_each_option_under_its_command(self):
        command = ["groff", "-man", "-ww", "-Tascii", "-P-cbou", MANUAL / "specmut.1"]
        page = subprocess.run(command, capture_output=True, text=True, check=True)
        self.assertEqual(page.stderr, "")
        pieces = re.split(r"^   specmut ([\w-]+): ", page.stdout.split("MUTATION CLASSES")[0], flags=re.M)
        sections = dict(zip(pieces[1::2], pieces[2::2]))
        for name, options in self.options_by_command():
            listed = re.findall(r"^       (--[\w-]+)", sections.pop(name), re.M)
            self.assertLessEqual(set(options), set(listed), name)
        self.assertEqual(sections, {})

    def test_bash_completes_each_option_of_each_command(self):
        for name, options in self.options_by_command():
            self.assertIn(name, self.bash(""))
            self.assertEqual(self.bash(name, "--"), sorted(["--help", *options]))

    def test_bash_completes_values(self):
        folder = self.write("two words.json", "").parent
        self.assertEqual(self.bash("audit", "--target", "in"), ["interpreted"])
        self.assertEqual(self.bash("audit", "--target", "=", "bi"), ["billing"])
        self.assertEqual(self.bash("audit", "--report", "s"), ["sarif=", "stryker="])
        self.assertEqual(self.bash("audit", "--only", ""), [])
        self.assertEqual(self.bash("accepted", "p"), ["prune"])
        for words in (("merge", ""), ("audit", "--report", "html", "=", "t"), ("run", "--", "t")):
            self.assertEqual(self.bash(*words, cwd=folder), ["two words.json"])

    def test_zsh_completes_commands_options_and_values(self):
        """Tab completes a call of a function that prints its arguments."""
        folder = self.write(
            ".zshrc",
            f"""
            fpath=({MANUAL} $fpath); autoload -U compinit; compinit -u -D
            specmut() {{ print -r -- "<$*>" }}
            PS1='ready> '
            """,
        ).parent
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        environment = {**os.environ, "ZDOTDIR": str(folder), "TERM": "vt100"}
        terminal = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
        shell = subprocess.Popen(["zsh", "-d", "-i"], env=environment, start_new_session=True, **terminal)
        os.close(theirs)
        self.addCleanup(shell.wait)
        self.addCleanup(shell.kill)

        def wait_for(pattern):
            seen = ""
            while not (found := re.search(pattern, seen)):
                self.assertTrue(select.select([ours], [], [], 60)[0], seen)
                seen += os.read(ours, 4096).decode(errors="replace")
            return found[0]

        wait_for("ready> ")
        os.write(ours, b"specmut aud\t--no-r\t--class guard-n\t--report ht\tx\n")
        self.assertEqual(wait_for("<[a-z].*>"), "<audit --no-reuse --class guard-negate --report html=x>")
