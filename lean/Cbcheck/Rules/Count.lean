import Cbcheck.Rules.Arena
import Cbcheck.Theory.Minimax

/-! The potential of the start position, from the number of copies alone. The lists of copies here
are only reasoned about, and never made. -/

/-- n(n - 1)…(n - v + 1). -/
def falling (n : Nat) : Nat → Nat
  | 0 => 1
  | v + 1 => n * falling (n - 1) v

theorem sum_le_length_mul {α : Type} (f : α → Nat) (c : Nat) (xs : List α) (h : ∀ x ∈ xs, f x ≤ c) :
    (xs.map f).sum ≤ xs.length * c := by
  induction xs with
  | nil => simp
  | cons x xs ih =>
    have := ih fun y mem => h y (List.mem_cons_of_mem _ mem)
    have := h x List.mem_cons_self
    simp only [List.map_cons, List.sum_cons, List.length_cons, Nat.succ_mul]
    omega

theorem length_injections (xs ys : List Nat) (n : Nat) (short : ys.length ≤ n) :
    (injections xs ys).length ≤ falling n xs.length := by
  induction xs generalizing ys n with
  | nil => simp [injections, falling]
  | cons x xs ih =>
    simp only [injections, List.length_flatMap, List.length_map, List.length_cons, falling]
    refine Nat.le_trans (sum_le_length_mul _ (falling (n - 1) xs.length) ys fun y mem => ih _ _ ?_)
      (Nat.mul_le_mul_right _ short)
    have : (ys.filter fun z => z ≠ y).length < ys.length :=
      List.length_filter_lt_length_iff_exists.2 ⟨y, mem, by simp⟩
    omega

theorem nodup_image {H : Graph} {f : Nat → Nat} (nodup : H.Nodup) (inj : OneToOne f (vertices H)) :
    (H.map (Edge.map f)).Nodup := by
  refine List.pairwise_map.2 (nodup.imp_of_mem fun {a b} ha hb differ same => differ ?_)
  obtain ⟨u, v, rfl⟩ := a.exists_ends
  obtain ⟨x, y, rfl⟩ := b.exists_ends
  obtain ⟨hu, hv⟩ := ends_mem_vertices ha
  obtain ⟨hx, hy⟩ := ends_mem_vertices hb
  simp only [map_edge, edge_eq] at same ⊢
  exact same.imp (.imp (inj _ hu _ hx) (inj _ hv _ hy)) (.imp (inj _ hu _ hy) (inj _ hv _ hx))

/-- The edges outside `red` of each embedding of `H` in Kₙ. -/
def lacking (n : Nat) (red H : Graph) : List Graph :=
  (injections (vertices H) (List.range n)).map fun f => (H.map (Edge.map f)).filter (· ∉ red)

/-- No less than their potential, if `red` has `r` edges. -/
def countedPotential (b scale n r : Nat) (H : Graph) : Nat :=
  falling n (vertices H).length * (b + 1) ^ (scale - (H.length - r))

theorem potential_lacking (b scale n : Nat) (red : Graph) {H : Graph} (nodup : H.Nodup) :
    potential (weight b scale) (lacking n red H) ≤ countedPotential b scale n red.length H := by
  refine Nat.le_trans (sum_le_length_mul _ ((b + 1) ^ (scale - (H.length - red.length))) _
    (List.forall_mem_map.2 fun f mem => Nat.pow_le_pow_right (by omega) ?_)) (Nat.mul_le_mul_right _ ?_)
  · have := length_le_of_nodup (M := (H.map (Edge.map f)).filter (· ∉ red) ++ red)
      (nodup_image nodup (injections_sound mem).1) fun e inside => by
        by_cases held : e ∈ red
        · exact List.mem_append_right _ held
        · exact List.mem_append_left _ (List.mem_filter.2 ⟨inside, by simpa using held⟩)
    rw [List.length_append, List.length_map] at this
    omega
  · rw [lacking, List.length_map]
    exact length_injections _ _ _ (by simp)

theorem potential_family (b scale n : Nat) (red : Graph) {family : List Graph}
    (nodup : ∀ H ∈ family, H.Nodup) : potential (weight b scale) (family.flatMap (lacking n red)) ≤
      (family.map (countedPotential b scale n red.length)).sum := by
  induction family with
  | nil => simp [potential]
  | cons H family ih =>
    have rest := ih fun G mem => nodup G (List.mem_cons_of_mem _ mem)
    have own := potential_lacking b scale n red (nodup H List.mem_cons_self)
    simp only [potential, List.flatMap_cons, List.map_append, List.sum_append, List.map_cons,
      List.sum_cons] at rest own ⊢
    omega

variable {g : Game}

theorem Game.high_lt {e : Edge} (mem : e ∈ g.board) : e.high < g.n := by
  unfold board at mem
  split at mem
  · exact (mem_complete.1 mem).2
  · exact (mem_complete.1 (List.mem_filter.1 mem).1).2

theorem Game.needs_lacking (nodup : ∀ H ∈ g.count, H.Nodup) :
    Needs (g.Reaches g.startRed 1) (· ∈ g.startFree) 1 (g.count.flatMap (lacking g.n g.startRed)) := by
  refine ⟨fun t mem => ?_, fun S sub done => ?_⟩
  · obtain ⟨H, counted, mem⟩ := List.mem_flatMap.1 mem
    obtain ⟨f, listed, rfl⟩ := List.mem_map.1 mem
    exact (nodup_image (nodup H counted) (injections_sound listed).1).filter _
  obtain ⟨T, ⟨H, counted, f, inj, image⟩, inside⟩ := Many.exists_one (k := 0) done.2
  have held : ∀ e ∈ H.map (Edge.map f), e ∈ g.startRed ∨ S e := fun e mem => inside e ((image e).2 mem)
  obtain ⟨f', listed, same⟩ := injections_complete (ys := List.range g.n) (nodup_vertices H) inj
    fun v mem => by
      obtain ⟨e, mem, isEnd⟩ := mem_vertices.1 mem
      have := high_lt (g := g) ((held _ (List.mem_map_of_mem mem)).elim
        (fun red => (List.mem_filter.1 red).1) fun claimed => (List.mem_filter.1 (sub _ claimed)).1)
      simp only [Edge.map, edge] at this
      rcases isEnd with rfl | rfl <;> exact List.mem_range.2 (by omega)
  refine ⟨[_], List.singleton_sublist.2 (List.mem_flatMap.2 ⟨H, counted, List.mem_map_of_mem listed⟩),
    Nat.le_refl _, List.forall_mem_singleton.2 fun e mem => ?_⟩
  obtain ⟨mem, lacked⟩ := List.mem_filter.1 mem
  exact (held e (map_edges_congr same ▸ mem)).resolve_left (by simpa using lacked)

/-- Blue denies Red every copy, even if he moves first. -/
def Referee.byCount (referee : Referee g) : Checked (PLift (g.value = 0)) := do
  let scale := greatest (g.count.map List.length)
  let ⟨nodup⟩ ← require (∀ H ∈ g.count, H.Nodup) "a counted graph has an edge twice"
  let ⟨admitted⟩ ← require (referee.admits .empty g.startRed) "the red edges hold a forbidden graph"
  let ⟨low⟩ ← require ((g.bias + 1) * (g.count.map (countedPotential g.bias scale g.n g.startRed.length)).sum <
    (g.bias + 1) ^ scale) "the number of copies allows a potential of 1 or more"
  return ⟨Nat.eq_zero_of_not_pos fun scores => by
    have legal : g.Legal (· ∈ g.startRed) := (Referee.admits_sound admitted fun _ copy => by
      obtain ⟨e, mem⟩ := copy.nonempty referee.forbid_proper
      simpa using copy.2 e mem).mono (by simp)
    obtain ⟨m, high⟩ := (Game.needs_lacking nodup).red_to_move (scale := scale)
      ((Game.le_value_iff (k := 1) legal).1 scores).wins
    have all := potential_family g.bias scale g.n g.startRed nodup
    have through : load (weight g.bias scale) (g.count.flatMap (lacking g.n g.startRed)) m ≤ _ :=
      Nat.le_trans (potential_mono List.filter_sublist) all
    have := Nat.mul_le_mul_left g.bias through
    rw [Nat.add_mul] at low
    omega⟩
