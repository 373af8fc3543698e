// Checks what the page would say of a game, without a browser.

import assert from "node:assert/strict";

import { claimedBy } from "../src/game/cells.js";
import { opponent } from "../src/game/rules.js";
import { casesOf, isSecured } from "../src/strategy/cases.js";
import { Match, seededRandom } from "../src/strategy/match.js";
import { caseWords } from "../src/words/cases.js";
import { reasonFor } from "../src/words/reasons.js";
import { rulebook } from "../src/words/rulebook.js";
import { standing } from "../src/words/standing.js";
import { headline, resultWords } from "../src/words/verdicts.js";
import { isKept } from "./support.js";

/** @import { Proof } from "../src/strategy/proof.js" */

/** @param {string[]} texts */
function assertPlain(...texts) {
  for (const text of texts) {
    assert.notEqual(text, "");
    assert.doesNotMatch(text, /undefined|NaN|null|false|Infinity|\[object| {2}| [.,]/);
    assert.doesNotMatch(text, /\b(zone|core|plan|refutation|target)s?\b/i);
  }
}

/** Follows random cases of each strategy to the end. They cover every move, and keep the bound.
 * @param {Proof} proof */
export function assertTold(proof) {
  const { rules } = proof;
  const random = seededRandom(3);
  const texts = rulebook(rules).map(([, prose]) =>
    prose.map((piece) => (typeof piece === "string" ? piece : piece.tex)),
  );
  assertPlain(headline(proof), resultWords(proof), ...texts.map((pieces) => pieces.join("")));
  for (const side of proof.sides) {
    let match = Match.start(proof, [side]).playTurn(side);
    while (!isSecured(match, side)) {
      assert.equal(match.mover, opponent(side));
      const work = casesOf(match, side);
      let step = work.next();
      while (!step.done) step = work.next();
      const cases = step.value;
      const found = cases[random(cases.length)];
      if (cases.every(({ options }) => options.every(({ moves }) => moves.length === 1))) {
        const covered = cases.reduce((cells, other) => cells | other.covered, 0n);
        assert.equal(covered, claimedBy(rules.legalMoves(match.state)));
      }
      const { condition, answer } = caseWords(match, side, found);
      assertPlain(condition, answer, ...standing(match));
      match = found.options[random(found.options.length)].after;
    }
    const end = match.playOut();
    assert.ok(isKept(proof, side, rules.result(end.state)));
    assertPlain(...standing(end));
    for (const ply of end.plies().filter(({ move }) => move !== null)) {
      const { effect, purpose } = reasonFor(ply);
      assertPlain(effect, ...(purpose ? [purpose] : []));
    }
  }
}
