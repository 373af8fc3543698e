import Cbcheck.Theory.Restart

/-! Copies of P4 and P5, in terms of their vertices. -/

namespace Constant

scoped grind_pattern edge_comm => edge u v

def P4 : Graph := [edge 0 1, edge 1 2, edge 2 3]

def P5 : Graph := [edge 0 1, edge 1 2, edge 2 3, edge 3 4]

/-- Count P4 and forbid P5. It serves for `Legal` and `Scores`, which ignore the board. -/
def rules : Game :=
  { n := 0, host := none, count := [P4], forbid := [P5], bias := 1, first := .constructor,
    red := [], blue := [] }

/-- The edges of the path a-b-c-d. -/
def path (a b c d : Nat) : Edges := fun e => e = edge a b ∨ e = edge b c ∨ e = edge c d

/-- a-b-c-d is a path in `X`. -/
def IsPath (X : Edges) (a b c d : Nat) : Prop :=
  (a ≠ b ∧ a ≠ c ∧ a ≠ d ∧ b ≠ c ∧ b ≠ d ∧ c ≠ d) ∧ X (edge a b) ∧ X (edge b c) ∧ X (edge c d)

variable {X T : Edges} {a b c d : Nat}

theorem path_reverse (a b c d : Nat) : path a b c d = path d c b a :=
  Edges.ext (by grind [path])

theorem IsPath.reverse (h : IsPath X a b c d) : IsPath X d c b a := by grind [IsPath]

theorem copy_iff : CopyIn rules.count X T ↔ ∃ a b c d, IsPath X a b c d ∧ T = path a b c d := by
  have ends : vertices P4 = [0, 1, 2, 3] := by decide
  simp only [CopyIn, rules, List.mem_singleton, exists_eq_left, Lays, ends]
  constructor
  · intro ⟨⟨f, inj, image⟩, inside⟩
    simp [P4, OneToOne] at inj image
    exact ⟨f 0, f 1, f 2, f 3, by grind [IsPath], Edges.ext image⟩
  · rintro ⟨a, b, c, d, h, rfl⟩
    refine ⟨⟨fun i => [a, b, c, d].getD i 0, ?_, by simp [P4, path]⟩, by grind [IsPath, path]⟩
    simp [OneToOne]
    grind [IsPath]

/-- `X` is legal if no path on four vertices goes on to a fifth. -/
theorem legal_iff : rules.Legal X ↔
    ∀ a b c d z, IsPath X a b c d → X (edge d z) → z = a ∨ z = b ∨ z = c ∨ z = d := by
  have ends : vertices P5 = [0, 1, 2, 3, 4] := by decide
  simp only [Game.Legal, CopyIn, rules, List.mem_singleton, exists_eq_left, Lays, ends]
  constructor
  · refine fun legal a b c d z h _ => Classical.byContradiction fun _ => ?_
    refine legal _ ⟨⟨fun i => [a, b, c, d, z].getD i 0, ?_, fun _ => Iff.rfl⟩, ?_⟩ <;>
      simp [OneToOne, P5] <;> grind [IsPath]
  · intro stops T ⟨⟨f, inj, image⟩, inside⟩
    simp [P5, OneToOne] at inj image
    simp [image] at inside
    have := stops (f 0) (f 1) (f 2) (f 3) (f 4)
    grind [IsPath]

theorem forbid_connected : ∀ F ∈ rules.forbid, Connected F := by
  simp +contextual [rules, Connected, P5, edge]

/-- The paths x-u-v-y, for x in `xs` and y in `ys`. -/
def pathsThrough (u v : Nat) (xs ys : List Nat) : List Edges :=
  xs.flatMap fun x => ys.map fun y => path x u v y

theorem length_pathsThrough {u v : Nat} {xs ys : List Nat} :
    (pathsThrough u v xs ys).length = xs.length * ys.length := by
  induction xs <;> grind [pathsThrough]

theorem mem_pathsThrough {u v : Nat} {xs ys : List Nat} :
    T ∈ pathsThrough u v xs ys ↔ ∃ x ∈ xs, ∃ y ∈ ys, path x u v y = T := by
  simp [pathsThrough]

end Constant
