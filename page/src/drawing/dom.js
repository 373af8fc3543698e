// Making elements. A string always becomes text, never markup.

/** @typedef {Record<string, string | number>} Attributes */
/** @typedef {Node | string} Content */

/** @template {Element} E @param {E} node @param {Attributes} attributes @param {Content[]} content */
function filled(node, attributes, content) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...content);
  return node;
}

/** @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag @param {Attributes} attributes @param {Content[]} content */
export const html = (tag, attributes = {}, ...content) =>
  filled(document.createElement(tag), attributes, content);

/** @param {string} tag @param {Attributes} attributes @param {Content[]} content */
export const mathml = (tag, attributes = {}, ...content) =>
  filled(document.createElementNS("http://www.w3.org/1998/Math/MathML", tag), attributes, content);

/** @template {keyof SVGElementTagNameMap} K
 * @param {K} tag @param {Attributes} attributes @param {Content[]} content */
export const svg = (tag, attributes = {}, ...content) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, content);

/** @param {Attributes} attributes @param {(event: MouseEvent) => void} action
 * @param {Content[]} content */
export function button(attributes, action, ...content) {
  const node = html("button", { type: "button", ...attributes }, ...content);
  node.addEventListener("click", action);
  return node;
}

/** Makes a part of a drawing work as a button for the keyboard.
 * @param {HTMLElement | SVGElement} node @param {() => void} action */
export function onKey(node, action) {
  node.setAttribute("role", "button");
  node.tabIndex = 0;
  node.addEventListener("keydown", (event) => {
    if (!(event instanceof KeyboardEvent) || !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    action();
  });
}

/** @param {string} id @param {string} title @param {Content[]} content */
export const section = (id, title, ...content) =>
  html("section", { id }, html("h2", {}, title), ...content);

/** Keeps a line from breaking inside the name of an edge. @param {string} text */
export const unbroken = (text) =>
  text
    .split(/(\b\w{1,3}–\w{1,3}\b)/)
    .map((piece, at) => (at % 2 ? html("span", { class: "unbroken" }, piece) : piece));

/** @param {Content[]} content */
export const aside = (...content) => html("p", { class: "quiet" }, ...content);

/** Buttons of which one is pressed, if there is a choice. `press` shows which.
 * @template {string} K @param {[K, string][]} options @param {(key: K) => void} choose */
export function switcher(options, choose) {
  const buttons = options.map(([key, text]) => button({}, () => choose(key), text));
  const press = (/** @type {K} */ key) =>
    buttons.forEach((node, at) => node.setAttribute("aria-pressed", `${options[at][0] === key}`));
  return {
    node: html("div", { class: "switcher" }, ...(buttons.length > 1 ? buttons : [])),
    press,
  };
}

/** Shows a long list a few items at a time.
 * @template T @param {string} classes @param {number} batch @param {T[]} items
 * @param {(item: T) => Node} draw */
export function batched(classes, batch, items, draw) {
  const list = html("div", { class: classes });
  const more = button({ class: "link" }, extend);
  function extend() {
    list.append(...items.slice(list.children.length, list.children.length + batch).map(draw));
    more.textContent = `Show more (${items.length - list.children.length} left)`;
    more.hidden = list.children.length === items.length;
  }
  extend();
  return html("div", {}, list, more);
}

/** Does long work in slices, so that the page stays responsive. Returns a way to stop it.
 * @param {() => boolean} advance true once there is no more to do @param {() => void} finish */
export function inSlices(advance, finish) {
  const SLICE_MS = 25;
  function slice() {
    const end = performance.now() + SLICE_MS;
    while (performance.now() < end) if (advance()) return finish();
    timer = setTimeout(slice);
  }
  let timer = setTimeout(slice);
  return () => clearTimeout(timer);
}
