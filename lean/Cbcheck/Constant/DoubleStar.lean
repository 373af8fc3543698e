import Cbcheck.Constant.Spokes

/-! Constructor builds one double star, and scores the product of its numbers of leaves. -/

namespace Constant

variable {u v : Nat} {xs ys W : List Nat}

theorem mem_spokes {a b : Nat} : edge a b ∈ spokes u v xs ys ↔
    a = u ∧ b ∈ xs ∨ b = u ∧ a ∈ xs ∨ a = v ∧ b ∈ ys ∨ b = v ∧ a ∈ ys := by
  simp only [spokes, List.mem_append, List.mem_map, edge_eq]
  grind

/-- A double star holds no P5, and one P4 for each choice of a leaf at each hub. -/
theorem doubleStar_scores (nodup : (u :: v :: (xs ++ ys)).Nodup) :
    rules.Scores (xs.length * ys.length) fun e => e = edge u v ∨ e ∈ spokes u v xs ys := by
  simp only [List.nodup_cons, List.nodup_append, List.mem_cons, List.mem_append, not_or] at nodup
  obtain ⟨⟨_, _, _⟩, ⟨_, _⟩, nodupU, nodupV, _⟩ := nodup
  constructor
  · -- The three inner vertices of a P5 would all be hubs.
    have hub : ∀ a b c, edge a b = edge u v ∨ edge a b ∈ spokes u v xs ys →
        edge b c = edge u v ∨ edge b c ∈ spokes u v xs ys → a ≠ c → b = u ∨ b = v := by
      simp only [mem_spokes, edge_eq]
      grind
    refine legal_iff.2 fun a b c d z ⟨_, ab, bc, cd⟩ dz => ?_
    have := hub a b c ab bc
    have := hub b c d bc cd
    have := hub c d z cd dz
    omega
  · have same : ∀ x ∈ xs, ∀ x' ∈ xs, ∀ y ∈ ys, ∀ y' ∈ ys,
        path x u v y = path x' u v y' → x = x' ∧ y = y' := fun x _ x' _ y _ y' _ eq => by
      have first : path x' u v y' (edge x u) := eq ▸ .inl rfl
      have last : path x' u v y' (edge v y) := eq ▸ .inr (.inr rfl)
      simp only [path, edge_eq] at first last
      grind
    refine ⟨pathsThrough u v xs ys, ?_, Nat.le_of_eq length_pathsThrough.symm, fun T mem => ?_⟩
    · refine List.pairwise_flatMap.2 ⟨fun x hx => List.pairwise_map.2 (nodupV.imp_of_mem ?_),
        nodupU.imp_of_mem fun hx hx' differ => ?_⟩
      · exact fun hy hy' differ eq => differ (same _ hx _ hx _ hy _ hy' eq).2
      · simp only [List.forall_mem_map]
        exact fun _ hy _ hy' eq => differ (same _ hx _ hx' _ hy _ hy' eq).1
    · obtain ⟨x, hx, y, hy, rfl⟩ := mem_pathsThrough.1 mem
      exact copy_iff.2 ⟨x, u, v, y, ⟨by grind, by simp [mem_spokes, hx, hy]⟩, rfl⟩

/-- With the edge uv, `S` scores `k` and uses only `size` vertices of `W`. -/
def DoubleStar (u v : Nat) (W : List Nat) (size k : Nat) (S : Edges) : Prop :=
  rules.Scores k (fun e => e = edge u v ∨ S e) ∧ ∃ used : List Nat, used.length = size ∧
    (∀ w ∈ used, w ∈ W) ∧ ∀ a b, S (edge a b) → a ∈ u :: v :: used

/-- From more than `4 * l + g` vertices he gets `2 * l` leaves at one hub and `g + l` at the other,
though Blocker is to move. -/
theorem builds_doubleStar {l g : Nat} (nodup : (u :: v :: W).Nodup) (small : g ≤ 2 * l)
    (long : 4 * l + g < W.length) :
    Withstands 1 1 (DoubleStar u v W (3 * l + g) (2 * l * (g + l))) (· ∈ spokes u v W W) := by
  have all : ∀ w ∈ W, edge u w ∈ spokes u v W W ∧ edge v w ∈ spokes u v W W := by
    simp +contextual [mem_spokes]
  have pool : Pool u v W (· ∈ spokes u v W W) (1 * W.length) (0 * W.length) (0 * W.length) := by
    refine ⟨nodup, ?_, ?_, ?_⟩ <;>
      exact total_const.symm.trans (total_congr (by simp +contextual [indicator, all]))
  refine ((Race.firstStage (i := 0) (j := 0) small (by omega) (by omega) (by omega)).withstands
    pool).mono (fun _ => id) fun S _ ⟨xs, ys, _, inside, sizes, same⟩ => ?_
  simp only [Race.Sizes, Nat.zero_add] at sizes
  have score : 2 * l * (g + l) = xs.length * ys.length := by grind
  simp only [DoubleStar, same, score]
  exact ⟨doubleStar_scores (by grind), xs ++ ys, by simp; omega, inside, by grind [mem_spokes]⟩

end Constant
