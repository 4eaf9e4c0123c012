// Runs all tests in one process, so that they share a browser.
import { after } from "node:test";
import { browser } from "./browser.js";

import "./finding.test.js";
import "./address.test.js";
import "./timeline.test.js";
import "./detail.test.js";
import "./layout.test.js";
import "./keyboard.test.js";
import "./safety.test.js";

after(() => browser.close());
