import Cbcheck.Rate.Basic

/-! Large components have few copies. A proof lists graphs that no counterexample holds. -/

/-- A legal connected graph on more than `size` vertices has at most `most` copies: in all or, if
`rooted`, through any one vertex. -/
structure Sparsity where
  size : Nat
  most : Nat
  rooted : Bool

def Meets (T : Edges) (v : Nat) : Prop := ∃ e, T e ∧ (e.low = v ∨ e.high = v)

/-- `G` is a legal connected graph on the vertices `W`. -/
structure Component (g : Game) where
  G : Edges
  W : List Nat
  nodup : W.Nodup
  legal : g.Legal G
  inside : ∀ u v, G (edge u v) → u ∈ W
  connected : ∀ u ∈ W, ∀ v ∈ W, Reach G u v

theorem Component.ends {g : Game} (c : Component g) {u v : Nat} (h : c.G (edge u v)) : u ∈ c.W ∧ v ∈ c.W :=
  ⟨c.inside u v h, c.inside v u (edge_comm u v ▸ h)⟩

structure Counterexample (s : Sparsity) (g : Game) extends Component g where
  root : Nat
  root_mem : root ∈ W
  large : s.size < W.length
  rich : Many (s.most + 1) fun T => CopyIn g.count G T ∧ (s.rooted → Meets T root)

variable {s : Sparsity} {g : Game} {n : Nat} {K : Graph} {ρ : Relabelling}

/-- `ρ` lays the graph `K`, on `n` vertices, into `c`. -/
structure Counterexample.Has (c : Counterexample s g) (ρ : Relabelling) (n : Nat) (K : Graph) : Prop where
  vertex : ∀ v < n, ρ.fore v ∈ c.W
  edge : ∀ e ∈ K, e.high < n ∧ c.G (e.map ρ.fore)
  root : s.rooted → 0 < n ∧ ρ.fore 0 = c.root

def Sparsity.Excludes (s : Sparsity) (g : Game) (n : Nat) (K : Graph) : Prop :=
  ∀ (c : Counterexample s g) ρ, ¬ c.Has ρ n K

namespace Counterexample.Has

variable {c : Counterexample s g}

/-- Any vertex has one of the labels so far, or can be given the next. -/
theorem extend (h : c.Has ρ n K) {x : Nat} (mem : x ∈ c.W) : ∃ (ρ' : Relabelling) (v : Nat),
    v ≤ n ∧ ρ'.fore v = x ∧ (∀ u < n, ρ'.fore u = ρ.fore u) ∧ c.Has ρ' (max n (v + 1)) K := by
  by_cases old : ρ.back x < n
  · exact ⟨ρ, ρ.back x, by omega, by simp, by simp, by rwa [Nat.max_eq_left old]⟩
  obtain ⟨ρ', new, same⟩ := ρ.exists_next (Nat.le_of_not_lt old)
  refine ⟨ρ', n, Nat.le_refl _, new, same, by have := h.vertex; grind, fun e mem => ?_,
    by have := h.root; grind⟩
  have := h.edge e mem
  exact ⟨by omega, Relabelling.map_congr same this.1 ▸ this.2⟩

theorem add (h : c.Has ρ n K) {u v : Nat} (hu : u < n) (hv : v < n)
    (real : c.G (_root_.edge (ρ.fore u) (ρ.fore v))) : c.Has ρ n (_root_.edge u v :: K) :=
  { h with edge := List.forall_mem_cons.2 ⟨by simp [*], h.edge⟩ }

end Counterexample.Has

/-- A graph that no counterexample holds. -/
structure Excluded (s : Sparsity) (g : Game) where
  size : Nat
  graph : Graph
  within : ∀ e ∈ graph, e.high < size
  holds : s.Excludes g size graph

namespace Excluded

variable (referee : Referee g) (cited : List (Relabelling × Excluded s g))

/-- Whether `K` holds a cited graph or a forbidden one. -/
def covers (n : Nat) (K : Graph) : Bool :=
  let table := Table.of K
  cited.any (fun (π, old) => (∀ e ∈ old.graph, e.map π.back ∈ table) ∧ (∀ v < old.size, π.back v < n) ∧
    (s.rooted → 0 < old.size ∧ π.back 0 = 0)) || referee.rejects K

/-- Whether every way to go on from `a` along a path to `z` is covered before it ends. -/
def paths (z : Nat) : (fuel n : Nat) → Graph → (a : Nat) → (passed : List Nat) → Bool
  | 0, _, _, _, _ => false
  | fuel + 1, n, K, a, passed => a ≠ z && (List.range (n + 1)).all fun v =>
    v ∈ a :: passed || covers referee cited (max n (v + 1)) (edge a v :: K) ||
      paths z fuel (max n (v + 1)) (edge a v :: K) v (a :: passed)

def falling (H : Graph) : List Nat := (vertices H).mergeSort (· ≥ ·)

/-- The ways to place these vertices, the last first, on the first `n` and on new ones, with the new `n`. -/
def placements (n : Nat) : List Nat → List (Nat × (Nat → Nat))
  | [] => [(n, id)]
  | x :: xs => (placements n xs).flatMap fun (n, f) =>
    ((List.range (n + 1)).filter (· ∉ xs.map f)).map fun v =>
      (max n (v + 1), fun u => if u = x then v else f u)

variable {referee cited} {c : Counterexample s g}

theorem covers_sound (h : covers referee cited n K) : s.Excludes g n K := fun c ρ has => by
  simp only [covers, Bool.or_eq_true, List.any_eq_true, decide_eq_true_eq, Table.mem_of] at h
  obtain ⟨⟨π, old⟩, _, edges, ends, root⟩ | illegal := h
  · refine old.holds c (ρ.after π) ⟨fun v lt => has.vertex _ (ends v lt), fun e mem => ⟨old.within e mem, ?_⟩,
      by have := has.root; simp; grind⟩
    simpa [Edge.map_map, Relabelling.after] using (has.edge _ (edges e mem)).2
  · exact Referee.rejects_iff.1 illegal (c.legal.relabel ρ.symm fun e mem => (has.edge e mem).2)

theorem paths_sound {z fuel a : Nat} {passed : List Nat} {G : Edges}
    (h : paths referee cited z fuel n K a passed) (has : c.Has ρ n K) (ha : a < n) (hz : z < n)
    (sub : ∀ e, G e → c.G e) (avoids : ∀ u ∈ passed, u < n ∧ ∀ x, ¬ G (edge x (ρ.fore u))) :
    ¬ Reach G (ρ.fore z) (ρ.fore a) := fun walk => by
  induction fuel generalizing n K a passed G ρ with
  | zero => simp [paths] at h
  | succ fuel ih =>
    simp only [paths, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true, List.mem_range,
      Bool.or_eq_true] at h
    obtain ⟨x, other, next, rest⟩ := walk.last (by simpa using Ne.symm h.1)
    obtain ⟨ρ', v, le, rfl, same, has⟩ := has.extend (c.inside x _ (edge_comm .. ▸ sub _ next))
    have has := has.add (u := a) (v := v) (by omega) (by omega) (same a ha ▸ sub _ next)
    obtain (seen | covered) | on := h.2 v (by omega)
    · have := avoids v
      grind
    · exact covers_sound covered c ρ' has
    · refine ih on has (by omega) (by omega) (fun e h => sub e h.1) (fun u mem => ?_) (same z hz ▸ rest)
      have lt : u < n := by grind
      refine ⟨by omega, fun x => ?_⟩
      have := ends_edge x (ρ.fore u)
      rw [same u lt]
      grind

theorem placements_complete (has : c.Has ρ n K) (f : Nat → Nat) : ∀ xs : List Nat, xs.Nodup →
    OneToOne f xs → (∀ x ∈ xs, f x ∈ c.W) → ∃ ρ' n' f', (n', f') ∈ placements n xs ∧ c.Has ρ' n' K ∧
      n ≤ n' ∧ (∀ v < n, ρ'.fore v = ρ.fore v) ∧ ∀ x ∈ xs, f' x < n' ∧ ρ'.fore (f' x) = f x
  | [], _, _, _ => ⟨ρ, n, id, by simpa [placements]⟩
  | x :: xs, nodup, inj, into => by
    obtain ⟨ρ₁, n₁, f₁, mem, has, _, _, placed⟩ :=
      placements_complete has f xs (by grind) (by grind [OneToOne]) (by grind)
    obtain ⟨ρ₂, v, le, new, same, has⟩ := has.extend (into x (by simp))
    refine ⟨ρ₂, _, fun u => if u = x then v else f₁ u, List.mem_flatMap.2 ⟨_, mem, List.mem_map.2
      ⟨v, List.mem_filter.2 ⟨List.mem_range.2 (by omega), ?_⟩, rfl⟩⟩, has, by omega, by grind, by grind⟩
    simp only [List.mem_map, decide_eq_true_eq]
    rintro ⟨u, listed, rfl⟩
    have := inj x (by simp) u (by simp [listed]) (by grind)
    grind

variable (referee cited)

/-- A graph on few vertices has an edge to another. -/
def byGrowth (n : Nat) (K : Graph) : Checked (PLift (s.Excludes g n K)) := do
  let ⟨small⟩ ← require (0 < n ∧ n ≤ s.size) "the graph need not grow"
  let ⟨all⟩ ← requireAll (List.range n) (fun u => covers referee cited (n + 1) (edge u n :: K))
    fun u => s!"a new edge at {u} is not covered"
  return ⟨fun c ρ has => by
    have closed : ∀ x z, ρ.back x < n → c.G (edge x z) → ρ.back z < n := fun x z old next => by
      obtain ⟨ρ', v, le, rfl, same, has⟩ := has.extend (c.inside z x (edge_comm .. ▸ next))
      by_cases lt : v < n
      · simpa [same v lt]
      obtain rfl : v = n := by omega
      rw [Nat.max_eq_right (Nat.le_succ v)] at has
      exact (covers_sound (all _ (List.mem_range.2 old)) c ρ'
        (has.add (by omega) (by omega) (by simpa [same _ old]))).elim
    have := length_le_of_nodup (M := (List.range n).map ρ.fore) c.nodup fun x mem =>
      List.mem_map.2 ⟨ρ.back x, List.mem_range.2 ((c.connected _ (has.vertex 0 small.1) x mem).keeps
        (P := (ρ.back · < n)) (by simpa using small.1) closed), by simp⟩
    have := c.large
    simp at *
    omega⟩

/-- A path joins any two vertices. -/
def byPath (n : Nat) (K : Graph) (a z : Nat) : Checked (PLift (s.Excludes g n K)) := do
  let ⟨h⟩ ← require (a < n ∧ z < n ∧ paths referee cited z 16 n K a []) "a path is not covered"
  return ⟨fun c _ has => paths_sound h.2.2 has h.1 h.2.1 (fun _ => id) (by simp)
    (c.connected _ (has.vertex z h.2.1) _ (has.vertex a h.1))⟩

/-- A graph with few copies lacks one. -/
def byCopy (n : Nat) (K : Graph) : Checked (PLift (s.Excludes g n K)) := do
  let away := Table.of (K.filter fun e => s.rooted ∧ e.low ≠ 0)
  let ⟨few⟩ ← require (referee.count.count away K ≤ s.most) "the graph need have no other copy"
  let ⟨all⟩ ← requireAll g.count (fun H => let ends := falling H; (placements n ends).all fun (n', f) =>
    let copy := H.map (Edge.map f)
    (s.rooted ∧ 0 ∉ ends.map f : Bool) || (∀ e ∈ copy, e ∈ K : Bool) || covers referee cited n' (copy ++ K))
    fun _ => "another copy is not covered"
  return ⟨fun c ρ has => by
    refine Nat.not_succ_le_self _ (Nat.le_trans ((referee.count.count_exact away K _).1
      (c.rich.relabel ρ.symm fun T ⟨copy, meets⟩ => ?_)) few)
    have old : ∀ e, T e → e.map ρ.back ∈ K := by
      obtain ⟨⟨H, member, f, inj, image⟩, inside⟩ := copy
      have real : ∀ e ∈ H, c.G (e.map f) := fun e h => inside _ ((image _).2 (List.mem_map_of_mem h))
      have sorted : (falling H).Perm (vertices H) := List.mergeSort_perm ..
      obtain ⟨ρ', n', f', mem, has', _, same, placed⟩ := placements_complete has f _
        (sorted.nodup_iff.2 (nodup_vertices H)) (by simpa only [OneToOne, sorted.mem_iff] using inj)
        fun x hx => by
          obtain ⟨e, h, _⟩ := mem_vertices.1 (sorted.mem_iff.1 hx)
          have := c.ends (real e h)
          grind
      simp only [sorted.mem_iff] at placed
      have laid : ∀ e ∈ H, (e.map f').high < n' ∧ (e.map f').map ρ'.fore = e.map f := fun e h => by
        obtain ⟨u, v, rfl⟩ := e.exists_ends
        simp [placed, ends_mem_vertices h]
      have := List.all_eq_true.1 (all H member) _ mem
      simp only [Bool.or_eq_true, decide_eq_true_eq] at this
      obtain (⟨rooted, misses⟩ | old) | covered := this
      · obtain ⟨_, held, isEnd⟩ := meets rooted
        obtain ⟨e, h, rfl⟩ := List.mem_map.1 ((image _).1 held)
        obtain ⟨u, v, rfl⟩ := e.exists_ends
        obtain ⟨x, hx, eq⟩ : ∃ x ∈ vertices H, f x = c.root := by
          have := ends_mem_vertices h
          have := ends_edge (f u) (f v)
          rw [map_edge] at isEnd
          grind
        rw [← (placed x hx).2, ← (has'.root rooted).2, Relabelling.fore_eq_fore] at eq
        exact (misses (List.mem_map.2 ⟨x, sorted.mem_iff.2 hx, eq⟩)).elim
      · intro _ held
        obtain ⟨e, h, rfl⟩ := List.mem_map.1 ((image _).1 held)
        have known := old _ (List.mem_map_of_mem h)
        rwa [← (laid e h).2, Relabelling.map_congr same (has.edge _ known).1, Relabelling.back_fore_edge]
      · exact (covers_sound covered c ρ' ⟨has'.vertex, List.forall_mem_append.2
          ⟨List.forall_mem_map.2 fun e h => ⟨(laid e h).1, (laid e h).2 ▸ real e h⟩, has'.edge⟩, has'.root⟩).elim
    refine ⟨CopyIn.relabel (X := T) ρ.symm ⟨copy.1, fun _ => id⟩ fun e h => .inr (old e h), ?_⟩
    by_cases rooted : s.rooted
    · obtain ⟨e, h, isEnd⟩ := meets rooted
      refine ⟨e.map ρ.back, by simpa [Relabelling.symm], ?_⟩
      have : ρ.back c.root = 0 := by simp [← (has.root rooted).2]
      have : (e.map ρ.back).low = 0 := by simp only [Edge.map, edge]; grind
      simp [away, this]
    · obtain ⟨e, h⟩ := copy.nonempty referee.count_proper
      exact ⟨e.map ρ.back, by simpa [Relabelling.symm], by simp [away, rooted]⟩⟩

end Excluded

/-- Each component on more than `size` vertices has at most `p / q` copies a vertex. -/
def Game.LargeAtMost (g : Game) (size p q : Nat) : Prop :=
  ∀ (c : Component g) k, size < c.W.length → Many k (CopyIn g.count c.G) → q * k ≤ p * c.W.length

theorem total_comm {α β : Type} (L : List α) (W : List β) (f : α → β → Nat) :
    total L (fun x => total W (f x)) = total W fun z => total L (f · z) := by
  induction L with
  | nil => exact (total_const (k := 0)).trans (Nat.zero_mul _) |>.symm
  | cons x L ih => exact (congrArg (total W (f x) + ·) ih).trans total_add.symm

/-- If `rooted`, each copy is counted at `order` vertices or more. -/
theorem Sparsity.Excludes.largeAtMost {p q order : Nat} (h : s.Excludes g s.rooted.toNat [])
    (pos : 0 < order) (fits : if s.rooted then ∀ H ∈ g.count, order ≤ (vertices H).length else order ≤ s.size + 1)
    (low : q * s.most ≤ p * order) : g.LargeAtMost s.size p q := fun c k large many => by
  have poor : ∀ v ∈ c.W, ∀ j, (Many j fun T => CopyIn g.count c.G T ∧ (s.rooted → Meets T v)) → j ≤ s.most :=
    fun v mem j many => Nat.le_of_not_lt fun more =>
      h ⟨c, v, mem, large, many.mono more fun _ => id⟩ (.ofSwap 0 v)
        ⟨fun u lt => by
          have := s.rooted.toNat_le
          simpa [show u = 0 by omega, Relabelling.ofSwap, swap], by simp,
          by simp +contextual [Relabelling.ofSwap, swap]⟩
  suffices order * k ≤ s.most * c.W.length by
    have := Nat.mul_le_mul_left q this
    have := Nat.mul_le_mul_right c.W.length low
    exact Nat.le_of_mul_le_mul_left (c := order) (by grind) pos
  split at fits
  · obtain ⟨L, nodup, long, all⟩ := many
    have each : ∀ T ∈ L, order ≤ tally c.W (Meets T) := fun T mem => by
      obtain ⟨⟨H, member, f, inj, image⟩, inside⟩ := all T mem
      rw [← length_those]
      refine Nat.le_trans (fits H member) (List.length_map f ▸ length_le_of_nodup (List.pairwise_map.2
        ((nodup_vertices H).imp_of_mem fun x z ne eq => ne (inj _ x _ z eq))) (List.forall_mem_map.2 fun x hx => ?_))
      obtain ⟨e, h, isEnd⟩ := mem_vertices.1 hx
      have has := (image _).2 (List.mem_map_of_mem h)
      have := c.ends (inside _ has)
      exact mem_those.2 ⟨by grind, _, has, by have := ends_edge (f e.low) (f e.high); grind [Edge.map]⟩
    calc order * k ≤ order * L.length := Nat.mul_le_mul_left _ long
      _ ≤ total L fun T => tally c.W (Meets T) := total_const ▸ total_le each
      _ = total c.W fun v => tally L (Meets · v) := total_comm ..
      _ ≤ s.most * c.W.length := total_const ▸ total_le fun v mem => poor v mem _
        ⟨those L (Meets · v), nodup.sublist those_sublist, Nat.le_of_eq length_those.symm, by grind⟩
  · obtain ⟨v, mem⟩ := List.exists_mem_of_length_pos (Nat.zero_lt_of_lt large)
    exact Nat.mul_comm .. ▸ Nat.mul_le_mul (poor v mem k (many.mono (Nat.le_refl _) (by grind))) (by omega)
