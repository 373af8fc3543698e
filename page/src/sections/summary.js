// The section that says what is proved and what is published, and how best play begins.

import { aside, button, html, section } from "../drawing/dom.js";
import { stillBoard } from "../drawing/figure.js";
import { claimLayers, matchLayers } from "../drawing/marks.js";
import { typeset } from "../drawing/math.js";
import { captionedShape } from "../drawing/pictures.js";
import { claimedBy, edge, setOf } from "../game/cells.js";
import { capital } from "../words/names.js";
import { outcome, standing } from "../words/standing.js";
import { comparison, resultWords, statementOf } from "../words/verdicts.js";
import { sampleRecording, sampleWords } from "./replay.js";
import { moveEntry } from "./scene.js";

/** @import { Match } from "../strategy/match.js" */
/** @import { Proof } from "../strategy/proof.js" */

const OPENING_MOVES = 3;
/** @type {Prose} */
const NOTATION = [
  " On ",
  { tex: "n" },
  " vertices the value is written ",
  { tex: "g(n,H,F)" },
  ".",
];

/** @param {Match} end of the sample game @param {Go} go */
export function resultSection(end, go) {
  const { proof } = end;
  const text = html(
    "div",
    {},
    html("p", {}, resultWords(proof), ...typeset(proof.about.notation ? NOTATION : [])),
    aside(
      "The proof is a case analysis, found by computer and confirmed by a separate checker. The comments on this page describe what each move does; they are not the proof.",
    ),
    ...proof.about.known.map((known) => publishedNote(proof, known)),
  );
  const shapes = html("div", { class: "cards" }, formulaCard(proof), sampleCard(end, go));
  return section(
    "result",
    "The result",
    html("div", { class: "beside" }, text, shapes),
    ...opening(end, go),
  );
}

/** @param {Proof} proof @param {Published} known */
function publishedNote(proof, known) {
  return html(
    "div",
    { class: "known" },
    html("h4", {}, `Known result: ${known.result.source}`),
    html("p", { class: "statement" }, ...typeset(statementOf(known))),
    html("p", {}, comparison(proof, known)),
  );
}

/** @param {Proof} proof */
function formulaCard(proof) {
  const edges = proof.about.formulaGraph;
  if (!edges?.length) return "";
  const shape = captionedShape(proof, setOf(edges.map(([u, v]) => edge(u, v))));
  return html(
    "div",
    { class: "card", id: "formula" },
    html("span", {}, "The formula counts"),
    ...shape,
  );
}

/** @param {Match} end @param {Go} go */
function sampleCard(end, go) {
  const { proof, state } = end;
  const { rules } = proof;
  const caption = html(
    "span",
    {},
    proof.bounds.red === proof.bounds.blue && proof.sides.length === 2
      ? "Best play can end in"
      : "A game can end in",
  );
  const content =
    rules.hasScore && rules.vertices > 0
      ? captionedShape(proof, rules.scored(state))
      : [stillBoard(rules, matchLayers(end)), html("b", {}, capital(outcome(rules, state)))];
  return button(
    { class: "card", id: "sample" },
    () => go("replay", { recording: sampleRecording(end) }),
    caption,
    ...content,
  );
}

/** @param {Match} end @param {Go} go */
function opening(end, go) {
  const { proof } = end;
  const plies = end.plies().slice(0, OPENING_MOVES);
  if (plies.length === 0) return [html("p", {}, standing(end).join(" "))];
  const moves = plies.map((ply) => {
    const layers = claimLayers(
      ply.after,
      ["open", ply.after.free],
      ["latest", claimedBy([ply.move])],
    );
    return html(
      "div",
      {},
      stillBoard(proof.rules, layers),
      html("ol", { class: "log whole" }, moveEntry(ply, go)),
    );
  });
  const rest = () => go("replay", { recording: sampleRecording(end, plies.length) });
  return [
    html("h3", {}, "The first moves, and why"),
    html(
      "p",
      {},
      sampleWords(proof),
      " ",
      button({ class: "link" }, rest, "Step through the rest"),
    ),
    html("div", { id: "opening" }, ...moves),
  ];
}
