// The open point: its waterfall and its lines.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { DESKTOP, PHONE, TABLET, check, inSight, press, text, texts } from "./browser.js";

check("evidence shows its lines in sight", "cluster", [DESKTOP, TABLET, PHONE], async (tab, screen) => {
  const places = await texts(tab, "#evidence .place");
  assert.ok(places.length > 2);
  for (const [i, place] of places.entries()) {
    await press(tab, screen, `#evidence li:nth-child(${i + 1}) button`);
    assert.ok((await text(tab, "#about")).endsWith(place), place);
    assert.ok(await inSight(tab, "#title"), place);
    assert.ok(await inSight(tab, "#records pre"), place);
  }
});

check("the sheet opens on request, and closes", "cluster", [PHONE], async (tab, screen) => {
  assert.equal(await tab.isVisible("#detail"), false);
  await press(tab, screen, "tbody tr:last-child button");
  assert.ok(await inSight(tab, "#title"));
  assert.ok(await inSight(tab, "tbody [aria-current=true]"));
  await press(tab, screen, "#close");
  assert.equal(await tab.isVisible("#detail"), false);
});

check("the names of steps are whole", "cluster#at=etcd-cp-2.log:208", [DESKTOP, TABLET, PHONE], async tab => {
  assert.equal(await text(tab, ".slowest .step"), "agreement among raft nodes before linearized reading");
  assert.ok(await tab.$eval(".slowest .step", step => step.scrollWidth <= step.clientWidth));
});

check("a slow webhook is named and stands out", "webhook", [DESKTOP, PHONE], async (tab, screen) => {
  await press(tab, screen, "tbody button");
  assert.match(await text(tab, ".slowest .step"), /policy\.example\.com/);
});

check("an audit event's latencies are a waterfall", "audit", [DESKTOP, PHONE], async (tab, screen) => {
  await tab.selectOption("select[name=user]", "ann");
  await press(tab, screen, "tbody button");
  assert.match(await text(tab, "#waterfall .slowest"), /^apf-queue-wait\s+2\.4s$/);
  assert.match(await text(tab, "#waterfall"), /etcd\s+300ms/);
  assert.ok(await tab.isVisible("#unplaced"));
  assert.deepEqual((await texts(tab, "#rates .name")).sort(), ["kubectl", "kubelet"]);
});

check("lines that are apart keep their own numbers", "etcd#at=etcd.log:152", [DESKTOP, PHONE], async tab => {
  assert.deepEqual(await texts(tab, "#records h3"), ["Line 152", "Line 159", "Line 161"]);
});

check("a request has one duration everywhere", "durations", [DESKTOP], async (tab, screen) => {
  for (const [row, took] of [[1, "2m34s"], [2, "731ms"]]) {
    await press(tab, screen, `tbody tr:nth-child(${row}) button`);
    assert.equal(await text(tab, `tbody tr:nth-child(${row}) td:nth-child(2)`), took);
    assert.ok((await text(tab, "#title")).includes(took));
    assert.equal((await texts(tab, "#waterfall .took"))[0], took);
  }
  assert.match(await text(tab, "#episodes"), /up to 2m34s/);
});

test("the script writes durations as the program does", () => {
  const duration = runInNewContext(`${readFileSync("../internal/page/assets/format.js")}; duration`);
  for (const [ms, want] of Object.entries(JSON.parse(readFileSync("../internal/page/testdata/durations.json")))) {
    assert.equal(duration(+ms), want);
  }
});

check("kine's slow SQL counts in its episode", "kine", [DESKTOP, PHONE], async (tab, screen) => {
  assert.match(await text(tab, "#episodes"), /up to 1m6s/);
  await press(tab, screen, "#episodes button");
  assert.match(await text(tab, "#title"), /took 1m6s/);
  assert.match(await text(tab, "#records"), /INSERT INTO kine/);
  assert.doesNotMatch(await text(tab, "#records"), /104 117/, "the arguments can be a Secret");
});

check("a loop opens its first line", "loop", [DESKTOP, PHONE], async (tab, screen) => {
  await press(tab, screen, "#loops .place");
  assert.ok(await inSight(tab, "#title"));
  assert.match(await text(tab, "#records"), /^Line 1\s+E0307 12:00:00/);
});

check("evidence without a time opens", "untimed", [DESKTOP, PHONE], async (tab, screen) => {
  await press(tab, screen, "#evidence button");
  assert.equal(await tab.getAttribute("#evidence button", "aria-current"), "true");
  assert.match(await text(tab, "#about"), /a time that the log does not give/);
  assert.match(await text(tab, "#records"), /slow fdatasync/);
});
