// No move is made that the reader has not seen.

import assert from "node:assert/strict";
import { test } from "node:test";

import { certain, edge, ends } from "../../src/game/cells.js";
import { SIDES, opponent } from "../../src/game/rules.js";
import { seededRandom } from "../../src/strategy/match.js";
import { cbsolve, isKept, pageOf, proofsIn } from "../support.js";
import {
  K24,
  PHONE,
  TIC_TAC_TOE,
  assertSays,
  claim,
  edgePoint,
  marked,
  position,
  press,
  visit,
} from "./driver.js";

/** @import { Page } from "playwright-core" */

/** @param {Page} page @param {number} vertex */
async function vertexPoint(page, vertex) {
  await page.$eval("#play .scene-board", (node) => node.scrollIntoView({ block: "nearest" }));
  const box = certain(await page.locator("#play .board circle").nth(vertex).boundingBox());
  return { x: box.x + box.width / 2, y: box.y + box.height / 2, radius: box.width / 2 };
}

for (const device of [{}, PHONE]) {
  const pointer = device === PHONE ? "tap" : "click";
  /** @param {Page} page @param {{ x: number, y: number }} point */
  const hit = (page, { x, y }) =>
    device === PHONE ? page.touchscreen.tap(x, y) : page.mouse.click(x, y);

  test(`on K24 a ${pointer} on an edge only chooses, and that edge is chosen or offered`, () =>
    visit(
      pageOf(K24),
      async (page) => {
        const [start, legal, random] = [
          await position(page),
          await marked(page, "open"),
          seededRandom(5),
        ];
        let direct = 0;
        for (let count = 0; count < 30; count++) {
          const cell = legal[random(legal.length)];
          const isShort = [1, 23].includes(ends(cell)[1] - ends(cell)[0]);
          await hit(page, await edgePoint(page, cell, isShort ? 0.5 : 0.25 + random(500) / 1000));
          if ((await marked(page, "chosen"))[0] === cell) direct++;
          else await press(page, ends(cell).join("–"), "#prompt");
          assert.deepEqual(await marked(page, "chosen"), [cell]);
          assert.equal(await page.innerText("#claim"), `Claim ${ends(cell).join("–")}`);
        }
        assert.ok(direct >= 27, `${direct} of 30`);
        assert.deepEqual(await position(page), start);
        const chosen = await marked(page, "chosen");
        await page[pointer]("#claim");
        assert.deepEqual(
          (await marked(page, "red")).filter((cell) => !start[0].includes(cell)),
          chosen,
        );
      },
      device,
    ));

  test(`a ${pointer} on a taken edge chooses nothing, and a near miss of an end no stray edge`, () =>
    visit(
      pageOf(K24),
      async (page) => {
        for (const share of [0.2, 0.35, 0.5, 0.65]) {
          await hit(page, await edgePoint(page, edge(9, 20), share));
          await assertSays(page, "#prompt", /^9–20 is taken: it is Blocker's/);
          assert.ok(await page.isDisabled("#claim"));
        }
        await hit(page, await vertexPoint(page, 12));
        const { x, y, radius } = await vertexPoint(page, 18);
        await hit(page, { x: x + 2 * radius, y });
        assert.deepEqual(await marked(page, "chosen"), [edge(12, 18)]);

        await hit(page, await vertexPoint(page, 12));
        await hit(page, { x: (await vertexPoint(page, 0)).x, y });
        assert.deepEqual(await marked(page, "chosen"), []);
      },
      device,
    ));
}

test("a double click never plays two turns", async () => {
  await visit(pageOf("-n 11 -H P3 -F P4"), async (page) => {
    const { x, y } = await edgePoint(page, 0, 0.5);
    await page.mouse.dblclick(x, y);
    assert.deepEqual([await marked(page, "red"), await marked(page, "chosen")], [[], [0]]);
    await page.dblclick("#claim");
    await page.getByText("Suggest").dblclick();
    assert.deepEqual(await marked(page, "red"), [0]);
  });
  await visit(pageOf(TIC_TAC_TOE), async (page) => {
    await page.dblclick('#play .board [data-cell="4"]');
    assert.deepEqual(await marked(page, "red"), []);
    await page.dblclick("#claim");
    assert.deepEqual(await marked(page, "red"), [4]);
  });
});

test("an illegal edge shows its copy of F, undo goes back, and the keyboard plays", () =>
  visit(pageOf("-n 6 -H P3 -F P4 --red 0-1,1-2"), async (page) => {
    const start = await position(page);
    const { x, y } = await edgePoint(page, 5, 0.5);
    await page.mouse.click(x, y);
    await assertSays(page, "#prompt", /2–3 is illegal.* copy of P₄: \{0–1, 1–2, 2–3\}/);
    assert.deepEqual(await marked(page, "breach"), [0, 2, 5]);
    assert.ok(await page.isDisabled("#claim"));

    for (const vertex of [1, 3]) await page.locator("#play .vertex").nth(vertex).press("Enter");
    await page.press("#claim", "Enter");
    const [red, blue] = await position(page);
    assert.deepEqual([red, blue.length, await marked(page, "breach")], [[0, 2, 4], 1, []]);
    await press(page, "Undo");
    assert.deepEqual(await position(page), start);
    assert.ok(await page.getByText("Undo").isDisabled());
  }));

for (const game of [
  "-n 11 -H P3 -F P4",
  "-n 7 -H P3 -F P4 --bias 1:2",
  "-n 6 -H K4 --rules maker-breaker",
  "--host K3,3 -H P3 -F C4 --rules own-ban",
  "-n 9 --progression 3",
  "-n 6 --equation x-y=2z --rules avoider-enforcer-monotone",
  "--game tests/fixtures/fork.pg",
]) {
  test(`random claims never beat the value of ${game}`, async () => {
    const path = pageOf(game);
    const [proof] = proofsIn(path);
    const { roles, cells } = proof.about.game;
    const random = seededRandom(19);
    await visit(path, async (page) => {
      for (const side of SIDES) {
        await press(page, `Play as ${roles[side]}`);
        let status;
        while (!(status = await page.innerText("#play .status b")).includes("over")) {
          const mayEnd =
            proof.rules.isMonotone &&
            (await page.getByText("End the turn", { exact: true }).isEnabled());
          const free = [...(await marked(page, "open")), ...(await marked(page, "illegal"))];
          if (mayEnd && random(2)) await press(page, "End the turn");
          else await claim(page, free[random(free.length)]);
        }
        const score = status.match(/score is (\d+)/)?.[1];
        const result = Number(score ?? status.includes(`${roles.red} wins`));
        if (proof.claim(opponent(side))) assert.ok(isKept(proof, opponent(side), result), status);

        // The solver refuses an illegal position, and has its own count of what is on the screen.
        if (score === undefined) continue;
        const held = (await position(page)).flatMap((own, at) => [
          `--${SIDES[at]}`,
          own.map((cell) => cells[cell]).join(),
        ]);
        const judged = cbsolve("solve", ...game.split(" "), ...held, "--rounds", "0", "--json");
        assert.equal(JSON.parse(judged).value, result);
      }
    });
  });
}
