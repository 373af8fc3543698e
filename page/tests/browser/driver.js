// Drives pages in Chromium: the one that `CHROMIUM` names, or else the one on the path.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, before } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

import { ends } from "../../src/game/cells.js";
import { fileWith } from "../support.js";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

export const PHONE = { viewport: { width: 340, height: 700 }, hasTouch: true };

const LINES = ["123", "456", "789", "147", "258", "369", "159", "357"].map((line) => [...line]);
const NOUGHTS = fileWith(JSON.stringify({ version: 1, cells: [..."123456789"], targets: LINES }));
export const TIC_TAC_TOE = `--game ${NOUGHTS} --rules maker-maker`;
/** A large board with a short proof. Red starts with a double star whose edges are all short. */
export const K24 = "-n 24 -H P4 -F P5 --red 2-4,0-2,4-6,4-7 --blue 9-20,3-15 --rounds 3";

/** @type {Browser} */
let browser;
before(async () => {
  const onPath = () => execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const executablePath = process.env.CHROMIUM ?? onPath();
  browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
});
after(() => browser.close());

/** Uses a page, which must write nothing to the console and ask for no other file.
 * @param {string} path @param {(page: Page) => Promise<void>} use @param {BrowserContextOptions} device */
export async function visit(path, use, device = {}) {
  const page = await browser.newPage({
    viewport: { width: 1200, height: 1000 },
    offline: true,
    ...device,
  });
  const url = pathToFileURL(path).href;
  /** @type {string[]} */
  const noise = [];
  page.on("console", (message) => noise.push(message.text()));
  page.on("pageerror", (error) => noise.push(String(error.stack)));
  page.on("request", (request) => request.url().startsWith(url) || noise.push(request.url()));
  try {
    await page.goto(url);
    await use(page);
  } finally {
    await page.close();
    assert.deepEqual(noise, []);
  }
}

/** @param {Page} page @param {string} name */
export const press = (page, name, within = "main") =>
  page.locator(`${within} button`).getByText(name, { exact: true }).first().click();

/** The text, with formulas run together. @param {Page} page @param {string} selector @param {RegExp[]} patterns */
export async function assertSays(page, selector, ...patterns) {
  const text = (await page.locator(selector).first().textContent()) ?? "";
  for (const pattern of patterns) assert.match(text, pattern);
}

/** The cells that have a class on a section's board. @param {Page} page @param {string} role */
export const marked = (page, role, within = "#play") =>
  page.$$eval(`${within} .board .${role}`, (nodes) =>
    nodes.map((node) => Number(node.dataset.cell)),
  );

/** @param {Page} page */
export const position = async (page, within = "#play") => [
  await marked(page, "red", within),
  await marked(page, "blue", within),
];

/** Where on the screen an edge of the playing board is, at a share of its length.
 * @param {Page} page @param {number} cell */
export const edgePoint = (page, cell, share = 0.29) =>
  page.$eval(
    `#play .board [data-cell="${cell}"]`,
    (node, share) => {
      const path = /** @type {SVGPathElement} */ (node);
      path.closest(".scene-board")?.scrollIntoView({ block: "nearest" });
      const along = path.getPointAtLength(share * path.getTotalLength());
      const { x, y } = along.matrixTransform(path.getScreenCTM() ?? new DOMMatrix());
      return { x, y };
    },
    share,
  );

/** Chooses cells and claims them, without waiting for a pointer. @param {Page} page @param {number[]} cells */
export async function claim(page, ...cells) {
  for (const cell of cells) {
    await page.$eval(
      "#play",
      (play, { cell, vertices }) => {
        const discs = play.querySelectorAll(".board .vertex");
        const parts =
          discs.length > 0
            ? vertices.map((v) => discs[v])
            : [play.querySelector(`.board [data-cell="${cell}"]`)];
        for (const node of parts) node?.dispatchEvent(new MouseEvent("click"));
        /** @type {HTMLElement} */ (play.querySelector("#claim")).click();
      },
      { cell, vertices: ends(cell) },
    );
  }
}

/** Waits until the strategy's cases are listed. @param {Page} page */
export const casesShown = (page) =>
  page.waitForSelector('#cases[aria-busy="false"]', { state: "attached" });

/** Goes on after the first case. @param {Page} page */
export async function followCase(page) {
  await casesShown(page);
  await page.locator(".onward .actions button").first().click();
  await casesShown(page);
}
