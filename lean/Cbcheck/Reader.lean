import Cbcheck.Checker.Twins

/-! The words of a plain proof. Nothing here needs a proof: the checker reports the game that it
has read, and each rule checks whatever it is given. -/

structure Cursor where
  file : ByteArray
  /-- Where the next line starts. -/
  offset : Nat := 0
  line : Nat := 0
  /-- What is left of this line. -/
  words : List String := []

abbrev Reader := EStateM String Cursor

instance : MonadLift (Except String) Reader := ⟨MonadExcept.ofExcept⟩

/-- The largest board. -/
def mostVertices : Nat := 1000

/-- A word as a message shows it. -/
def shown (word : String) : String := (String.ofList (word.toList.take 40)).quote

namespace Reader

/-- Moves to the next line that has words, and says whether there is one. -/
def advance : Reader Bool := do
  let { file, offset, line, words } ← get
  if let extra :: _ := words then throw s!"the line goes on with {shown extra}"
  let mut line := line + 1
  let mut words := #[]
  let mut word := ""
  for place in [offset:file.size + 1] do
    let byte := if place < file.size then Char.ofUInt8 (file.get! place) else '\n'
    if !byte.isWhitespace then
      word := word.push byte
      continue
    if !word.isEmpty then
      words := words.push word
      word := ""
    if byte = '\n' then
      if !words.isEmpty then
        set ({ file, offset := place + 1, line, words := words.toList } : Cursor)
        return true
      if place < file.size then line := line + 1
  set ({ file, offset := file.size + 1, line } : Cursor)
  return false

def nextLine : Reader Unit := do unless ← advance do throw "the file is cut short"

def word : Reader String := do
  let first :: words := (← get).words | throw "the line is cut short"
  modify ({ · with words })
  return first

def expect (wanted : String) : Reader Unit := do
  let found ← word
  if found ≠ wanted then throw s!"expected {wanted.quote}, not {shown found}"

/-- Starts a line that begins with this word. -/
def lineOf (wanted : String) : Reader Unit := nextLine *> expect wanted

/-- Reads items to the end of the line. -/
def remaining {α : Type} (item : Reader α) : Reader (List α) := do
  let mut items := #[]
  for _ in (← get).words do
    if (← get).words.isEmpty then break
    items := items.push (← item)
  return items.toList

end Reader

namespace Parse

def number (word : String) : Except String Nat :=
  if !word.isEmpty ∧ word.length ≤ 20 ∧ word.all Char.isDigit then
    .ok (word.foldl (fun value digit => 10 * value + (digit.toNat - '0'.toNat)) 0)
  else .error s!"{shown word} is not a number"

def below (bound : Nat) (word : String) : Except String Nat := do
  let value ← number word
  if value < bound then return value else throw s!"{value} is too large here"

def items (word : String) (separator := ',') : List String :=
  if word = "." then [] else (word.split separator).toStringList

/-- `3` or `3:7`. -/
def range (n : Nat) (word : String) : Except String (List Nat) :=
  match (word.split ':').toStringList with
  | [one] => return [← below n one]
  | [first, last] => do
    let first ← below n first
    let last ← below n last
    if last < first then throw s!"the range {shown word} falls"
    return List.range' first (last + 1 - first)
  | _ => throw s!"{shown word} is not a range"

def vertices (n : Nat) (word : String) : Except String (List Nat) :=
  List.flatten <$> (items word).mapM (range n)

def edges (n : Nat) (word : String) : Except String Graph :=
  List.flatten <$> (items word).mapM fun item => do
    let [first, others] := (item.split '-').toStringList | throw s!"{shown item} is not an edge"
    let u ← below n first
    let others ← range n others
    if u ∈ others then throw s!"{shown item} has a loop"
    return others.map (edge u)

def permutation (n : Nat) (word : String) : Except String Relabelling := do
  let images := (← vertices n word).toArray
  let sources := images.zipIdx.foldl (fun sources (image, v) => sources.setIfInBounds image v) images
  if h : sources.size = images.size ∧ ∀ v < images.size,
      sources.getD (images.getD v v) (images.getD v v) = v ∧ images.getD (sources.getD v v) (sources.getD v v) = v then
    return ⟨fun v => images.getD v v, fun v => sources.getD v v,
      fun v => if listed : v < images.size then (h.2 v listed).1 else by simp [listed, h.1],
      fun v => if listed : v < images.size then (h.2 v listed).2 else by simp [listed, h.1]⟩
  else throw s!"{shown word} is not a permutation"

def twins (n : Nat) (word : String) : Except String Twins := do
  let mut heads := #[]
  for group in ← (items word '/').mapM (vertices n) do
    for v in group do
      heads := (heads ++ Array.range' heads.size (v + 1 - heads.size)).setIfInBounds v (group.headD v)
  return ⟨heads⟩

end Parse
