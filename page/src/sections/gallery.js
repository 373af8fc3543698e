// The section that lists the final shapes.

import { aside, batched, button, html, inSlices, section, switcher } from "../drawing/dom.js";
import { stillBoard } from "../drawing/figure.js";
import { matchLayers } from "../drawing/marks.js";
import { captionedShape } from "../drawing/pictures.js";
import { opponent } from "../game/rules.js";
import { ShapeSearch } from "../strategy/shapes.js";
import { PRONOUNS, capital, counted, setName, shapeName } from "../words/names.js";
import { outcome } from "../words/standing.js";

/** @import { Proof } from "../strategy/proof.js" */
/** @import { Shape } from "../strategy/shapes.js" */

/** The search pauses after this long. */
const STINT_MS = 4000;

export class Gallery {
  /** @type {Partial<BySide<ShapeSearch>>} */
  #searches = {};
  #stop = () => {};

  /** @param {Proof} proof @param {Go} go */
  constructor(proof, go) {
    this.proof = proof;
    this.go = go;
    this.sides = switcher(
      proof.sides.map((side) => [side, `With ${proof.rules.game.roles[side]}'s strategy`]),
      (side) => this.#search(side),
    );
    this.body = html("div");
    this.node = section("shapes", "How games can end", this.sides.node, this.body);
    this.#search(proof.sides[0]);
  }

  stop() {
    this.#stop();
  }

  /** @param {Side} side */
  #search(side) {
    const search = (this.#searches[side] ??= new ShapeSearch(this.proof, side));
    const stintEnd = performance.now() + STINT_MS;
    function advance() {
      if (!search.isFinished) search.advance();
      return search.isFinished || (performance.now() > stintEnd && search.hasShapes);
    }
    this.stop();
    this.#stop = inSlices(advance, () => this.#show(search));
    this.sides.press(side);
    this.body.replaceChildren(aside("Playing through the strategy…"));
  }

  /** @param {ShapeSearch} search */
  #show(search) {
    const { rules } = this.proof;
    const { side, goal, isComplete, isFinished } = search;
    const shapes = search.shapes();
    const owner = rules.countsUnion ? "the players hold together" : `${rules.game.roles.red} holds`;
    const moment =
      goal < Infinity
        ? `when the score reaches ${goal} (a last claim may take it past that)`
        : "at the end";
    const upTo = rules.vertices > 0 ? ", up to isomorphism" : "";
    const extent = isComplete
      ? `No other can occur, whatever ${rules.game.roles[opponent(side)]} does.`
      : "Not every game has been tried, so others may occur.";
    const text = `${rules.game.roles[side]} follows ${PRONOUNS[side].his} strategy. What ${owner} ${moment}${upTo}: ${counted(shapes.length, "shape")}. ${extent} Choose one to step through a game that ends so. `;
    const further = isFinished
      ? ""
      : button({ class: "link" }, () => this.#search(side), "Search further");
    const list = batched("cards", 12, shapes, (shape) => this.#card(side, shape));
    this.body.replaceChildren(html("p", {}, text, further), list);
  }

  /** @param {Side} side @param {Shape} shape */
  #card(side, { parts, match }) {
    const { rules } = this.proof;
    const cells = rules.scored(match.state);
    const name = rules.vertices > 0 ? shapeName(parts) : setName(rules, cells);
    const title = `${rules.game.roles[side]} follows ${PRONOUNS[side].his} strategy, in a game that ends with: ${name}.`;
    const replay = () =>
      this.go("replay", { recording: { title, moves: match.moves(), shown: 0 } });
    const result = rules.hasScore ? "" : html("span", {}, capital(outcome(rules, match.state)));
    const [shape, ...caption] = captionedShape(this.proof, cells);
    const picture = rules.vertices > 0 ? shape : stillBoard(rules, matchLayers(match));
    return button({ class: "card" }, replay, picture, ...caption, result);
  }
}
