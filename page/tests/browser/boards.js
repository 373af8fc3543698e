// Boards show what is there.

import assert from "node:assert/strict";
import { test } from "node:test";

import { gridOf } from "../../src/drawing/grid.js";
import { range } from "../../src/game/cells.js";
import { fileWith, pageOf } from "../support.js";
import {
  K24,
  PHONE,
  TIC_TAC_TOE,
  assertSays,
  claim,
  followCase,
  marked,
  position,
  press,
  visit,
} from "./driver.js";

/** @import { Page } from "playwright-core" */

/** The least distance from an edge to the centre of a vertex that is not its end, in radii.
 * @param {Page} page */
const clearance = (page) =>
  page.$eval("#rules .figure", (board) => {
    const discs = [...board.querySelectorAll("circle")];
    const centres = discs.map(
      (disc) =>
        /** @type {SVGGElement} */ (/** @type {unknown} */ (disc.parentNode)).transform.baseVal[0]
          .matrix,
    );
    let least = Infinity;
    for (const path of board.querySelectorAll("path")) {
      const length = path.getTotalLength();
      const points = Array.from({ length: 41 }, (_, at) =>
        path.getPointAtLength((at * length) / 40),
      );
      for (const { e, f } of centres) {
        const gaps = points.map(({ x, y }) => Math.hypot(x - e, y - f));
        if (gaps[0] > 0.1 && gaps[40] > 0.1) least = Math.min(least, ...gaps);
      }
    }
    return least / discs[0].r.baseVal.value;
  });

/** The names in each row of the board, from the top. @param {Page} page */
const rows = (page) =>
  page.$$eval("#play .board .cell", (nodes) => {
    const boxes = nodes.map((node) => ({
      name: node.lastChild?.textContent,
      box: node.getBoundingClientRect(),
    }));
    const level = (/** @type {DOMRect} */ box) => Math.round((box.top + box.bottom) / 10);
    const levels = [...new Set(boxes.map(({ box }) => level(box)))].sort((a, b) => a - b);
    boxes.sort((a, b) => a.box.left - b.box.left);
    return levels.map((y) =>
      boxes.flatMap(({ name, box }) => (level(box) === y ? [name] : [])).join(" "),
    );
  });

/** @param {string[]} cells @param {string[][]} targets */
const listedPage = (cells, targets) =>
  pageOf("--game", fileWith(JSON.stringify({ version: 1, cells, targets })));

for (const game of [
  K24,
  "-n 13 -H P3 --rounds 1",
  "-n 40 -H K2 --rounds 1",
  "--host petersen -H P3 --rounds 1",
  "--host K2,9 -H P3 --rounds 1",
]) {
  test(`no edge runs under a vertex in ${game}`, () =>
    visit(pageOf(game), async (page) => assert.ok((await clearance(page)) > 1.5)));
}

test("a double star on K24 is also drawn untangled", () =>
  visit(pageOf(K24), async (page) => {
    assert.equal(
      await page.getAttribute("#play .holdings svg", "aria-label"),
      "double star with 2 and 1 leaves",
    );
  }));

test("winning sets are listed, with the threats, and can be shown on the board", () =>
  visit(pageOf("-n 9 --progression 3 --red 5 --first blue"), async (page) => {
    assert.equal(await page.locator("#rules .set").count(), 16);
    await claim(page, 0);
    const threats = await marked(page, "threat-red");
    assert.ok(threats.length >= 2);
    const listed = page.locator('#play .set[data-note="threat"]');
    assert.ok((await listed.count()) >= threats.length);
    await assertSays(page, "#play .legend", /Maker would win here/);
    await listed.first().click();
    const [[red], shown] = [await position(page), await marked(page, "pointed")];
    assert.deepEqual(
      shown.filter((cell) => !threats.includes(cell)),
      red,
    );
    assert.equal(shown[0] + shown[2], 2 * shown[1]);
  }));

test("a grid is found from the sets alone", () =>
  visit(pageOf(TIC_TAC_TOE), async (page) =>
    assert.deepEqual(await rows(page), ["1 2 3", "4 5 6", "7 8 9"]),
  ));

test("a grid is found from the names, in any order", async () => {
  for (const expected of [
    ["a1 b1 c1", "a2 b2 c2"],
    ["r0c0 r0c1", "r1c0 r1c1", "r2c0 r2c1"],
    ["11 12", "21 22"],
  ]) {
    const cells = expected.join(" ").split(" ").sort().reverse();
    await visit(listedPage(cells, [cells.slice(0, 1)]), async (page) =>
      assert.deepEqual(await rows(page), expected),
    );
  }
});

test("the cells of Hex are slanted, and a list without a grid gets none", () => {
  const names = ["a1", "a2", "b1", "b2"];
  assert.equal(
    gridOf(names, [
      [0, 1],
      [2, 1],
      [2, 3],
    ])?.isHex,
    true,
  );
  assert.equal(
    gridOf(names, [
      [0, 1],
      [2, 1],
      [0, 3],
    ])?.isHex,
    false,
  );
  assert.equal(
    gridOf(
      [..."abcdefghi"],
      [
        [0, 1, 5],
        [2, 3],
      ],
    ),
    undefined,
  );
});

test("a host that is a grid is drawn as one", async () => {
  const edges = range(12).flatMap((v) => [
    ...(v % 4 < 3 ? [`${v}-${v + 1}`] : []),
    ...(v < 8 ? [`${v}-${v + 4}`] : []),
  ]);
  await visit(pageOf(`--host ${edges} -H P3 --rounds 1`), async (page) => {
    const places = await page.$$eval("#play .board circle", (discs) =>
      discs.map((disc) => disc.getBoundingClientRect().y),
    );
    const levels = places
      .sort((a, b) => a - b)
      .filter((y, at) => at === 0 || y - places[at - 1] > 40);
    assert.equal(levels.length, 3);
  });
});

test("nothing sticks out of a narrow screen", async () => {
  for (const game of [
    "-n 11 -H P3 -F P4",
    "-n 7 -H S2 -F S3",
    "-n 15 --progression 4",
    TIC_TAC_TOE,
  ]) {
    const check = async (/** @type {Page} */ page) => {
      await press(page, "End");
      await followCase(page);
      await page.click("#steps summary");
      await page.waitForSelector("#shapes .card");
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
    };
    await visit(pageOf(game), check, PHONE);
  }
});
