import Cbcheck.Theory.Minimax
import Cbcheck.Theory.Restart

/-! Tools for theorems about every n: strategies for Blue and for Red, and the value on Kₙ. -/

variable {b c k : Nat} {goal : Edges → Prop} {R A : Edges}

/-- A strategy for Blue is an invariant of Red's edges and the free edges, with Red to move. If she
can restore it after each of his moves, then it holds when he meets his goal. -/
theorem Wins.invariant (I : (R A : Edges) → Prop)
    (restore : ∀ R A m, I R A → A m → ∃ B : Graph, B.length ≤ b ∧
      I (fun e => R e ∨ e = m) fun e => (A e ∧ e ≠ m) ∧ e ∉ B)
    (start : I R A) (wins : Wins b goal A) :
    ∃ S A' : Edges, (∀ e, S e → A e) ∧ goal S ∧ I (fun e => R e ∨ S e) A' := by
  induction wins generalizing R with
  | @stop _ A done => exact ⟨_, A, by simp, done, by simpa⟩
  | move m free _ ih =>
    obtain ⟨B, short, next⟩ := restore _ _ m start free
    obtain ⟨S, A', sub, done, holds⟩ := ih B short next
    exact ⟨_, A', by grind, done, by simpa only [or_assoc] using holds⟩

/-- Red plays one strategy, on the edges of `Z`, and then another, on the edges of `A'`. All that
Blue claims in the meantime is a head start for her in the second game. -/
theorem Wins.andThen {first : Edges → Prop} {Z : Graph} {A' : Edges} (wins : Wins b first A)
    (inside : ∀ e, A e → e ∈ Z) (apart : ∀ e, A' e → ¬ A e)
    (next : ∀ S, first S → Withstands b (b * Z.length) (fun S' => goal fun e => S e ∨ S' e) A') :
    Wins b goal fun e => A e ∨ A' e := by
  induction wins generalizing goal Z A' with
  | stop done => exact (next _ done).wins.mono (by grind) fun _ _ h => by simpa using h
  | move m free _ ih =>
    refine .move m (.inl free) fun B short => ?_
    refine (ih B short (Z := Z.erase m) (A' := fun e => A' e ∧ e ∉ B) (by grind) (by grind)
      fun S done => ?_).widen (by grind)
    have : Z.length = (Z.erase m).length + 1 := (List.perm_cons_erase (inside m free)).length_eq
    refine ((next _ done).after B ?_).mono (fun _ => id) fun _ _ h => ?_
    · rw [this, Nat.mul_succ]; omega
    · simpa only [or_assoc] using h

theorem Withstands.andThen {first : Edges → Prop} {Z : Graph} {A' : Edges}
    (wins : Withstands b c first A) (inside : ∀ e, A e → e ∈ Z) (apart : ∀ e, A' e → ¬ A e)
    (next : ∀ S, first S →
      Withstands b (c + b * Z.length) (fun S' => goal fun e => S e ∨ S' e) A') :
    Withstands b c goal fun e => A e ∨ A' e := fun B short =>
  ((wins B short).andThen (Z := Z) (by grind) (by grind)
    fun S done => (next S done).after B (by omega)).widen (by grind)

/-- To withstand one claim is to win whichever edge is gone. -/
theorem Withstands.one (h : ∀ m, Wins b goal fun e => A e ∧ e ≠ m) : Withstands b 1 goal A
  | [], _ => (h (edge 0 0)).widen (by grind)
  | [m], _ => (h m).widen (by grind)

theorem Withstands.fewer {c' : Nat} (h : Withstands b c goal A) (le : c' ≤ c) :
    Withstands b c' goal A := fun B short => h B (by omega)

/-- The value of a game that starts from the empty Kₙ. -/
theorem Game.le_value_iff_clique (g : Game) (host : g.host = none) (red : g.red = [])
    (blue : g.blue = []) (proper : [] ∉ g.forbid) (k : Nat) :
    k ≤ g.value ↔ Withstands g.bias g.startDue (g.Scores k) (Clique (· < g.n)) := by
  have none : g.startRed = [] := by simp [startRed, red]
  have all : (· ∈ g.startFree) = Clique (· < g.n) := Edges.ext fun e => by
    have := e.ordered
    simp [startFree, board, host, red, blue, mem_complete, Clique]
    omega
  have scores : g.Reaches [] k = g.Scores k := by funext S; simp [Reaches]
  rw [le_value_iff, none, all, scores]
  exact fun T copy => (copy.nonempty proper).elim fun e he => by simpa [none] using copy.2 e he
