import Cbcheck.Rate.Steps
import Cbcheck.Rules.Count

/-! Reads a whole plain proof: for each game its statement, its steps and its claims. -/

open Reader

abbrev Proved := { bounds : Bounds // bounds.Hold }

def readHeading : Reader Unit := do
  lineOf "cbsolve" *> expect "plain" *> expect "proof"
  let version ← number
  if version ∉ [1, 2] then
    throw s!"the proof has version {version}, and this checker reads versions 1 and 2"

/-- Whether the line `rules maker-breaker` comes first. The cursor is at a game's first word. -/
def readRules : Reader Bool := do
  if (← get).words.head? ≠ some "rules" then return false
  expect "rules" *> expect "maker-breaker" *> nextLine
  return true

/-- Writes a line to standard error, where the next one will overwrite it. As a function,
`dbgTrace` only calls its second argument. -/
def showProgress (line : String) : Reader Unit := fun cursor =>
  dbgTrace s!"{line}\x1b[K\x1b[A" fun _ => .ok () cursor

def Cursor.percent (cursor : Cursor) : Nat := 100 * cursor.offset / (cursor.file.size + 1)

/-- The statement of a game. The cursor is at its first word. -/
def readGame : Reader Game := do
  expect "game"
  let (n, labels) ← match ← word with
    | "all" => pure (0, mostLabels)
    | n => (fun n => (n, n)) <$> Parse.below (mostVertices + 1) n
  lineOf "host"
  let host ← match ← word with
    | "complete" => pure none
    | edges => some <$> Parse.edges n edges
  let pattern : Reader Graph := do
    let H ← Parse.edges labels (← word)
    if H.isEmpty then throw "a pattern has no edge"
    return H
  let count ← lineOf "count" *> remaining pattern
  let forbid ← lineOf "forbid" *> remaining pattern
  let bias ← lineOf "bias" *> number
  if bias = 0 then throw "the bias is 0"
  let first : Player ← match ← lineOf "first" *> word with
    | "constructor" => pure .constructor
    | "blocker" => pure .blocker
    | other => throw s!"{shown other} is neither constructor nor blocker"
  let start (colour : String) (taken : Graph) : Reader Graph := do
    let edges ← Parse.edges n (← lineOf colour *> word)
    if edges.any fun e => e ∈ taken || host.any (e ∉ ·) then throw s!"a {colour} edge is taken, or not in the host"
    return edges
  let red ← start "red" []
  return { n, host, count, forbid, bias, first, red, blue := ← start "blue" red }

/-- The steps and claims, through the line `end`. -/
def readArgument (isWatched isMakerBreaker : Bool) (g : Game) : Reader Proved := do
  let ⟨proper⟩ ← require ([] ∉ g.count ∧ [] ∉ g.forbid) "a pattern has no edge"
  let referee : Referee g := ⟨.new _, .new _, proper.1, proper.2⟩
  let mut facts : Facts g := ⟨#[]⟩
  let mut lower : { k // k ≤ g.value } := ⟨0, Nat.zero_le _⟩
  let mut upper : Option { k // g.value ≤ k } := none
  let mut rates : List { rate : Rate // rate.Holds g } := []
  for _ in [0:(← get).file.size] do
    let before := (← get).percent
    nextLine
    if isWatched && (← get).percent != before then showProgress s!"checking: {(← get).percent}%"
    match ← word with
    | "end" => break
    | "at-least" =>
      let k ← number
      let ⟨holds⟩ ← (← facts.plan).claim k
      if lower.1 < k then lower := ⟨k, holds⟩
    | "at-most" =>
      let k ← number
      let ⟨holds⟩ ← (← facts.refutation).claim k
      if upper.all (k < ·.1) then upper := some ⟨k, holds⟩
    | "denied" =>
      let ⟨zero⟩ ← referee.byCount
      upper := some ⟨0, Nat.le_of_eq zero⟩
    | "gadget" =>
      let (rate, k) ← readGadget referee
      rates := rates ++ [rate]
      if lower.1 < k.1 then lower := k
    | "invariant" =>
      let (rate, k) ← readInvariant referee
      rates := rates ++ [rate]
      if upper.all (k.1 < ·.1) then upper := some k
    | label =>
      let next := facts.steps.size + 1
      if label ≠ toString next then throw s!"expected step {next}, not {shown label}"
      let fact ← readStep referee facts
      facts := ⟨facts.steps.push fact⟩
  return ⟨⟨g, isMakerBreaker, lower.1, upper.map (·.1), rates.map (·.1)⟩, lower.2, fun _ eq =>
    let ⟨k, _, eq⟩ := Option.map_eq_some_iff.1 eq
    eq ▸ k.2, List.forall_mem_map.2 fun rate _ => rate.2⟩

def readProof (isWatched : Bool) : Reader (List Proved) := do
  readHeading
  nextLine
  let mut games := #[]
  for _ in [0:(← get).file.size] do
    games := games.push (← readArgument isWatched (← readRules) (← readGame))
    unless ← advance do break
  if isWatched then showProgress ""
  return games.toList

/-- Runs a reader, and puts the number of the line before an error. -/
def Reader.on {α : Type} (reader : Reader α) (file : ByteArray) : Except String α :=
  let hasByteOrderMark := (file.extract 0 3).data = #[0xEF, 0xBB, 0xBF]
  match reader.run { file, offset := if hasByteOrderMark then 3 else 0 } with
  | .ok result _ => .ok result
  | .error flaw cursor => .error s!"line {cursor.line}: {flaw}"
