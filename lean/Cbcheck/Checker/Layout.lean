import Cbcheck.Checker.Twins
import Cbcheck.Theory.Copies

/-! The ways to begin laying a pattern on an edge, and the order in which to go on. -/

structure Layout (H : Graph) where
  /-- These two vertices go to the ends of the given edge. -/
  low : Nat
  high : Nat
  /-- The edges of `H`, each from its earlier end. -/
  arcs : List (Nat × Nat)
  /-- Twins whose images may be taken in rising order. -/
  rising : List (Nat × Nat)
  arcs_edges : ∀ e, e ∈ H ↔ ∃ arc ∈ arcs, e = edge arc.1 arc.2
  rising_twins : ∀ pair ∈ rising, pair.1 < pair.2 ∧ (Table.of H).areTwins pair.1 pair.2 ∧
    pair.1 ∉ [low, high] ∧ pair.2 ∉ [low, high]

/-- After the first two, always a vertex with the most placed neighbours. Only speed rests on it. -/
def placingOrder (H : Graph) (low high : Nat) : List Nat :=
  let all := (vertices H).mergeSort
  let table := Table.of H
  all.foldl (init := [low, high]) fun placed _ =>
    let waiting := (all.filter (· ∉ placed)).map fun v => (v, placed.countP fun u => edge u v ∈ table)
    placed ++ ((waiting.mergeSort fun a b => b.2 ≤ a.2).take 1).map (·.1)

def Layout.new (H : Graph) (low high : Nat) : Layout H :=
  let order := placingOrder H low high
  let arc (e : Edge) := if order.idxOf e.low ≤ order.idxOf e.high then (e.low, e.high) else (e.high, e.low)
  let table := Table.of H
  { low, high
    arcs := (H.map arc).mergeSort fun a b => order.idxOf a.2 ≤ order.idxOf b.2
    rising := (order.flatMap fun x => order.map fun y => (x, y)).filter fun pair =>
      pair.1 < pair.2 ∧ table.areTwins pair.1 pair.2 ∧ pair.1 ∉ [low, high] ∧ pair.2 ∉ [low, high]
    arcs_edges := fun e => by
      have same : ∀ e, edge (arc e).1 (arc e).2 = e := fun e => by
        simp only [arc]; split <;> simp [edge_comm e.high]
      simp only [List.mem_mergeSort, List.mem_map]
      exact ⟨fun mem => ⟨_, ⟨e, mem, rfl⟩, (same e).symm⟩, by grind⟩
    rising_twins := fun _ mem => of_decide_eq_true (List.mem_filter.1 mem).2 }

def layouts (H : Graph) : List (Layout H) :=
  ((Twins.find (.of H) .empty).1.kinds H).flatMap fun e => [.new H e.low e.high, .new H e.high e.low]

variable {H : Graph} {T : Edges} {f : Nat → Nat}

theorem Lays.swap (h : Lays f H T) {a b : Nat} (twins : ∀ e : Edge, e.map (swap a b) ∈ H ↔ e ∈ H) :
    Lays (fun v => f (swap a b v)) H T := by
  have closed : ∀ v ∈ vertices H, _root_.swap a b v ∈ vertices H := fun v hv => by
    obtain ⟨e, mem, _⟩ := mem_vertices.1 hv
    have := ends_mem_vertices ((twins e).2 mem)
    grind
  refine ⟨fun x hx y hy eq => ?_, fun e => ?_⟩
  · simpa using congrArg (_root_.swap a b) (h.1 _ (closed x hx) _ (closed y hy) eq)
  · simp only [h.2, List.mem_map, ← Edge.map_map]
    exact ⟨fun ⟨m, mem, eq⟩ => ⟨_, (twins m).2 mem, by simpa⟩, fun ⟨m, mem, eq⟩ => ⟨_, (twins m).2 mem, eq⟩⟩

/-- Among some maps, one comes first in the dictionary order of their first `k` values. -/
theorem exists_first {P : (Nat → Nat) → Prop} (some : P f) (k : Nat) :
    ∃ f, P f ∧ ∀ f', P f' → ∀ x < k, (∀ w < x, f' w = f w) → f x ≤ f' x := by
  induction k with
  | zero => exact ⟨f, some, by simp⟩
  | succ k ih =>
    obtain ⟨f, good, first⟩ := ih
    induction value : f k using Nat.strongRecOn generalizing f with | _ _ ih
    by_cases lower : ∃ f', P f' ∧ (∀ w < k, f' w = f w) ∧ f' k < f k
    · obtain ⟨f', good', same, less⟩ := lower
      refine ih _ (value ▸ less) f' good' (fun f'' good'' x hx agree => ?_) rfl
      have := first f'' good'' x hx (by grind)
      grind
    · refine ⟨f, good, fun f' good' x hx agree => ?_⟩
      by_cases last : x = k
      · exact Nat.le_of_not_lt fun less => lower ⟨f', good', last ▸ agree, last ▸ less⟩
      · exact first f' good' x (by omega) agree

/-- Each copy through an edge is reached by some layout. -/
theorem layouts_cover (h : Lays f H T) {e : Edge} (through : T e) : ∃ layout ∈ layouts H, ∃ f,
    Lays f H T ∧ edge layout.low layout.high ∈ H ∧ f layout.low = e.low ∧ f layout.high = e.high ∧
    ∀ pair ∈ layout.rising, f pair.1 ≤ f pair.2 := by
  obtain ⟨layout, mem, f, anchor, good⟩ : ∃ layout ∈ layouts H, ∃ f, edge layout.low layout.high ∈ H ∧
      Lays f H T ∧ f layout.low = e.low ∧ f layout.high = e.high := by
    obtain ⟨m, mem, image⟩ := List.mem_map.1 ((h.2 e).1 through)
    let twins := Twins.find (.of H) .empty
    refine Twins.kinds_sound (twins := twins.1) (P := fun m => ∀ f, Lays f H T → m.map f = e → _)
      (fun v m known f lays image => ?_) (fun m kind f lays image => ?_) m mem f h image
    · exact known _ (lays.swap (by simpa using Twins.keep_sound twins.2.1 v))
        (by rwa [← Edge.map_map])
    have anchor := Twins.kinds_subset m kind
    have listed := fun layout mem => List.mem_flatMap_of_mem (b := layout)
      (f := fun e : Edge => [Layout.new H e.low e.high, .new H e.high e.low]) kind mem
    rcases ends_edge (f m.low) (f m.high) with ends | ends
    · exact ⟨.new H m.low m.high, listed _ (by simp), f, by simpa [Layout.new], lays,
        image ▸ ends.1.symm, image ▸ ends.2.symm⟩
    · exact ⟨.new H m.high m.low, listed _ (by simp), f, by simpa [Layout.new, edge_comm m.high], lays,
        image ▸ ends.1.symm, image ▸ ends.2.symm⟩
  obtain ⟨f, good, first⟩ := exists_first
    (P := fun f => Lays f H T ∧ f layout.low = e.low ∧ f layout.high = e.high) good
    ((layout.rising.map (·.1)).max?.getD 0 + 1)
  refine ⟨layout, mem, f, good.1, anchor, good.2.1, good.2.2, fun pair listed => ?_⟩
  obtain ⟨less, twins, apart⟩ := layout.rising_twins pair listed
  have := first (fun v => f (swap pair.1 pair.2 v))
    ⟨good.1.swap (by simpa using Table.areTwins_sound twins), by unfold swap; grind⟩ pair.1
    (Nat.lt_succ_of_le (List.le_max?_getD_of_mem (List.mem_map_of_mem listed))) (by unfold swap; grind)
  simpa [swap] using this
