import Cbcheck.Constant.Arithmetic
import Cbcheck.Constant.Leaves

/-! The paths from leaf to leaf in a graph with no P5. They lie in double stars. -/

namespace Constant

/-- `T` is a path of `X` between two leaves in `W`. -/
def LeafPath (W : List Nat) (X T : Edges) : Prop :=
  ∃ x u v y, IsPath X x u v y ∧ T = path x u v y ∧ x ∈ W ∧ y ∈ W ∧ Leaf X x u ∧ Leaf X y v

/-- `W` without the leaves of `u` and `v`. -/
noncomputable def retire (W : List Nat) (R : Edges) (u v : Nat) : List Nat :=
  those W fun z => ¬ Leaf R z u ∧ ¬ Leaf R z v

/-- The paths between those leaves. -/
noncomputable def retiredPaths (W : List Nat) (R : Edges) (u v : Nat) : List Edges :=
  pathsThrough u v (those W (Leaf R · u)) (those W (Leaf R · v))

variable {W : List Nat} {R X T : Edges} {p q u v x y : Nat}

theorem length_retiredPaths : (retiredPaths W R u v).length = leaves W R u * leaves W R v := by
  simp only [retiredPaths, length_pathsThrough, length_those, leaves]

theorem length_retire (differ : u ≠ v) :
    W.length = leaves W R u + leaves W R v + (retire W R u v).length := by
  rw [← Nat.one_mul W.length, ← total_const]
  simp only [retire, length_those, leaves, ← total_add]
  exact total_congr (by grind [indicator, Leaf.unique])

theorem used_retire (differ : u ≠ v) :
    used W R = leaves W R u + leaves W R v + used (retire W R u v) R := by
  simp only [retire, used, tally, total_those, leaves, ← total_add]
  exact total_congr (by grind [indicator, Leaf.unique, Leaf.used])

/-- If uv is the middle edge of some path, then it is that of every path from a leaf of u to
another leaf. -/
theorem same_hubs {x' v' y' : Nat} (legal : rules.Legal X) (old : IsPath X x u v y)
    (new : IsPath X x' u v' y') (first : Leaf X x' u) (last : Leaf X y' v') : v' = v := by
  have := legal_iff.1 legal y' v' u v y
  have := legal_iff.1 legal x' u v v' y'
  have := first.2 y
  have := last.2 u
  have := last.2 v
  unfold IsPath at *
  grind

/-- `R` has grown to `X`, but the hubs of a path have gained no live leaf. Then a path between live
leaves has both ends among their leaves in `R`, or neither. -/
theorem LeafPath.split (h : LeafPath W X T) (legal : rules.Legal X) (sub : ∀ e, R e → X e)
    (hubs : IsPath X x u v y) (noNew : ∀ z ∈ W, ∀ w, w = u ∨ w = v → Leaf X z w → Leaf R z w) :
    T ∈ retiredPaths W R u v ∨ LeafPath (retire W R u v) X T := by
  obtain ⟨a, b, c, d, isPath, rfl, liveA, liveD, leafA, leafD⟩ := h
  have inside : ∀ {a b c d}, IsPath X a b c d → a ∈ W → d ∈ W → Leaf X a b → Leaf X d c →
      Leaf R a u ∨ Leaf R a v → path a b c d ∈ retiredPaths W R u v := by
    rintro a b c d isPath liveA liveD leafA leafD (old | old) <;>
      obtain rfl := leafA.2 _ (sub _ old.1)
    · obtain rfl := same_hubs legal hubs isPath leafA leafD
      exact mem_pathsThrough.2 ⟨a, mem_those.2 ⟨liveA, old⟩,
        d, mem_those.2 ⟨liveD, noNew d liveD _ (.inr rfl) leafD⟩, rfl⟩
    · obtain rfl := same_hubs legal hubs.reverse isPath leafA leafD
      exact mem_pathsThrough.2 ⟨d, mem_those.2 ⟨liveD, noNew d liveD _ (.inl rfl) leafD⟩,
        a, mem_those.2 ⟨liveA, old⟩, path_reverse ..⟩
  by_cases first : Leaf R a u ∨ Leaf R a v
  · exact .inl (inside isPath liveA liveD leafA leafD first)
  by_cases last : Leaf R d u ∨ Leaf R d v
  · exact .inl (path_reverse .. ▸ inside isPath.reverse liveD liveA leafD leafA last)
  exact .inr ⟨a, b, c, d, isPath, rfl, mem_those.2 ⟨liveA, not_or.1 first⟩,
    mem_those.2 ⟨liveD, not_or.1 last⟩, leafA, leafD⟩

/-- If a + b + min(a, b) ≤ N in each double star, then there are at most cN paths for each leaf. -/
theorem few_leafPaths {N : Nat} (above : p * p + q * q ≤ 6 * p * q) (legal : rules.Legal X)
    (W : List Nat) (small : ∀ u v, u ≠ v → X (edge u v) →
      leaves W X u + leaves W X v + min (leaves W X u) (leaves W X v) ≤ N) :
    ∃ L : List Edges, q * L.length ≤ p * (W.length * N) ∧ ∀ T, LeafPath W X T → T ∈ L := by
  by_cases some : ∃ T, LeafPath W X T
  case neg => exact ⟨[], by simp, fun T h => (some ⟨T, h⟩).elim⟩
  obtain ⟨_, x, u, v, y, isPath, _, live, _, leaf, _⟩ := some
  have differ : u ≠ v := isPath.1.2.2.2.1
  have size := length_retire (W := W) (R := X) differ
  have pos : 0 < leaves W X u := by
    rw [leaves, ← length_those]; exact List.length_pos_of_mem (mem_those.2 ⟨live, leaf⟩)
  have fewer : ∀ w, leaves (retire W X u v) X w ≤ leaves W X w := fun w => by
    simp only [leaves, tally, retire, total_those]
    exact total_le (by grind [indicator])
  obtain ⟨L, short, cover⟩ := few_leafPaths (N := N) above legal (retire W X u v)
    fun a b differ red => by
      have := small a b differ red
      have := fewer a
      have := fewer b
      omega
  refine ⟨retiredPaths W X u v ++ L, ?_, fun T h => List.mem_append.2 <|
    (h.split legal (fun _ => id) isPath fun _ _ _ _ => id).imp_right (cover T)⟩
  rw [List.length_append, length_retiredPaths, size, Nat.add_mul, Nat.mul_add, Nat.mul_add]
  exact Nat.add_le_add (product_le_of_min above (small u v differ isPath.2.2.1)) short
termination_by W.length
decreasing_by omega

end Constant
