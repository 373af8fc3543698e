import Cbcheck.Constant.Arithmetic
import Cbcheck.Constant.DoubleStar
import Cbcheck.Theory.Sparse

/-! Constructor builds one double star after another, each on the vertices that the last left. -/

namespace Constant

/-- On Qt + O(1) vertices he gets PQt² paths, which is P/Q of the square. He does so even if Blocker
has a head start of O(t) claims. -/
def Yields (P Q : Nat) : Prop := ∀ s, ∃ C, ∀ (t : Nat) (W : List Nat), 0 < t → W.Nodup →
  Q * t + C ≤ W.length → Withstands 1 (s * t) (rules.Scores (P * Q * (t * t))) (Clique (· ∈ W))

theorem yields_zero : Yields 0 1 := fun _ =>
  ⟨0, fun _ _ _ _ _ => .stop ⟨legal_iff.2 (by simp), by simpa using Many.zero⟩⟩

/-- He holds uv. He builds a double star there, and then plays on the rest of `W`, where Blocker
also holds `B`. -/
theorem doubleStar_then {u v l g k rest : Nat} {W : List Nat} {B : Graph}
    (nodup : (u :: v :: W).Nodup) (small : g ≤ 2 * l) (long : 4 * l + g < W.length)
    (room : 3 * l + g + rest ≤ W.length)
    (next : ∀ W' : List Nat, W'.Nodup → rest ≤ W'.length →
      Withstands 1 (B.length + 8 * l + 2 * g + 3) (rules.Scores k) (Clique (· ∈ W'))) :
    Withstands 1 1 (fun S => rules.Scores (2 * l * (g + l) + k) fun e => e = edge u v ∨ S e)
      fun e => e ∈ spokes u v W W ∨ Clique (· ∈ W) e ∧ e ∉ B := by
  obtain ⟨V, among, size⟩ : ∃ V : List Nat, V.Sublist W ∧ V.length = 4 * l + g + 1 :=
    ⟨_, W.take_sublist _, List.length_take_of_le long⟩
  have inside : ∀ w ∈ V, w ∈ W := fun _ h => among.subset h
  have distinct : W.Nodup := nodup.tail.tail
  have hubs : u ∉ W ∧ v ∉ W := by grind
  have first := builds_doubleStar (nodup.sublist ((among.cons_cons v).cons_cons u)) small (by omega)
  refine (first.andThen (A' := fun e => Clique (· ∈ W) e ∧ e ∉ B) (fun _ => id) (fun e => ?_)
    fun S ⟨scores, used, _, _, ends⟩ => ?_).mono (by grind [spokes]) fun _ _ => id
  · obtain ⟨a, b, rfl⟩ := e.exists_ends
    simp only [clique_edge, mem_spokes]
    grind
  have := length_without distinct used
  refine ((next (those W (· ∉ used)) (distinct.sublist those_sublist) (by omega)).after B ?_).mono
    (by grind [Clique]) fun S' sub more => ?_
  · simp [spokes]; omega
  simp only [← or_assoc]
  refine scores.beside forbid_connected (by decide) more (fun e => ?_) fun e h => (sub e h).1
  obtain ⟨a, b, rfl⟩ := e.exists_ends
  have := ends_edge a b
  have := ends a b
  have := ends b a
  simp only [edge_eq, mem_those]
  grind

/-- One more double star turns x = P/Q into 1/(6 - x). -/
theorem Yields.next {P Q Q' : Nat} (h : Yields P Q) (less : P < Q) (eq : Q' + P = 6 * Q) :
    Yields Q Q' := fun s => by
  obtain ⟨G, rfl⟩ := Nat.exists_eq_add_of_le (show 4 * Q ≤ Q' by omega)
  obtain ⟨C, rest⟩ := h (s + 8 * Q + 2 * G + 3)
  refine ⟨C + 4 * s + 3, fun t W pos nodup long B short => ?_⟩
  rw [Nat.add_mul, Nat.mul_assoc] at long
  have := Nat.le_mul_of_pos_left t (show 0 < Q by omega)
  obtain ⟨u, v, W', distinct, inside, _, uv, free⟩ :=
    exists_hubs (B := B) (D := 2 * s) (t := t) nodup (by grind) (by omega)
  have small : G * t ≤ 2 * (Q * t) := Nat.mul_assoc .. ▸ Nat.mul_le_mul_right t (by omega)
  have score : Q * (4 * Q + G) * (t * t) = 2 * (Q * t) * (G * t + Q * t) + P * Q * (t * t) := by
    have := congrArg (· * (Q * (t * t))) eq
    grind
  have play := doubleStar_then (B := B) (rest := Q * t + C) distinct small (by omega) (by omega)
    fun V nodup long => (rest t V pos nodup long).fewer (by grind)
  rw [score]
  refine .move (edge u v) ⟨clique_edge.2 (by grind), uv⟩ (play.mono (fun e => ?_) fun _ _ => id)
  obtain ⟨a, b, rfl⟩ := e.exists_ends
  simp only [List.nodup_cons, List.mem_cons, not_or, forall_eq_or_imp] at distinct inside
  simp only [clique_edge, mem_spokes, ne_eq, edge_eq]
  clear score play rest long small eq short
  rintro ((h | h | h | h) | h) <;> grind

/-- The fractions 0/1, 1/6, 6/35, 35/204 and so on. -/
theorem exists_yields : ∀ j, ∃ P Q, Yields P Q ∧ P < Q ∧ j < Q ∧ P * P + Q * Q = 6 * P * Q + 1
  | 0 => ⟨0, 1, yields_zero, by decide⟩
  | j + 1 => by
    obtain ⟨P, Q, h, less, _, _⟩ := exists_yields j
    obtain ⟨Q', eq⟩ : ∃ Q', Q' + P = 6 * Q := ⟨6 * Q - P, by omega⟩
    exact ⟨Q, Q', h.next less eq, by omega, by omega, by grind⟩

/-- Even if Blocker starts, he gets any fraction of n² below c, once n is large. -/
theorem constructor_scores {p q : Nat} (h : p < q) (below : 6 * p * q < p * p + q * q) :
    ∃ N, ∀ n ≥ N, ∃ k, p * (n * n) ≤ q * k ∧ Withstands 1 1 (rules.Scores k) (Clique (· < n)) := by
  obtain ⟨P, Q, yields, _, large, near⟩ := exists_yields q
  obtain ⟨C, wins⟩ := yields 1
  have pos : 0 < Q := by omega
  refine ⟨(2 * p * Q * (C + Q) + p * (C + Q) * (C + Q) + 1) * Q + C, fun n big => ?_⟩
  obtain ⟨t, far, lower, upper⟩ : ∃ t, 2 * p * Q * (C + Q) + p * (C + Q) * (C + Q) < t ∧
      Q * t + C ≤ n ∧ n ≤ Q * t + (C + Q) := by
    have := Nat.div_add_mod (n - C) Q
    have := Nat.mod_lt (n - C) pos
    exact ⟨(n - C) / Q, (Nat.le_div_iff_mul_le pos).2 (Nat.le_sub_of_add_le big), by omega⟩
  refine ⟨P * Q * (t * t), ?_, ?_⟩
  · exact Nat.le_trans (Nat.mul_le_mul_left p (Nat.mul_le_mul upper upper))
      (square_le (fraction_lt h below near large) pos far)
  · have wins := wins t (.range n) (by omega) List.nodup_range (by simpa)
    simpa using wins.fewer (c' := 1) (by omega)

end Constant
