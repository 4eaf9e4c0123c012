// Prints how many milliseconds the page that is named takes to open.
import { browser, open } from "./browser.js";

const tab = await open(process.argv[2]);
console.log(await tab.evaluate(() => new Promise(resolve => requestAnimationFrame(() => resolve(performance.now())))));
await browser.close();
