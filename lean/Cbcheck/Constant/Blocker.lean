import Cbcheck.Constant.LeafPaths
import Cbcheck.Constant.Load

/-!
# Blocker's invariant

`W` lists the live vertices, and `h` is the number of them that were used just after the last
retirement. If the edge of the dominant pair is free, she claims it. If it is Constructor's, she
cuts isolated vertices off the two hubs, and so keeps their load down.
-/

namespace Constant

/-- The load of the pair is at most `4 * W.length + h`, with the hubs in one order or the other. -/
def Light (W : List Nat) (h : Nat) (R A : Edges) (u v : Nat) : Prop :=
  load W R A u v ≤ 4 * W.length + h ∨ load W R A v u ≤ 4 * W.length + h

/-- The invariant before her turn. -/
def Before (W : List Nat) (h : Nat) (R A : Edges) : Prop :=
  ∀ u v, Dominant W R u v → R (edge u v) → Light W (h + 4) R A u v

/-- The invariant after her turn. -/
def After (W : List Nat) (h : Nat) (R A : Edges) : Prop :=
  ∀ u v, Dominant W R u v → R (edge u v) ∨ A (edge u v) → Light W (h + 2) R A u v

variable {W : List Nat} {h u v : Nat} {R A A' : Edges}

theorem Before.mono (inv : Before W h R A) (sub : ∀ e, A' e → A e) : Before W h R A' :=
  fun u v dominant red =>
    (inv u v dominant red).imp (Nat.le_trans (load_mono sub)) (Nat.le_trans (load_mono sub))

/-- The invariant holds of any position, if `h` is the number of used vertices. -/
theorem before_used : Before W (used W R) R A := fun u v dominant _ => by
  have := load_le (W := W) (R := R) (A := A) (u := u) (v := v)
  have := load_le (W := W) (R := R) (A := A) (u := v) (v := u)
  have := two_leaves_le (W := W) (R := R) dominant.1
  unfold Light
  omega

/-- Constructor's move. -/
theorem After.move (inv : After W h R A) (nodup : W.Nodup) {m : Edge} (free : A m) :
    Before W h (fun e => R e ∨ e = m) A := fun u v dominant red => by
  by_cases old : Dominant W R u v
  · have hub : ∀ {u v}, Dominant W R u v → Used R u := fun h =>
      let ⟨z, _, leaf, _⟩ := h.exists_leaf nodup
      ⟨z, edge_comm .. ▸ leaf.1⟩
    have := load_move nodup free (hub old) (hub old.symm)
    have := load_move nodup free (hub old.symm) (hub old)
    have := inv u v old (by grind)
    unfold Light at *
    omega
  · -- The pair has only just become dominant, so many vertices weigh only 1.
    have := Nat.le_of_not_lt fun lt => old ⟨dominant.1, lt⟩
    have := leaves_move (R := R) (u := u) nodup m
    have := leaves_move (R := R) (u := v) nodup m
    have := leaves_grow (W := W) (R := R) (X := fun e => R e ∨ e = m) (fun _ => .inl) dominant.1
    have := load_le (W := W) (R := fun e => R e ∨ e = m) (A := A) (u := u) (v := v)
    have := load_le (W := W) (R := fun e => R e ∨ e = m) (A := A) (u := v) (v := u)
    have := dominant.two_le
    have := dominant.symm.two_le
    unfold Light
    grind

/-- Blocker's move, if there is nothing to retire. -/
theorem Before.reply (inv : Before W h R A)
    (canCut : ∀ u v, Dominant W R u v → R (edge u v) → Open W R A u v) :
    ∃ m, After W h R fun e => A e ∧ e ≠ m := by
  by_cases some : ∃ u v, Dominant W R u v
  case neg => exact ⟨edge 0 1, fun u v dominant => (some ⟨u, v, dominant⟩).elim⟩
  obtain ⟨u, v, dominant⟩ := some
  by_cases red : R (edge u v)
  · obtain ⟨m, light⟩ : ∃ m, Light W (h + 2) R (fun e => A e ∧ e ≠ m) u v := by
      obtain _ | _ := inv u v dominant red
      · exact (load_cut (canCut u v dominant red)).imp fun _ _ => .inl (by omega)
      · exact (load_cut (canCut u v dominant red).symm).imp fun _ _ => .inr (by omega)
    refine ⟨m, fun x y other _ => ?_⟩
    obtain ⟨rfl, rfl⟩ | ⟨rfl, rfl⟩ := dominant.unique other
    · exact light
    · exact light.symm
  · refine ⟨edge u v, fun x y other notBlue => ?_⟩
    simp [edge_eq.2 (dominant.unique other), red] at notBlue

/-- A dominant pair of light load pays for its paths out of the promise. -/
theorem Dominant.pays {p q : Nat} (above : p * p + q * q ≤ 6 * p * q) (dominant : Dominant W R u v)
    (light : load W R A u v ≤ 4 * W.length + (h + 4)) :
    16 * (q * (retiredPaths W R u v).length) +
      p * promise (retire W R u v).length (used (retire W R u v) R) ≤ p * promise W.length h := by
  have size := length_retire (W := W) (R := R) dominant.1
  have := used_retire (W := W) (R := R) dominant.1
  have := le_load (W := W) (R := R) (A := A) dominant.1
  have := dominant.2
  have falls := Nat.mul_le_mul_left p <| promise_falls (a := leaves W R u) (b := leaves W R v)
    (l := (retire W R u v).length) (o := used (retire W R u v) R) (h := h) (by omega) (by omega)
  have := product_le above (leaves W R u) (leaves W R v)
  rw [← size, Nat.mul_add, Nat.mul_left_comm] at falls
  rw [length_retiredPaths]
  omega

end Constant
