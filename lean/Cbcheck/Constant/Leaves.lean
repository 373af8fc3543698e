import Cbcheck.Constant.Paths
import Cbcheck.Theory.Total

/-!
# Leaves, and the pair of vertices that Blocker attacks

`R` is Constructor's graph. Only the vertices of the list `W` are counted: they are *live*.
-/

namespace Constant

/-- The only neighbour of `z` is `u`. -/
def Leaf (R : Edges) (z u : Nat) : Prop := R (edge z u) ∧ ∀ w, R (edge z w) → w = u

/-- `z` is not isolated. -/
def Used (R : Edges) (z : Nat) : Prop := ∃ w, R (edge z w)

/-- The number of live leaves at `u`. -/
noncomputable def leaves (W : List Nat) (R : Edges) (u : Nat) : Nat := tally W (Leaf R · u)

/-- The number of live vertices that are not isolated. -/
noncomputable def used (W : List Nat) (R : Edges) : Nat := tally W (Used R)

/-- `u` and `v` each have at least two more leaves than there are used vertices besides their
leaves. They need not be joined. -/
def Dominant (W : List Nat) (R : Edges) (u v : Nat) : Prop :=
  u ≠ v ∧ used W R + 1 < leaves W R u + leaves W R v + min (leaves W R u) (leaves W R v)

variable {W : List Nat} {R : Edges} {u v w x y z : Nat}

theorem Leaf.used (h : Leaf R z u) : Used R z := ⟨u, h.1⟩

theorem Leaf.unique (h : Leaf R z u) (h' : Leaf R z v) : u = v := h'.2 u h.1

/-- A used vertex never becomes a leaf of a new hub. -/
theorem Leaf.earlier {X : Edges} (h : Leaf X z u) (sub : ∀ e, R e → X e) (old : Used R z) :
    Leaf R z u := by
  grind [Leaf, Used]

theorem two_leaves_le (differ : u ≠ v) : leaves W R u + leaves W R v ≤ used W R := by
  simp only [leaves, used, ← total_add]
  exact total_le (by grind [indicator, Leaf.used, Leaf.unique])

theorem three_leaves_le (differ : u ≠ v ∧ w ≠ u ∧ w ≠ v) :
    leaves W R u + leaves W R v + leaves W R w ≤ used W R := by
  simp only [leaves, used, ← total_add]
  exact total_le (by grind [indicator, Leaf.used, Leaf.unique])

namespace Dominant

theorem symm (h : Dominant W R u v) : Dominant W R v u := by unfold Dominant at *; omega

theorem two_le (h : Dominant W R u v) : 2 ≤ leaves W R u := by
  have := two_leaves_le (W := W) (R := R) h.1
  have := h.2
  omega

theorem exists_leaf (h : Dominant W R u v) (nodup : W.Nodup) : ∃ z ∈ W, Leaf R z u ∧ z ≠ v :=
  Classical.byContradiction fun _ =>
    absurd (Nat.le_trans h.two_le (tally_le_of_cover nodup [v] (by grind))) (by simp)

/-- At most one pair is dominant. -/
theorem unique (h : Dominant W R u v) (h' : Dominant W R x y) : x = u ∧ y = v ∨ x = v ∧ y = u := by
  have top : ∀ {u v w}, Dominant W R u v → w ≠ u → w ≠ v →
      leaves W R w < leaves W R u ∧ leaves W R w < leaves W R v := fun h a b => by
    have := three_leaves_le (W := W) (R := R) ⟨h.1, a, b⟩
    have := h.2
    omega
  have := @top u v x h
  have := @top u v y h
  have := @top x y u h'
  have := @top x y v h'
  have := h.1
  have := h'.1
  grind

end Dominant

/-- A move gives a hub at most one more leaf. -/
theorem leaves_move (nodup : W.Nodup) (m : Edge) :
    leaves W (fun e => R e ∨ e = m) u ≤ leaves W R u + 1 := by
  obtain ⟨x, y, rfl⟩ := m.exists_ends
  have one := tally_le_of_cover (P := (edge · u = edge x y)) nodup [if u = x then y else x]
    (by grind [edge_eq])
  refine Nat.le_trans (total_add ▸ total_le ?_) (Nat.add_le_add_left one _)
  grind [indicator, Leaf]

/-- Every new leaf is a newly used vertex. -/
theorem leaves_grow {X : Edges} (sub : ∀ e, R e → X e) (differ : u ≠ v) :
    leaves W X u + leaves W X v + used W R ≤ leaves W R u + leaves W R v + used W X := by
  simp only [leaves, used, ← total_add]
  refine total_le fun z _ => ?_
  have : Used R z → Used X z := .imp fun _ => sub _
  have := fun u (h : Leaf X z u) => h.earlier sub
  grind [indicator, Leaf.used, Leaf.unique]

end Constant
