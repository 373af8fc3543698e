// The page's rules and strategies, without a browser.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { accountOf, firstTelling } from "../src/words/accounts.js";
import { certain, range } from "../src/game/cells.js";
import { Catalogue } from "../src/game/components.js";
import { Match, seededRandom } from "../src/strategy/match.js";
import { shapeName } from "../src/words/names.js";
import { SIDES } from "../src/game/rules.js";
import { ShapeSearch } from "../src/strategy/shapes.js";
import { spareMove } from "../src/strategy/tactics.js";
import { assertTold } from "./telling.js";
import { LARGER_GAMES, smallGame } from "./games.js";
import { ROOT, explored, isKept, pageOf, proofsIn } from "./support.js";

/** @import { Proof } from "../src/strategy/proof.js" */

const SMALL_GAMES = Number(process.env.CBSOLVE_PAGE_GAMES ?? 100);
/** The kinds of step, with their reasons, that the tested proofs have held. */
const kindsMet = new Set();

/** Plays the proof against each move that `opponent` lists, and shows each game that is over.
 * @param {Match} match @param {(match: Match) => Move[]} opponent @param {(end: Match) => void} see */
function playAll(match, opponent, see) {
  if (!match.mover) return see(match);
  const { choice, proof, state } = match;
  if (choice) assert.ok(proof.rules.isLegal(state, choice.move), "the proof's move is legal");
  for (const move of choice ? [choice.move] : opponent(match)) {
    playAll(match.play(move), opponent, see);
  }
}

/** @param {Match} match */
const everyMove = ({ proof, state }) => proof.rules.legalMoves(state);

/** @param {Proof} proof @param {(match: Match) => Move[]} opponent @param {number} times */
function assertUnbeaten(proof, opponent, times = 1) {
  const { rules, about, steps } = proof;
  for (const side of proof.sides) {
    const start = Match.start(proof, [side]);
    for (let game = 0; game < times; game++) {
      playAll(start, opponent, (end) => {
        if (isKept(proof, side, rules.result(end.state))) return;
        const moves = end.plies().map(({ move }) => move);
        assert.fail(`${side} is beaten by the cells ${moves} in ${JSON.stringify(about.game)}`);
      });
    }
  }
  for (const step of Object.values(steps)) {
    kindsMet.add("reason" in step ? `${step.kind}: ${step.reason.by}` : step.kind);
  }
  assertReadable(proof);
  assertTold(proof);
}

/** Every step that a reader can reach has an account. @param {Proof} proof */
function assertReadable(proof) {
  const views = new Map(proof.sides.map((side) => [-1 - SIDES.indexOf(side), proof.claim(side)]));
  for (const view of views.values()) {
    const { claim, reason, cases } = accountOf(proof, firstTelling(proof, certain(view)));
    const cited = cases();
    const text = [claim, reason, ...cited.map(({ label }) => label)].join(" ");
    assert.doesNotMatch(text, /undefined|NaN|null|off the board/);
    for (const { view } of cited) if (view && !views.has(view.step)) views.set(view.step, view);
  }
}

test("no opponent at all beats the bound of a small game", () => {
  for (const seed of range(SMALL_GAMES)) {
    assertUnbeaten(proofsIn(pageOf(smallGame(seed)))[0], everyMove);
  }
});

/** Half of the moves are greedy, since blind ones seldom press a strategy. @param {number} seed */
function randomOpponent(seed) {
  const random = seededRandom(seed);
  return (/** @type {Match} */ match) => {
    const moves = everyMove(match);
    return [random(2) ? moves[random(moves.length)] : spareMove(match.proof.rules, match.state)];
  };
}

for (const game of LARGER_GAMES) {
  test(`random opponents never beat the value of ${game}`, () => {
    const [proof] = proofsIn(pageOf(game));
    assertUnbeaten(proof, randomOpponent(1), 100);
    if (proof.sides.length === 2) {
      const end = Match.start(proof, SIDES).playOut();
      assert.equal(proof.rules.result(end.state), proof.about.lower);
    }
  });
}

test("the certificates of version 1 can be played", () => {
  const folder = join(ROOT, "tests/fixtures/certificates-v1");
  const names = readdirSync(folder).filter((name) => name.endsWith(".cert"));
  const proofs = names.flatMap((name) => proofsIn(explored(join(folder, name))));
  assert.ok(proofs.length > names.length);
  for (const proof of proofs) assertUnbeaten(proof, randomOpponent(2), 30);
});

test("those proofs held every kind of step", () => {
  const reasons = {
    position: [
      "moves",
      "plans",
      "refutation",
      "same",
      "settled",
      "relevance plans",
      "relevance refutation",
    ],
    plan: ["move", "free zone", "image", "waiting"],
    refutation: ["moves", "image", "ceiling"],
    ceiling: ["few targets", "fork"],
    "relevance refutation": ["replies", "pairing", "potential"],
  };
  const kinds = Object.entries(reasons).flatMap(([kind, all]) => all.map((by) => `${kind}: ${by}`));
  const others = ["arena", "link", "relevance plan", "automorphism", "relevance image"];
  assert.deepEqual([...kindsMet].sort(), [...kinds, ...others].sort());
});

test("a complete list of shapes is what all plays give", () => {
  for (const [game, side] of /** @type {const} */ ([
    ["-n 6 -H P3 -F P4", "red"],
    ["-n 6 -H K2 -F S3 --rounds 4", "red"],
    ["-n 5 -H P3", "red"],
    ["-n 5 -H P3 -F C4", "blue"],
    ["-n 5 -H P3 -F C4 --bias 2:1", "blue"],
    ["-n 5 -H K2 -F C4 --rules saturation", "blue"],
  ])) {
    const [proof] = proofsIn(pageOf(game));
    const { rules } = proof;
    const search = new ShapeSearch(proof, side);
    while (!search.isFinished) search.advance();
    assert.ok(search.isComplete);

    const catalogue = new Catalogue();
    const shapeOf = (/** @type {Match} */ { state }) =>
      String(catalogue.components(rules.scored(state), rules.vertices).map(({ id }) => id));
    const expected = new Set();
    playAll(Match.start(proof, [side]), everyMove, (end) => {
      const earlier = end.plies().map(({ before }) => before);
      expected.add(shapeOf(earlier.find(({ state }) => rules.result(state) >= search.goal) ?? end));
    });
    const listed = search.shapes().map(({ match }) => shapeOf(match));
    assert.deepEqual(listed.sort(), [...expected].sort(), game);
  }
});

test("the 1,024 graphs on five vertices are 34 shapes, with 34 names", () => {
  const catalogue = new Catalogue();
  const graphs = range(1024).map((cells) => catalogue.components(BigInt(cells), 5));
  assert.equal(new Set(graphs.map((parts) => String(parts.map(({ id }) => id)))).size, 34);
  const names = [...new Set(graphs.map(shapeName))];
  assert.equal(names.length, 34);
  assert.deepEqual(names.filter((name) => !name.startsWith("graph")).sort(), [
    "2 × edge",
    "clique on 4 vertices",
    "clique on 5 vertices",
    "complete bipartite graph on 2 and 3 vertices",
    "cycle on 4 vertices",
    "cycle on 5 vertices",
    "diamond",
    "double star with 2 and 1 leaves",
    "edge",
    "no edges",
    "path on 3 vertices",
    "path on 3 vertices + edge",
    "path on 4 vertices",
    "path on 5 vertices",
    "star with 3 leaves",
    "star with 4 leaves",
    "triangle",
    "triangle + edge",
    "triangle with a pendant edge",
  ]);
});
