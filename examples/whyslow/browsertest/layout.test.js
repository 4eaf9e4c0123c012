// That the page can be read, on any screen and by anyone.
import assert from "node:assert/strict";
import axe from "axe-core";
import { DESKTOP, PHONE, TABLET, box, check, press, text, texts } from "./browser.js";

const DARK = { ...DESKTOP, colorScheme: "dark" };

// brokenWords returns the words of prose that are split over two lines.
const brokenWords = tab => tab.evaluate(() => {
  const broken = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = new Range();
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.parentElement.closest("script, pre, code, .place, select")) continue;
    for (const word of node.data.matchAll(/(?<!\S)[a-z]{2,20}(?!\S)/gi)) {
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      if (new Set([...range.getClientRects()].map(line => line.top)).size > 1) broken.push(word[0]);
    }
  }
  return broken;
});

for (const name of ["cluster", "kubelet", "busy"]) {
  check("the first screen says what, when, who and what to check", name, [DESKTOP], async tab => {
    assert.match(await text(tab, "#when"), /^\d+ \w+ 2026, \d\d:\d\d:\d\d to /);
    for (const selector of ["h1", "#when", "#suspect", "#suffered", "#next", "#evidence"]) {
      const { top, bottom } = await box(tab, selector);
      assert.ok(top < bottom && bottom <= DESKTOP.viewport.height, selector);
    }
  });
}

check("evidence is readable beside the kubelet's long paths", "kubelet", [DESKTOP, TABLET, PHONE], async tab => {
  assert.match(await text(tab, "#evidence"), /etcd-cp-2.*0\.log:\d+/);
  const rows = await tab.$$eval("#evidence button", all => all.map(row => row.getBoundingClientRect().toJSON()));
  assert.ok(rows.length > 2);
  for (const { width, height } of rows) assert.ok(width > 300 && height < 90, `${width} by ${height}`);
});

for (const name of ["kubelet", "busy"]) {
  check("nothing runs over the edge, and words stay whole", name, [TABLET, PHONE], async (tab, screen) => {
    await press(tab, screen, "#evidence button");
    assert.equal(await tab.evaluate(() => document.documentElement.scrollWidth), screen.viewport.width);
    assert.deepEqual(await brokenWords(tab), []);
  });
}

check("a phone's plot is wide, and has times at every scale", "busy", [PHONE], async tab => {
  assert.ok((await box(tab, "#errors canvas")).width >= 300);
  for (let zooms = 0; zooms < 14; zooms++) {
    assert.ok((await texts(tab, "#axis span")).length >= 1, await text(tab, "#period"));
    await tab.locator("#zoom-in").dispatchEvent("click");
  }
});

for (const [name, screens] of [["busy#client=kubelet&at=audit.log:1", [DESKTOP, DARK, PHONE]], ["cluster", [DESKTOP, PHONE]], ["loop", [DESKTOP]]]) {
  check("axe-core finds nothing serious", name, screens, async tab => {
    await tab.evaluate(axe.source);
    const { violations, passes } = await tab.evaluate(() => axe.run());
    assert.ok(passes.some(rule => rule.id === "color-contrast"));
    const serious = violations.filter(rule => ["serious", "critical"].includes(rule.impact));
    assert.deepEqual(serious.flatMap(rule => rule.nodes.map(node => `${rule.id}: ${node.target} ${node.failureSummary}`)), []);
  });
}

for (const name of ["busy", "long-names"]) {
  check("the names of lanes are whole", name, [DESKTOP, TABLET, PHONE], async tab => {
    assert.ok((await texts(tab, ".caption")).length > 0);
    assert.deepEqual(await tab.$$eval(".caption, .caption span", all => all.filter(e => e.scrollWidth > e.clientWidth).map(e => e.textContent)), []);
  });
}
