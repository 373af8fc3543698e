/-!
# The Constructor-Blocker game

This file defines the value of the game of Patkós, Stojaković and Vizer (arXiv:2203.14707), with a
bias, a host and a start position. It imports nothing, and is written to be read, not to be fast.

In Lean, `xs.map f` applies `f` to each item of a list, `xs.flatMap f` joins the lists that result,
`xs.filter p` keeps the items that satisfy `p`, and `x :: xs` puts `x` in front of `xs`.
-/

/-- An unordered pair of vertices. Vertices are numbers. -/
structure Edge where
  low : Nat
  high : Nat
  ordered : low ≤ high
deriving DecidableEq

/-- The edge between `u` and `v`. -/
def edge (u v : Nat) : Edge := ⟨min u v, max u v, by omega⟩

/-- The edge that results when the vertices are renamed by `f`. -/
def Edge.map (f : Nat → Nat) (e : Edge) : Edge := edge (f e.low) (f e.high)

/-- A graph is a list of edges, so it has no isolated vertices. -/
abbrev Graph := List Edge

/-- The ends of the edges of `G`, each once. -/
def vertices (G : Graph) : List Nat := (G.flatMap fun e => [e.low, e.high]).eraseDups

/-- The complete graph on the vertices `0, ..., n - 1`. -/
def complete (n : Nat) : Graph :=
  (List.range n).flatMap fun v => (List.range v).map fun u => edge u v

/-- Every subset of the edges of a graph. -/
def subgraphs : Graph → List Graph
  | [] => [[]]
  | e :: rest => subgraphs rest ++ (subgraphs rest).map fun S => e :: S

/-- Every one-to-one map from the first list into the second. -/
def injections : List Nat → List Nat → List (Nat → Nat)
  | [], _ => [id]
  | x :: xs, ys => ys.flatMap fun y =>
    (injections xs (ys.filter fun z => z ≠ y)).map fun f v => if v = x then y else f v

/-- Whether some one-to-one renaming of the vertices of `H` gives exactly the edges of `S`. -/
def isomorphic (H S : Graph) : Bool :=
  (injections (vertices H) (vertices S)).any fun f =>
    let image := H.map (Edge.map f)
    (∀ e ∈ image, e ∈ S) ∧ (∀ e ∈ S, e ∈ image)

/-- The number of subgraphs of `G`, induced or not, that are isomorphic to a member of `family`. -/
def copies (family : List Graph) (G : Graph) : Nat :=
  (subgraphs G).countP fun S => family.any fun H => isomorphic H S

inductive Player where
  | constructor
  | blocker

structure Game where
  /-- The board is the complete graph on `n` vertices... -/
  n : Nat
  /-- ...or, if there is a host, those of its edges that the host has. -/
  host : Option Graph
  /-- Constructor scores the copies of these graphs. Usually there is one, H. -/
  count : List Graph
  /-- He may never hold a copy of one of these. Usually there is one, F. -/
  forbid : List Graph
  /-- In a turn he claims one edge, and Blocker claims this many. -/
  bias : Nat
  first : Player
  /-- His edges at the start. -/
  red : Graph
  /-- Her edges at the start. -/
  blue : Graph

def Game.board (g : Game) : Graph :=
  match g.host with
  | none => complete g.n
  | some host => (complete g.n).filter fun e => e ∈ host

/-- The greatest and the least item of a list. Neither is used on an empty list below. -/
def greatest (scores : List Nat) : Nat := scores.max?.getD 0
def least (scores : List Nat) : Nat := scores.min?.getD 0

/-- The final score under best play, if Constructor holds `red`, nobody holds the `left` edges of
`free`, and Blocker makes `due` claims before his next. Nobody may pass. The game ends when the
player to move cannot. -/
def Game.play (g : Game) (left due : Nat) (red free : Graph) : Nat :=
  match left, due with
  | 0, _ => copies g.count red
  | left + 1, 0 =>
    let legal := free.filter fun e => copies g.forbid (e :: red) = 0
    if legal = [] then copies g.count red
    else greatest (legal.map fun e => g.play left g.bias (e :: red) (free.erase e))
  | left + 1, due + 1 =>
    least (free.map fun e => g.play left due red (free.erase e))

/-- The value of the game. With no host, no start position, bias 1 and Constructor first, this is
g(n, H, F). -/
def Game.value (g : Game) : Nat :=
  let red := g.board.filter fun e => e ∈ g.red
  let free := g.board.filter fun e => e ∉ g.red ∧ e ∉ g.blue
  match g.first with
  | .constructor => g.play free.length 0 red free
  | .blocker => g.play free.length g.bias red free
