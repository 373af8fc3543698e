// Reads the data, puts the sections together, and keeps them in step with the browser's history.

import { html } from "./drawing/dom.js";
import { certain } from "./game/cells.js";
import { SIDES } from "./game/rules.js";
import { Gallery } from "./sections/gallery.js";
import { masthead, rulesSection } from "./sections/introduction.js";
import { Playing } from "./sections/playing.js";
import { Reading } from "./sections/reading.js";
import { Replay, sampleRecording } from "./sections/replay.js";
import { resultSection } from "./sections/summary.js";
import { Match } from "./strategy/match.js";
import { Proof } from "./strategy/proof.js";

/** @type {StatedProof[]} */
const statedProofs = JSON.parse(certain(document.getElementById("data")?.textContent));
const sections = certain(document.querySelector("main"));
const SECTION_NAMES = ["Rules", "Result", "Replay", "Strategy", "Play", "Shapes"];
const gameMenu = html(
  "select",
  { "aria-label": "The game" },
  ...statedProofs.map(({ about }) => html("option", {}, about.game.text)),
);

/** @param {number} game */
function present(game) {
  const proof = new Proof(statedProofs[game]);
  const sample = Match.start(proof, SIDES).playOut();
  const reading = new Reading(proof, go);
  const replay = new Replay(proof, go, (recording) =>
    history.replaceState((place = { ...place, recording }), ""),
  );
  const gallery = new Gallery(proof, go);
  const links = SECTION_NAMES.map((name) => html("a", { href: `#${name.toLowerCase()}` }, name));
  sections.replaceChildren(
    masthead(proof),
    html("nav", {}, ...links),
    rulesSection(proof),
    resultSection(sample, go),
    replay.node,
    reading.node,
    new Playing(proof, go).node,
    gallery.node,
  );
  return { proof, sample, reading, replay, gallery };
}

/** Redraws what differs from the place that is shown. @param {Place} next */
function arrive(next) {
  const game = Math.min(next.game, statedProofs.length - 1);
  const isNew = !shownGame || game !== place.game;
  if (isNew) [shownGame?.gallery, shownGame?.reading].forEach((busy) => busy?.stop());
  const { proof, sample, reading, replay } = (shownGame = isNew
    ? present(game)
    : certain(shownGame));
  const differs = (/** @type {keyof Place} */ key) =>
    isNew || JSON.stringify(next[key]) !== JSON.stringify(place[key]);
  const line =
    next.line && proof.claim(next.line.side) ? next.line : { side: proof.sides[0], moves: [] };
  if (differs("line")) reading.show(line);
  if (differs("recording")) replay.show(next.recording ?? sampleRecording(sample));
  gameMenu.selectedIndex = game;
  place = { ...next, game };
  history.replaceState(place, "");
}

/** @param {"strategy" | "replay"} target @param {Partial<Place>} change */
function go(target, change) {
  const { reading, replay } = certain(shownGame);
  history.pushState(place, "");
  arrive({ ...place, ...change });
  const { node } = target === "strategy" ? reading.scene : replay;
  node.tabIndex = -1;
  node.focus({ preventScroll: true });
  node.scrollIntoView();
}

/** @type {Place} */
let place = { game: statedProofs.length - 1 };
/** @type {ReturnType<typeof present> | undefined} */
let shownGame;

gameMenu.addEventListener("change", () => {
  history.pushState(place, "");
  arrive({ game: gameMenu.selectedIndex });
});
// An entry that a link to a section has made has no place yet.
addEventListener("popstate", ({ state }) => arrive(state ?? place));
if (statedProofs.length > 1)
  sections.before(
    html("label", { class: "menu" }, `This page has ${statedProofs.length} games. `, gameMenu),
  );
arrive(history.state ?? place);
