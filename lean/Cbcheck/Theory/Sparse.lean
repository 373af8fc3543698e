import Cbcheck.Theory.Relabel
import Cbcheck.Theory.Total

/-! A graph with few edges has a vertex with few neighbours. -/

variable {W : List Nat} {B : Graph} {D : Nat}

/-- The degrees add up to at most twice the number of edges. -/
theorem total_degree (nodup : W.Nodup) (B : Graph) :
    total W (fun u => tally W (edge u · ∈ B)) ≤ 2 * B.length := by
  induction B with
  | nil => simp [tally, indicator, total_const]
  | cons e B ih =>
    obtain ⟨x, y, rfl⟩ := e.exists_ends
    have new : ∀ u, tally W (edge u · = edge x y) ≤ indicator (u ∈ [x, y]) := fun u => by
      by_cases isEnd : u ∈ [x, y]
      · rw [indicator, if_pos isEnd]
        exact tally_le_of_cover nodup [if u = x then y else x] (by grind [edge_eq])
      · exact Nat.le_trans (tally_le_of_cover nodup [] (by grind [edge_eq])) (Nat.zero_le _)
    have each : ∀ u ∈ W, tally W (edge u · ∈ edge x y :: B) ≤
        tally W (edge u · ∈ B) + indicator (u ∈ [x, y]) := fun u _ =>
      Nat.le_trans (total_add ▸ total_le (by grind [indicator])) (Nat.add_le_add_left (new u) _)
    have sum := total_le each
    have ends := tally_le_of_cover (P := (· ∈ [x, y])) nodup [x, y] fun _ _ => id
    rw [total_add] at sum
    exact Nat.le_trans sum (Nat.add_le_add ih ends)

/-- Some vertex `u` has no edge of `B` to all but `D` of the others. -/
theorem exists_hub (nodup : W.Nodup) (few : 2 * B.length < (D + 1) * W.length) :
    ∃ u ∈ W, ∃ W' : List Nat, W'.Sublist W ∧ W.length ≤ W'.length + D + 1 ∧
      ∀ w ∈ W', w ≠ u ∧ edge u w ∉ B := by
  obtain ⟨u, mem, low⟩ : ∃ u ∈ W, tally W (edge u · ∈ B) ≤ D :=
    Classical.byContradiction fun none => by
      have high : total W (fun _ => D + 1) ≤ total W fun u => tally W (edge u · ∈ B) :=
        total_le fun u mem => Nat.lt_of_not_le fun low => none ⟨u, mem, low⟩
      have := total_degree nodup B
      rw [total_const] at high
      omega
  have long := length_without nodup (u :: those W (edge u · ∈ B))
  rw [List.length_cons, length_those (P := (edge u · ∈ B))] at long
  exact ⟨u, mem, those W (· ∉ u :: those W (edge u · ∈ B)), those_sublist, by omega, by grind⟩

/-- Two vertices have no edge of `B` to each other, or to all but `2 * D` of the rest. -/
theorem exists_hubs {t : Nat} (nodup : W.Nodup) (few : 2 * B.length ≤ D * t)
    (long : t + D + 1 < W.length) :
    ∃ (u v : Nat) (W' : List Nat), (u :: v :: W').Nodup ∧ (∀ w ∈ u :: v :: W', w ∈ W) ∧
      W.length ≤ W'.length + 2 * D + 2 ∧ edge u v ∉ B ∧ ∀ w ∈ W', edge u w ∉ B ∧ edge v w ∉ B := by
  have sparse : ∀ m, t < m → 2 * B.length < (D + 1) * m := fun m lt => by
    have := Nat.mul_le_mul_left D (Nat.le_of_lt lt)
    rw [Nat.succ_mul D]
    omega
  obtain ⟨u, _, W₁, sub₁, _, _⟩ := exists_hub nodup (sparse _ (by omega))
  obtain ⟨v, _, W₂, sub₂, _, _⟩ := exists_hub (nodup.sublist sub₁) (sparse _ (by omega))
  have := nodup.sublist (sub₂.trans sub₁)
  have : ∀ w ∈ W₁, w ∈ W := fun _ h => sub₁.subset h
  have : ∀ w ∈ W₂, w ∈ W₁ := fun _ h => sub₂.subset h
  exact ⟨u, v, W₂, by grind, by grind, by omega, by grind, by grind⟩
