import Cbcheck.Theory.Copies
import Cbcheck.Theory.Wins

/-! If every forbidden graph is connected, Red may start again on vertices that he has not used. -/

/-- What no edge changes is the same at all vertices. -/
def Connected (H : Graph) : Prop := ∀ P : Nat → Prop, (∀ e ∈ H, P e.low ↔ P e.high) →
  ∀ e ∈ H, ∀ f ∈ H, P e.low → P f.low

/-- The edges between these vertices. -/
def Clique (D : Nat → Prop) (e : Edge) : Prop := e.low ≠ e.high ∧ D e.low ∧ D e.high

@[simp] theorem clique_edge {D : Nat → Prop} {u v : Nat} :
    Clique D (edge u v) ↔ u ≠ v ∧ D u ∧ D v := by
  have := ends_edge u v
  unfold Clique; grind

variable {g : Game} {R S : Edges} {D : Nat → Prop} {i j : Nat}

theorem Game.Scores.beside (connected : ∀ F ∈ g.forbid, Connected F) (proper : [] ∉ g.count)
    (old : g.Scores i R) (new : g.Scores j S) (outside : ∀ e, R e → ¬ D e.low ∧ ¬ D e.high)
    (inside : ∀ e, S e → Clique D e) : g.Scores (i + j) fun e => R e ∨ S e := by
  refine ⟨fun T copy => ?_, (old.2.add new.2 fun T one other => ?_).mono (Nat.le_refl _) ?_⟩
  · obtain ⟨F, mem, f, _, image⟩ := copy.1
    have sides : ∀ e ∈ F, R (e.map f) ∧ ¬ D (f e.low) ∧ ¬ D (f e.high) ∨
        S (e.map f) ∧ D (f e.low) ∧ D (f e.high) := fun e he => by
      have := copy.2 _ ((image _).2 (List.mem_map_of_mem he))
      have := ends_edge (f e.low) (f e.high)
      have := outside (e.map f)
      have := inside (e.map f)
      unfold Clique Edge.map at *
      grind
    have same := connected F mem (fun v => D (f v)) (by grind)
    by_cases some : ∃ e ∈ F, D (f e.low)
    · exact new.1 T (copy.mono (by grind))
    · exact old.1 T (copy.mono (by grind))
  · obtain ⟨e, he⟩ := one.nonempty proper
    exact (outside e (one.2 e he)).1 (inside e (other.2 e he)).2.1
  · rintro T (copy | copy) <;> exact copy.mono (by grind)

theorem Game.restart {A : Edges} {m : Nat} {clean : List Nat}
    (connected : ∀ F ∈ g.forbid, Connected F) (proper : [] ∉ g.count) (old : g.Scores i R)
    (small : Wins g.bias (g.Scores j) (Clique (· < m))) (nodup : clean.Nodup)
    (many : m ≤ clean.length) (unused : ∀ e, R e → e.low ∉ clean ∧ e.high ∉ clean)
    (free : ∀ e, Clique (· ∈ clean) e → A e) :
    Wins g.bias (fun S => g.Scores (i + j) fun e => R e ∨ S e) A := by
  obtain ⟨π, into⟩ := Relabelling.exists_onto clean nodup
  refine small.follow π fun S sub new => ?_
  have inside : ∀ e : Edge, S (e.map π.back) → Clique (· ∈ clean) e := fun e h => by
    obtain ⟨u, v, rfl⟩ := e.exists_ends
    have := sub _ h
    have := into (π.back u)
    have := into (π.back v)
    simp at *
    grind
  exact old.beside (D := (· ∈ clean)) connected proper (new.relabel π (by grind)) unused (by grind)
