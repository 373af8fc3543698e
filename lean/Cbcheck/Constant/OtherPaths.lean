import Cbcheck.Constant.LeafPaths

/-! A graph with no P5 has at most 3n paths that do not run from leaf to leaf. Each of them lies
among four vertices that hold a cycle. -/

namespace Constant

variable {X : Edges} {n a b c d : Nat}

/-- The path a-b-c-d is charged to its end `a`: the other end is no leaf, and `b < c` breaks the tie
if neither is. -/
def Charged (X : Edges) (a b c d : Nat) : Prop :=
  IsPath X a b c d ∧ (X (edge d a) ∨ X (edge d b)) ∧ (Leaf X a b ∨ b < c ∧ ¬ Leaf X a b)

/-- An end that is no leaf closes a cycle within the path. -/
theorem closes_cycle (legal : rules.Legal X) (simple : ∀ v, ¬ X (edge v v)) (h : IsPath X a b c d)
    (notLeaf : ¬ Leaf X d c) : X (edge d a) ∨ X (edge d b) := by
  have := legal_iff.1 legal a b c d
  grind [Leaf, IsPath]

/-- The paths that are charged to one vertex all have the same four vertices. -/
theorem Charged.same_vertices {b' c' d' : Nat} (legal : rules.Legal X) (h : Charged X a b c d)
    (h' : IsPath X a b' c' d') : ∀ z ∈ [b', c', d'], z ∈ [b, c, d] := by
  have stops := legal_iff.1 legal
  obtain ⟨isPath, cycle, _⟩ := h
  -- Paths through all four end at a, at d and at c, so those have no neighbour outside.
  have atA := fun z => stops d c b a z isPath.reverse
  have atD := fun z => stops a b c d z isPath
  have atC : ∀ z, X (edge c z) → z = a ∨ z = b ∨ z = c ∨ z = d := fun z => by
    have := stops b a d c z
    have := stops a b d c z
    clear stops atA atD
    grind [IsPath]
  -- A neighbour of b outside is a leaf, and no path from a ends there.
  have throughB : ∀ z w, X (edge b z) → X (edge z w) → w ≠ b → w ≠ z →
      z = a ∨ z = b ∨ z = c ∨ z = d := fun z w _ _ => by
    have := stops d c b z w
    have := atC z
    have := atD z
    clear stops atA atC atD
    grind [IsPath]
  have := atA b'
  have := atC c'
  have := atD c'
  have := atC d'
  have := atD d'
  have := throughB c' d'
  have : c' = b → X (edge b d') → b' = c ∨ b' = d → d' = a ∨ d' = b ∨ d' = c ∨ d' = d := by
    have := stops d c a b d'
    have := stops c d a b d'
    clear stops atA atC atD throughB
    grind [IsPath]
  clear stops atA atC atD throughB
  simp only [List.mem_cons, List.not_mem_nil, or_false, forall_eq_or_imp, forall_eq]
  grind (splits := 40) [IsPath]

/-- At most three paths are charged to a vertex. -/
theorem three_charged (legal : rules.Legal X) (a : Nat) :
    ∃ L : List Edges, L.length ≤ 3 ∧ ∀ b c d, Charged X a b c d → path a b c d ∈ L := by
  by_cases some : ∃ b c d, Charged X a b c d
  case neg => exact ⟨[], by simp, fun b c d h => (some ⟨b, c, d, h⟩).elim⟩
  obtain ⟨b, c, d, h⟩ := some
  have same := fun {b' c' d'} (h' : Charged X a b' c' d') => h.same_vertices legal h'.1
  simp only [List.mem_cons, List.not_mem_nil, or_false, forall_eq_or_imp, forall_eq] at same
  by_cases leaf : Leaf X a b
  · refine ⟨[path a b c d, path a b d c], by simp, fun b' c' d' h' => ?_⟩
    obtain rfl := leaf.2 _ h'.1.2.1
    have := same h'
    have := h'.1.1
    obtain ⟨rfl, rfl⟩ | ⟨rfl, rfl⟩ : c' = c ∧ d' = d ∨ c' = d ∧ d' = c := by grind
    all_goals simp
  · -- The far end decides the path, since the two inner vertices are in order.
    let ending (x y z : Nat) := path a (min x y) (max x y) z
    refine ⟨[ending b c d, ending b d c, ending c d b], by simp, fun b' c' d' h' => ?_⟩
    have order : b' < c' :=
      (h'.2.2.resolve_left fun other => leaf (other.2 _ h.1.2.1 ▸ other)).1
    have distinct := h'.1.1
    have le := Nat.le_of_lt order
    obtain ⟨rfl | rfl | rfl, rfl | rfl | rfl, rfl | rfl | rfl⟩ := same h' <;>
      simp [ending, le] at distinct ⊢

theorem few_otherPaths (legal : rules.Legal X) (board : ∀ e, X e → Clique (· < n) e) :
    ∃ L : List Edges, L.length ≤ 3 * n ∧
      ∀ T, CopyIn rules.count X T → T ∈ L ∨ LeafPath (.range n) X T := by
  obtain ⟨L, short, cover⟩ : ∃ L : List Edges, L.length ≤ 3 * n ∧
      ∀ a < n, ∀ b c d, Charged X a b c d → path a b c d ∈ L := by
    clear board
    induction n with
    | zero => exact ⟨[], by simp⟩
    | succ n ih =>
      obtain ⟨L, _, _⟩ := ih
      obtain ⟨L', _, _⟩ := three_charged legal n
      exact ⟨L ++ L', by grind, by grind⟩
  refine ⟨L, short, fun T copy => ?_⟩
  obtain ⟨a, b, c, d, isPath, rfl⟩ := copy_iff.1 copy
  have simple : ∀ v, ¬ X (edge v v) := fun v h => by simpa using board _ h
  have first := (clique_edge.1 (board _ isPath.2.1)).2.1
  have last := (clique_edge.1 (board _ isPath.2.2.2)).2.2
  by_cases both : Leaf X a b ∧ Leaf X d c
  · exact .inr ⟨a, b, c, d, isPath, rfl, by simpa, by simpa, both⟩
  obtain h | h : Charged X a b c d ∨ Charged X d c b a := by
    have := closes_cycle legal simple isPath
    have := closes_cycle legal simple isPath.reverse
    have := isPath.reverse
    have := isPath.1
    unfold Charged
    grind
  · exact .inl (cover a first b c d h)
  · exact .inl (path_reverse .. ▸ cover d last c b a h)

end Constant
