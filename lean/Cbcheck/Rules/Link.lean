import Cbcheck.Rules.Arena

/-! Links: what is left of one arena after a move is the same game as another arena. -/

variable {g : Game}

/-- `π` takes the game on `R` and `A` to that on `R'` and `A'`, leaving out what does not matter. -/
structure Game.Same (g : Game) (π : Relabelling) (R A R' A' : Edges) : Prop where
  inside : ∀ e, A' (e.map π.fore) → A e
  fore : ∀ k S, (∀ e, S e → A e) → g.Gains R k S → g.Gains R' k fun e => A' e ∧ S (e.map π.back)
  back : ∀ k S, (∀ e, S e → A' e) → g.Gains R' k S → g.Gains R k fun e => S (e.map π.fore)

/-- A copy that Red could still complete. -/
def Game.Alive (g : Game) (R A T : Edges) : Prop :=
  NewCopy g.count R (fun e => R e ∨ A e) T ∧ g.Legal fun e => R e ∨ T e

theorem Game.Same.of_cut {π : Relabelling} {R A R' A' : Edges}
    (apart : ∀ e, R e → ¬ A e) (red : ∀ e, R' (e.map π.fore) → R e)
    (free : ∀ e, A' (e.map π.fore) → A e)
    (targets : ∀ T, g.Alive R A T → ∀ e, T e → R' (e.map π.fore) ∨ A' (e.map π.fore))
    (forbidden : ∀ T, CopyIn g.forbid (fun e => R e ∨ A' (e.map π.fore)) T →
      ∀ e, T e → R e → R' (e.map π.fore)) : g.Same π R A R' A' where
  inside := free
  fore k S sub gains := by
    refine Gains.relabel (R := fun e => R' (e.map π.fore)) (S := fun e => A' (e.map π.fore) ∧ S e) π
      ⟨gains.1.mono (by grind), gains.2.mono (Nat.le_refl k) fun T ⟨copy, e, new⟩ => ?_⟩ (by simp) (by simp)
    have inside := copy.2
    have := targets T ⟨⟨copy.mono (by grind), e, new⟩, gains.1.mono (by grind)⟩
    exact ⟨copy.mono (by grind), e, by grind⟩
  back k S sub gains := by
    have gains := gains.relabel (R' := fun e => R' (e.map π.fore)) (S' := fun e => S (e.map π.fore))
      π.symm (by simp [Relabelling.symm]) (by simp [Relabelling.symm])
    refine ⟨fun T copy => ?_, gains.2.mono (Nat.le_refl k) fun T ⟨copy, e, new⟩ => ?_⟩
    · have := forbidden T (copy.mono (by grind))
      exact gains.1 T (copy.mono (by grind))
    · have := copy.2 e
      exact ⟨copy.mono (by grind), e, by grind⟩

/-- Whether no copy that Red could complete in `board` has the edge `e`. -/
def Referee.isDead (referee : Referee g) (red board : Table) (e : Edge) : Bool :=
  match referee.claim red e with
  | none => true
  | some more => (referee.count.through referee.claim more board e).all fun copy => copy.all (· ∈ red)

theorem Referee.isDead_sound {referee : Referee g} {red board : Table} {e : Edge} {A T : Edges}
    (h : referee.isDead red board e) (all : ∀ e, e ∈ red ∨ A e → e ∈ board)
    (alive : g.Alive (· ∈ red) A T) : ¬ T e := fun through => by
  obtain ⟨⟨copy, m, _⟩, legal⟩ := alive
  have : ¬ referee.bars red e := fun h => bars_sound h (legal.mono (by grind))
  obtain ⟨more, claimed, inside⟩ : ∃ more, referee.claim red e = some more ∧ ∀ x ∈ more, x ∈ red ∨ x = e := by
    by_cases held : e ∈ red
    · exact ⟨red, if_pos held, by grind⟩
    · exact ⟨red.add e, (if_neg held).trans (if_neg this), by grind⟩
  obtain ⟨copy, mem, same⟩ := referee.count.through_complete (G := board) (copy.mono (by grind)) through
    (referee.claim_passes (R := more) (legal.mono (by grind)))
  simp only [isDead, claimed, List.all_eq_true, decide_eq_true_eq] at h
  have := h copy mem m
  grind

/-- No copy that Red could complete has one of the `dropped` edges. -/
def Referee.checkDead (referee : Referee g) (red free : Table) (dropped : Graph) :
    Checked (PLift (∀ e ∈ dropped, ∀ T, g.Alive (· ∈ red) (· ∈ free) T → ¬ T e)) := do
  if empty : dropped = [] then return ⟨by simp [empty]⟩ else
  let ⟨twins, keepRed, keepFree⟩ := Twins.find red free
  let board := free.addAll red.edges
  let ⟨dead⟩ ← requireAll (twins.kinds dropped) (referee.isDead red board) fun e =>
    s!"the edge {e} is dropped, but Red could complete a copy through it"
  return ⟨Twins.kinds_sound (twins := twins) (fun v e known T ⟨new, legal⟩ through => by
    have := Twins.keep_sound keepRed v
    have := Twins.keep_sound keepFree v
    refine known (fun x => T (x.map (swap v (twins.head v))))
      ⟨new.relabel (.ofSwap v (twins.head v)) ?_ ?_, legal.relabel (.ofSwap v (twins.head v)) ?_⟩ through <;>
      simp [Relabelling.ofSwap, *])
    fun m kind _ alive => isDead_sound (dead m kind) (by grind) alive⟩

structure Link (g : Game) where
  source : Arena g
  move : Option Edge
  π : Relabelling
  target : Arena g
  gain : Nat
  move_free : ∀ e, move = some e → e ∈ source.free
  legal : g.Legal fun e => e ∈ source.red ∨ move = some e
  gain_exact : Exactly gain (NewCopy g.count (· ∈ source.red) fun e => e ∈ source.red ∨ move = some e)
  same : g.Same π (fun e => e ∈ source.red ∨ move = some e) (fun e => e ∈ source.free ∧ move ≠ some e)
    (· ∈ target.red) (· ∈ target.free)

def Link.check (referee : Referee g) (source : Arena g) (move : Option Edge) (π : Relabelling)
    (target : Arena g) (gain : Nat) : Checked (Link g) := do
  let ⟨isFree⟩ ← require (∀ e ∈ move.toList, e ∈ source.free) "the move is not free"
  let ⟨admitted⟩ ← require (referee.admits source.red move.toList) "the move completes a forbidden graph"
  let ⟨counted⟩ ← require (referee.count.count source.red move.toList = gain)
    "the move completes another number of copies"
  let red := source.red.addAll move.toList
  let free := source.free.removeAll move.toList
  let keptRed := target.red.pull π
  let keptFree := target.free.pull π
  let ⟨redInside⟩ ← require (∀ e ∈ keptRed, e ∈ red) "the second arena has a red edge that the first lacks"
  let ⟨freeInside⟩ ← require (∀ e ∈ keptFree, e ∈ free) "the second arena has a free edge that the first lacks"
  let droppedRed := red.edges.filter (· ∉ keptRed)
  let reach := keptFree.addAll red.edges
  let ⟨harmless⟩ ← requireAll droppedRed (fun e => !referee.forbid.occurs reach e) fun e =>
    s!"the red edge {e} is dropped, but could be part of a forbidden graph"
  let ⟨dead⟩ ← referee.checkDead red free (droppedRed ++ free.edges.filter (· ∉ keptFree))
  have redIs : (fun e => e ∈ source.red ∨ move = some e) = (· ∈ red) := Edges.ext (by simp [red])
  have freeIs : (fun e => e ∈ source.free ∧ move ≠ some e) = (· ∈ free) := Edges.ext (by simp [free])
  have legal : g.Legal fun e => e ∈ source.red ∨ move = some e := by
    simpa using Referee.admits_sound admitted source.legal
  return {
    source, move, π, target, gain, legal
    move_free := by simpa using isFree
    gain_exact := by simpa [counted] using referee.count.count_exact source.red move.toList
    same := by
      rw [redIs, freeIs]
      refine .of_cut ?_ (by simpa [keptRed] using redInside)
        (by simpa [keptFree] using freeInside) (fun T alive e through => ?_) fun T copy e through mem => ?_
      · have := source.apart; simp [red, free]; grind
      · have := alive.1.1.2 e through
        have := fun mem => dead e mem T alive through
        simp [droppedRed, keptRed, keptFree] at this
        grind
      · refine Classical.byContradiction fun dropped => ?_
        have := harmless e (by simp [droppedRed, keptRed, mem, dropped])
        rw [Family.occurs_iff.2 ⟨T, copy.mono (by simp [reach, keptFree]; grind), through⟩] at this
        contradiction }

/-- The goal in the first arena, as it stands after the move. -/
abbrev Link.Goal (link : Link g) (k : Nat) (S : Edges) : Prop :=
  g.Gains (· ∈ link.source.red) k fun e => link.move = some e ∨ S e

variable {link : Link g} {j k : Nat} {S : Edges}

theorem Link.fore (goal : link.Goal k S) (enough : link.gain + j ≤ k)
    (sub : ∀ e, S e → e ∈ link.source.free ∧ link.move ≠ some e) :
    g.Gains (· ∈ link.target.red) j fun e => e ∈ link.target.free ∧ S (e.map link.π.back) :=
  link.same.fore j S sub ((Game.Gains.step link.gain_exact).1 (goal.mono enough))

theorem Link.back (gains : g.Gains (· ∈ link.target.red) j S) (enough : k ≤ link.gain + j)
    (sub : ∀ e, S e → e ∈ link.target.free) : link.Goal k fun e => S (e.map link.π.fore) :=
  ((Game.Gains.step link.gain_exact).2 (link.same.back j S sub gains)).mono enough
