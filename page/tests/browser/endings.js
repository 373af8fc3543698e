// The page says whose turn it is, and at the end why the game is over and who has won.

import assert from "node:assert/strict";
import { test } from "node:test";

import { edge } from "../../src/game/cells.js";
import { pageOf } from "../support.js";
import { TIC_TAC_TOE, assertSays, claim, marked, press, visit } from "./driver.js";

test("Blue's win at maker-maker is called that, with her line marked", () =>
  visit(pageOf(TIC_TAC_TOE), async (page) => {
    await claim(page, 0, 1, 3);
    await assertSays(
      page,
      "#play .status",
      /Game over: Blue wins\. Blue holds a whole winning set.*\{3, 5, 7\}/,
    );
    assert.deepEqual(await marked(page, "won"), [2, 4, 6]);
    await assertSays(page, "#play .legend", /Red's/, /Blue's/, /the whole winning set/);
    await press(page, "End");
    await assertSays(
      page,
      "#replay .status",
      /a draw\. Every cell is claimed, and neither player holds/,
    );
  }));

for (const [game, ...patterns] of /** @type {[string, ...RegExp[]][]} */ ([
  [
    "-n 11 -H P3 -F P4",
    /score is 18\. Constructor has no legal claim: each of the \d+ free edges would complete a copy of P₄/,
    /which is the value of the game/,
  ],
  ["-n 6 -H P3 --rounds 2", /Constructor has had his 2 turns/],
  ["-n 5 -H K2 -F K3 --rules saturation", /No legal claim is left.*complete a triangle/],
  ["-n 4 -F cycles --rules last-move", /Red wins\..*It is Blue's turn, so she loses/],
  ["-n 5 -H K3 --rules maker-breaker", /Maker wins\. Maker holds a whole triangle, marked/],
  [
    "-n 4 --progression 3",
    /Breaker wins\. Every number is claimed, and Maker holds no whole progression/,
  ],
  ["-n 6 -H P3 --rules avoider-enforcer", /Enforcer wins\. Avoider holds a whole copy of P₃/],
  ["-n 6 -H K3 --rules avoider-avoider --first blue", /Red wins\. Blue holds a whole triangle/],
])) {
  test(`the end of ${game} is explained`, () =>
    visit(pageOf(game), async (page) => {
      await press(page, "End");
      await assertSays(page, "#replay .status", /^Game over/, ...patterns);
    }));
}

test("the turn, the claims left and the colours are named, and who came out ahead", () =>
  visit(pageOf("-n 6 -H P3 -F P4 --bias 2:1 --rounds 2"), async (page) => {
    await assertSays(
      page,
      "#play .status",
      /Your turn, as Constructor: 2 claims left in this turn/,
      /Constructor has 2 turns left/,
    );
    await claim(page, edge(0, 1));
    await assertSays(page, "#play .status", /1 claim left in this turn/);
    await claim(page, edge(2, 3));
    await assertSays(
      page,
      "#play .legend",
      /Constructor'sBlocker'sfreefree, but illegal for Constructorjust claimed/,
    );
    for (let claims = 0; claims < 2; claims++)
      await claim(page, ...(await marked(page, "open")).slice(-1));
    await assertSays(
      page,
      "#play .status",
      /fewer than Constructor can force, so Blocker comes out ahead/,
    );
  }));
