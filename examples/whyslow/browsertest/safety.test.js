// Text from logs stays text, and the page stands alone.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { DESKTOP, PHONE, check, open, press, text } from "./browser.js";

check("markup, overrides and escapes are shown as text", "hostile", [DESKTOP, PHONE], async (tab, screen) => {
  await press(tab, screen, ".layer [data-value^='<img>']");
  await press(tab, screen, "tbody button");
  assert.ok((await text(tab, "#records")).includes(String.raw`<img>\u202e\x1b[2J</script><script>window.ran=1</script>`));
  assert.ok((await text(tab, "#about")).includes(String.raw`api\u202e`));
  assert.doesNotMatch(await tab.content(), /[\u202e\x1b]/);
  assert.deepEqual(await tab.evaluate(() => ["ran" in window, document.images.length]), [false, 0]);
});

test("a page whose data is damaged says so, and keeps its verdict", async () => {
  const html = readFileSync(`${process.env.PAGES}/busy.html`, "utf8");
  writeFileSync(`${process.env.PAGES}/damaged.html`, html.replace(/(?<=application\/gzip">)..../, ""));
  const tab = await open("damaged");
  assert.match(await text(tab, "#status"), /may be damaged/);
  assert.match(await text(tab, "h1"), /A flood of requests/);
});
