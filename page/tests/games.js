// The games that the strategies are tested on, as options of `solve`.

import { range } from "../src/game/cells.js";
import { seededRandom } from "../src/strategy/match.js";
import { fileWith } from "./support.js";

/** The triangles of a complete graph as a listed board. @param {number} n */
function triangles(n) {
  const edges = range(n).flatMap((v) => range(v).map((u) => [u, v]));
  const cells = edges.map(([u, v]) => `e${u}${v}`);
  const targets = edges.flatMap(([v, w]) =>
    range(v).map((u) => [`e${u}${v}`, `e${u}${w}`, `e${v}${w}`]),
  );
  return JSON.stringify({ version: 1, cells, targets });
}

/** Too large to try every opponent. Between them they need every kind of lemma. */
export const LARGER_GAMES = [
  "-n 11 -H P3 -F P4",
  "-n 9 -H P4 -F P5",
  "-n 8 -H K3 -F P5 --first blue",
  "-n 8 -H K2 -F S3",
  "-n 7 -H K2 -F K3",
  "-n 8 -H P3 -F P4 --bias 1:2",
  "-n 9 -H P3 -F P4 --bias 1:3 --first blue",
  "-n 9 -H K3 -F P5 --bias 1:2",
  "-n 7 -H P3 -F S4 --bias 1:2",
  "-n 8 -H P3 -F C4 --rounds 4",
  "-n 6 -H K3",
  "-n 6 -H K4 --rules maker-breaker",
  "-n 7 -H K3 --rules maker-breaker --bias 1:2",
  "-n 14 --progression 4",
  "-n 15 --progression 4",
  "-n 21 --equation 7(x-y)=3z --bias 1:2",
  "-n 22 --progression 5 --rules maker-maker",
  "-n 8 -H P8 --rules maker-maker",
  "-n 23 --equation 2(x-y)=11z --rules avoider-enforcer",
  "-n 12 --equation x+y=z --distinct --rules constructor-blocker",
  "-n 16 --progression 3 --rules constructor-blocker",
  `--game ${fileWith(triangles(7))} --rules constructor-blocker`,
  "-n 6 -H K3 --rules avoider-enforcer",
  "-n 6 -H K3 --rules avoider-avoider",
  "-n 6 -H K3 --rules avoider-avoider --first blue",
  "-n 11 --progression 3 --rules avoider-avoider --first blue",
  "-n 7 -H K2 -F K3 --rules saturation",
  "-n 7 -F K3 --rules last-move",
  "-n 7 -H P4 -F P5 --engine search",
  "-n 6 -H P3 -F C4 --bias 2:1",
  "-n 6 -H K3 -F S4 --rules shared-ban",
  "--host petersen -H P4 -F S3 --engine search",
];

const RULES = [
  "constructor-blocker",
  "maker-breaker",
  "saturation",
  "shared-ban",
  "own-ban",
  "last-move",
  "avoider-enforcer",
  "avoider-enforcer-monotone",
  "maker-maker",
  "avoider-avoider",
];
const COUNTED =
  "K2 P3 P4 K3 S3 C4 M2 paw P3,K3 cycles odd-cycles spanning-tree hamilton-path perfect-matching";
const FORBIDDEN = "none none P4 P5 K3 S3 C4 M2 C3,C4 cycles odd-cycles hamilton-cycle";

/** A game of at most ten cells, with any board, rules and turn order. @param {number} seed */
export function smallGame(seed) {
  const random = seededRandom(Math.imul(seed, 0x9e3779b9));
  const pick = (/** @type {string} */ words) => words.split(" ")[random(words.split(" ").length)];
  const cells = range(6 + random(4)).map((cell) => `c${cell}`);
  const set = () => [...new Set(range(2 + random(3)).map(() => pick(cells.join(" "))))].sort();
  const sets = (/** @type {number} */ count) =>
    [...new Set(range(count).map(() => set().join()))].map((text) => text.split(","));

  if (seed % 10 === 9) {
    const times = range(3 + random(cells.length)).map((time) => `t${time}`);
    const [alternates, phase] = [random(2), random(2)];
    const lines = (/** @type {number} */ count) => sets(count).map((set) => set.join(" "));
    const sections = [
      ["#positions", cells.join(" "), "#times", times.join(" "), "#blackturns"],
      times.filter((_, time) => (alternates ? time % 2 === phase : random(2))).join(" "),
      ["#blackwins", ...lines(5), "#whitewins", ...lines(2 * random(2))],
      ["#firstmoves", ...lines(Number(random(3) === 0))],
    ];
    return `--game ${fileWith(sections.flat().join("\n"))}`;
  }

  const rules = RULES[random(2) ? random(2) : random(RULES.length)];
  const mayForbid = RULES.indexOf(rules) <= RULES.indexOf("last-move");
  const patterns = `-H ${pick(COUNTED)} -F ${mayForbid ? pick(FORBIDDEN) : "none"}`;
  const listed = {
    version: 1,
    cells,
    targets: sets(6),
    forbidden: sets(mayForbid ? random(3) : 0),
  };
  const boards = [
    `-n 5 ${patterns}`,
    `-n 5 ${patterns} --red 0-1 --blue ${pick("0-2 1-4")}`,
    `--host ${pick("K3,3 K2,4 bowtie K4 C8")} ${patterns}`,
    `-n ${cells.length} ${pick("--progression=3 --equation=x+y=z --equation=x-y=2z")}`,
    `--game ${fileWith(JSON.stringify(listed))}`,
  ];
  return [
    `${boards[random(boards.length)]} --rules ${rules}`,
    `--bias ${pick("1:1 1:1 1:1 1:2 1:2 2:1 2:2")} --first ${pick("red red blue")}`,
    ...(rules !== "last-move" && random(4) === 0 ? [`--rounds ${1 + random(4)}`] : []),
    ...(random(3) === 0 ? ["--engine search"] : []),
  ].join(" ");
}
