import Cbcheck.Theory.Many

/-! Sums and counts over a list. Most facts about them follow from a fact about each item. -/

variable {α : Type} {W : List α} {f g : α → Nat} {P Q : α → Prop} {k : Nat}

/-- The sum of `f` over `W`. -/
def total (W : List α) (f : α → Nat) : Nat := (W.map f).sum

open Classical in
/-- 1 if `p` holds, and otherwise 0. -/
noncomputable def indicator (p : Prop) : Nat := if p then 1 else 0

/-- How many items of `W` satisfy `P`. -/
noncomputable abbrev tally (W : List α) (P : α → Prop) : Nat := total W fun z => indicator (P z)

open Classical in
/-- The items of `W` that satisfy `P`. -/
noncomputable def those (W : List α) (P : α → Prop) : List α := W.filter fun z => P z

theorem total_le (h : ∀ z ∈ W, f z ≤ g z) : total W f ≤ total W g := by
  induction W <;> grind [total]

theorem total_congr (h : ∀ z ∈ W, f z = g z) : total W f = total W g :=
  congrArg List.sum (List.map_congr_left h)

theorem total_add : total W (fun z => f z + g z) = total W f + total W g := by
  induction W <;> grind [total]

theorem total_mul : total W (fun z => k * f z) = k * total W f := by
  induction W <;> grind [total]

theorem total_const : total W (fun _ => k) = k * W.length := by
  induction W <;> grind [total]

theorem total_erase [DecidableEq α] {w : α} (mem : w ∈ W) (f : α → Nat) :
    total W f = f w + total (W.erase w) f :=
  ((List.perm_cons_erase mem).map f).sum_nat

@[simp, grind =] theorem mem_those {z : α} : z ∈ those W P ↔ z ∈ W ∧ P z := by simp [those]

theorem those_sublist : (those W P).Sublist W := List.filter_sublist

theorem total_those : total (those W P) f = total W fun z => indicator (P z) * f z := by
  induction W <;> grind [total, those, indicator]

theorem length_those : (those W P).length = tally W P := by
  induction W <;> grind [total, those, indicator]

theorem tally_le (h : ∀ z ∈ W, P z → Q z) : tally W P ≤ tally W Q :=
  total_le (by grind [indicator])

theorem tally_not : tally W P + tally W (¬ P ·) = W.length := by
  induction W <;> grind [total, indicator]

theorem tally_le_length : tally W P ≤ W.length := length_those ▸ those_sublist.length_le

theorem exists_of_tally (pos : 0 < tally W P) : ∃ z ∈ W, P z :=
  (List.exists_mem_of_length_pos (length_those ▸ pos)).imp fun _ => mem_those.1

theorem tally_le_of_cover (nodup : W.Nodup) (L : List α) (cover : ∀ z ∈ W, P z → z ∈ L) :
    tally W P ≤ L.length :=
  length_those ▸ length_le_of_nodup (nodup.sublist those_sublist) (by simpa)

/-- Striking out the items of `L` shortens a list by at most their number. -/
theorem length_without (nodup : W.Nodup) (L : List α) :
    W.length ≤ (those W (· ∉ L)).length + L.length := by
  have := tally_le_of_cover (P := (· ∈ L)) nodup L fun _ _ => id
  have := tally_not (W := W) (P := (· ∈ L))
  rw [length_those]
  omega
