import Cbcheck.Constant.Leaves

/-!
# The load of a pair of hubs

It rises by at most 2 with a move of Constructor's, and Blocker can lower it by 2 for as long as an
isolated vertex has a free edge to a hub. `A` is the set of free edges.
-/

namespace Constant

open Classical in
/-- What the vertex `z` adds to the load of the hubs `u` and `v`. -/
noncomputable def weight (R A : Edges) (u v z : Nat) : Nat :=
  if Leaf R z u then 6 else if Leaf R z v then 4 else if Used R z then 1
  else if A (edge z u) then 4 else if A (edge z v) then 2 else 0

noncomputable def load (W : List Nat) (R A : Edges) (u v : Nat) : Nat := total W (weight R A u v)

variable {W : List Nat} {R A A' : Edges} {u v z : Nat}

theorem le_load (differ : u ≠ v) :
    5 * leaves W R u + 3 * leaves W R v + used W R ≤ load W R A u v := by
  simp only [leaves, used, ← total_mul, ← total_add]
  exact total_le (by grind [indicator, weight, Leaf.used, Leaf.unique])

theorem load_le :
    load W R A u v + 3 * used W R ≤ 4 * W.length + 5 * leaves W R u + 3 * leaves W R v := by
  rw [← total_const]
  simp only [load, leaves, used, ← total_mul, ← total_add]
  exact total_le (by grind [indicator, weight])

theorem weight_mono (sub : ∀ e, A' e → A e) : weight R A' u v z ≤ weight R A u v z := by
  grind [weight]

theorem load_mono (sub : ∀ e, A' e → A e) : load W R A' u v ≤ load W R A u v :=
  total_le fun _ _ => weight_mono sub

/-- Constructor's move. -/
theorem load_move {m : Edge} (nodup : W.Nodup) (free : A m) (hubU : Used R u) (hubV : Used R v) :
    load W (fun e => R e ∨ e = m) A u v ≤ load W R A u v + 2 := by
  -- Only an isolated end of `m` gains weight: 2 if the other end is a hub, and otherwise 1.
  have gain : ∀ z, weight (fun e => R e ∨ e = m) A u v z ≤ weight R A u v z +
      (indicator (¬ Used R z ∧ ∃ w, edge z w = m) +
        indicator (¬ Used R z ∧ (edge z u = m ∨ edge z v = m))) := fun z => by
    by_cases old : Used R z
    · have := fun u (h : Leaf (fun e => R e ∨ e = m) z u) => h.earlier (fun _ => .inl) old
      have : Used (fun e => R e ∨ e = m) z := old.imp fun _ => .inl
      grind [weight]
    · have : ∀ w, Leaf (fun e => R e ∨ e = m) z w → edge z w = m :=
        fun w h => h.1.resolve_left fun h => old ⟨w, h⟩
      have : Used (fun e => R e ∨ e = m) z ↔ ∃ w, edge z w = m := by grind [Used]
      have : ∀ w, ¬ Leaf R z w := fun _ h => old h.used
      unfold weight indicator
      grind (splits := 30)
  have sum := total_le (W := W) fun z _ => gain z
  rw [total_add, total_add] at sum
  refine Nat.le_trans sum (Nat.add_le_add_left ?_ _)
  clear gain sum
  by_cases spoke : ∃ x y, m = edge x y ∧ (y = u ∨ y = v)
  · obtain ⟨x, y, rfl, hub⟩ := spoke
    exact Nat.add_le_add (tally_le_of_cover nodup [x] (by grind [edge_eq]))
      (tally_le_of_cover nodup [x] (by grind [edge_eq]))
  · obtain ⟨x, y, rfl⟩ := m.exists_ends
    exact Nat.add_le_add (tally_le_of_cover nodup [x, y] (by grind [edge_eq]))
      (tally_le_of_cover nodup [] fun z _ h => (spoke (by grind)).elim)

/-- The hubs can still get a live leaf. -/
def Open (W : List Nat) (R A : Edges) (u v : Nat) : Prop :=
  ∃ z ∈ W, ¬ Used R z ∧ (A (edge z u) ∨ A (edge z v))

theorem Open.symm (h : Open W R A u v) : Open W R A v u := by grind [Open]

/-- Blocker's move: she claims zu if it is free, and otherwise zv. -/
theorem load_cut (h : Open W R A u v) :
    ∃ m, load W R (fun e => A e ∧ e ≠ m) u v + 2 ≤ load W R A u v := by
  obtain ⟨z, mem, isolated, free⟩ := h
  obtain ⟨m, falls⟩ : ∃ m, weight R (fun e => A e ∧ e ≠ m) u v z + 2 ≤ weight R A u v z := by
    by_cases A (edge z u)
    · exact ⟨edge z u, by grind [weight, Leaf.used]⟩
    · exact ⟨edge z v, by grind [weight, Leaf.used]⟩
  have rest := load_mono (W := W.erase z) (R := R) (u := u) (v := v)
    (A' := fun e => A e ∧ e ≠ m) fun _ => And.left
  refine ⟨m, ?_⟩
  simp only [load, total_erase mem] at *
  omega

end Constant
