import Cbcheck.Rate.Large
import Cbcheck.Theory.Strategy

/-! From above: Blue answers inside the component that Red has just played in. -/

/-- A component of Red's on the first `size` vertices, with the edges that he might yet claim in it. -/
structure State where
  size : Nat
  red : Graph
  free : Graph

namespace State

def single : State := ⟨1, [], []⟩

def play (s : State) (m : Edge) : State := ⟨s.size, m :: s.red, s.free.filter (· ≠ m)⟩

/-- Side by side, with every edge between the two free. -/
def beside (s t : State) : State :=
  ⟨s.size + t.size, s.red ++ t.red.map (Edge.map (s.size + ·)),
    s.free ++ t.free.map (Edge.map (s.size + ·)) ++
      (List.range s.size).flatMap fun u => (List.range t.size).map fun v => edge u (s.size + v)⟩

/-- `ρ` lays `s` on the vertices `C`, where Red holds `R` and might claim `A`. -/
structure Shows (s : State) (ρ : Relabelling) (C : Nat → Prop) (R A : Edges) : Prop where
  vertex : ∀ x, C x ↔ ρ.back x < s.size
  red : ∀ e, e ∈ s.red ↔ e.high < s.size ∧ R (e.map ρ.fore)
  free : ∀ e, e.high < s.size → A (e.map ρ.fore) → e ∈ s.free

variable {g : Game} {s t : State} {ρ σ : Relabelling} {C D : Nat → Prop} {R A : Edges}

theorem Shows.play (h : s.Shows ρ C R A) {m : Edge} (low : m.high < s.size) :
    (s.play m).Shows ρ C (fun e => R e ∨ e = m.map ρ.fore) fun e => A e ∧ e ≠ m.map ρ.fore := by
  have inj : ∀ e : Edge, e.map ρ.fore = m.map ρ.fore → e = m := fun e eq => by
    simpa using congrArg (Edge.map ρ.back) eq
  exact ⟨h.vertex, fun e => by have := h.red e; simp only [State.play]; grind,
    fun e => by have := h.free e; simp only [State.play]; grind⟩

theorem Shows.beside (hs : s.Shows ρ C R A) (ht : t.Shows σ D R A) (apart : ∀ x, C x → ¬ D x)
    (unjoined : ∀ x z, C x → D z → ¬ R (edge x z)) :
    ∃ π : Relabelling, (∀ v < s.size, π.fore v = ρ.fore v) ∧ (∀ v < t.size, π.fore (s.size + v) = σ.fore v) ∧
      (s.beside t).Shows π (fun x => C x ∨ D x) R A := by
  have inC : ∀ v < s.size, C (ρ.fore v) := fun v => by simp [hs.vertex]
  have inD : ∀ v < t.size, D (σ.fore v) := fun v => by simp [ht.vertex]
  obtain ⟨π, laid⟩ := Relabelling.exists_extension
    (fun v => if v < s.size then ρ.fore v else σ.fore (v - s.size)) (s.size + t.size) fun u _ v _ => by
      have := apart (ρ.fore u)
      have := apart (ρ.fore v)
      have := inD (u - s.size)
      have := inD (v - s.size)
      have := inC u
      have := inC v
      have := ρ.fore_eq_fore (u := u) (v := v)
      have := σ.fore_eq_fore (u := u - s.size) (v := v - s.size)
      grind
  have left : ∀ v < s.size, π.fore v = ρ.fore v := by grind
  have right : ∀ v < t.size, π.fore (s.size + v) = σ.fore v := fun v _ => by
    rw [laid _ (by omega), if_neg (by omega), Nat.add_sub_cancel_left]
  have kinds : ∀ e : Edge, e.high < s.size + t.size → e.high < s.size ∨
      (∃ u < s.size, ∃ v < t.size, e = edge u (s.size + v)) ∨
      ∃ u < t.size, ∃ v < t.size, e = (edge u v).map (s.size + ·) := fun e _ => by
    have := e.ordered
    by_cases e.high < s.size; · exact .inl ‹_›
    by_cases e.low < s.size
    · exact .inr (.inl ⟨e.low, ‹_›, e.high - s.size, by omega, by simp [Edge.ext_iff, edge]; omega⟩)
    · exact .inr (.inr ⟨e.low - s.size, by omega, e.high - s.size, by omega, by
        rw [map_edge]; simp [Edge.ext_iff, edge]; omega⟩)
  refine ⟨π, left, right, fun x => ⟨?_, fun lt => ?_⟩, fun e => ⟨fun mem => ?_, fun ⟨lt, held⟩ => ?_⟩,
    fun e lt free => ?_⟩ <;> simp only [State.beside, List.mem_append] at *
  · rintro (h | h)
    · have lt := (hs.vertex x).1 h
      have := congrArg π.back (left _ lt)
      simp at this; omega
    · have lt := (ht.vertex x).1 h
      have := congrArg π.back (right _ lt)
      simp at this; omega
  · have := laid _ lt
    have := inD (π.back x - s.size)
    simp only [Relabelling.fore_back] at *
    grind
  · obtain mem | mem := mem
    · have := (hs.red e).1 mem
      exact ⟨by omega, Relabelling.map_congr left this.1 ▸ this.2⟩
    · obtain ⟨m, held, rfl⟩ := List.mem_map.1 mem
      obtain ⟨u, v, rfl⟩ := m.exists_ends
      have := (ht.red _).1 held
      simp only [high_edge_lt, map_edge] at this
      simp [right, this]
  · obtain low | ⟨u, hu, v, hv, rfl⟩ | ⟨u, hu, v, hv, rfl⟩ := kinds e lt
    · exact .inl ((hs.red e).2 ⟨low, Relabelling.map_congr left low ▸ held⟩)
    · exact (unjoined _ _ (inC u hu) (inD v hv) (by simpa [left u hu, right v hv] using held)).elim
    · exact .inr (List.mem_map_of_mem ((ht.red _).2 (by simpa [right, hu, hv] using held)))
  · obtain low | ⟨u, hu, v, hv, rfl⟩ | ⟨u, hu, v, hv, rfl⟩ := kinds e lt
    · exact .inl (.inl (hs.free e low (Relabelling.map_congr left low ▸ free)))
    · exact .inr (List.mem_flatMap.2 ⟨u, by simpa, List.mem_map.2 ⟨v, by simpa, rfl⟩⟩)
    · exact .inl (.inr (List.mem_map_of_mem (ht.free _ (by simp [*]) (by simpa [right, hu, hv] using free))))

theorem Shows.many (h : s.Shows ρ C R A) : Many s.size C :=
  Many.map (P := (· < s.size)) ⟨List.range s.size, List.nodup_range, by simp⟩ ρ.fore (by simp)
    (by simp [h.vertex])

/-- The edges that Blue must claim to turn `s` into `t`, unless Red may not claim them anyway. -/
def owed (referee : Referee g) (s t : State) (π : Relabelling) : Graph :=
  let red := Table.of s.red
  s.free.filter fun e => e.map π.fore ∉ t.free ∧ ¬ referee.bars red e

/-- Red cannot have made `s`, or else Blue can turn it into one of the `states`. -/
def Answered (referee : Referee g) (states : List State) (s : State) : Prop :=
  referee.rejects s.red ∨ ∃ t ∈ states, ∃ π : Relabelling, t.size = s.size ∧ π.Permutes s.size ∧
    (∀ e ∈ s.red, e.map π.fore ∈ t.red) ∧ (∀ e ∈ t.red, e.map π.back ∈ s.red) ∧
    (s.owed referee t π).length ≤ g.bias

end State

variable {g : Game} {referee : Referee g} {size p q : Nat} {states : List State} {R A : Edges}

structure Invariant (referee : Referee g) (size : Nat) (states : List State) : Prop where
  start : ∃ s ∈ states, s.size = 1 ∧ s.red = []
  inside : ∀ s ∈ states, ∀ m ∈ s.free, (s.play m).Answered referee states
  between : ∀ s ∈ states, ∀ t ∈ states, s.size + t.size ≤ size → ∀ u < s.size, ∀ v < t.size,
    ((s.beside t).play (edge u (s.size + v))).Answered referee states

/-- The component of `v` is large, or one of the `states`. -/
def Kept (size : Nat) (states : List State) (R A : Edges) (v : Nat) : Prop :=
  Many (size + 1) (Reach R v) ∨ ∃ s ∈ states, ∃ ρ, s.Shows ρ (Reach R v) R A

/-- The free edges that Red may claim. -/
def Game.Open (g : Game) (R A : Edges) (e : Edge) : Prop := A e ∧ g.Legal fun x => R x ∨ x = e

theorem State.Answered.restore {s : State} {ρ : Relabelling} {C : Nat → Prop}
    (answered : s.Answered referee states) (h : s.Shows ρ C R A) (legal : g.Legal R) :
    ∃ B : Graph, B.length ≤ g.bias ∧ ∃ t ∈ states, ∃ ρ, t.Shows ρ C R (g.Open R fun e => A e ∧ e ∉ B) := by
  obtain illegal | ⟨t, mem, π, same, keeps, fore, back, short⟩ := answered
  · exact (Referee.rejects_iff.1 illegal (legal.relabel ρ.symm fun e mem => ((h.red e).1 mem).2)).elim
  have image : ∀ e : Edge, e.map (ρ.after π).fore = (e.map π.back).map ρ.fore := fun e =>
    (Edge.map_map π.back ρ.fore e).symm
  have low : ∀ e : Edge, (e.map π.back).high < s.size ↔ e.high < s.size := fun e => by
    obtain ⟨u, v, rfl⟩ := e.exists_ends
    simp [keeps.back]
  refine ⟨(s.owed referee t π).map (Edge.map ρ.fore), by simpa, t, mem, ρ.after π,
    fun x => by simp [h.vertex, same, keeps.fore], fun e => ?_, fun e lt free => ?_⟩
  · rw [image, same, ← low, ← h.red]
    exact ⟨back e, fun h => by simpa using fore _ h⟩
  · rw [image] at free
    refine Classical.byContradiction fun missing => free.1.2 (List.mem_map_of_mem (List.mem_filter.2
      ⟨h.free _ ((low e).2 (same ▸ lt)) free.1.1, decide_eq_true ⟨by simpa, fun bars => ?_⟩⟩))
    exact Referee.bars_sound bars (free.2.relabel ρ.symm fun x mem =>
      mem.imp (fun mem => ((h.red x).1 (Table.mem_of.1 mem)).2) (congrArg _))

theorem Invariant.restore (inv : Invariant referee size states) {u w : Nat}
    (kept : ∀ v, Kept size states R A v) (free : A (edge u w)) {R' : Edges}
    (more : R' = fun e => R e ∨ e = edge u w) (legal : g.Legal R') :
    ∃ B : Graph, B.length ≤ g.bias ∧
      ∀ v, Kept size states R' (g.Open R' fun e => (A e ∧ e ≠ edge u w) ∧ e ∉ B) v := by
  have grows : ∀ x z, Reach R x z → Reach R' x z := fun _ _ h => h.mono (by grind)
  have joined : Reach R' u = fun x => Reach R u x ∨ Reach R w x := funext fun x => propext
    ⟨fun h => h.keeps (P := fun x => Reach R u x ∨ Reach R w x) (.inl .refl) fun x z old next => by
      rcases more ▸ next with e | e
      · exact old.imp (·.step e) (·.step e)
      · rcases edge_eq.1 e with ⟨_, rfl⟩ | ⟨_, rfl⟩ <;> simp [Reach.refl],
    fun h => h.elim (grows _ _) fun h => (Reach.refl.step (by simp [more])).trans (grows _ _ h)⟩
  suffices ∃ B : Graph, B.length ≤ g.bias ∧
      Kept size states R' (g.Open R' fun e => (A e ∧ e ≠ edge u w) ∧ e ∉ B) u by
    refine this.imp fun B ⟨short, here⟩ => ⟨short, fun v => ?_⟩
    by_cases near : Reach R' u v
    · have : Reach R' v = Reach R' u := funext fun _ => propext ⟨near.trans, near.symm.trans⟩
      rwa [Kept, this]
    have away : ∀ x, Reach R v x → x ≠ u ∧ x ≠ w := fun x h => by
      rw [joined] at near
      have := h.symm
      grind
    have same : Reach R' v = Reach R v := funext fun x => propext ⟨fun h => h.keeps .refl
      fun x z old next => old.step (by have := away x old; grind [edge_eq]), grows _ _⟩
    rw [Kept, same]
    refine (kept v).imp_right fun ⟨s, mem, ρ, h⟩ =>
      ⟨s, mem, ρ, h.vertex, fun e => ?_, fun e lt free => h.free e lt free.1.1.1⟩
    have := away (ρ.fore e.high)
    simp only [h.red, h.vertex, Relabelling.back_fore, more, Edge.map, edge_eq] at this ⊢
    grind
  have answer : ∀ (s : State) ρ m, s.Shows ρ (Reach R' u) R A → m.high < s.size → m.map ρ.fore = edge u w →
      (s.play m).Answered referee states → ∃ B : Graph, B.length ≤ g.bias ∧
        Kept size states R' (g.Open R' fun e => (A e ∧ e ≠ edge u w) ∧ e ∉ B) u :=
    fun s ρ m h low eq answered => by
      have := h.play low
      rw [eq, ← more] at this
      exact (answered.restore this legal).imp fun _ h => ⟨h.1, .inr h.2⟩
  by_cases large : Many (size + 1) (Reach R' u)
  · exact ⟨[], by simp, .inl large⟩
  rw [joined] at large answer
  obtain ⟨s, hs, ρ, one⟩ := (kept u).resolve_left fun h => large (h.mono (Nat.le_refl _) fun _ => .inl)
  obtain ⟨t, ht, σ, two⟩ := (kept w).resolve_left fun h => large (h.mono (Nat.le_refl _) fun _ => .inr)
  have hu := (one.vertex u).1 .refl
  have hw := (two.vertex w).1 .refl
  by_cases inside : Reach R u w
  · have low : (edge (ρ.back u) (ρ.back w)).high < s.size := high_edge_lt.2 ⟨hu, (one.vertex w).1 inside⟩
    exact answer s ρ _ { one with vertex := fun x => (or_iff_left_of_imp inside.trans).trans (one.vertex x) }
      low (by simp) (inv.inside s hs _ (one.free _ low (by simpa)))
  obtain ⟨π, left, right, both⟩ := one.beside two (fun x h h' => inside (h.trans h'.symm))
    fun x z h h' e => inside ((h.step e).trans h'.symm)
  exact answer _ π _ both (by simp [State.beside]; omega) (by simp [left _ hu, right _ hw])
    (inv.between s hs t ht (Nat.le_of_not_lt fun more => large (both.many.mono more fun _ => id)) _ hu _ hw)

/-- Copies are connected, so the components' bounds add up. -/
theorem copies_le_of_components (connected : ∀ H ∈ g.count, Connected H) (proper : [] ∉ g.count)
    (W : List Nat) (nodup : W.Nodup) (closed : ∀ x z, x ∈ W → R (edge x z) → z ∈ W)
    (each : ∀ v (C : List Nat) k, C.Nodup → (∀ x, x ∈ C ↔ Reach R v x) →
      Many k (CopyIn g.count fun e => R e ∧ e.low ∈ C) → q * k ≤ p * C.length)
    (L : List Edges) (distinct : L.Nodup) (all : ∀ T ∈ L, CopyIn g.count (fun e => R e ∧ e.low ∈ W) T) :
    q * L.length ≤ p * W.length := by
  by_cases none : L = []
  · simp [none]
  obtain ⟨v, mem⟩ : ∃ v, v ∈ W := by
    obtain ⟨T, mem⟩ := List.exists_mem_of_ne_nil _ none
    obtain ⟨e, h⟩ := (all T mem).nonempty proper
    exact ⟨_, ((all T mem).2 e h).2⟩
  have parts := tally_not (W := W) (P := Reach R v)
  let Here (T : Edges) : Prop := ∃ e, T e ∧ Reach R v e.low
  have copies := tally_not (W := L) (P := Here)
  simp only [← length_those] at parts copies
  have pos := List.length_pos_of_mem (mem_those.2 ⟨mem, Reach.refl (G := R)⟩)
  have ends : ∀ x z, R (edge x z) → (Reach R v x ↔ Reach R v z) := fun x z e =>
    ⟨(·.step e), (·.step (edge_comm x z ▸ e))⟩
  have here := each v (those W (Reach R v)) (those L Here).length (nodup.sublist those_sublist)
    (fun x => mem_those.trans (and_iff_right_of_imp (·.keeps mem closed)))
    ⟨_, distinct.sublist those_sublist, Nat.le_refl _, fun T h => by
      obtain ⟨listed, m, has, near⟩ := mem_those.1 h
      obtain ⟨⟨H, member, f, _, image⟩, inside⟩ := all T listed
      have real : ∀ e ∈ H, Reach R v (f e.low) ↔ Reach R v (f e.high) := fun e h =>
        ends _ _ (inside _ ((image _).2 (List.mem_map_of_mem h))).1
      have low : ∀ e ∈ H, Reach R v (e.map f).low ↔ Reach R v (f e.low) := fun e h => by
        rcases ends_edge (f e.low) (f e.high) with eq | eq <;> simp [Edge.map, eq, real e h]
      refine (all T listed).mono fun e h old => ⟨old.1, mem_those.2 ⟨old.2, ?_⟩⟩
      obtain ⟨e, he, rfl⟩ := List.mem_map.1 ((image _).1 h)
      obtain ⟨m, hm, rfl⟩ := List.mem_map.1 ((image _).1 has)
      exact (low e he).2 (connected H member (fun x => Reach R v (f x)) real m hm e he ((low m hm).1 near))⟩
  have rest := copies_le_of_components connected proper (those W (¬ Reach R v ·))
    (nodup.sublist those_sublist) (fun x z h e => by have := ends x z e; have := closed x z; grind) each
    (those L (¬ Here ·)) (distinct.sublist those_sublist) fun T h =>
      (all T (mem_those.1 h).1).mono fun e has old =>
        ⟨old.1, mem_those.2 ⟨old.2, fun near => (mem_those.1 h).2 ⟨e, has, near⟩⟩⟩
  rw [← parts, ← copies, Nat.mul_add, Nat.mul_add]
  omega
termination_by W.length
decreasing_by simp only [length_those] at *; omega

theorem Kept.copies_le {v k : Nat} {C : List Nat} (kept : Kept size states R A v) (legal : g.Legal R)
    (large : g.LargeAtMost size p q) (small : ∀ s ∈ states, q * referee.score s.red ≤ p * s.size)
    (nodup : C.Nodup) (same : ∀ x, x ∈ C ↔ Reach R v x)
    (many : Many k (CopyIn g.count fun e => R e ∧ e.low ∈ C)) : q * k ≤ p * C.length := by
  have ends : ∀ x z, R (edge x z) → ((edge x z).low ∈ C ↔ Reach R v x) := fun x z e => by
    rcases ends_edge x z with h | h <;> rw [h.1, same]
    exact ⟨(·.step (edge_comm x z ▸ e)), (·.step e)⟩
  obtain big | ⟨s, mem, ρ, h⟩ := kept
  · have walk : ∀ x ∈ C, Reach (fun e => R e ∧ e.low ∈ C) v x := fun x h =>
      ((same x).1 h).mono fun x z near e => ⟨e, (ends x z e).2 near⟩
    exact large ⟨_, C, nodup, legal.mono fun _ => And.left, fun x z h => (same x).2 ((ends x z h.1).1 h.2),
      fun x hx z hz => (walk x hx).symm.trans (walk z hz)⟩ k (big.le_length fun x => (same x).2) many
  have few := (referee.score_exact s.red k).1 <| many.relabel ρ.symm fun T copy =>
    copy.relabel ρ.symm fun e ⟨held, low⟩ => by
      obtain ⟨x, z, rfl⟩ := e.exists_ends
      have near := (ends x z held).1 low
      simp [h.red, Relabelling.symm, ← h.vertex, held, near, near.step held]
  exact Nat.le_trans (Nat.mul_le_mul_left q few) (Nat.le_trans (small s mem)
    (Nat.mul_le_mul_left p (h.many.le_length fun x => (same x).2)))

theorem Invariant.value_le (inv : Invariant referee size states) (connected : ∀ H ∈ g.count, Connected H)
    (large : g.LargeAtMost size p q) (small : ∀ s ∈ states, q * referee.score s.red ≤ p * s.size)
    {n c k : Nat} (wins : Withstands g.bias c (g.Scores k) (Clique (· < n))) : q * k ≤ p * n := by
  obtain ⟨S, A, sub, ⟨legal, L, distinct, long, all⟩, _, kept⟩ := wins.wins.invariant (R := fun _ => False)
    (fun R A => (∀ e, A e → e.low ≠ e.high) ∧ (g.Legal R → ∀ v, Kept size states R (g.Open R A) v))
    (fun R A m ⟨proper, kept⟩ free => by
      obtain ⟨u, w, rfl⟩ := m.exists_ends
      by_cases legal : g.Legal fun e => R e ∨ e = edge u w
      case neg => exact ⟨[], by simp, by grind, fun h => (legal h).elim⟩
      obtain ⟨B, short, kept⟩ := inv.restore (kept (legal.mono fun _ => .inl)) ⟨free, legal⟩ rfl legal
      exact ⟨B, short, by grind, fun _ v => (kept v).imp_right fun ⟨s, mem, ρ, h⟩ => ⟨s, mem, ρ, { h with
        free := fun e lt free => h.free e lt ⟨⟨⟨⟨free.1.1.1, free.2.mono (by grind)⟩, free.1.1.2⟩, free.1.2⟩, free.2⟩ }⟩⟩)
    ⟨fun _ h => h.1, fun _ v => by
      obtain ⟨s, mem, one, none⟩ := inv.start
      refine .inr ⟨s, mem, .ofSwap 0 v, fun x => ?_, by simp [none], fun e lt free => ?_⟩
      · have : Reach (fun _ => False) v x ↔ x = v := ⟨(·.keeps (P := (· = v)) rfl (by simp)), (· ▸ .refl)⟩
        simp only [this, one, Relabelling.ofSwap, swap]
        grind
      · have := e.ordered
        exact ((clique_edge.1 free.1).1 (congrArg _ (by omega))).elim⟩
  simp only [false_or] at kept
  have := copies_le_of_components (R := S) connected referee.count_proper (List.range n) List.nodup_range
    (fun x z _ e => List.mem_range.2 (clique_edge.1 (sub _ e)).2.2)
    (fun v _ _ => (kept legal v).copies_le legal large small) L distinct
    fun T mem => (all T mem).mono fun e _ h => ⟨h, List.mem_range.2 (sub e h).2.1⟩
  exact Nat.le_trans (Nat.mul_le_mul_left q long) (by simpa)
