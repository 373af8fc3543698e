import Cbcheck.Rules.Link

/-! Ceilings: what Red gains at most if Blue never moves. -/

variable {g : Game}

structure Ceiling (g : Game) where
  arena : Arena g
  most : Nat
  holds : ∀ S : Edges, (∀ e, S e → e ∈ arena.free) → ¬ g.Gains (· ∈ arena.red) (most + 1) S

/-- The two have the same edges, red and free. -/
def Arena.Is (one other : Arena g) : Prop := one.red = other.red ∧ one.free = other.free

instance (one other : Arena g) : Decidable (one.Is other) := by unfold Arena.Is; infer_instance

def Ceiling.byCount (arena : Arena g) (most : Nat) : Checked (Ceiling g) := do
  let ⟨few⟩ ← require (arena.targets.get.1.length ≤ most) "Red could complete more copies than that"
  return ⟨arena, most, fun S sub gains => by
    obtain ⟨_, among, long, _⟩ := (arena.targets.get.2 _).2 S sub gains
    have := among.length_le
    omega⟩

def Link.Caps (link : Link g) (ceiling : Ceiling g) (most : Nat) : Prop :=
  ceiling.arena.Is link.target ∧ link.gain + ceiling.most ≤ most

instance (link : Link g) (ceiling : Ceiling g) (most : Nat) : Decidable (link.Caps ceiling most) := by
  unfold Link.Caps; infer_instance

theorem Link.Caps.sound {link : Link g} {ceiling : Ceiling g} {most : Nat} {S : Edges}
    (h : link.Caps ceiling most) (sub : ∀ e, S e → e ∈ link.source.free)
    (has : ∀ e, link.move = some e → S e) : ¬ g.Gains (· ∈ link.source.red) (most + 1) S := fun gains => by
  have goal : link.Goal (most + 1) fun e => S e ∧ link.move ≠ some e :=
    Edges.cast (P := g.Gains _ _) gains (by grind)
  have := link.fore (j := ceiling.most + 1) goal (by have := h.2; omega) (by grind)
  rw [← h.1.1, ← h.1.2] at this
  exact ceiling.holds _ (fun _ => And.left) this

/-- With only the edges of `others`, Red gains at most `most`. -/
def Ceiling.checkRest (arena : Arena g) (most : Nat) (others : Graph) (rest : Option (Link g × Ceiling g)) :
    Checked (PLift (∀ S : Edges, (∀ e, S e → e ∈ others) → ¬ g.Gains (· ∈ arena.red) (most + 1) S)) :=
  match rest with
  | none => do
    let ⟨empty⟩ ← requireAll others (fun _ => false) fun e => s!"the move {e} is not answered"
    return ⟨fun S sub gains => Game.Gains.not_empty (Edges.cast (P := g.Gains _ _) gains (by grind))⟩
  | some (link, ceiling) => do
    let ⟨caps⟩ ← require (link.move = none ∧ link.Caps ceiling most) "the last ceiling does not fit its link"
    let ⟨inside⟩ ← require ((∀ e ∈ link.source.red, e ∈ arena.red) ∧ (∀ e ∈ others, e ∈ link.source.free) ∧
      ∀ e ∈ arena.red, e ∈ link.source.red ∨ e ∈ link.source.free) "the last link does not hold the other edges"
    return ⟨fun S sub gains => caps.2.sound (S := fun e => S e ∨ e ∈ arena.red ∧ e ∉ link.source.red)
      (by grind) (by simp [caps.1]) ⟨gains.1.mono (by grind), gains.2.mono (Nat.le_refl _)
        fun _ ⟨copy, e, _⟩ => ⟨copy.mono (by grind), e, by grind⟩⟩⟩

def Ceiling.byFork (arena : Arena g) (most : Nat) (twins : Twins) (branches : List (Link g × Ceiling g)) :
    Checked (Ceiling g) := do
  let ⟨keep⟩ ← require (twins.keep arena.red ∧ twins.keep arena.free) "the listed vertices are not twins"
  let ⟨caps⟩ ← require (∀ branch ∈ branches, branch.1.move.isSome →
    branch.1.source.Is arena ∧ branch.1.Caps branch.2 most) "a cited ceiling does not fit its link"
  let moves := branches.filterMap (·.1.move)
  let others := arena.free.edges.filter fun e => !moves.any (twins.alike · e)
  let ⟨rest⟩ ← checkRest arena most others (branches.find? (·.1.move.isNone))
  return ⟨arena, most, fun S sub gains => rest S (fun e held => by
    refine List.mem_filter.2 ⟨Table.mem_edges.2 (sub e held), Bool.not_eq_true' _ ▸ List.any_eq_false.2 ?_⟩
    intro m mem alike
    refine Twins.alike_sound (P := fun m => ∀ S : Edges, (∀ e, S e → e ∈ arena.free) → S m →
      ¬ g.Gains (· ∈ arena.red) (most + 1) S) alike (fun v e known S sub held gains => ?_)
      (fun S sub held => ?_) S sub held gains
    · refine known (fun e => S (e.map (swap v (twins.head v))))
        (fun e held => (Twins.keep_sound keep.2 v e).1 (sub _ held)) held
        (gains.relabel (.ofSwap v (twins.head v)) (fun e => (Twins.keep_sound keep.1 v e).symm) fun _ => .rfl)
    · obtain ⟨branch, mem, moved⟩ := List.mem_filterMap.1 mem
      obtain ⟨same, caps⟩ := caps branch mem (by simp [moved])
      exact same.1 ▸ caps.sound (same.2 ▸ sub) (by simpa [moved])) gains⟩
