// The top of the page: the result in a line, and the rules with their pictures.

import { aside, batched, html, section } from "../drawing/dom.js";
import { boardGrid, figureOf, stillBoard } from "../drawing/figure.js";
import { claimLayers } from "../drawing/marks.js";
import { formula, typeset } from "../drawing/math.js";
import { partsPicture } from "../drawing/pictures.js";
import { memberCells, setButton, setLists } from "../drawing/sets.js";
import { edge, range, setOf, sizeOf } from "../game/cells.js";
import { Catalogue } from "../game/components.js";
import { cellCount, graphSymbol, patternNoun, shapeName } from "../words/names.js";
import { rulebook } from "../words/rulebook.js";
import { headline, notationTex } from "../words/verdicts.js";

/** @import { Figure } from "../drawing/figure.js" */
/** @import { Rules } from "../game/rules.js" */
/** @import { Proof } from "../strategy/proof.js" */

/** @param {Proof} proof */
export function masthead(proof) {
  const { rules, about } = proof;
  const { roles, numbers, cells } = rules.game;
  const tex = notationTex(about);
  const board = rules.isClique
    ? ["the complete graph ", { tex: `K_{${rules.vertices}}` }]
    : [
        numbers
          ? `the numbers 1 to ${cells.length}`
          : `a ${rules.vertices > 0 ? "graph" : "board"} with ${cellCount(rules, sizeOf(rules.board))}`,
      ];
  return html(
    "header",
    {},
    html(
      "p",
      { class: "kicker" },
      ...typeset([`A game between ${roles.red} and ${roles.blue} on `, ...board]),
    ),
    html("h1", {}, headline(proof)),
    tex ? html("p", { class: "notation" }, formula(tex)) : "",
  );
}

/** @param {Proof} proof */
export function rulesSection({ rules }) {
  const state = rules.start();
  const figure = figureOf(rules);
  const layers = claimLayers(state, ["open", state.free]);
  figure.show(layers);
  const entries = rulebook(rules).flatMap(([title, prose]) => [
    html("dt", {}, title),
    html("dd", {}, ...typeset(prose)),
  ]);
  const board = html("figure", {}, figure.node, html("figcaption", {}, "The board at the start"));
  const families = rules.vertices > 0 ? patternFigures(rules) : listFigures(rules, figure);
  const note =
    rules.vertices > 0
      ? "Any subgraph of such a shape is a copy of it. A copy need not be induced, and copies may overlap."
      : "Point at a set, or tap it, to see it on the board.";
  const text = html(
    "div",
    {},
    html("dl", { class: "terms" }, ...entries),
    html("div", { class: "families" }, ...families),
    families.length > 0 ? aside(note) : "",
  );
  return section("rules", "The rules", html("div", { class: "beside" }, text, board));
}

/** The listed sets, each as a small grid if the board is one. @param {Rules} rules @param {Figure} figure */
function listFigures(rules, figure) {
  /** @param {Cells} set */
  const draw = (set) =>
    boardGrid(rules)
      ? [stillBoard(rules, [["chosen", set]])]
      : memberCells(rules, rules.start(), set);
  return setLists(rules).map(({ title, family }) => {
    const sets = batched("sets", 30, family.listed, (set) =>
      setButton(rules, set, figure, undefined, ...draw(set)),
    );
    return html(
      "div",
      { class: "family" },
      html("h4", {}, `${title} (${family.listed.length})`),
      sets,
    );
  });
}

/** H and F, drawn. @param {Rules} rules */
function patternFigures(rules) {
  const { targets, forbidden } = rules.game;
  const purpose = rules.hasScore ? "Counted" : rules.isAvoidance ? "Loses" : "Wins";
  return [
    ...(rules.isLastMove ? [] : patternFigure(rules, targets, "H", purpose)),
    ...patternFigure(rules, forbidden, "F", "Forbidden"),
  ];
}

/** @param {Rules} rules @param {StatedFamily} family @param {"H" | "F"} letter @param {string} purpose */
function patternFigure({ vertices }, family, letter, purpose) {
  if (!("patterns" in family) || family.patterns.length === 0) return [];
  const catalogue = new Catalogue();
  const partsOf = (/** @type {Edge[]} */ edges) =>
    catalogue.components(setOf(edges.map(([u, v]) => edge(u, v))), Math.max(...edges.flat()) + 1);
  const members = batched("patterns", 6, family.patterns, (pattern) => {
    const examples = (typeof pattern === "string" ? examplesOf(pattern, vertices) : [pattern]).map(
      partsOf,
    );
    const caption =
      typeof pattern === "string"
        ? `any ${patternNoun(pattern, letter)}, such as ${examples.length > 1 ? "these" : "this"}`
        : shapeName(examples[0]).replace(/ \(type \d+\)/g, "");
    return html("figure", {}, partsPicture(examples.flat()), html("figcaption", {}, caption));
  });
  const symbol = graphSymbol(family.name, letter);
  const name =
    family.patterns.length > 1
      ? `${letter}, which is any of these`
      : symbol === letter
        ? letter
        : `${letter} = ${symbol}`;
  return [
    html(
      "div",
      { class: "family", "data-family": letter },
      html("h4", {}, `${purpose}: ${name}`),
      members,
    ),
  ];
}

/** A few members of a family that has too many to draw.
 * @param {Exclude<Pattern, Edge[]>} pattern @param {number} vertices @returns {Edge[][]} */
function examplesOf(pattern, vertices) {
  if (pattern === "spanning-tree")
    return [range(Math.max(vertices - 1, 1)).map((v) => [v >> 1, v + 1])];
  const lengths = pattern === "cycles" ? [3, 4, 5] : [3, 5, 7];
  return lengths.map((length) => range(length).map((v) => [v, (v + 1) % length]));
}
