import Cbcheck.Game

/-! What the checker returns, what that means, and how it is printed. This file imports only the
definition of the game, so nothing in the checker can change how it reads. -/

/-- The game with the same graphs and bias on the empty Kₙ. -/
def Game.on (g : Game) (n : Nat) (first : Player) : Game :=
  { g with n, first, host := none, red := [], blue := [] }

/-- A bound for every n, with the fraction `p / q` as its leading coefficient. -/
inductive Rate where
  | atLeast (p q C : Nat)
  | atMost (p q : Nat)

/-- Whoever starts, the value is at least (p / q)(n - √(Cn)), or at most (p / q) n. -/
def Rate.Holds (g : Game) : Rate → Prop
  | .atLeast p q C => ∀ n first r, C * n < (r + 1) * (r + 1) → p * (n - r) ≤ q * (g.on n first).value
  | .atMost p q => ∀ n first, q * (g.on n first).value ≤ p * n

structure Bounds where
  game : Game
  lower : Nat
  upper : Option Nat
  rates : List Rate

/-- The value of the game is at least `lower`, and at most `upper` if there is one. Each of
the `rates` holds. -/
def Bounds.Hold (bounds : Bounds) : Prop :=
  bounds.lower ≤ bounds.game.value ∧ (∀ k, bounds.upper = some k → bounds.game.value ≤ k) ∧
    ∀ rate ∈ bounds.rates, rate.Holds bounds.game

/-- Whenever `check` accepts a file, all the bounds that it returns hold. -/
def Sound (check : ByteArray → Except String (List Bounds)) : Prop :=
  ∀ file results, check file = .ok results → ∀ bounds ∈ results, bounds.Hold

def showGraph (G : Graph) : String :=
  if G.isEmpty then "none" else " ".intercalate (G.map fun e => s!"{e.low}-{e.high}")

def showFamily (name : String) (family : List Graph) : List String :=
  if family.isEmpty then [s!"{name}: none"] else family.map fun G => s!"{name}: {showGraph G}"

def showGame (g : Game) : List String :=
  let host := match g.host with
    | none => "complete"
    | some host => showGraph host
  let first := match g.first with
    | .constructor => "Constructor"
    | .blocker => "Blocker"
  [s!"Constructor-Blocker on {g.n} vertices", s!"host: {host}"] ++
  showFamily "H" g.count ++ showFamily "F" g.forbid ++
  [s!"{first} first, bias 1:{g.bias}",
    s!"Constructor starts with: {showGraph g.red}", s!"Blocker starts with: {showGraph g.blue}"]

def showValue (lower : Nat) : Option Nat → String
  | none => s!"value >= {lower}"
  | some upper => if lower = upper then s!"value = {lower}" else s!"{lower} <= value <= {upper}"

def showRate : Rate → String
  | .atLeast p q C => s!"for every n, whoever starts: value >= {p}/{q} * (n - sqrt({C} * n))"
  | .atMost p q => s!"for every n, whoever starts: value <= {p}/{q} * n"

/-- On no vertices there is nothing to say but the rates. -/
def showBounds (bounds : Bounds) : List String :=
  let g := bounds.game
  (if g.n = 0 ∧ !bounds.rates.isEmpty then
    "Constructor-Blocker on n vertices" :: showFamily "H" g.count ++ showFamily "F" g.forbid ++
      [s!"bias 1:{g.bias}"]
  else showGame g ++ [showValue bounds.lower bounds.upper]) ++ bounds.rates.map showRate

def usage : String := "Usage: cbcheck FILE\nChecks a plain proof, which `cbsolve unfold` writes."

/-- The program: reads a file, calls `check`, and prints what it returns. -/
def program (check : ByteArray → Except String (List Bounds)) : List String → IO UInt32
  | ["-h"] | ["--help"] => do IO.println usage; return 0
  | [path] => do
    match ← (IO.FS.readBinFile path).toBaseIO with
    | .error cause => IO.eprintln s!"error: cannot read {path}: {cause}"; return 2
    | .ok file =>
      match check file with
      | .error flaw => IO.eprintln s!"error: {path}: {flaw}"; return 1
      | .ok results =>
        for bounds in results do
          (showBounds bounds).forM IO.println
        return 0
  | _ => do IO.eprintln usage; return 2
