// The page in Chromium. The files run as one, so that they share a browser and their pages.

import "./browser/rules.js";
import "./browser/reasons.js";
import "./browser/boards.js";
import "./browser/clicks.js";
import "./browser/endings.js";
import "./browser/replays.js";
