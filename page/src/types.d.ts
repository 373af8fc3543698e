// The page's data, which `src/page/` writes, and the types that its files share.
// `docs/certificates.md` gives the meaning of the steps.

type Side = "red" | "blue";
type BySide<T> = Record<Side, T>;
/** Bit i says whether the set has cell i. */
type Cells = bigint;
/** A set of cells as the text of its number. */
type StatedCells = string;
/** A cell, or null for the end of a turn that may run over. */
type Move = number | null;
/** The image of each cell, under a bijection. */
type CellMap = number[];
type Edge = [number, number];
type StepNumber = number;

type Pattern = Edge[] | "cycles" | "odd-cycles" | "spanning-tree";
type StatedFamily = { sets: number[][] } | { name: string; patterns: Pattern[] };

interface Game {
  text: string;
  rules: string;
  roles: BySide<string>;
  bias: BySide<number>;
  start: BySide<number[]>;
  first: Side;
  rounds: number | null;
  /** The names of the vertices. Empty unless the board is a graph. */
  labels: string[];
  /** The names of the cells, with null for an edge that the host lacks. */
  cells: (string | null)[];
  /** What the targets are, on a board of numbers. */
  numbers: { equation: string; distinct: boolean } | { terms: number } | null;
  targets: StatedFamily;
  forbidden: StatedFamily;
  script: { turns: Side[]; firstMoves: number[]; blueTargets: StatedFamily } | null;
}

/** A published result, and the bounds that it gives for this game. */
interface Published {
  result: {
    source: string;
    range: "every-n" | "large-n" | "asymptotic" | "no-number";
    agrees: boolean | null;
  };
  gives: [lower: number, upper: number | null] | null;
  /** The statement, and then its source in brackets. */
  latex: string;
}

interface About {
  /** As in `g(11, P3, P4)`, if the game has one. */
  notation: string | null;
  lower: number;
  upper: number | null;
  claims: BySide<StepNumber | null>;
  known: Published[];
  /** The graph whose targets a published formula counts. */
  formulaGraph: Edge[] | null;
  game: Game;
}

/** The page's data is a list of these, one for each game of the certificate. */
interface StatedProof {
  about: About;
  steps: Record<StepNumber, Step>;
}

type Clock = { mover: Side; due: number; rounds: number | null } | { time: number };
type Citation = { step: StepNumber; images: number[] };
type Branch = { cell: Move; next: Citation | null };
type Onward = { link: StepNumber; step: StepNumber };

interface Steps {
  position: {
    red: StatedCells;
    blue: StatedCells;
    free: StatedCells;
    clock: Clock;
    /** Red scores at least `bound`, or Blue holds him to at most `bound`. */
    side: Side;
    bound: number;
    reason:
      | { by: "settled" }
      | { by: "moves"; symmetries: number[][]; branches: Branch[] }
      | { by: "same"; next: Citation }
      | { by: "plans"; link: StepNumber; plans: StepNumber[] }
      | ({ by: "refutation" } & Onward)
      | { by: "relevance plans"; plans: StepNumber[] }
      | { by: "relevance refutation"; step: StepNumber };
  };
  arena: { red: StatedCells; open: StatedCells; rounds: number | null };
  link: { from: StepNumber; cell: number | null; images: number[]; to: StepNumber };
  plan: {
    arena: StepNumber;
    zone: StatedCells;
    least: number;
    reason:
      | { by: "move"; link: StepNumber; plans: StepNumber[] }
      | { by: "free zone" }
      | ({ by: "image" } & Citation)
      | { by: "waiting"; claims: number; plans: StepNumber[] };
  };
  refutation: {
    arena: StepNumber;
    core: StatedCells;
    most: number;
    reason:
      | { by: "moves"; answers: { link: StepNumber; step: StepNumber | null }[] }
      | ({ by: "image" } & Citation)
      | { by: "ceiling"; step: StepNumber };
  };
  ceiling: {
    arena: StepNumber;
    most: number;
    reason: { by: "few targets" } | { by: "fork"; moves: Onward[]; rest: Onward | null };
  };
  "relevance plan": {
    needs: StatedCells;
    zone: StatedCells;
    least: number;
    cell: number | null;
    plans: StepNumber[];
  };
  "relevance refutation": {
    core: StatedCells;
    zone: StatedCells;
    most: number;
    reason:
      | { by: "replies"; steps: StepNumber[] }
      | { by: "pairing"; pairs: [number, number][] }
      | { by: "potential" };
  };
  automorphism: { images: number[] };
  "relevance image": { step: StepNumber; automorphism: StepNumber };
}
type Step = { [K in keyof Steps]: Steps[K] & { kind: K } }[keyof Steps];

/** A position. A cell in none of the sets is out of the game. */
interface State {
  red: Cells;
  blue: Cells;
  free: Cells;
  clock: Clock;
}

/** A step, seen in other labels. The map takes those to the step's own. */
interface View {
  step: StepNumber;
  map: CellMap;
}

/** What a move rests on. */
type Ground =
  | "position"
  | "plan"
  | "free zone"
  | "core"
  | "pairing"
  | "potential"
  | "parity"
  | "settled"
  | "spare";

interface Choice {
  move: Move;
  ground: Ground;
  view?: View;
  /** With the view's step and the scored cells in its labels, this fixes the rest of the play. */
  memory?: string;
  next: Strategy;
}

/** One side's play from some moment on. It never changes, so a move can be taken back. */
interface Strategy {
  /** The side's own move. */
  choose(state: State): Choice;
  /** The strategy after the other side's legal move in this position. */
  answer(state: State, move: Move): Strategy;
}

/** How a cell is drawn. Each is a class of `board.css`. */
type Role =
  | Side
  | `${"threat" | "option"}-${Side}`
  | ("open" | "illegal" | "zone" | "pair" | "latest" | "won" | "breach" | "chosen" | "pointed");
/** Later layers cover earlier ones. */
type Layers = [Role, Cells][];

/** Is shown members of a family until it answers true. */
type Visit = (member: Cells) => boolean;
/** Shows the members through a cell whose other cells are in a fixed set. True if it was stopped. */
type Search = (cell: number, visit: Visit) => boolean;

/** Words, among which formulas stand as TeX. */
type Prose = (string | { tex: string })[];

/** A place in a side's strategy, by the opponent's moves that lead there. */
type Line = { side: Side; moves: Move[] };
/** A game to step through, and how many of its moves are on the board. */
type Recording = { title: string; moves: Move[]; shown: number };
/** What one entry of the browser's history shows. */
type Place = { game: number; line?: Line; recording?: Recording };
/** Shows a section, with this change of place. The browser's Back returns from there. */
type Go = (section: "strategy" | "replay", change: Partial<Place>) => void;
