// Moves have reasons, and a strategy reads as cases.

import assert from "node:assert/strict";
import { test } from "node:test";

import { certain } from "../../src/game/cells.js";
import { pageOf } from "../support.js";
import {
  TIC_TAC_TOE,
  assertSays,
  casesShown,
  claim,
  followCase,
  marked,
  position,
  press,
  visit,
} from "./driver.js";

/** @import { Page } from "playwright-core" */

const JARGON = /\b(zone|core|plan|refutation|twin|arena|potential|step \d)s?\b/i;

/** @param {Page} page */
const vertexPlaces = (page) =>
  page.$$eval("#strategy .figure", (figures) =>
    figures.map((figure) =>
      [...figure.querySelectorAll(".vertex")]
        .map((vertex) => vertex.getAttribute("transform"))
        .join(),
    ),
  );

test("the first three moves have their reasons, and no jargon shows unasked", () =>
  visit(pageOf("-n 11 -H P3 -F P4"), async (page) => {
    const [first, second, third] = await page.locator("#opening li").allTextContents();
    assert.match(first, /^Constructor takes \d+–\d+\. All 55 choices are alike by symmetry/);
    assert.match(second, /^Blocker takes \d+–\d+\. .*leaves him \d+ legal edges/);
    assert.match(
      third,
      /^Constructor takes \d+–\d+\. .*(the score is 1|new component).*reaches 18/,
    );
    await press(page, "End");
    await followCase(page);
    assert.doesNotMatch(await page.innerText("main"), JARGON);
  }));

test("cases name her move, his answer and the score, with the vertices in place", () =>
  visit(pageOf("-n 11 -H P3 -F P4"), async (page) => {
    const [places] = await vertexPlaces(page);
    await casesShown(page);
    for (let turn = 1; (await page.locator(".case").count()) > 0; turn++) {
      const text = await page.locator(".case p").first().innerText();
      const [, hers, his, score] = certain(
        text.match(
          /^If Blocker takes (\d+–\d+).*, Constructor takes (\d+–\d+), and has (\d+|no) cop/,
        ),
      );
      await assertSays(page, ".case", /Why.*: It /);
      await followCase(page);
      await assertSays(
        page,
        "#strategy .log",
        new RegExp(`^Blocker takes ${hers}\\..*Constructor takes ${his}\\.`),
      );
      await assertSays(
        page,
        "#strategy .status",
        new RegExp(`(Score so far:|score is) ${Number(score) || 0}\\.`),
      );
      const [red, blue] = await position(page, "#strategy");
      assert.deepEqual([red.length, blue.length], [turn + 1, turn]);
      assert.deepEqual([...new Set(await vertexPlaces(page))], [places]);
    }
    await assertSays(page, "#strategy .status", /The proof ends here|Game over/);

    await press(page, "Blocker's strategy");
    await casesShown(page);
    await assertSays(
      page,
      "#cases",
      /1 case/,
      /If Constructor takes 0–1, Blocker takes/,
      /also covers 54 edges by symmetry/,
    );
  }));

test("a case of a biased game is a whole turn", () =>
  visit(pageOf("-n 8 -H P3 -F P4 --bias 1:2"), async (page) => {
    await casesShown(page);
    await assertSays(page, ".case", /If Blocker takes \d–\d & \d–\d.*Constructor takes/);
    await followCase(page);
    assert.equal((await marked(page, "blue", "#strategy")).length, 2);
    await press(page, "‹ One turn back");
    assert.deepEqual(await marked(page, "blue", "#strategy"), []);
  }));

test("the log gives reasons, and links to the cases of the same position", () =>
  visit(pageOf(TIC_TAC_TOE), async (page) => {
    await claim(page, 0, 1);
    await assertSays(
      page,
      "#play .log",
      /Red takes 2\. It threatens to win with 3 for \{1, 2, 3\}/,
      /Blue takes 3\. It stops Red from completing \{1, 2, 3\}/,
    );
    await page.locator("#play .log button").last().click();
    await casesShown(page);
    assert.deepEqual(await position(page, "#strategy"), await position(page));
    await assertSays(
      page,
      "#cases",
      /If Red takes .*, Blue takes 7\. The game is over\. Blue wins/,
    );
  }));

test("a forced block is not called a free choice", () =>
  visit(pageOf(TIC_TAC_TOE), async (page) => {
    await press(page, "End");
    const entries = await page.locator("#replay .log li").allTextContents();
    const blocks = entries.filter((text) => /It stops Red/.test(text));
    assert.ok(blocks.length > 0);
    for (const text of blocks) assert.doesNotMatch(text, /would do here/);
  }));

test("zones and cores are there for those who ask, with their meaning", () =>
  visit(pageOf("-n 11 -H P3 -F P4"), async (page) => {
    const discs = page.locator(".step .vertex");
    await page.click("#steps summary");
    await assertSays(page, ".step", /Plan, step \d+.*at least 18 .*He claims \d+–\d+/);
    await assertSays(
      page,
      "#steps dl",
      /Plan, zoneA way for Constructor/,
      /Refutation, coreA way for Blocker/,
    );
    assert.ok((await page.locator(".step .figure .zone").count()) > 0);
    assert.equal(await discs.count(), 11);
    await page.getByLabel("Fold twins").check();
    assert.ok((await discs.count()) < 11);
    await page.getByLabel("Fold twins").uncheck();

    await press(page, "Blocker's strategy");
    const replies = page.locator("#steps button.card", { hasText: /reply \d/ });
    while ((await replies.count()) === 0) await page.locator("#steps button.card").first().click();
    await replies.first().click();
    await assertSays(page, ".step", /Refutation.*holds the core/);
    assert.equal(await page.locator(".step .figure .blue").count(), 1);
    await press(page, "first step");
    await assertSays(page, ".step", /Position/);
  }));
