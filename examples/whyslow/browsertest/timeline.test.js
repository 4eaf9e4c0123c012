// The chart, and the strips below it.
import assert from "node:assert/strict";
import { DESKTOP, PHONE, box, check, inSight, inked, press, spot, text, texts } from "./browser.js";

const ALL = "busy#from=2026-03-07T12:00:00Z&to=2026-03-07T12:10:00Z";
const pressAt = (tab, screen, { x, y }) => screen.hasTouch ? tab.touchscreen.tap(x, y) : tab.mouse.click(x, y);

check("dragging zooms the chart and the table", ALL, [DESKTOP, PHONE], async tab => {
  const from = await spot(tab, "2026-03-07T12:06:00Z", "etcd"), to = await spot(tab, "2026-03-07T12:08:00Z", "etcd");
  await tab.mouse.move(from.x, from.y);
  await tab.mouse.down();
  await tab.mouse.move(to.x, to.y);
  await tab.mouse.up();
  assert.match(await text(tab, "#period"), /12:0(5:59|6:00) to 12:0(7:59|8:00) UTC/);
  assert.equal(await text(tab, "#tally"), "3 in view, 30 more at other times");
});

check("exits and restarts are on their lanes, and open", ALL, [DESKTOP, PHONE], async (tab, screen) => {
  const { x, row } = await spot(tab, "2026-03-07T12:07:00Z", "kube-scheduler");
  assert.ok(await inked(tab, "#chart canvas", "exit", { ...row, left: x - 6, width: 12 }) > 0.05);
  assert.ok(await inked(tab, "#chart canvas", "start", row) > 0);
  await pressAt(tab, screen, { x: x - 2, y: row.bottom - 12 });
  assert.equal(await text(tab, "#title"), "kube-scheduler lost its lease and ended");
  assert.equal(await text(tab, "#legend [data-value=exit]"), "exit");
});

check("a lane shows what its log does not cover", ALL, [DESKTOP, PHONE], async tab => {
  const { x } = await spot(tab, "2026-03-07T12:05:00Z", "etcd");
  assert.equal(await tab.locator(".lane .gap").count(), 1);
  assert.ok(Math.abs((await box(tab, ".lane:has-text('etcd') .gap")).right - x) < 1);
  assert.match(await text(tab, "#logs"), /etcd 7 Mar 2026, 12:05:00 to 12:10:00 UTC/);
});

check("kinds of errors are counted over time", ALL, [DESKTOP, PHONE], async (tab, screen) => {
  assert.equal((await texts(tab, "#errors .name")).length, 4);
  assert.match((await texts(tab, "#errors .figures"))[0], /^300 in view,\sup to 6\/s$/);
  const strip = await box(tab, "#errors canvas"), part = (from, to) => ({ ...strip, left: strip.left + from * strip.width, width: (to - from) * strip.width });
  assert.equal(await inked(tab, "#errors canvas", "failure", part(0, 0.65)), 0);
  assert.ok(await inked(tab, "#errors canvas", "failure", part(0.68, 0.74)) > 0.9);
  await press(tab, screen, "#errors > button");
  await press(tab, screen, "#errors .name:has-text('kind 5')");
  assert.match(await text(tab, "#about"), /etcd\.log:25/);
});

check("the rates of clients share a scale, and filter", ALL, [DESKTOP, PHONE], async (tab, screen) => {
  assert.deepEqual((await texts(tab, "#rates li")).map(row => row.replace(/\s+/g, " ")), [
    "flooder 5,000 in view, up to 50/s", "kubelet 1,200 in view, up to 2/s",
  ]);
  assert.ok(await inked(tab, "#rates li:nth-child(2) canvas", "waited") < 0.15);
  await press(tab, screen, "#rates [data-value=flooder]");
  assert.equal(await text(tab, "#tally"), "20 matching in view");
});

check("an episode's band opens it", ALL, [DESKTOP, PHONE], async (tab, screen) => {
  await pressAt(tab, screen, await spot(tab, "2026-03-07T12:07:00Z", "kube-apiserver"));
  assert.equal(await text(tab, "#title"), "a sync took 2.0s");
  assert.match(await text(tab, "#period"), /12:06:36 to 12:07:34/);
});

check("an episode opens the request that it names", "cluster", [DESKTOP, PHONE], async (tab, screen) => {
  await press(tab, screen, "#evidence button");
  await press(tab, screen, "#episodes button:has-text('up to 10.9s')");
  assert.match(await text(tab, "#title"), / took 10\.9s/);
  assert.ok(await inSight(tab, "#title"));
});

check("a week is density, and an hour of it points", "week", [DESKTOP, PHONE], async (tab, screen) => {
  assert.ok(await tab.isVisible("#density"));
  assert.equal(await text(tab, "#tally"), "600,000 in view");
  assert.ok((await texts(tab, "#axis span")).some(label => /^\d+ Mar$/.test(label)));
  assert.ok(await inked(tab, "#chart canvas", "waited") > 0.01);
  await press(tab, screen, "tbody button");
  assert.match(await text(tab, "#title"), /took 59\.0s/);
  assert.match(await text(tab, "#records"), /apply request took too long/);
  await tab.evaluate(() => new Promise(resolve => {
    addEventListener("hashchange", () => resolve());
    location.hash = "from=2026-03-10T20:00:00Z&to=2026-03-10T20:30:00Z";
  }));
  assert.equal(await tab.isVisible("#density"), false);
  assert.match(await text(tab, "#tally"), /^1,78\d in view/);
});

check("a page with nothing in it says so", "empty", [DESKTOP], async tab => {
  assert.match(await text(tab, "h1"), /no verdict/);
  assert.deepEqual(await texts(tab, "#timeline, #requests, #detail, #status"), []);
});

check("the quietest of many lanes share one, until a filter parts them", "long-names", [DESKTOP], async tab => {
  const lanes = await texts(tab, ".caption");
  assert.deepEqual([lanes.length, lanes.at(-1)], [16, "5 others"]);
  await tab.selectOption("select[name=member]", "ci-ln-k7vx6h2-002ac-w7gjh-master-19");
  assert.deepEqual(await texts(tab, ".caption"), ["etcd ci-ln-k7vx6h2-002ac-w7gjh-master-19"]);
});

check("each workload with a failing pod has a lane", "node", [DESKTOP, PHONE], async tab => {
  assert.deepEqual((await texts(tab, ".lane .caption")).map(name => name.replace(/\s+/g, " ")).filter(name => name.startsWith("pods")), [
    "pods payments/payouts", "pods payments/refunds", "pods risk/rules", "pods risk/velocity",
  ]);
  await tab.selectOption("select[name=member]", "risk/rules");
  const rows = await texts(tab, "tbody tr");
  assert.equal(rows.length, 2);
  assert.match(rows.join("\n"), /12:31:08[^]*began to fail[^]*12:32:18[^]*no such file/);
});

check("the busiest client in view has the first strip", "busy#from=2026-03-07T12:03:19Z&to=2026-03-07T12:10:00Z", [DESKTOP], async tab => {
  assert.deepEqual(await texts(tab, "#rates .name"), ["kubelet", "flooder"]);
});
