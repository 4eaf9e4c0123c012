// Prints how many milliseconds the page that is named takes to open, and how many its
// process has spent on a CPU.
import { browser, open } from "./browser.js";

const tab = await open(process.argv[2]);
const elapsed = await tab.evaluate(() => new Promise(resolve => requestAnimationFrame(() => resolve(performance.now()))));
const devtools = await tab.context().newCDPSession(tab);
await devtools.send("Performance.enable");
const { metrics } = await devtools.send("Performance.getMetrics");
console.log(elapsed, 1000 * metrics.find(metric => metric.name === "ProcessTime").value);
await browser.close();
