// Audits to render, and a browser that notices any error or request.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

import { ROOT } from "./schemas.js";

const SPECMUT = resolve(ROOT, process.env.SPECMUT ?? "build/specmut");
const KINDS = ["detail.json", "html.html", "stryker.json", "sarif.json", "markdown.md"];

function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "specmut-report-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

function reports(words, names = KINDS) {
  const folder = scratchFolder();
  const paths = Object.fromEntries(names.map((name) => [name.split(".")[0], join(folder, name)]));
  const options = Object.entries(paths).map(([kind, path]) => `--report=${kind}=${path}`);
  const stdio = ["ignore", "ignore", "pipe"];
  const env = { ...process.env, GITHUB_ACTIONS: "" };
  const done = spawnSync(SPECMUT, [...words, ...options], { cwd: ROOT, stdio, env });
  assert.ok([0, 1, 3].includes(done.status), `${done.status}: ${done.stderr}`);
  const text = (kind) => readFileSync(paths[kind], "utf8");
  return {
    folder,
    text,
    json: (kind) => JSON.parse(text(kind)),
    page: pathToFileURL(paths.html).href,
  };
}

export function audited(path) {
  return reports(["audit", "--path", path, "--target", "interpreted", "--class", "all"]);
}

// The reports of an edited specmut-audit/1.
export function rendered(detail, names) {
  const path = join(scratchFolder(), "edited.json");
  const mutants = [...detail.mutants].sort((a, b) => (a.id < b.id ? -1 : 1));
  writeFileSync(path, JSON.stringify({ ...detail, mutants }));
  return reports(["merge", path], names);
}

// Every killed mutant is made a survivor, so that each kind of report has to quote its change.
export function awkwardAudit() {
  const detail = audited("tests/report/awkward").json("detail");
  for (const mutant of detail.mutants.filter((each) => each.verdict === "killed")) {
    Object.assign(mutant, { verdict: "survived", killers: undefined });
  }
  return rendered(detail);
}

// The detail with its first mutants given one verdict each, which no one specification would do.
export function withEveryVerdict(detail) {
  const verdicts = [
    { verdict: "killed", killers: ["a/outcome/b"] },
    { verdict: "survived", cause: "unobserved" },
    { verdict: "survived", cause: "unobserved", accepted: { kind: "beyond-reach", reason: "why" } },
    { verdict: "unwitnessed", cause: "unreachable" },
    { verdict: "inconclusive", cause: "timed-out" },
    { verdict: "equivalent", proof: { kind: "dead-guard", text: "never holds" } },
    {
      verdict: "stillborn",
      stillborn: { cause: "ESS-X-1", code: "ESS-MUTATE-002", message: "no" },
    },
  ];
  const mutants = verdicts.map((verdict, index) => {
    const { id, class: name, change, location } = detail.mutants[index];
    return { id, class: name, change, location, ...verdict };
  });
  return { ...detail, mutants, unavailable_sites: undefined };
}

export function launchBrowser() {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  const quiet = ["gpu", "quic", "background-networking", "component-update", "sync"];
  return chromium.launch({ executablePath, args: quiet.map((name) => `--disable-${name}`) });
}

// Runs `use` on the page, then fails if the page logged an error or asked for anything not local.
export async function visit(browser, url, use, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("dialog", (dialog) => problems.push(`dialog: ${dialog.message()}`));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  await page.route(/^(?!file:)/u, (route) => {
    problems.push(`request: ${route.request().url()}`);
    return route.abort();
  });
  try {
    await page.goto(url);
    await use(page);
  } finally {
    await page.close();
    assert.deepEqual(problems, []);
  }
}
