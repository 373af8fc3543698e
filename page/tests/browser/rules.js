// The page states the rules and the result.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { comparison } from "../../src/words/verdicts.js";
import { ROOT, explored, fileWith, pageOf, proofsIn } from "../support.js";
import { assertSays, followCase, marked, press, visit } from "./driver.js";

test("the rules of g(11, P3, P4) are in words, with H and F drawn", () =>
  visit(pageOf("-n 11 -H P3 -F P4"), async (page) => {
    await assertSays(page, "header", /With best play the score is 18/, /g\(11,P3,P4\)=18/);
    await assertSays(
      page,
      "#rules",
      /55 edges of the complete graph/,
      /Constructor begins. Each claims 1 edge a turn/,
      /Constructor's own edges may never contain a copy of P₄. Blocker may claim any/,
      /number of copies of P₃ among Constructor's edges/,
      /ends as soon as Constructor has no legal claim/,
    );
    for (const [letter, vertices] of /** @type {const} */ ([
      ["H", 3],
      ["F", 4],
    ])) {
      const figure = `[data-family=${letter}]`;
      assert.equal(await page.locator(`${figure} circle`).count(), vertices);
      assert.equal(await page.locator(`${figure} path`).count(), vertices - 1);
      await assertSays(page, figure, new RegExp(`path on ${vertices} vertices`));
    }

    await assertSays(
      page,
      ".known",
      /gives 16, but the true value is 2 more. That is no contradiction.*only for large n/,
    );
    assert.equal(await page.locator(".known math mfrac").count(), 2);
    await assertSays(
      page,
      ".statement",
      /^g\(n,P3,P4\)=\(⌊\(n−2\)\/2⌋2\)\+\(⌈\(n−2\)\/2⌉2\) for large n$/,
    );
    await assertSays(page, "#formula", /star with 5 leaves \+ star with 4 leaves10 \+ 6 = 16/);
    await assertSays(page, "#sample", /star with 6 leaves \+ .*15 \+ 3 = 18 copies of P₃/);
  }));

for (const [game, ...patterns] of /** @type {[string, ...RegExp[]][]} */ ([
  [
    "-n 6 -H P4 -F P5 --bias 1:2 --first blue --rounds 3 --red 0-1",
    /Blocker begins. In a turn he claims 1 edge and she 2 edges/,
    /Constructor already holds 0–1/,
    /has had 3 turns/,
  ],
  [
    "-n 5 -H K2 -F K3 --rules saturation",
    /red and blue together, contain a triangle/,
    /number of all claimed edges/,
    /neither player has a legal claim/,
  ],
  [
    "-n 5 -H P3 -F C3,C4 --rules shared-ban",
    /together, contain a copy of F/,
    /among Max's edges/,
    /F, which is any of these.*triangle.*cycle on 4 vertices/,
  ],
  [
    "--host K3,3 -H P3 -F C4 --rules own-ban",
    /9 edges of the graph on 6 vertices/,
    /Neither player's own edges/,
    /no legal claim passes/,
  ],
  [
    "-n 5 -F odd-cycles --rules last-move",
    /contain an odd cycle/,
    /has to claim and cannot loses/,
    /any odd cycle, such as these/,
  ],
  [
    "-n 5 -H spanning-tree -F K6 --rules maker-breaker",
    /Maker wins if he gets all edges of a spanning tree/,
    /K₆ does not fit/,
  ],
  [
    "-n 7 --progression 3 --rules avoider-enforcer",
    /Avoider loses if he ever holds/,
    /arithmetic progression of 3/,
  ],
  [
    "-n 6 --equation x1-x2=2z --distinct --rules avoider-enforcer-monotone",
    /at least 1 number a turn/,
    /solution of x1−x2=2z. The variables must take different values/,
  ],
  [
    "--game tests/fixtures/fork.pg",
    /first claim must be a or b/,
    /the game is a draw/,
    /Red's winning sets \(2\).*Blue's winning sets \(1\)/,
    /3 claims have been made/,
  ],
])) {
  test(`the rules of ${game} are in words`, () =>
    visit(pageOf(game), (page) => assertSays(page, "#rules", ...patterns)));
}

for (const [game, ...patterns] of /** @type {[string, ...RegExp[]][]} */ ([
  [
    "-n 7 -H P4 -F P5",
    /=\(3−22\)n2\+o\(n2\)/,
    /8n2\/49−o\(n2\)≤g/,
    /leading terms give about 8 to 9.*no value here could contradict it/,
  ],
  ["-n 6 -H K3 -F P4", /it gives 0, which agrees/],
  ["-n 7 --equation 2(x-y)=3z", /if a≤2b/, /At n = 7 it says that Maker wins, which agrees/],
])) {
  test(`the published result on ${game} is compared with the value`, () =>
    visit(pageOf(game), (page) => assertSays(page, "#result", ...patterns)));
}

test("a value outside a result for every n is called a contradiction", () => {
  const [proof] = proofsIn(pageOf("-n 11 -H P3 -F P4"));
  const [known] = proof.about.known;
  const words = comparison(proof, { ...known, result: { ...known.result, range: "every-n" } });
  assert.match(words, /gives 16, but the true value is 2 more. This contradicts/);
});

test("a certificate of several games offers each", () =>
  visit(explored(join(ROOT, "tests/fixtures/certificates-v1/least-n.cert")), async (page) => {
    await assertSays(page, "header", /1 to 5.*Maker wins/);
    await page.getByLabel("The game").selectOption({ index: 3 });
    await page.reload();
    await assertSays(page, "header", /1 to 4.*Breaker wins/);
    assert.equal((await marked(page, "open")).length, 4);
  }));

test("labels stay text", async () => {
  const names = ["<b id=x>a</b>", "</script><i id=x>", "&amp; <!--", "é猫"];
  const listed = { version: 1, cells: names, targets: [names.slice(0, 2), [names[0], names[2]]] };
  const edges = names.slice(1).map((name) => `"${names[0]}","${name}"`);
  for (const [path, labels] of [
    [pageOf("--game", fileWith(JSON.stringify(listed))), "#play .board .cell"],
    [pageOf("-H P3 --host", fileWith(`source,target\n${edges.join("\n")}`)), "#play .board title"],
  ]) {
    await visit(path, async (page) => {
      await page.locator("#shapes .card").first().click();
      await press(page, "End");
      await followCase(page);
      await page.click("#steps summary");
      assert.deepEqual((await page.locator(labels).allTextContents()).sort(), names.toSorted());
      assert.ok((await page.textContent("#replay .log"))?.includes(names[0]));
      assert.equal(await page.locator("#x").count(), 0);
    });
  }
});
