// Looking up the steps of a proof, and following their citations through the relabellings.

import { certain, inverse, pullBack, range, relabelled } from "../game/cells.js";
import { Catalogue } from "../game/components.js";
import { Rules, SIDES } from "../game/rules.js";

export class Proof {
  /** @param {StatedProof} stated */
  constructor({ about, steps }) {
    this.about = about;
    this.steps = steps;
    this.rules = new Rules(about.game);
    /** The sides that have a strategy. */
    this.sides = SIDES.filter((side) => about.claims[side] !== null);
    /** The result that each of those is sure of. */
    this.bounds = { red: about.lower, blue: about.upper ?? Infinity };
    this.catalogue = new Catalogue();
    this.identity = range(about.game.cells.length);
  }

  /** @template {keyof Steps} K @param {K} kind @param {StepNumber} number @returns {Steps[K]} */
  get(kind, number) {
    const step = this.steps[number];
    return /** @type {Steps[K]} */ (
      /** @type {unknown} */ (certain(step.kind === kind ? step : null))
    );
  }

  /** The step that bounds the value for this side, if there is one.
   * @param {Side} side @returns {View | undefined} */
  claim(side) {
    const step = this.about.claims[side];
    return step === null ? undefined : { step, map: this.identity };
  }

  /** A position, as the rules see it: some never ask who holds a cell, or which cells Blue holds.
   * @param {StepNumber} number @returns {State} */
  state(number) {
    const { red, blue, free, clock } = this.get("position", number);
    const { rules } = this;
    const state = { red: BigInt(red), blue: BigInt(blue), free: BigInt(free), clock };
    if (rules.bansUnion && rules.countsUnion) state.red |= state.blue;
    const keepsBlue = rules.isStrong || rules.isOwnBan || (rules.bansUnion && !rules.countsUnion);
    return keepsBlue ? state : { ...state, blue: 0n };
  }

  /** The map into a link's second arena, from one into its first.
   * @param {CellMap} map @param {StepNumber} link */
  across(map, link) {
    return relabelled(map, this.get("link", link).images);
  }

  /** A link's move, in the labels that the map starts from.
   * @param {CellMap} map @param {StepNumber} link */
  moveOf(map, link) {
    return map.indexOf(certain(this.get("link", link).cell));
  }

  /** The targets that a link's move completes. @param {StepNumber} number */
  gain(number) {
    const { from, cell } = this.get("link", number);
    const red = BigInt(this.get("arena", from).red);
    return cell === null ? 0 : this.rules.targets.through(red, cell).length;
  }

  /** The lemma that this one is an image of, or else itself. @param {View} view @returns {View} */
  original(view) {
    const step = this.steps[view.step];
    if (step.kind === "relevance image") {
      const back = inverse(this.get("automorphism", step.automorphism).images);
      return this.original({ step: step.step, map: view.map.map((cell) => back[cell]) });
    }
    if (!("reason" in step) || step.reason.by !== "image") return view;
    const map = relabelled(view.map, inverse(step.reason.images));
    return this.original({ step: step.reason.step, map });
  }

  /** The cells that a refutation needs Blue to hold. @param {View} view */
  core({ step, map }) {
    const lemma = this.steps[step];
    return pullBack(map, certain("core" in lemma ? lemma.core : null));
  }
}
