// The winning and forbidden sets of a board that is no graph, as they stand in a game.

import { cellsOf, has, isSubset, sizeOf } from "../game/cells.js";
import { threatsOf } from "../game/outlook.js";
import { SIDES } from "../game/rules.js";
import { capital, moveName, plural, sentences, setName, targetNoun } from "../words/names.js";
import { hasOwnTargets } from "../words/rulebook.js";
import { aside, batched, button, html } from "./dom.js";

/** @import { Family } from "../game/family.js" */
/** @import { Rules } from "../game/rules.js" */
/** @import { Match } from "../strategy/match.js" */
/** @import { Figure } from "./figure.js" */

/** The lists that a game has, each with its title and the side that it is for.
 * @param {Rules} rules @returns {{ title: string, family: Family, side?: Side }[]} */
export function setLists(rules) {
  const { roles } = rules.game;
  const noun = plural(targetNoun(rules));
  const targets = hasOwnTargets(rules)
    ? SIDES.map((side) => ({
        title: `${roles[side]}'s ${noun}`,
        family: rules.targetsOf(side),
        side,
      }))
    : [
        {
          title: capital(noun),
          family: rules.targets,
          side: rules.isStrong ? undefined : /** @type {Side} */ ("red"),
        },
      ];
  const forbidden = rules.forbidden.isEmpty
    ? []
    : [{ title: "Forbidden sets", family: rules.forbidden }];
  return [...(rules.isLastMove ? [] : targets), ...forbidden];
}

/** Each list, with the sets that are nearest to whole first.
 * @param {Match} match @param {Figure} figure */
export function setsPanel({ proof: { rules }, state, mover }, figure) {
  const threats = SIDES.flatMap((side) =>
    mover ? [...threatsOf(rules, state, side).values()].flat() : [],
  );
  const lists = setLists(rules).flatMap(({ title, family, side }) => {
    const isForbidden = family === rules.forbidden;
    const owners = side ? [side] : isForbidden && rules.blueOnlyBlocks ? SIDES.slice(0, 1) : SIDES;
    const isShared = isForbidden ? rules.bansUnion : rules.countsUnion;
    const holdings = isShared ? [state.red | state.blue] : owners.map((owner) => state[owner]);
    const entries = family.listed.map((set) => ({
      set,
      missing: holdings.some((held) => isSubset(set, held | state.free))
        ? sizeOf(set & state.free)
        : Infinity,
    }));
    entries.sort((a, b) => Number(a.missing > b.missing) - Number(a.missing < b.missing));
    const open = entries.filter(({ missing }) => missing > 0 && missing < Infinity).length;
    return [
      html("h4", {}, `${title}: ${open} of ${entries.length} still open`),
      batched("sets", 12, entries, ({ set, missing }) => {
        const isThreat = !isForbidden && missing === 1 && threats.includes(set);
        const note =
          missing === Infinity ? "blocked" : isThreat ? "threat" : ["whole", "one short"][missing];
        return setButton(rules, set, figure, note, ...memberCells(rules, state, set));
      }),
    ];
  });
  return html("div", {}, ...lists, aside("Point at a set, or tap it, to see it on the board."));
}

/** A set's cells in their owners' colours. @param {Rules} rules @param {State} state @param {Cells} set */
export const memberCells = (rules, state, set) =>
  cellsOf(set).map((cell) => {
    const role = SIDES.find((side) => has(state[side], cell)) ?? "open";
    return html("span", { class: `cell ${role}` }, moveName(rules, cell));
  });

/** Pointing at it marks the set on the board.
 * @param {Rules} rules @param {Cells} set @param {Figure} figure @param {string | undefined} note
 * @param {Node[]} members */
export function setButton(rules, set, figure, note, ...members) {
  function reveal() {
    figure.point(set);
    figure.node.scrollIntoView({ block: "nearest" });
  }
  const attributes = {
    class: "set",
    "data-note": note ?? "",
    "aria-label": sentences(setName(rules, set), note),
  };
  const node = button(attributes, reveal, ...members, note ? html("small", {}, note) : "");
  for (const event of ["mouseenter", "focus"])
    node.addEventListener(event, () => figure.point(set));
  for (const event of ["mouseleave", "blur"]) node.addEventListener(event, () => figure.point(0n));
  return node;
}
