import Cbcheck.Rate.Basic
import Cbcheck.Rules.Plan
import Cbcheck.Theory.Strategy

/-! From below: Red builds one gadget after another, on vertices that Blue has not joined. -/

/-- A finished gadget has at least `p / q` copies and at most `density` edges a vertex. -/
structure Yield where
  p : Nat
  q : Nat
  density : Nat

namespace Yield

variable (y : Yield) (g : Game)

/-- `S` scores at the rate on all but `lost` of the vertices `W`. -/
def Met (lost : Nat) (W : List Nat) (S : Edges) : Prop :=
  ∃ k, g.Scores k S ∧ y.p * W.length ≤ y.q * k + y.p * lost

/-- Red can go on after any gadget, if Blue had `blue` edges before it. -/
def GoesOn (lost : Nat) (W : List Nat) (blue : Nat) : Prop :=
  ∀ (W' : List Nat) (used : Nat) (X : Graph), W'.Nodup → 0 < used → W.length = W'.length + used →
    X.length ≤ blue + g.bias * (y.density * used) →
    Wins g.bias (y.Met g lost W') fun e => Clique (· ∈ W') e ∧ e ∉ X

/-- The gadget's first `size` vertices lie in `W` by `ρ`. Blue's edges `X` miss its `zone`, and miss
all edges from the `clean` vertices to each other and to the gadget. -/
structure Site (size : Nat) (zone : Edges) (ρ : Relabelling) (W clean : List Nat) (X : Graph) :
    Prop where
  inside : ∀ v < size, ρ.fore v ∈ W
  nodup : clean.Nodup
  fresh : ∀ x ∈ clean, x ∈ W ∧ size ≤ ρ.back x
  unjoined : ∀ x ∈ clean, ∀ z, z ∈ clean ∨ ρ.back z < size → x ≠ z → edge x z ∉ X
  free : ∀ u < size, ∀ v < size, u ≠ v → zone (edge u v) → edge (ρ.fore u) (ρ.fore v) ∉ X

/-- Red, to move, finishes the gadget at any site with `spare` clean vertices, and goes on. -/
def Finishes (size : Nat) (red : Graph) (zone : Edges) (spare : Nat) : Prop :=
  ∀ ρ W clean X lost blue (Q : Edges), W.Nodup → y.GoesOn g lost W blue →
    Site size zone ρ W clean X → spare ≤ clean.length → X.length ≤ blue + g.bias * red.length →
    (∀ e, Q e ↔ e ∈ red.map (Edge.map ρ.fore)) →
    Wins g.bias (fun S => y.Met g lost W fun e => Q e ∨ S e) fun e => Clique (· ∈ W) e ∧ e ∉ X ∧ ¬ Q e

variable {y g} {size spare : Nat} {red : Graph} {zone : Edges}

theorem Finishes.done {k : Nat} (connected : ∀ F ∈ g.forbid, Connected F) (proper : [] ∉ g.count)
    (scores : g.Scores k (· ∈ red)) (within : ∀ e ∈ red, e.high < size) (pos : 0 < size)
    (rich : y.p * size ≤ y.q * k) (sparse : red.length ≤ y.density * size) :
    y.Finishes g size red zone spare := by
  intro ρ W clean X lost blue Q nodup next site _ few real
  have old : g.Scores k Q := scores.relabel ρ fun e => by rw [real, List.mem_map]; grind
  have apart : ∀ e, Q e → ρ.back e.low < size ∧ ρ.back e.high < size := fun e h => by
    obtain ⟨m, mem, rfl⟩ := List.mem_map.1 ((real e).1 h)
    have := within m mem
    have := m.ordered
    rcases ends_edge (ρ.fore m.low) (ρ.fore m.high) with h | h <;> simp [Edge.map, h] <;> omega
  have used : (those W (ρ.back · < size)).length = size := by
    refine (List.Perm.length_eq (l₂ := (List.range size).map ρ.fore) ?_).trans (by simp)
    refine (List.perm_ext_iff_of_nodup (nodup.sublist those_sublist)
      (List.pairwise_map.2 (List.nodup_range.imp (by simp)))).2 fun x => ?_
    simp only [mem_those, List.mem_map, List.mem_range]
    exact ⟨fun h => ⟨_, h.2, by simp⟩, fun ⟨v, lt, eq⟩ => eq ▸ ⟨site.inside v lt, by simpa⟩⟩
  have parts : W.length = (those W (¬ ρ.back · < size)).length + size := by
    have := tally_not (W := W) (P := (ρ.back · < size))
    rw [length_those] at *
    omega
  refine (next _ size X (nodup.sublist those_sublist) pos parts
    (by have := Nat.mul_le_mul_left g.bias sparse; omega)).mono (by grind [Clique]) ?_
  intro S sub ⟨j, new, enough⟩
  refine ⟨k + j, old.beside (D := (¬ ρ.back · < size)) connected proper new (by grind)
    (by grind [Clique]), ?_⟩
  rw [parts, Nat.mul_add, Nat.mul_add]
  omega

/-- Red takes in a clean vertex, with all its edges. -/
theorem Finishes.touch (h : y.Finishes g (size + 1) red zone spare)
    (within : ∀ e ∈ red, e.high < size) : y.Finishes g size red zone (spare + 1) := by
  intro ρ W clean X lost blue Q nodup next site many few real
  obtain _ | ⟨x, clean⟩ := clean
  · simp at many
  obtain ⟨ρ', new, same⟩ := ρ.exists_next (site.fresh x (by simp)).2
  have old : ∀ z, ρ'.back z < size + 1 → z = x ∨ ρ.back z < size := fun z lt => by
    by_cases last : ρ'.back z = size
    · exact .inl (by simp [← new, ← last])
    · have := congrArg ρ.back (same (ρ'.back z) (by omega))
      simp at this
      omega
  have distinct := List.nodup_cons.1 site.nodup
  have joins : ∀ v < size, edge x (ρ.fore v) ∉ X := fun v lt =>
    site.unjoined x (by simp) _ (.inr (by simpa)) fun eq => by
      have := (site.fresh x (by simp)).2
      simp [eq] at this
      omega
  refine h ρ' W clean X lost blue Q nodup next ⟨?_, distinct.2, ?_, ?_, ?_⟩ (by simpa using many) few ?_
  · have := site.inside; have := site.fresh x; grind
  · intro z mem; have := site.fresh z (by simp [mem]); have := old z; grind
  · intro w mem z near; exact site.unjoined w (by simp [mem]) z (by grind)
  · intro u _ v _ _ _
    have := site.free u
    have := joins u
    have := joins v
    have := edge_comm x (ρ.fore u)
    grind
  · rwa [List.map_congr_left fun e mem => Relabelling.map_congr same (within e mem)]

theorem Finishes.touches {more : Nat} (h : y.Finishes g (size + more) red zone spare)
    (within : ∀ e ∈ red, e.high < size) : y.Finishes g size red zone (spare + more) := by
  induction more generalizing spare with
  | zero => exact h
  | succ more ih =>
    have := ih (h.touch (size := size + more) (by grind))
    rwa [Nat.add_right_comm] at this

theorem Finishes.mono {zone' : Edges} {spare' : Nat} (h : y.Finishes g size red zone spare)
    (sub : ∀ e, e.high < size → zone e → zone' e) (le : spare ≤ spare') :
    y.Finishes g size red zone' spare' := fun ρ W clean X lost blue Q nodup next site many =>
  h ρ W clean X lost blue Q nodup next
    { site with free := fun u hu v hv ne mem => site.free u hu v hv ne (sub _ (by simp [*]) mem) }
    (by omega)

/-- For each claim of Blue's, Red gives up a clean end. Her claims miss the zone of some plan. -/
theorem Finishes.move {m : Edge} (free : zone m) (new : m ∉ red) (ends : m.low < m.high ∧ m.high < size)
    (replies : ∀ B : Graph, B.length ≤ g.bias → ∃ (π : Relabelling) (red' : Graph) (zone' : Edges),
      y.Finishes g size red' zone' spare ∧ π.Permutes size ∧ red'.length = red.length + 1 ∧
      (∀ e, e ∈ red'.map (Edge.map π.back) ↔ e ∈ m :: red) ∧
      ∀ e, zone' (e.map π.fore) → zone e ∧ e ∉ B) :
    y.Finishes g size red zone (spare + g.bias) := by
  intro ρ W clean X lost blue Q nodup next site many few real
  have real' : ∀ e, Q e ↔ e.map ρ.back ∈ red := fun e => by rw [real, List.mem_map]; grind
  refine .move (m.map ρ.fore) ⟨?_, site.free _ (by omega) _ ends.2 (by omega) (by simpa), by simpa [real']⟩
    fun B short => ?_
  · exact clique_edge.2 ⟨by simp; omega, site.inside _ (by omega), site.inside _ ends.2⟩
  obtain ⟨π, red', zone', h, keeps, long, same, sub⟩ := replies (B.map (Edge.map ρ.back)) (by simpa)
  let spoilt := B.map fun e => if e.low ∈ clean then e.low else e.high
  have left := length_without site.nodup spoilt
  refine (h (ρ.after π) W (those clean (· ∉ spoilt)) (B ++ X) lost blue (fun e => Q e ∨ e = m.map ρ.fore)
    nodup next ⟨?_, site.nodup.sublist those_sublist, ?_, ?_, ?_⟩ ?_ ?_ fun e => ?_).mono (by grind)
    fun _ _ met => by simpa only [or_assoc] using met
  · exact fun v lt => site.inside _ (keeps v lt).2
  · intro x mem
    have := site.fresh x (mem_those.1 mem).1
    have := keeps.fore (ρ.back x)
    simp; grind
  · intro x mem z near ne
    simp only [mem_those, Relabelling.after_back, keeps.fore] at mem near
    refine List.not_mem_append (fun claimed => ?_) (site.unjoined x mem.1 z (by grind) ne)
    have : (if (edge x z).low ∈ clean then (edge x z).low else (edge x z).high) ∈ spoilt :=
      List.mem_map.2 ⟨_, claimed, rfl⟩
    have := site.fresh z
    rcases ends_edge x z with h | h <;> grind
  · intro u hu v hv ne mem
    have := sub (edge (π.back u) (π.back v)) (by simpa)
    refine List.not_mem_append (fun claimed => this.2 (List.mem_map.2 ⟨_, claimed, by simp⟩))
      (site.free _ (keeps u hu).2 _ (keeps v hv).2 (fun eq => ne ?_) this.1)
    simpa using congrArg π.fore eq
  · have : spoilt.length = B.length := List.length_map _
    omega
  · rw [long, Nat.mul_succ, List.length_append]; omega
  · have : red'.map (Edge.map (ρ.after π).fore) = (red'.map (Edge.map π.back)).map (Edge.map ρ.fore) := by
      simp [Edge.map_map, Relabelling.after]
    rw [this, List.mem_map, real']
    simp only [same]
    exact ⟨fun _ => ⟨e.map ρ.back, by grind, by simp⟩, by grind⟩

end Yield

/-- A maximal independent set `I`. Each other vertex has an edge to it, which `X'` leaves out. -/
theorem exists_maximal (X : Graph) : ∀ W : List Nat, W.Nodup → ∃ (I W' : List Nat) (X' : Graph),
    (I ++ W').Perm W ∧ (∀ x ∈ I, ∀ z ∈ I, x ≠ z → edge x z ∉ X) ∧ (I = [] → W = []) ∧
    X'.length + W'.length ≤ X.length ∧ ∀ e ∈ X, e ∈ X' ∨ ∃ x ∈ I, ∃ z ∈ W', e = edge x z
  | [], _ => ⟨[], [], X, by simp⟩
  | w :: W, nodup => by
    obtain ⟨I, W', X', perm, clean, _, short, kept⟩ := exists_maximal X W (List.nodup_cons.1 nodup).2
    have new : w ∉ I ++ W' := mt perm.mem_iff.1 (List.nodup_cons.1 nodup).1
    by_cases joined : ∃ x ∈ I, edge x w ∈ X
    · obtain ⟨x, mem, claimed⟩ := joined
      have : edge x w ∈ X' := (kept _ claimed).resolve_right (by grind [edge_eq])
      exact ⟨I, w :: W', X'.erase (edge x w), List.perm_middle.trans (perm.cons w), clean, by grind,
        by grind, fun e h => by have := kept e h; grind⟩
    · exact ⟨w :: I, W', X', perm.cons w, by grind [edge_comm], by simp, short,
        fun e h => by have := kept e h; grind⟩

/-- Turán's theorem: few edges leave more than `k` vertices unjoined. -/
theorem exists_independent {k : Nat} (W : List Nat) (X : Graph) (nodup : W.Nodup)
    (few : 2 * k * X.length + k * W.length < W.length * W.length) :
    ∃ I : List Nat, I.Nodup ∧ k < I.length ∧ (∀ x ∈ I, x ∈ W) ∧ ∀ x ∈ I, ∀ z ∈ I, x ≠ z → edge x z ∉ X := by
  obtain ⟨I, W', X', perm, clean, some, short, kept⟩ := exists_maximal X W nodup
  have parts := List.nodup_append.1 (perm.nodup_iff.2 nodup)
  have sub : ∀ x ∈ I ++ W', x ∈ W := fun _ => perm.mem_iff.1
  have sum : W.length = I.length + W'.length := by simp [← perm.length_eq]
  by_cases large : k < I.length
  · exact ⟨I, parts.1, large, by grind, clean⟩
  have : W'.length < W.length := by cases I <;> simp_all
  obtain ⟨J, distinct, many, inside, free⟩ := exists_independent (k := k) W' X' parts.2.1 <| by
    have := Nat.mul_le_mul_left (2 * k) short
    have := Nat.mul_le_mul_right (2 * W'.length + I.length) (Nat.le_of_not_lt large)
    rw [sum] at few
    grind
  exact ⟨J, distinct, many, by grind, fun x hx z hz ne claimed => by
    have := kept _ claimed
    have := free x hx z hz ne
    have := inside x hx
    have := inside z hz
    have := parts.2.2
    grind [edge_eq]⟩
termination_by W.length

/-- While more than `lost` of `n` vertices are unused, more than `k` of them are unjoined. -/
abbrev Yield.Loses (y : Yield) (b k n lost : Nat) : Prop := ∀ N < n + 1, lost < N →
  2 * k * (b + b * (y.density * (n - N))) + k * N < N * N

theorem Yield.Finishes.le_value {y : Yield} {g : Game} {zone : Edges} {k lost : Nat}
    (h : y.Finishes g 0 [] zone (k + 1)) (empty : g.host = none ∧ g.red = [] ∧ g.blue = [])
    (proper : [] ∉ g.forbid) (loses : y.Loses g.bias k g.n lost) :
    y.p * (g.n - lost) ≤ y.q * g.value := by
  have main : ∀ N (W : List Nat) (X : Graph), W.length = N → N ≤ g.n → W.Nodup →
      X.length ≤ g.bias + g.bias * (y.density * (g.n - N)) →
      Wins g.bias (y.Met g lost W) fun e => Clique (· ∈ W) e ∧ e ∉ X := by
    intro N
    induction N using Nat.strongRecOn with | _ N ih => ?_
    rintro W X rfl fits nodup few
    by_cases stop : W.length ≤ lost
    · exact .stop ⟨0, ⟨fun T copy => (copy.nonempty proper).elim copy.2, .zero⟩,
        by simpa using Nat.mul_le_mul_left _ stop⟩
    obtain ⟨I, distinct, many, inside, free⟩ := exists_independent (k := k) W X nodup <| by
      have := loses W.length (by omega) (by omega)
      have := Nat.mul_le_mul_left (2 * k) few
      omega
    refine (h (.ofSwap 0 0) W I X lost X.length (fun _ => False) nodup ?_
      ⟨by simp, distinct, by simpa, by simpa, by simp⟩ many (by simp) (by simp)).mono (by simp) (by simp)
    intro W' used X' nodup' _ sum few'
    refine ih _ (by omega) W' X' rfl (by omega) nodup' ?_
    rw [show g.n - W'.length = g.n - W.length + used by omega, Nat.mul_add, Nat.mul_add]
    omega
  refine Nat.le_of_not_lt fun less => Nat.not_succ_le_self g.value ?_
  refine (g.le_value_iff_clique empty.1 empty.2.1 empty.2.2 proper _).2 fun B short => ?_
  have : g.startDue ≤ g.bias := by unfold Game.startDue; split <;> simp
  refine (main _ (List.range g.n) B (by simp) (Nat.le_refl _) List.nodup_range (by omega)).mono (by simp) ?_
  intro S _ ⟨j, scores, enough⟩
  refine ⟨scores.1, scores.2.mono (Nat.lt_of_mul_lt_mul_left (a := y.q) ?_) fun _ => id⟩
  rw [List.length_range] at enough
  rw [Nat.mul_sub] at less
  omega

/-- At most the square root of 2 · k · b · density · n vertices are lost. -/
theorem Yield.loses_root {y : Yield} {b k n r : Nat} (pos : 0 < b * y.density)
    (root : 2 * k * (b * y.density) * n < (r + 1) * (r + 1)) : y.Loses b k n r := by
  intro N fits more
  obtain ⟨rest, rfl⟩ := Nat.exists_eq_add_of_le (Nat.le_of_lt_succ fits)
  have large := Nat.lt_of_lt_of_le root (Nat.mul_le_mul more more)
  rw [Nat.add_sub_cancel_left]
  obtain _ | _ | N := N
  · omega
  · have : k = 0 := by
      have := Nat.mul_pos pos (Nat.succ_pos rest)
      have := Nat.le_mul_of_pos_right k this
      grind
    simp [this]
  · have := Nat.mul_le_mul_left (2 * k) (Nat.le_mul_of_pos_right b (Nat.pos_of_mul_pos_left pos))
    have := Nat.le_mul_of_pos_right (k * (2 * N + 2)) pos
    grind

/-- An accepted position of a gadget. Edges to later vertices count as free. -/
structure Stage (y : Yield) (g : Game) where
  size : Nat
  red : Graph
  zone : Table
  spare : Nat
  holds : y.Finishes g size red (· ∈ zone) spare

variable {y : Yield} {g : Game}

def Stage.finished (referee : Referee g) (connected : ∀ F ∈ g.forbid, Connected F) (size : Nat)
    (red : Graph) (zone : Table) (spare : Nat) : Checked (Stage y g) := do
  let ⟨within⟩ ← require (0 < size ∧ ∀ e ∈ red, e.high < size) "an edge leaves the gadget"
  let ⟨legal⟩ ← require (¬ referee.rejects red) "the gadget holds a forbidden graph"
  let ⟨good⟩ ← require (y.p * size ≤ y.q * referee.score red ∧ red.length ≤ y.density * size)
    "the gadget has too few copies, or too many edges"
  return ⟨size, red, zone, spare, .done connected referee.count_proper
    ⟨Classical.not_not.1 (mt Referee.rejects_iff.2 legal), (referee.score_exact red).many⟩
    within.2 within.1 good.1 good.2⟩

def Stage.byMove (size : Nat) (red : Graph) (zone : Table) (spare : Nat) (m : Edge)
    (cited : List (Relabelling × Stage y g)) : Checked (Stage y g) := do
  let more := m.high + 1 - size
  let ⟨within⟩ ← require (∀ e ∈ red, e.high < size) "an edge leaves the gadget"
  let ⟨move⟩ ← require ((m ∈ zone ∨ size ≤ m.high) ∧ m ∉ red ∧ m.low < m.high) "the move is not free"
  let ⟨enough⟩ ← require (g.bias + more ≤ spare) "too few vertices are spare"
  let ⟨fit⟩ ← requireAll cited (fun (π, next) =>
    next.size = size + more ∧ π.Permutes (size + more) ∧ next.red.length = red.length + 1 ∧
    next.spare + g.bias + more ≤ spare ∧ (∀ e ∈ next.red, e.map π.back ∈ m :: red) ∧
    (∀ e ∈ m :: red, e.map π.fore ∈ next.red) ∧ ∀ e ∈ next.zone.pull π, e ∈ zone ∨ size ≤ e.high)
    fun _ => "a cited stage does not follow the move"
  let ⟨lives⟩ ← require (survive id g.bias (cited.map fun (π, next) => next.zone.pull π) [])
    "Blue can touch every cited zone"
  return ⟨size, red, zone, spare, by
    refine (Yield.Finishes.touches (more := more) (.move (zone := fun e => e ∈ zone ∨ size ≤ e.high)
      (spare := spare - (g.bias + more)) move.1 move.2.1 (by omega) fun B short => ?_) within).mono
      (by grind) (by omega)
    obtain ⟨_, listed, missed⟩ := survive_sound lives short (by simp)
    obtain ⟨⟨π, next⟩, mem, rfl⟩ := List.mem_map.1 listed
    obtain ⟨same, keeps, long, room, back, fore, sub⟩ := of_decide_eq_true (fit _ mem)
    have room : next.spare ≤ spare - (g.bias + more) := Nat.le_sub_of_add_le (Nat.add_assoc .. ▸ room)
    refine ⟨π, next.red, (· ∈ next.zone), same ▸ next.holds.mono (fun _ _ => id) room, keeps, long,
      fun e => ?_, fun e h => ⟨sub e (by simpa), fun claimed => missed e claimed (by simpa)⟩⟩
    exact ⟨fun h => let ⟨_, h, eq⟩ := List.mem_map.1 h; eq ▸ back _ h,
      fun h => List.mem_map.2 ⟨_, fore e h, by simp⟩⟩⟩
