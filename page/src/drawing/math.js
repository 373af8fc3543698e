// Sets formulas as MathML, from the little TeX that the published results use.

import { certain } from "../game/cells.js";
import { html, mathml } from "./dom.js";

/** @type {Record<string, string>} */
const TEX_SYMBOLS = {
  "\\le": "≤",
  "\\ge": "≥",
  "\\lfloor": "⌊",
  "\\rfloor": "⌋",
  "\\lceil": "⌈",
  "\\rceil": "⌉",
  "\\cdots": "⋯",
  "\\emptyset": "∅",
  "\\Theta": "Θ",
  "\\chi": "χ",
  "*": "·",
  "-": "−",
};

/** @param {Prose} prose */
export const typeset = (prose) =>
  prose.map((piece) => (typeof piece === "string" ? piece : formula(piece.tex)));

/** A line may break after a relation. @param {string} tex */
export function formula(tex) {
  const parts = tex.split(/(?<==|\\le |\\ge )(?=.{12})/).map((part) => {
    const tokens = part.match(/\\mathrm\{\w+\}|\\[a-zA-Z]+|\d+|\S/gu) ?? [];
    return mathml("math", {}, mathRow(tokens));
  });
  return html("span", { class: "formula" }, ...parts);
}

/** Takes the tokens up to the end of a group. @param {string[]} tokens @returns {Element} */
function mathRow(tokens) {
  /** @type {Element[]} */
  const items = [];
  for (let token; (token = tokens.shift()) !== undefined && token !== "}";) {
    if (token === "\\choose") {
      const stack = mathml(
        "mfrac",
        { linethickness: 0 },
        mathml("mrow", {}, ...items),
        mathRow(tokens),
      );
      const row = mathml("mrow", {}, mathml("mo", {}, "("), stack, mathml("mo", {}, ")"));
      return mathml("mstyle", { displaystyle: "true" }, row);
    }
    if (token !== "_" && token !== "^") items.push(mathAtom(token, tokens));
    else {
      const script = mathAtom(certain(tokens.shift()), tokens);
      items.push(mathml(token === "_" ? "msub" : "msup", {}, items.pop() ?? "", script));
    }
  }
  return mathml("mrow", {}, ...items);
}

/** @param {string} token @param {string[]} tokens those after it @returns {Element} */
function mathAtom(token, tokens) {
  if (token === "{") return mathRow(tokens);
  if (token === "\\sqrt") return mathml("msqrt", {}, mathAtom(certain(tokens.shift()), tokens));
  const text = TEX_SYMBOLS[token] ?? token.replace(/\\mathrm|[{}]/g, "");
  if (/^\d/.test(text)) return mathml("mn", {}, text);
  if (/^[\p{L}∅]/u.test(text)) return mathml("mi", {}, text);
  return mathml("mo", text === "/" ? { lspace: 0, rspace: 0 } : { stretchy: "false" }, text);
}
