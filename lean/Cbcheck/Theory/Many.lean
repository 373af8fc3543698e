/-! Counting without finite sets. -/

variable {α β : Type}

/-- At least `k` things satisfy `P`. -/
def Many (k : Nat) (P : α → Prop) : Prop := ∃ L : List α, L.Nodup ∧ k ≤ L.length ∧ ∀ x ∈ L, P x

theorem length_le_of_nodup {L M : List α} (nodup : L.Nodup) (h : ∀ x ∈ L, x ∈ M) :
    L.length ≤ M.length := by
  classical
  induction L generalizing M with
  | nil => simp
  | cons x L ih =>
    have := @ih (M.erase x) (by grind) (by grind)
    have := List.length_pos_of_mem (h x (by simp))
    grind

namespace Many

variable {P Q : α → Prop} {i j k : Nat}

theorem zero : Many 0 P := ⟨[], by simp⟩

theorem mono (h : Many k P) (le : j ≤ k) (imp : ∀ x, P x → Q x) : Many j Q :=
  let ⟨L, nodup, long, all⟩ := h
  ⟨L, nodup, by omega, fun x hx => imp x (all x hx)⟩

theorem map {Q : β → Prop} (h : Many k P) (f : α → β)
    (inj : ∀ x y, P x → P y → f x = f y → x = y) (imp : ∀ x, P x → Q (f x)) : Many k Q := by
  obtain ⟨L, nodup, long, all⟩ := h
  refine ⟨L.map f, List.pairwise_map.2 (nodup.imp_of_mem ?_), by simpa, by grind⟩
  grind

theorem add (hP : Many i P) (hQ : Many j Q) (apart : ∀ x, P x → ¬ Q x) :
    Many (i + j) fun x => P x ∨ Q x := by
  obtain ⟨L, _, _, _⟩ := hP
  obtain ⟨M, _, _, _⟩ := hQ
  exact ⟨L ++ M, by grind, by grind, by grind⟩

theorem le_length {M : List α} (h : Many k P) (cover : ∀ x, P x → x ∈ M) : k ≤ M.length :=
  let ⟨_, nodup, long, all⟩ := h
  Nat.le_trans long (length_le_of_nodup nodup fun x hx => cover x (all x hx))

theorem exists_one (h : Many (k + 1) P) : ∃ x, P x := by
  obtain ⟨_ | ⟨x, _⟩, _, long, all⟩ := h
  · simp at long
  · exact ⟨x, all x (by simp)⟩

end Many

/-- Exactly `k` things satisfy `P`. -/
def Exactly (k : Nat) (P : α → Prop) : Prop := ∀ j, Many j P ↔ j ≤ k

namespace Exactly

variable {P Q : α → Prop} {j k : Nat}

theorem many (h : Exactly k P) : Many k P := (h k).2 (Nat.le_refl k)

theorem of_list {L : List α} (nodup : L.Nodup) (h : ∀ x, P x ↔ x ∈ L) : Exactly L.length P :=
  fun _ => ⟨fun m => m.le_length fun x => (h x).1, fun le => ⟨L, nodup, le, fun x => (h x).2⟩⟩

theorem congr (h : Exactly k P) (same : ∀ x, P x ↔ Q x) : Exactly k Q :=
  (funext fun x => propext (same x) : P = Q) ▸ h

theorem sub (h : Exactly k P) (m : Many (k + j) fun x => P x ∨ Q x) : Many j Q := by
  classical
  obtain ⟨L, nodup, long, all⟩ := m
  have few := (h (L.filter fun x => P x).length).1 ⟨_, nodup.filter _, Nat.le_refl _, by simp⟩
  have := L.length_eq_countP_add_countP fun x => P x
  refine ⟨L.filter fun x => ¬ P x, nodup.filter _, ?_, by grind⟩
  simp [List.countP_eq_length_filter] at *
  omega

end Exactly
