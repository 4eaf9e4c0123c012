// Takes the picture for the README. docs/page.md has the commands.
import { browser, open } from "./browser.js";

const tab = await open("cluster", { viewport: { width: 1366, height: 1160 } });
await tab.screenshot({ path: process.argv[2] });
await browser.close();
