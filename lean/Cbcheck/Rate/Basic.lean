import Cbcheck.Rules.Arena
import Cbcheck.Theory.Total

/-! What the proofs about every n share: walks, and small graphs laid on a large board. -/

/-- A walk in `G` leads from `u` to the last vertex. -/
inductive Reach (G : Edges) (u : Nat) : Nat → Prop
  | refl : Reach G u u
  | step {v w} : Reach G u v → G (edge v w) → Reach G u w

namespace Reach

variable {G G' : Edges} {u v w : Nat}

theorem keeps {P : Nat → Prop} (h : Reach G u v) (start : P u)
    (step : ∀ x y, P x → G (edge x y) → P y) : P v := by
  induction h <;> grind

theorem trans (h : Reach G u v) (h' : Reach G v w) : Reach G u w :=
  h'.keeps h fun _ _ => step

theorem symm (h : Reach G u v) : Reach G v u :=
  h.keeps (P := (Reach G · u)) refl fun x y back e => (refl.step (edge_comm x y ▸ e)).trans back

theorem mono (h : Reach G u v) (sub : ∀ x y, Reach G u x → G (edge x y) → G' (edge x y)) :
    Reach G' u v := by
  induction h with
  | refl => exact refl
  | step walk e ih => exact ih.step (sub _ _ walk e)

/-- A walk to `v` can be cut where it first meets `v`. -/
theorem last (h : Reach G u v) (ne : u ≠ v) :
    ∃ w, w ≠ v ∧ G (edge v w) ∧ Reach (fun e => G e ∧ e.low ≠ v ∧ e.high ≠ v) u w := by
  let G' : Edges := fun e => G e ∧ e.low ≠ v ∧ e.high ≠ v
  refine (h.keeps (P := fun x => x ≠ v ∧ Reach G' u x ∨ ∃ w, w ≠ v ∧ G (edge v w) ∧ Reach G' u w)
    (.inl ⟨ne, refl⟩) ?_).resolve_left (by simp)
  rintro x y (⟨other, walk⟩ | found) e
  · by_cases arrives : y = v
    · exact .inr ⟨x, other, by rwa [← arrives, edge_comm], walk⟩
    · exact .inl ⟨arrives, walk.step ⟨e, by have := ends_edge x y; omega⟩⟩
  · exact .inr found

end Reach

@[simp] theorem high_edge_lt {u v n : Nat} : (edge u v).high < n ↔ u < n ∧ v < n := by
  simp only [edge]; omega

namespace Relabelling

/-- First `π` backwards, then `ρ`. -/
def after (ρ π : Relabelling) : Relabelling :=
  ⟨fun v => ρ.fore (π.back v), fun v => π.fore (ρ.back v), by simp, by simp⟩

@[simp] theorem after_fore (ρ π : Relabelling) (v : Nat) :
    (ρ.after π).fore v = ρ.fore (π.back v) := rfl

@[simp] theorem after_back (ρ π : Relabelling) (v : Nat) :
    (ρ.after π).back v = π.fore (ρ.back v) := rfl

@[simp] theorem fore_eq_fore (ρ : Relabelling) {u v : Nat} : ρ.fore u = ρ.fore v ↔ u = v :=
  ⟨fun h => by simpa using congrArg ρ.back h, congrArg _⟩

/-- `π` permutes the first `n` vertices. -/
abbrev Permutes (π : Relabelling) (n : Nat) : Prop := ∀ v < n, π.fore v < n ∧ π.back v < n

theorem Permutes.fore {π : Relabelling} {n : Nat} (h : π.Permutes n) (v : Nat) :
    π.fore v < n ↔ v < n := ⟨fun lt => by simpa using (h _ lt).2, fun lt => (h v lt).1⟩

theorem Permutes.back {π : Relabelling} {n : Nat} (h : π.Permutes n) (v : Nat) :
    π.back v < n ↔ v < n := by rw [← h.fore]; simp

/-- A vertex that has none of the first `n` labels can be given the next. -/
theorem exists_next (ρ : Relabelling) {n x : Nat} (fresh : n ≤ ρ.back x) :
    ∃ ρ' : Relabelling, ρ'.fore n = x ∧ ∀ v < n, ρ'.fore v = ρ.fore v :=
  ⟨ρ.after (ofSwap n (ρ.back x)), by simp [ofSwap, swap], by simp [ofSwap, swap]; grind⟩

theorem exists_extension (f : Nat → Nat) : ∀ n, (∀ u < n, ∀ v < n, f u = f v → u = v) →
    ∃ ρ : Relabelling, ∀ v < n, ρ.fore v = f v
  | 0, _ => ⟨ofSwap 0 0, by simp⟩
  | n + 1, inj => by
    obtain ⟨ρ, same⟩ := exists_extension f n (by grind)
    obtain ⟨ρ', _, _⟩ := ρ.exists_next (n := n) (x := f n) <| Nat.le_of_not_lt fun lt => by
      have := inj (ρ.back (f n)) (by omega) n (by omega) (by simp [← same _ lt])
      omega
    exact ⟨ρ', by grind⟩

theorem map_congr {ρ ρ' : Relabelling} {n : Nat} (same : ∀ v < n, ρ'.fore v = ρ.fore v) {e : Edge}
    (low : e.high < n) : e.map ρ'.fore = e.map ρ.fore := by
  have := e.ordered
  rw [Edge.map, same _ low, same _ (by omega), Edge.map]

end Relabelling

variable {g : Game}

namespace Referee

variable (referee : Referee g)

/-- Whether `K` holds a forbidden graph. -/
def rejects (K : Graph) : Bool := let table := Table.of K; K.any (referee.forbid.occurs table)

/-- The number of copies in `K`. -/
def score (K : Graph) : Nat := referee.count.count .empty K

variable {referee} {K : Graph}

theorem rejects_iff : referee.rejects K ↔ ¬ g.Legal (· ∈ K) := by
  simp only [rejects, List.any_eq_true, Family.occurs_iff, Table.mem_of]
  refine ⟨fun ⟨_, _, T, copy, _⟩ legal => legal T copy, fun illegal => ?_⟩
  obtain ⟨T, copy⟩ := Classical.not_forall_not.1 illegal
  obtain ⟨e, mem⟩ := copy.nonempty referee.forbid_proper
  exact ⟨e, copy.2 e mem, T, copy, mem⟩

theorem score_exact (referee : Referee g) (K : Graph) :
    Exactly (referee.score K) (CopyIn g.count (· ∈ K)) :=
  (referee.count.count_exact .empty K).congr fun _ => ⟨fun new => new.1.mono (by simp),
    fun copy => ⟨copy.mono (by simp), by simpa using copy.nonempty referee.count_proper⟩⟩

end Referee
