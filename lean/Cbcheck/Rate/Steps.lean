import Std.Data.HashMap
import Cbcheck.Bounds
import Cbcheck.Rate.Gadget
import Cbcheck.Rate.Invariant
import Cbcheck.Steps

/-! Reads a gadget or an invariant, and gives what it proves for every n. -/

open Reader

variable {g : Game} (referee : Referee g)

/-- The most vertices of a gadget, a state or an excluded graph. -/
def mostLabels : Nat := 64

def readOrder : Reader Nat := do Parse.below (mostLabels + 1) (← word)

def readGraph : Reader Graph := do Parse.edges mostLabels (← word)

def readPair : Reader Edge := do
  let [m] ← readGraph | throw "a move is one edge"
  return m

def readPositive : Reader { k // 0 < k } := do
  let k ← number
  return ⟨k, (← require (0 < k) "a number is 0").down⟩

def readCitation {α : Type} (earlier : Array α) : Reader (Relabelling × α) := do
  let π ← Parse.permutation mostLabels (← word)
  let some item := earlier[(← readPositive).1 - 1]? | throw "there is no such earlier line"
  return (π, item)

/-- A line with a count, and that many lines. Each sees those before it. -/
def readLines {α : Type} (heading : String) (item : Array α → Reader α) : Reader (Array α) := do
  let mut items := #[]
  for _ in [0:← lineOf heading *> number] do
    items := items.push (← nextLine *> item items)
  return items

def requireConnected (family : List Graph) : Checked (PLift (∀ H ∈ family, Connected H)) := do
  let ⟨all⟩ ← require (∀ H ∈ family, isConnected H) "a pattern is not connected"
  return ⟨fun H mem => isConnected_sound (all H mem)⟩

def Game.IsPlain (g : Game) : Prop := g.host = none ∧ g.red = [] ∧ g.blue = []

instance : Decidable g.IsPlain := by unfold Game.IsPlain; infer_instance

/-- The rest of a line `gadget`, and its stages. Also gives a bound on this game's own board. -/
def readGadget : Reader ({ rate : Rate // rate.Holds g } × { k // k ≤ g.value }) := do
  let (p, ⟨q, pos⟩, ⟨density, dense⟩) := (← number, ← readPositive, ← readPositive)
  let y : Yield := ⟨p, q, density⟩
  let ⟨plain⟩ ← require (g.IsPlain ∧ 0 < g.bias) "a gadget needs an empty complete board"
  let ⟨connected⟩ ← requireConnected g.forbid
  let stages : Array (Stage y g) ← readLines "stages" fun earlier => do
    let (size, red, zone, spare) := (← readOrder, ← readGraph, Table.of (← readGraph), ← number)
    match ← word with
    | "score" => Stage.finished referee connected size red zone spare
    | "move" => Stage.byMove size red zone spare (← readPair) (← remaining (readCitation earlier))
    | rule => unknownRule rule
  let some ⟨0, [], _, k + 1, start⟩ := stages.back? | throw "the last stage is not the start"
  let lost := ((List.range (g.n + 1)).filter fun N =>
    N * N ≤ 2 * k * (g.bias + g.bias * (density * (g.n - N))) + k * N).getLastD 0
  let ⟨loses⟩ ← require (y.Loses g.bias k g.n lost) "too many vertices are lost"
  return (⟨.atLeast p q (2 * k * (g.bias * density)), fun n first _ root =>
      Yield.Finishes.le_value (g := g.on n first) start ⟨rfl, rfl, rfl⟩ referee.forbid_proper
        (Yield.loses_root (y := y) (Nat.mul_pos plain.2 dense) root)⟩,
    ⟨(p * (g.n - lost) + (q - 1)) / q, (Nat.div_le_iff_le_mul_add_pred pos).2
      (Nat.add_le_add_right (start.le_value plain.1 referee.forbid_proper loses) _)⟩)

def readLarge (size p q : Nat) : Reader (PLift (g.LargeAtMost size p q)) := do
  let most ← number
  let rooted ← match ← word with
    | "total" => pure false
    | "rooted" => pure true
    | rule => unknownRule rule
  let s : Sparsity := ⟨size, most, rooted⟩
  let order := if rooted then least (g.count.map (vertices · |>.length)) else size + 1
  let ⟨fits⟩ ← require (0 < order ∧ q * most ≤ p * order ∧
    if s.rooted then ∀ H ∈ g.count, order ≤ (vertices H).length else order ≤ size + 1)
    "large components may have too many copies"
  let excluded : Array (Excluded s g) ← readLines "excluded" fun earlier => do
    let (n, K) := (← readOrder, ← readGraph)
    let ⟨within⟩ ← require (∀ e ∈ K, e.high < n) "an edge leaves the graph"
    let cited := remaining (readCitation earlier)
    let ⟨holds⟩ ← match ← word with
      | "grow" => liftM (Excluded.byGrowth referee (← cited) n K)
      | "copy" => liftM (Excluded.byCopy referee (← cited) n K)
      | "path" => do let m ← readPair; liftM (Excluded.byPath referee (← cited) n K m.low m.high)
      | rule => unknownRule rule
    return ⟨n, K, within, holds⟩
  let some ⟨n, [], _, holds⟩ := excluded.back? | throw "the last excluded graph has an edge"
  let ⟨bare⟩ ← require (n = s.rooted.toNat) "the last excluded graph has too many vertices"
  return ⟨Sparsity.Excludes.largeAtMost (s := s) (bare ▸ holds) fits.1 fits.2.2 fits.2.1⟩

def State.answers (states : Array State) (s : State) : Option (Relabelling × { t // t ∈ states }) → Bool
  | none => referee.rejects s.red
  | some (π, ⟨t, _⟩) => t.size = s.size ∧ π.Permutes s.size ∧ (∀ e ∈ s.red, e.map π.fore ∈ t.red) ∧
    (∀ e ∈ t.red, e.map π.back ∈ s.red) ∧ (s.owed referee t π).length ≤ g.bias

theorem State.answers_sound {referee : Referee g} {states : Array State} {s : State} {answer}
    (h : s.answers referee states answer) : s.Answered referee states.toList :=
  match answer with
  | none => .inl h
  | some (π, ⟨t, mem⟩) => .inr ⟨t, by simpa, π, of_decide_eq_true h⟩

theorem exists_index {α : Type} {xs : List α} {x : α} (mem : x ∈ xs) : ∃ i, (x, i) ∈ xs.zipIdx 1 := by
  rw [← List.zipIdx_map_fst 1 xs] at mem
  obtain ⟨⟨_, i⟩, listed, rfl⟩ := List.mem_map.1 mem
  exact ⟨i, listed⟩

/-- The rest of a line `invariant`, and its three lists. Also gives a bound on this game's own board. -/
def readInvariant : Reader ({ rate : Rate // rate.Holds g } × { k // g.value ≤ k }) := do
  let (p, ⟨q, pos⟩, size) := (← number, ← readPositive, ← readOrder)
  let ⟨plain⟩ ← require g.IsPlain "an invariant needs an empty complete board"
  let ⟨connected⟩ ← requireConnected g.count
  let ⟨large⟩ ← readLarge referee size p q
  let states : Array State ← readLines "states" fun _ => return ⟨← readOrder, ← readGraph, ← readGraph⟩
  let ⟨small⟩ ← require (∀ s ∈ states.toList, q * referee.score s.red ≤ p * s.size) "a state has too many copies"
  let ⟨start⟩ ← require (∃ s ∈ states.toList, s.size = 1 ∧ s.red = []) "no state is the single vertex"
  let citable := states.attach
  let numbered := states.toList.zipIdx 1
  let answers := Std.HashMap.ofList (← readLines "answers" fun _ =>
    return ((← number, ← number, ← readPair), ← readCitation citable)).toList
  let ⟨inside⟩ ← requireAll numbered
    (fun (s, i) => s.free.all fun m => (s.play m).answers referee states answers[(i, 0, m)]?)
    fun (_, i) => s!"a move inside state {i} has no answer"
  let ⟨between⟩ ← requireAll numbered (fun (s, i) => numbered.all fun (t, j) => size < s.size + t.size ||
    (List.range s.size).all fun u => (List.range t.size).all fun v =>
      ((s.beside t).play (edge u (s.size + v))).answers referee states answers[(i, j, edge u (s.size + v))]?)
    fun (_, i) => s!"a move from state {i} to another has no answer"
  have inv : Invariant referee size states.toList := ⟨start,
    fun s hs m mem => (exists_index hs).elim fun _ hs =>
      State.answers_sound (List.all_eq_true.1 (inside _ hs) m mem),
    fun s hs t ht fits u hu v hv => (exists_index hs).elim fun _ hs => (exists_index ht).elim fun _ ht => by
      have := List.all_eq_true.1 (between _ hs) _ ht
      simp only [Bool.or_eq_true, decide_eq_true_eq, List.all_eq_true, List.mem_range] at this
      exact State.answers_sound (this.resolve_left (by omega) u hu v hv)⟩
  have holds : (Rate.atMost p q).Holds g := fun n first => inv.value_le connected large small
    (((g.on n first).le_value_iff_clique rfl rfl rfl referee.forbid_proper _).1 (Nat.le_refl _))
  return (⟨_, holds⟩, ⟨p * g.n / q, (Nat.le_div_iff_mul_le pos).2 (Nat.mul_comm .. ▸ inv.value_le connected large small
    ((g.le_value_iff_clique plain.1 plain.2.1 plain.2.2 referee.forbid_proper _).1 (Nat.le_refl _)))⟩)
