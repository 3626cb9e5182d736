// The HTML, Stryker and Markdown reports, in headless Chromium.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { marked } from "marked";

import { audited, awkwardAudit, launchBrowser, rendered, visit } from "./report_support.js";
import { ROOT } from "./schemas.js";

const FINDING = "sets-drop/oracle.booking.MoveCheckout/moved/checkout_hour";
const AWKWARD_PIECES = ["</script><i>", "a|b ]]>", "::error::x %0A", "é漢😀 &amp; *z* [l](u)"];

const browser = await launchBrowser();
after(() => browser.close());
const fixture = audited("examples/oracle-fixture");
const awkward = awkwardAudit();

const sees = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
const listedIds = (page) => page.locator("#list .id").allTextContents();

async function assertShowsAwkwardText(locator) {
  const text = await locator.textContent();
  for (const piece of AWKWARD_PIECES) assert.ok(text.includes(piece), `${piece} in ${text}`);
  assert.ok(!text.includes("\x1b"));
  assert.equal(await locator.locator("i, img, script, em, a[href=u]").count(), 0);
}

function pageOf(audit, name, body) {
  const path = join(audit.folder, name);
  writeFileSync(
    path,
    `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">${body}`,
  );
  return pathToFileURL(path).href;
}

test("filter, open a finding, and follow its link", async () => {
  let link;
  await visit(browser, fixture.page, async (page) => {
    await sees(page, ".chip[aria-current]", "needs attention");
    assert.ok((await listedIds(page)).includes(FINDING));
    assert.equal(await page.locator("#list .killed").count(), 0);

    await page.click(".chip.killed");
    await sees(page, "#panel", "killed by");
    await page.selectOption("#class", "order-flip");
    const flips = fixture.json("detail").mutants.filter((each) => each.class === "order-flip");
    assert.deepEqual(
      await listedIds(page),
      flips.map((mutant) => mutant.id),
    );

    await page.selectOption("#class", "");
    await page.click(".chip.all");
    await sees(page, ".chip[aria-current]", "all");
    await page.fill("#search", "no such words");
    await sees(page, "#nothing", "Nothing matches");
    await page.fill("#search", "MoveCheckout CHECKOUT_HOUR");
    await page.click(`#list .row:has-text("${FINDING}")`);
    await sees(page, "#panel h2", FINDING);
    await sees(page, "#panel .removed", "checkout_hour: input.checkout_hour");
    await sees(page, "#panel dd", "unobserved");
    link = await page.locator("#permalink").evaluate((anchor) => anchor.href);
  });
  await visit(browser, link, async (page) => {
    await sees(page, "#panel h2", FINDING);
    await page.click("#to-source");
    await sees(page, ".line.selected.blocking", "checkout_hour: input.checkout_hour");
    await page.locator("#lines .dot.killed").first().click();
    await sees(page, "#panel .badge", "killed");
    await page.goBack();
    await sees(page, "#panel h2", FINDING);
  });
});

test("the keys step, search, change the view and switch the theme", async () => {
  const use = async (page) => {
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const ids = await listedIds(page);
    for (const key of ["j", "ArrowDown", "k"]) await page.keyboard.press(key);
    assert.equal(await page.textContent("#panel h2"), ids[1]);
    await page.keyboard.type("/order-flip arrivals/room");
    assert.deepEqual(await listedIds(page), ["order-flip/oracle.booking.Arrivals/room"]);
    await page.keyboard.press("Escape");
    assert.equal(await background(), "rgb(17, 21, 27)");
    await page.keyboard.press("t");
    assert.equal(await background(), "rgb(255, 255, 255)");
    await page.keyboard.press("3");
    await sees(page, "#by-domain", "oracle.booking");
    await page.click("#by-class a:text-is('guard-negate')");
    await sees(page, "#panel h2", "guard-negate/");
  };
  await visit(browser, `${fixture.page}#show=all`, use, { colorScheme: "dark" });
});

test("a lifecycle marks the transition whose mutant lives, and leads to it", async () => {
  const detail = fixture.json("detail");
  const killed = detail.mutants.filter((mutant) => mutant.verdict === "killed");
  const weak = killed.find((mutant) => mutant.transition === "oracle.booking.Booking.depart");
  Object.assign(weak, { verdict: "survived", killers: undefined });
  const audit = rendered({ ...detail, mutants: killed, unavailable_sites: undefined });
  await visit(browser, `${audit.page}#view=lifecycles`, async (page) => {
    const diagram = page.locator("article", { hasText: "oracle.booking.Booking" });
    await diagram.locator("svg").waitFor();
    const states = await diagram.locator(".state").allTextContents();
    assert.deepEqual(states, ["Booked", "Staying", "Departed", "Cancelled"]);
    assert.deepEqual(await page.locator(".weak text").allTextContents(), ["depart (1 weak)"]);
    await page.click(".weak text");
    await sees(page, "#panel h2", weak.id);
  });
});

test("10,000 mutants put only a screenful in the page, and the last is in reach", async () => {
  const detail = fixture.json("detail");
  const mutants = Array.from({ length: 10_000 }, (_, index) => {
    const mutant = detail.mutants[index % detail.mutants.length];
    return { ...mutant, id: `${mutant.id}/copy-${index}-`, caught_by: undefined };
  });
  const audit = rendered({ ...detail, mutants }, ["html.html", "markdown.md"]);
  assert.ok(audit.text("markdown").length < 65_536);
  assert.match(audit.text("markdown"), /\n\d+ more are in/u);
  await visit(browser, `${audit.page}#show=all`, async (page) => {
    await page.locator("#list").evaluate((list) => list.scrollTo(0, list.scrollHeight));
    await sees(page, "#list .badge", "unmutated");
    await page.fill("#search", "copy-9999-");
    assert.deepEqual(await listedIds(page), [mutants[9999].id]);
    await page.click("#to-source");
    await page.locator(".line.selected").waitFor();
    assert.ok((await page.locator("*").count()) < 3000);
  });
});

test("awkward text stays text in the page", async () => {
  await visit(browser, awkward.page, async (page) => {
    await page.fill("#search", "guard-negate </script>");
    await assertShowsAwkwardText(page.locator("#list .row").first());
    await assertShowsAwkwardText(page.locator("#panel .change"));
    await assertShowsAwkwardText(page.locator("#panel .removed"));
    await page.click("#to-source");
    await assertShowsAwkwardText(page.locator(".line.selected"));
  });
});

test("awkward text stays in its Markdown cell", async () => {
  const url = pageOf(awkward, "markdown.html", marked.parse(awkward.text("markdown")));
  await visit(browser, url, async (page) => {
    const row = page.locator("tr", { hasText: "guard-negate/" }).first();
    assert.equal(await row.locator("td").count(), 3);
    await assertShowsAwkwardText(row.locator("td").last());
    const total = await page
      .locator("tr", { hasText: "total" })
      .last()
      .locator("td")
      .allTextContents();
    const { mutants, survived } = awkward.json("detail").counts;
    assert.deepEqual(total.slice(1, 4), [`${mutants}`, "0", `${survived}`]);
  });
});

test("the Stryker report opens in mutation-testing-elements", async () => {
  const library = import.meta.resolve("mutation-testing-elements/mutation-test-elements.js");
  const body = `<script src="${library}"></script><mutation-test-report-app></mutation-test-report-app>
    <script>document.querySelector("mutation-test-report-app").report = ${fixture.text("stryker")}</script>`;
  await visit(browser, pageOf(fixture, "elements.html", body), async (page) => {
    await sees(page, "td", `${fixture.json("detail").counts.killed}`);
    for (const name of ["domains", "booking.yaml"])
      await page.locator("td").getByText(name).click();
    await sees(page, "mte-file", "checkout_hour");
  });
});

test("the vendored layout library is the published one", () => {
  const published = join(ROOT, "tests/node/node_modules/@dagrejs/dagre/dist/dagre.min.js");
  const vendored = readFileSync(join(ROOT, "src/report/page/vendor/dagre.min.js"), "utf8");
  assert.equal(
    vendored,
    readFileSync(published, "utf8").replace(/^\/\/# sourceMappingURL.*\n?/mu, ""),
  );
});
