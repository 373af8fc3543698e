import Cbcheck.Theory.Relabel

/-! The game in the form that proofs use: Red may stop, and Blue may claim anything or nothing. -/

/-- At bias 1:`b`, Red, to move, can claim from `A` a set that meets `goal`. -/
inductive Wins (b : Nat) : (goal : Edges → Prop) → (A : Edges) → Prop
  | stop {goal A} : goal (fun _ => False) → Wins b goal A
  | move {goal A} (m : Edge) : A m →
    (∀ B : Graph, B.length ≤ b →
      Wins b (fun S => goal fun e => e = m ∨ S e) fun e => (A e ∧ e ≠ m) ∧ e ∉ B) →
    Wins b goal A

/-- The same, though Blue first makes `c` claims. -/
def Withstands (b c : Nat) (goal : Edges → Prop) (A : Edges) : Prop :=
  ∀ B : Graph, B.length ≤ c → Wins b goal fun e => A e ∧ e ∉ B

variable {b c c' : Nat} {goal goal' : Edges → Prop} {A A' : Edges}

/-- Red follows a strategy for another game. He skips the moves that are not in this one, and
imagines that Blue then passes. -/
theorem Wins.follow (π : Relabelling) (h : Wins b goal A)
    (serves : ∀ S, (∀ e, S e → A e) → goal S → goal' fun e => A' e ∧ S (e.map π.back)) :
    Wins b goal' A' := by
  induction h generalizing goal' A' with
  | stop done => exact .stop (Edges.cast (P := goal') (serves _ (by simp) done) (by simp))
  | move m free _ ih =>
    by_cases real : A' (m.map π.fore)
    · refine .move _ real fun B short => ih (B.map (Edge.map π.back)) (by simpa) fun S sub done => ?_
      refine Edges.cast (P := goal') (serves _ (by grind) done) fun e => ?_
      have := sub (e.map π.back)
      have := π.fore_back_edge e
      grind
    · refine ih [] (by simp) fun S sub done => ?_
      exact Edges.cast (P := goal') (serves _ (by grind) done) (by grind)

theorem Withstands.follow (π : Relabelling) (h : Withstands b c goal A)
    (serves : ∀ S, (∀ e, S e → A e) → goal S → goal' fun e => A' e ∧ S (e.map π.back)) :
    Withstands b c goal' A' := fun B short =>
  (h (B.map (Edge.map π.back)) (by simpa)).follow π fun S sub done =>
    Edges.cast (P := goal') (serves S (by grind) done) fun e => by
      have := sub (e.map π.back)
      grind

theorem Wins.mono (h : Wins b goal A) (sub : ∀ e, A e → A' e)
    (imp : ∀ S, (∀ e, S e → A e) → goal S → goal' S) : Wins b goal' A' :=
  h.follow ⟨id, id, by simp, by simp⟩ fun S inside done =>
    Edges.cast (P := goal') (imp S inside done) (by simp [Edge.map]; grind)

theorem Wins.widen (h : Wins b goal A) (sub : ∀ e, A e → A' e) : Wins b goal A' :=
  h.mono sub fun _ _ => id

theorem Withstands.mono (h : Withstands b c goal A) (sub : ∀ e, A e → A' e)
    (imp : ∀ S, (∀ e, S e → A e) → goal S → goal' S) : Withstands b c goal' A' := fun B short =>
  (h B short).mono (by grind) (by grind)

theorem Withstands.wins (h : Withstands b c goal A) : Wins b goal A :=
  (h [] (by simp)).widen (by simp)

theorem Wins.withstands (h : Wins b goal A) : Withstands b 0 goal A := fun B short =>
  h.widen (by simp_all)

theorem Withstands.stop (done : goal fun _ => False) : Withstands b c goal A := fun _ _ => .stop done

/-- Blue makes some of her claims. -/
theorem Withstands.after (h : Withstands b c goal A) (B : Graph) (short : B.length + c' ≤ c) :
    Withstands b c' goal fun e => A e ∧ e ∉ B := fun B' _ =>
  (h (B ++ B') (by simp; omega)).widen (by grind)

theorem Wins.exists_set (h : Wins b goal A) : ∃ S : Edges, (∀ e, S e → A e) ∧ goal S := by
  induction h with
  | stop done => exact ⟨_, by simp, done⟩
  | move m free _ ih =>
    obtain ⟨S, sub, done⟩ := ih [] (by simp)
    exact ⟨_, by grind, done⟩
