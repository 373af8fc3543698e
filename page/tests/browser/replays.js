// Games can be stepped through, and none is lost.

import assert from "node:assert/strict";
import { test } from "node:test";

import { certain, edge } from "../../src/game/cells.js";
import { pageOf } from "../support.js";
import {
  PHONE,
  assertSays,
  casesShown,
  claim,
  followCase,
  marked,
  position,
  press,
  visit,
} from "./driver.js";

test("a replay steps both ways, and leaves the game in play alone", () =>
  visit(pageOf("-n 11 -H P3 -F P4"), async (page) => {
    await claim(page, edge(3, 7));
    const inPlay = await position(page);
    await page.getByText("No other can occur").waitFor();
    await page.locator("#shapes .card", { hasText: "star with 7 leaves" }).click();
    const seen = [await position(page, "#replay")];
    for (let moves = 1; moves <= 3; moves++) {
      await press(page, "Next ›");
      seen.push(await position(page, "#replay"));
      assert.equal(seen[moves].flat().length, moves);
    }
    await page.reload();
    for (const expected of seen.toReversed().slice(0, -1)) {
      assert.deepEqual(await position(page, "#replay"), expected);
      await press(page, "‹ Previous");
    }
    assert.deepEqual(await position(page, "#replay"), [[], []]);
    await press(page, "End");
    await assertSays(page, "#replay .status", /21/);
    assert.deepEqual(await position(page), inPlay);
  }));

test("reload, Back and the choice of a side lose no game", () =>
  visit(pageOf("-n 11 -H P3 -F P4"), async (page) => {
    await claim(page, edge(3, 7));
    await page.locator("#play .log button").last().click();
    const line = await position(page, "#strategy");
    await followCase(page);
    await claim(page, ...(await marked(page, "open")).slice(0, 1));
    const inPlay = await position(page);
    assert.equal(inPlay.flat().length, 4);
    const assertKept = async () => assert.deepEqual(await position(page), inPlay);

    await page.goBack();
    assert.deepEqual(await position(page, "#strategy"), line);
    await assertKept();
    await press(page, "Blocker's strategy");
    await page.reload();
    assert.deepEqual(await position(page, "#strategy"), line);
    await assertKept();
    await page.goBack();
    await assertKept();
    await page.goBack();
    assert.equal(page.url(), "about:blank");
    await page.goForward();
    await assertKept();

    await press(page, "Play as Constructor");
    await assertKept();
    await press(page, "Play as Blocker");
    assert.equal((await position(page)).flat().length, 1);
    await press(page, "Play as Constructor");
    await assertKept();
    await press(page, "New game");
    assert.deepEqual(await position(page), [[], []]);
  }));

test("on a phone each new step opens on the screen", () =>
  visit(
    pageOf("-n 11 -H P3 -F P4"),
    async (page) => {
      /** @param {string[]} selectors */
      async function assertInView(...selectors) {
        const bar = certain(await page.locator("nav").boundingBox());
        for (const selector of selectors) {
          const { y, height } = certain(await page.locator(selector).first().boundingBox());
          assert.ok(y >= bar.y + bar.height && y + height <= PHONE.viewport.height, selector);
        }
      }
      await casesShown(page);
      await page.locator(".onward .actions button").last().tap();
      await casesShown(page);
      await assertInView("#strategy .board", "#strategy .status");
      await page.locator("#opening button").first().tap();
      await assertInView("#strategy .board");
      await page.tap("#steps summary");
      await page.locator("#steps button.card").last().tap();
      await assertInView(".step .figure", ".step h3");
      await page.locator("#shapes .card").last().tap();
      await assertInView("#replay .board", "#replay input");
    },
    PHONE,
  ));

test("different final shapes have different names", async () => {
  for (const game of ["-n 6 -H P3", "-n 9 --progression 3"]) {
    await visit(pageOf(game), async (page) => {
      await page.waitForSelector("#shapes .card");
      const more = page.locator("#shapes").getByText("Show more");
      while (await more.isVisible()) await more.click();
      const names = await page.locator("#shapes .card b").allTextContents();
      assert.ok(names.length > 3);
      assert.equal(new Set(names).size, names.length, String(names));
    });
  }
});
