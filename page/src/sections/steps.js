// For those who ask: the steps of the certificate itself, with their zones and cores.

import { aside, batched, button, html } from "../drawing/dom.js";
import { stillBoard } from "../drawing/figure.js";
import { legend } from "../drawing/marks.js";
import { foldedPicture } from "../drawing/pictures.js";
import { certain } from "../game/cells.js";
import { accountOf, firstTelling } from "../words/accounts.js";
import { cellWord, plural, targetNoun } from "../words/names.js";

/** @import { Rules } from "../game/rules.js" */
/** @import { Proof } from "../strategy/proof.js" */
/** @import { Account, CitedCase } from "../words/accounts.js" */

/** @param {Rules} rules @returns {[string, string][]} */
function glossary(rules) {
  const { red, blue } = rules.game.roles;
  const [cells, targets] = [plural(cellWord(rules)), plural(targetNoun(rules))];
  return [
    ["Position", "One position and a bound that holds in it."],
    [
      "Plan, zone",
      `A way for ${red} to go on that uses only the ${cells} of its zone. It works whatever ${blue} holds outside the zone, so it stands for many positions.`,
    ],
    [
      "Refutation, core",
      `A way for ${blue} to stop him that needs only the ${cells} of its core to be hers. If it has a zone, he must hold nothing of that.`,
    ],
    ["Ceiling", `The most that ${red} could add if ${blue} never moved.`],
    [
      "Potential",
      `The Erdős–Selfridge sum over the ${targets} that he can still complete. One that lacks m ${cells} counts 1/${1 + rules.game.bias.blue} to the power m. She can keep his gain to that sum.`,
    ],
    ["Image", "The same step with the vertices renamed."],
  ];
}

export class StepViewer {
  /** @type {View[]} The steps from the claim to the one that is shown. */
  #trail = [];

  /** @param {Proof} proof */
  constructor(proof) {
    this.proof = proof;
    this.folds = html("input", { type: "checkbox" });
    this.folds.addEventListener("change", () => this.#draw());
    const folding = html(
      "label",
      {},
      this.folds,
      " Fold twins: draw vertices that are joined alike as one disc, such as ×3. A loop joins them to each other.",
    );
    const terms = glossary(proof.rules).flatMap(([term, meaning]) => [
      html("dt", {}, term),
      html("dd", {}, meaning),
    ]);
    this.body = html("div", { class: "step-body" });
    this.node = html(
      "details",
      { id: "steps" },
      html("summary", {}, "For specialists: the step of the computer proof behind this move"),
      html(
        "p",
        {},
        "The cases above are unfolded from numbered steps, which a separate checker has confirmed.",
      ),
      html("dl", { class: "terms" }, ...terms),
      proof.rules.vertices > 0 ? folding : "",
      this.body,
    );
    this.node.addEventListener("toggle", () => this.#draw());
  }

  /** @param {Side} side @param {View} [view] a step of that side's strategy, if not the first */
  show(side, view) {
    const claim = firstTelling(this.proof, certain(this.proof.claim(side)));
    this.#trail = view && view.step !== claim.step ? [claim, view] : [claim];
    this.#draw();
  }

  /** @param {View[]} trail */
  #follow(trail) {
    this.#trail = trail;
    this.#draw();
    this.body.scrollIntoView();
  }

  #draw() {
    if (!this.node.open) return;
    const trail = this.#trail;
    const view = trail[trail.length - 1];
    const account = accountOf(this.proof, view);
    const crumbs = trail.slice(0, -1).flatMap(({ step }, at) => {
      const back = () => this.#follow(trail.slice(0, at + 1));
      return [button({ class: "link" }, back, at === 0 ? "first step" : `step ${step}`), " › "];
    });
    const text = html(
      "div",
      {},
      html("h3", {}, `${account.title}, step ${view.step}`),
      html("p", {}, account.claim),
      html("p", {}, account.reason),
      this.#legend(account),
      aside("What no longer matters is left out."),
    );
    this.body.replaceChildren(
      aside(...crumbs, crumbs.length ? "here" : "first step"),
      html("div", { class: "step" }, this.#picture(account), text),
      batched("cards", 12, account.cases(), (next) => this.#card(next)),
    );
  }

  /** @param {Account} account */
  #picture({ layers }) {
    return (this.folds.checked ? foldedPicture : stillBoard)(this.proof.rules, layers);
  }

  /** @param {CitedCase} next */
  #card({ label, view: cited }) {
    if (!cited) return html("div", { class: "card" }, html("b", {}, label));
    const view = firstTelling(this.proof, cited);
    const account = accountOf(this.proof, view);
    const follow = () => this.#follow([...this.#trail, view]);
    const name = html("span", {}, `${account.title}, step ${view.step}`);
    return button({ class: "card" }, follow, html("b", {}, label), this.#picture(account), name);
  }

  /** @param {Account} account */
  #legend({ title, layers }) {
    const { rules } = this.proof;
    const { roles } = rules.game;
    return legend(rules, layers, {
      red: rules.bansUnion && rules.countsUnion ? "claimed" : `${roles.red}'s`,
      blue: title === "Refutation" ? "the core" : `${roles.blue}'s`,
      open: "still in play",
      zone: "the zone",
      pair: "paired",
      latest: "the move",
    });
  }
}
