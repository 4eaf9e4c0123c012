// Opens pages in one Chromium. Every control of the page redraws it before its event
// ends, so only loading, Back and Forward need to be waited for.
import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const DESKTOP = { viewport: { width: 1366, height: 657 } };
export const TABLET = { viewport: { width: 1024, height: 700 }, hasTouch: true };
export const PHONE = { viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true };

const PATIENCE = 120_000; // in milliseconds; only a failing test waits so long

export const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  chromiumSandbox: process.getuid?.() !== 0, // it cannot start as root
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
  timeout: PATIENCE,
});

// A tab is slow to make, so each kind of screen keeps one.
const tabs = new Map();

async function tabFor(screen) {
  if (!tabs.has(screen)) {
    const tab = await browser.newPage(screen);
    tab.setDefaultTimeout(PATIENCE);
    tab.problems = [];
    tab.on("pageerror", error => tab.problems.push(error.stack));
    tab.on("console", message => message.type() === "error" && tab.problems.push(message.text()));
    tab.on("request", request => request.isNavigationRequest() || tab.problems.push(`it loads ${request.url()}`));
    tabs.set(screen, tab);
  }
  return tabs.get(screen);
}

let visits = 0;

// open loads a page afresh. address is its name, and maybe a fragment.
export async function open(address, screen = DESKTOP) {
  const [name, fragment = ""] = address.split("#"), tab = await tabFor(screen);
  await tab.goto(`${pathToFileURL(`${process.env.PAGES}/${name}.html`)}?${visits++}#${fragment}`);
  await ready(tab);
  return tab;
}

export const ready = tab => tab.waitForSelector("main:not([aria-busy])", { state: "attached" });

// check runs a test on each screen. It fails too if the page reports an error, or
// asks for anything but itself.
export function check(name, address, screens, body) {
  for (const screen of screens) {
    test(`${name} (${address}, ${screen.viewport.width} px)`, async () => {
      const tab = await open(address, screen);
      try {
        await body(tab, screen);
      } finally {
        assert.deepEqual(tab.problems.splice(0), []);
      }
    });
  }
}

// travel goes through the history, and waits until the page has heard of it.
export const travel = (tab, steps) => tab.evaluate(steps => new Promise(resolve => {
  addEventListener("popstate", () => resolve(), { once: true });
  history.go(steps);
}), steps);

// texts returns what can be read in each visible element that matches.
export const texts = (tab, selector) => tab.$$eval(selector, all => all.filter(e => e.checkVisibility()).map(e => e.innerText.trim()));
export const text = async (tab, selector) => (await texts(tab, selector)).join("\n");
export const box = (tab, selector) => tab.locator(selector).first().evaluate(e => e.getBoundingClientRect().toJSON());
export const fragment = tab => tab.evaluate(() => location.hash);

// press taps or clicks, as the screen allows.
export function press(tab, screen, selector) {
  const element = tab.locator(selector).first();
  return screen.hasTouch ? element.tap() : element.click();
}

// inSight reports whether the start of an element is on the screen, with nothing over it.
export const inSight = (tab, selector) => tab.locator(selector).first().evaluate(element => {
  const { left, top, height } = element.getClientRects()[0] ?? {};
  return height > 0 && element.contains(document.elementFromPoint(left + 4, top + Math.min(height / 2, 12)));
});

// spot returns where a time is on the screen, and the middle of a lane. It needs a
// period in the address.
export async function spot(tab, time, lane) {
  const params = new URLSearchParams((await fragment(tab)).slice(1));
  const [from, to] = ["from", "to"].map(key => Date.parse(params.get(key)));
  await tab.locator("#chart").scrollIntoViewIfNeeded();
  const row = await box(tab, `.lane:has-text("${lane}")`);
  const left = row.left + await tab.$eval("#chart", chart => parseFloat(getComputedStyle(chart).getPropertyValue("--gutter")));
  return { x: left + (Date.parse(time) - from) / (to - from) * (row.right - left), y: row.top + row.height / 2, row };
}

// inked returns the share of a part of a canvas that is drawn in a colour of the page's.
export const inked = (tab, selector, name, area) => tab.locator(selector).first().evaluate((canvas, { name, area }) => {
  const whole = canvas.getBoundingClientRect(), { left, top, width, height } = area ?? whole;
  const wanted = getComputedStyle(canvas).getPropertyValue(`--${name}`).match(/\w\w/g).map(hex => parseInt(hex, 16));
  const { data } = canvas.getContext("2d").getImageData(left - whole.left, top - whole.top, width, height);
  let count = 0;
  for (let i = 0; i < data.length; i += 4) {
    if (data[i + 3] > 0 && wanted.every((value, channel) => Math.abs(data[i + channel] - value) < 24)) count++;
  }
  return count / (data.length / 4);
}, { name, area });
