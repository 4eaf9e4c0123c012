// Working with the keyboard alone.
import assert from "node:assert/strict";
import { DESKTOP, PHONE, check, fragment, inSight, text, texts } from "./browser.js";

// tabTo presses Tab until the focus is on what matches selector.
async function tabTo(tab, selector, key = "Tab") {
  for (let presses = 0; presses < 100; presses++) {
    await tab.keyboard.press(key);
    if (await tab.evaluate(selector => document.activeElement.matches(selector), selector)) return;
  }
  assert.fail(`Tab does not reach ${selector}`);
}

async function choose(tab, selector) {
  await tabTo(tab, selector);
  await tab.keyboard.press("Enter");
}

check("every part of the page is reached and works", "busy", [DESKTOP, PHONE], async tab => {
  await choose(tab, "#suffered button");
  assert.equal(await text(tab, "#tally"), "10 matching in view");
  await tab.keyboard.press("Enter");
  await choose(tab, "#evidence li:nth-child(2) button");
  assert.equal(await text(tab, "#title"), "a sync took 2.0s");
  await tabTo(tab, "#detail");
  await choose(tab, "#episodes button");
  assert.equal(await text(tab, "#title"), "list of pods took 3.9s");
  await choose(tab, "#show-all");
  await choose(tab, "#legend [data-value=queued]");
  assert.equal(await text(tab, "#tally"), "20 matching in view");
  await choose(tab, "#errors .name");
  assert.equal(await text(tab, "#title"), "error of kind 0");
  await choose(tab, "#rates .name");
  assert.match(await fragment(tab), /client=flooder/);
  await choose(tab, "#clear");
  assert.equal(await text(tab, "#tally"), "33 in view");
  await tabTo(tab, "select[name=user]");
  await tab.keyboard.press("ArrowDown");
  await tabTo(tab, "input[name=text]");
  await tab.keyboard.type("id-(1");
  assert.equal(await text(tab, "#tally"), "8 matching in view");
  await choose(tab, "th[data-sort=took] button");
  await choose(tab, "tbody button");
  assert.equal(await text(tab, "#title"), "list of pods took 1.1s");
  assert.ok(await inSight(tab, ":focus"));
});

check("an arrow key keeps the zoom, and opens a point in view", "busy#from=2026-03-07T12:01:59Z&to=2026-03-07T12:02:05Z", [DESKTOP, PHONE], async tab => {
  const period = await text(tab, "#period");
  await tabTo(tab, "#chart");
  await tab.keyboard.press("ArrowRight");
  assert.match(await text(tab, "#about"), /12:02:01\.000/);
  await tab.keyboard.press("ArrowRight");
  assert.match(await text(tab, "#about"), /12:02:04\.000/);
  assert.equal(await text(tab, "#period"), period);
  await tab.keyboard.press("ArrowRight"); // past the edge, where the chart follows
  assert.match(await text(tab, "#period"), /12:02:04 to 12:02:10/);
  assert.ok(await tab.isVisible("#ring"));
  assert.match(await text(tab, "tbody [aria-current=true]"), /took 1\.9s/);
});

check("keys zoom and move, and the arrows pass over what is filtered out", "busy#kind=exit&from=2026-03-07T12:04:00Z&to=2026-03-07T12:06:00Z", [DESKTOP], async tab => {
  await tabTo(tab, "#chart");
  for (const [key, period] of [["+", /12:04:30 to 12:05:30/], ["Shift+ArrowLeft", /12:04:00 to 12:05:00/], ["-", /12:03:30 to 12:05:30/], ["0", /11:59:54 to 12:10:06/]]) {
    await tab.keyboard.press(key);
    assert.match(await text(tab, "#period"), period, key);
  }
  await tab.keyboard.press("ArrowRight");
  assert.equal(await text(tab, "#title"), "kube-scheduler lost its lease and ended");
});

check("Escape closes the sheet, and the focus goes back", "busy", [PHONE], async tab => {
  await choose(tab, "#evidence button");
  await tabTo(tab, "#close");
  await tab.keyboard.press("Escape");
  assert.deepEqual(await texts(tab, "#detail"), []);
  assert.match(await text(tab, ":focus"), /list of pods took 3\.9s/);
});

for (const [name, selector, lines] of [
  ["loop", "#loops button", /E0307 12:00:00/], ["untimed", "#evidence button", /slow fdatasync/], ["kine", "#episodes button", /INSERT INTO/],
  ["webhook", "tbody button", /policy\.example\.com/], ["kubelet", "#evidence button", /"level"/], ["audit", "tbody button", /auditID/],
]) {
  check("Enter opens the lines", name, [DESKTOP], async tab => {
    await choose(tab, selector);
    assert.match(await fragment(tab), /at=/);
    assert.match(await text(tab, "#records"), lines);
  });
}

check("Enter on an episode leaves the focus in sight", "busy", [DESKTOP, PHONE], async tab => {
  await choose(tab, "#episodes button");
  assert.ok(await tab.evaluate(() => {
    const { top, bottom } = document.activeElement.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  }));
});
