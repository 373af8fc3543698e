import Cbcheck.Checker.Family
import Cbcheck.Theory.Potential
import Cbcheck.Theory.Restart

/-! What every rule needs: the game made ready, and arenas.

Each kind of statement is a structure that holds its own proof, so a rule can return one only if it
is true. -/

/-- A result, or why the line is refused. -/
abbrev Checked := Except String

@[macro_inline] def require (p : Prop) [Decidable p] (flaw : String) : Checked (PLift p) :=
  if h : p then .ok ⟨h⟩ else .error flaw

instance : ToString Edge := ⟨fun e => s!"{e.low}-{e.high}"⟩

/-- As `require` for each item, naming the first that fails. -/
@[inline] def requireAll {α : Type} (xs : List α) (p : α → Bool) (flaw : α → String) :
    Checked (PLift (∀ x ∈ xs, p x)) :=
  match h : xs.find? fun x => !p x with
  | some x => .error (flaw x)
  | none => .ok ⟨by simpa using h⟩

structure Referee (g : Game) where
  count : Family g.count
  forbid : Family g.forbid
  count_proper : [] ∉ g.count
  forbid_proper : [] ∉ g.forbid

namespace Referee

variable {g : Game} (referee : Referee g) {R : Table} {e : Edge}

/-- Whether adding `e` completes a forbidden graph. -/
def bars (R : Table) (e : Edge) : Bool := referee.forbid.occurs (R.add e) e

variable {referee}

theorem bars_sound (h : referee.bars R e) : ¬ g.Legal fun x => x ∈ R ∨ x = e := fun legal =>
  let ⟨T, copy, _⟩ := Family.occurs_iff.1 h
  legal T (copy.mono (by simp))

theorem bars_complete (h : ¬ referee.bars R e) (legal : g.Legal (· ∈ R)) :
    g.Legal fun x => x ∈ R ∨ x = e := fun T copy => by
  by_cases through : T e
  · exact h (Family.occurs_iff.2 ⟨T, copy.mono (by simp), through⟩)
  · exact legal T (copy.mono (by grind))

variable (referee)

/-- Red's graph with `e`, if he may have it. -/
def claim (R : Table) (e : Edge) : Option Table :=
  if e ∈ R then some R else
  let more := R.add e
  if referee.forbid.occurs more e then none else some more

def admits (R : Table) : Graph → Bool
  | [] => true
  | e :: es => !referee.bars R e && admits (R.add e) es

variable {referee}

theorem admits_sound {es : Graph} (h : referee.admits R es) (legal : g.Legal (· ∈ R)) :
    g.Legal fun e => e ∈ R ∨ e ∈ es := by
  induction es generalizing R with
  | nil => simpa
  | cons e es ih =>
    simp only [admits, Bool.and_eq_true, Bool.not_eq_true'] at h
    exact (ih h.2 ((bars_complete (referee := referee) (e := e) (by simp [h.1]) legal).mono (by simp))).mono
      (by grind)

theorem claim_passes {T : Edges} (legal : g.Legal fun e => e ∈ R ∨ T e) :
    Family.Passes referee.claim R T := by
  refine ⟨fun X => ∀ e ∈ X, e ∈ R ∨ T e, by grind, fun X inside m mem => ?_⟩
  have : ¬ referee.bars X m := fun h => bars_sound h (legal.mono (by grind))
  by_cases held : m ∈ X
  · exact ⟨X, if_pos held, inside⟩
  · exact ⟨X.add m, (if_neg held).trans (if_neg this), by grind⟩

end Referee

/-- Red holds `red`, and may claim only edges of `free`. -/
structure Arena (g : Game) where
  red : Table
  free : Table
  apart : ∀ e ∈ red, e ∉ free
  legal : g.Legal (· ∈ red)
  /-- The edges that each copy misses, if Red could still complete it. -/
  targets : Thunk { ts // ∀ k, Needs (g.Gains (· ∈ red) k) (· ∈ free) k ts }
  score : Thunk { k // Exactly k (CopyIn g.count (· ∈ red)) }

variable {g : Game}

def Referee.targets (referee : Referee g) (red free : Table) :
    { ts // ∀ k, Needs (g.Gains (· ∈ red) k) (· ∈ free) k ts } :=
  let alive := (referee.count.gather referee.claim red red {} free.edges).toList
  ⟨alive.map fun copy => copy.filter (· ∉ red), fun k => by
    classical
    refine ⟨List.forall_mem_map.2 fun copy mem => ?_, fun S sub gains => ?_⟩
    · have := (Family.gather_sound (Std.HashSet.mem_toList.1 mem)).resolve_left (by simp)
      exact (nodup_of_sorted this.2).filter _
    refine ⟨(alive.filter fun copy => ∀ e ∈ copy, e ∈ red ∨ S e).map _, List.filter_sublist.map _, ?_,
      List.forall_mem_map.2 (by grind)⟩
    rw [List.length_map, ← List.length_map fun (copy : Graph) (e : Edge) => e ∈ copy]
    refine gains.2.le_length fun T new => ?_
    have inside := new.1.2
    obtain ⟨copy, mem, same⟩ := referee.count.gather_complete (G := red) (es := free.edges) (found := {})
      ⟨new.1.mono (by grind), new.2⟩ (referee.claim_passes (R := red) (gains.1.mono (by grind)))
    exact List.mem_map.2 ⟨copy, List.mem_filter.2 ⟨Std.HashSet.mem_toList.2 mem, by grind⟩,
      (Edges.ext same).symm⟩⟩

def Arena.check (referee : Referee g) (red free : Table) : Checked (Arena g) := do
  let ⟨apart⟩ ← require (∀ e ∈ red, e ∉ free) "an edge is both red and free"
  let ⟨admitted⟩ ← require (referee.admits .empty red.edges) "the red edges hold a forbidden graph"
  return {
    red, free, apart
    legal := (Referee.admits_sound admitted fun _ copy => by
      obtain ⟨e, mem⟩ := copy.nonempty referee.forbid_proper
      simpa using copy.2 e mem).mono (by simp)
    targets := .mk fun _ => referee.targets red free
    score := .mk fun _ => ⟨_, (referee.count.count_exact .empty red.edges).congr fun T =>
      ⟨fun new => new.1.mono (by simp),
        fun copy => ⟨copy.mono (by simp), by simpa using copy.nonempty referee.count_proper⟩⟩⟩ }
