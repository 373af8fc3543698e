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

/-- In the Maker-Breaker game on the same board, Maker wins if he can force at least one copy. -/
def Game.MakerWins (g : Game) : Prop := 1 ≤ g.value

structure Bounds where
  game : Game
  /-- Whether the question is only who wins, as in `Game.MakerWins`. -/
  isMakerBreaker : Bool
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

def showGame (g : Game) (builder blocker : String) : List String :=
  let host := match g.host with
    | none => "complete"
    | some host => showGraph host
  let first := match g.first with
    | .constructor => builder
    | .blocker => blocker
  [s!"{builder}-{blocker} on {g.n} vertices", s!"host: {host}"] ++
  showFamily "H" g.count ++ showFamily "F" g.forbid ++
  [s!"{first} first, bias 1:{g.bias}",
    s!"{builder} starts with: {showGraph g.red}", s!"{blocker} starts with: {showGraph g.blue}"]

def showValue (lower : Nat) : Option Nat → String
  | none => s!"value >= {lower}"
  | some upper => if lower = upper then s!"value = {lower}" else s!"{lower} <= value <= {upper}"

def showWinner (lower : Nat) (upper : Option Nat) : String :=
  if 1 ≤ lower then "Maker wins" else if upper = some 0 then "Breaker wins" else "the winner is open"

def showRate : Rate → String
  | .atLeast p q C => s!"for every n, whoever starts: value >= {p}/{q} * (n - sqrt({C} * n))"
  | .atMost p q => s!"for every n, whoever starts: value <= {p}/{q} * n"

/-- On no vertices there is nothing to say but the rates. -/
def showBounds (bounds : Bounds) : List String :=
  let g := bounds.game
  (if g.n = 0 ∧ !bounds.rates.isEmpty then
    "Constructor-Blocker on n vertices" :: showFamily "H" g.count ++ showFamily "F" g.forbid ++
      [s!"bias 1:{g.bias}"]
  else if bounds.isMakerBreaker then
    showGame g "Maker" "Breaker" ++ [showWinner bounds.lower bounds.upper]
  else showGame g "Constructor" "Blocker" ++ [showValue bounds.lower bounds.upper]) ++ bounds.rates.map showRate

def usage : String := "Usage: cbcheck PATH...
Checks plain proofs, which `cbsolve unfold` writes. A folder stands for every .txt file under it."

/-- A checker that is told whether to show its progress. -/
abbrev Checker := Bool → ByteArray → Except String (List Bounds)

def complain (message : String) (code : UInt32) : IO UInt32 := do
  IO.eprintln s!"error: {message}"
  return code

/-- Reads a file, calls `check`, and prints what it returns. Gives the exit code. -/
def checkFile (check : Checker) (path : System.FilePath) : IO UInt32 := do
  match ← (IO.FS.readBinFile path).toBaseIO with
  | .error cause => complain s!"cannot read {path}: {cause}" 2
  | .ok file =>
    if (file.extract 0 2).data = #[0x1F, 0x8B] then
      return ← complain s!"{path} is compressed, as a certificate is, and no plain proof; \
        run `cbsolve unfold {path} -o proof.txt` and check proof.txt" 2
    match check (← (← IO.getStderr).isTty) file with
    | .error flaw => complain s!"{path}: {flaw}" 1
    | .ok results =>
      for bounds in results do
        (showBounds bounds).forM IO.println
      return 0

/-- The plain proofs under a folder, and the certificates there that have none. -/
def proofsIn (folder : System.FilePath) : IO (List System.FilePath) := do
  let files ← (← folder.walkDir).filterM fun path => do
    return path.extension = some "txt" ||
      (path.extension = some "cert" && !(← (path.withExtension "txt").pathExists))
  if files.isEmpty then throw (.userError "it holds no plain proof")
  if files.all (·.extension = some "cert") then
    throw (.userError s!"it holds only certificates; run `cbsolve unfold {folder}` first")
  return files.toList.mergeSort fun a b => a.toString ≤ b.toString

/-- The program. It ends with 0 only if every file is accepted. -/
def program (check : Checker) : List String → IO UInt32
  | [] => do IO.eprintln usage; return 2
  | ["-h"] | ["--help"] => do IO.println usage; return 0
  | paths => do
    let mut files : List System.FilePath := []
    for path in paths.map System.FilePath.mk do
      let listing : IO _ := if ← path.isDir then proofsIn path else pure [path]
      match ← listing.toBaseIO with
      | .error cause => return ← complain s!"cannot check {path}: {cause}" 2
      | .ok found => files := files ++ found
    if let [file] := files then
      if paths = [file.toString] then return ← checkFile check file
    let mut codes := []
    for file in files do
      IO.println s!"{file}:"
      (← IO.getStdout).flush
      codes := (← checkFile check file) :: codes
      IO.println ""
    IO.println s!"Accepted: {codes.count 0} of {codes.length}."
    return if 1 ∈ codes then 1 else if 2 ∈ codes then 2 else 0
