import Cbcheck.Theory.Copies
import Cbcheck.Theory.Wins

/-! `Game.play` reaches `k` exactly if Red wins in the sense of `Wins`. -/

theorem injections_sound {xs ys : List Nat} {f : Nat → Nat} (h : f ∈ injections xs ys) :
    OneToOne f xs ∧ ∀ x ∈ xs, f x ∈ ys := by
  induction xs generalizing ys f with
  | nil => simp [OneToOne]
  | cons x xs ih =>
    simp only [injections, List.mem_flatMap, List.mem_map] at h
    obtain ⟨y, _, f, mem, rfl⟩ := h
    have := ih mem
    unfold OneToOne at *
    grind

theorem injections_complete {xs ys : List Nat} {f : Nat → Nat} (nodup : xs.Nodup)
    (inj : OneToOne f xs) (into : ∀ x ∈ xs, f x ∈ ys) :
    ∃ f' ∈ injections xs ys, ∀ x ∈ xs, f' x = f x := by
  induction xs generalizing ys with
  | nil => simp [injections]
  | cons x xs ih =>
    unfold OneToOne at *
    obtain ⟨f', mem, _⟩ := @ih (ys.filter fun z => z ≠ f x) (by grind) (by grind) (by grind)
    exact ⟨_, List.mem_flatMap.2 ⟨f x, by grind, List.mem_map.2 ⟨f', mem, rfl⟩⟩, by grind⟩

theorem isomorphic_iff {H S : Graph} : isomorphic H S ↔ ∃ f, Lays f H (· ∈ S) := by
  simp only [isomorphic, List.any_eq_true, decide_eq_true_eq]
  constructor
  · exact fun ⟨f, mem, h⟩ => ⟨f, (injections_sound mem).1, fun e => ⟨h.2 e, h.1 e⟩⟩
  · intro ⟨f, inj, image⟩
    have into : ∀ x ∈ vertices H, f x ∈ vertices S := fun x hx => by
      obtain ⟨e, mem, _⟩ := mem_vertices.1 hx
      have := ends_mem_vertices ((image _).2 (List.mem_map_of_mem mem))
      grind
    obtain ⟨f', mem, same⟩ := injections_complete (nodup_vertices _) inj into
    refine ⟨f', mem, ?_⟩
    rw [map_edges_congr same]
    exact ⟨fun e => (image e).2, fun e => (image e).1⟩

theorem subgraphs_sound {G S : Graph} (h : S ∈ subgraphs G) : ∀ e ∈ S, e ∈ G := by
  induction G generalizing S <;> grind [subgraphs]

theorem filter_mem_subgraphs (G : Graph) (p : Edge → Bool) : G.filter p ∈ subgraphs G := by
  induction G <;> grind [subgraphs]

theorem subgraphs_differ {G : Graph} (nodup : G.Nodup) :
    (subgraphs G).Pairwise fun S T => ¬ ∀ e, e ∈ S ↔ e ∈ T := by
  induction G with
  | nil => simp [subgraphs]
  | cons e G ih =>
    have ih := ih (by grind)
    have fresh : ∀ S ∈ subgraphs G, e ∉ S := fun S h => by have := subgraphs_sound h; grind
    refine List.pairwise_append.2 ⟨ih, List.pairwise_map.2 (ih.imp_of_mem ?_), ?_⟩
    · intro S T hS hT differ same
      exact differ fun x => by have := same x; grind
    · intro S hS T hT same
      have := same e
      grind

theorem copies_exactly (family : List Graph) {G : Graph} (nodup : G.Nodup) :
    Exactly (copies family G) (CopyIn family (· ∈ G)) := by
  classical
  rw [copies, List.countP_eq_length_filter, ← List.length_map fun (S : Graph) (e : Edge) => e ∈ S]
  refine .of_list (List.pairwise_map.2 (((subgraphs_differ nodup).filter _).imp ?_)) fun T => ?_
  · exact fun differ eq => differ fun e => iff_of_eq (congrFun eq e)
  simp only [List.mem_map, List.mem_filter, List.any_eq_true, isomorphic_iff]
  constructor
  · intro ⟨copy, inside⟩
    have same : (fun e => e ∈ G.filter fun e => T e) = T := Edges.ext (by grind)
    exact ⟨_, ⟨filter_mem_subgraphs G _, by rwa [same]⟩, same⟩
  · rintro ⟨S, ⟨mem, copy⟩, rfl⟩
    exact ⟨copy, subgraphs_sound mem⟩

variable {g : Game} {k : Nat}

theorem legal_iff {G : Graph} (nodup : G.Nodup) : g.Legal (· ∈ G) ↔ copies g.forbid G = 0 := by
  have one := copies_exactly g.forbid nodup 1
  constructor
  · exact fun legal => Nat.eq_zero_of_not_pos fun pos => (one.2 pos).exists_one.elim legal
  · exact fun zero T copy => by have := one.1 ⟨[T], by simpa⟩; omega

/-- Red's set and the free edges can occur together. -/
structure Game.Position (g : Game) (red free : Graph) : Prop where
  red_nodup : red.Nodup
  free_nodup : free.Nodup
  apart : ∀ e ∈ free, e ∉ red
  legal : g.Legal (· ∈ red)

/-- The goal of ending with `k` copies. -/
abbrev Game.Reaches (g : Game) (red : Graph) (k : Nat) (S : Edges) : Prop :=
  g.Scores k fun e => e ∈ red ∨ S e

namespace Game.Position

variable {red free : Graph} (p : g.Position red free)
include p

theorem blue (m : Edge) : g.Position red (free.erase m) :=
  ⟨p.red_nodup, p.free_nodup.erase m, fun e h => p.apart e (List.mem_of_mem_erase h), p.legal⟩

theorem nodup {m : Edge} (mem : m ∈ free) : (m :: red).Nodup :=
  List.nodup_cons.2 ⟨p.apart m mem, p.red_nodup⟩

theorem move {m : Edge} (mem : m ∈ free) (legal : copies g.forbid (m :: red) = 0) :
    g.Position (m :: red) (free.erase m) :=
  ⟨p.nodup mem, p.free_nodup.erase m,
    fun e h => by have := p.free_nodup.mem_erase_iff.1 h; have := p.apart e; grind,
    (legal_iff (p.nodup mem)).2 legal⟩

theorem stop_iff : g.Reaches red k (fun _ => False) ↔ k ≤ copies g.count red := by
  simp [Reaches, Scores, p.legal, copies_exactly g.count p.red_nodup k]

theorem wins_iff : Wins g.bias (g.Reaches red k) (· ∈ free) ↔ k ≤ copies g.count red ∨
    ∃ m ∈ free, copies g.forbid (m :: red) = 0 ∧
      Withstands g.bias g.bias (g.Reaches (m :: red) k) (· ∈ free.erase m) := by
  have erased := fun e m => p.free_nodup.mem_erase_iff (a := e) (b := m)
  constructor
  · rintro (done | ⟨m, mem, next⟩)
    · exact .inl (p.stop_iff.1 done)
    · obtain ⟨S, _, done⟩ := (next [] (by simp)).exists_set
      exact .inr ⟨m, mem, (legal_iff (p.nodup mem)).1 (done.1.mono (by grind)),
        Withstands.mono next (by grind) fun _ _ h => Edges.cast (P := g.Scores k) h (by grind)⟩
  · rintro (done | ⟨m, mem, _, next⟩)
    · exact .stop (p.stop_iff.2 done)
    · exact .move m mem (next.mono (by grind) fun _ _ h => Edges.cast (P := g.Scores k) h (by grind))

theorem waits_iff {goal : Edges → Prop} {c : Nat} (some : free ≠ []) :
    Withstands g.bias (c + 1) goal (· ∈ free) ↔
      ∀ m ∈ free, Withstands g.bias c goal (· ∈ free.erase m) := by
  have erased := fun e m => p.free_nodup.mem_erase_iff (a := e) (b := m)
  refine ⟨fun h m _ => (h.after [m] (by simp; omega)).mono (by grind) (by simp), fun h B short => ?_⟩
  by_cases hits : ∃ m ∈ free, m ∈ B
  · obtain ⟨m, mem, _⟩ := hits
    exact (h m mem (B.erase m) (by grind)).widen (by grind)
  · obtain ⟨m, mem⟩ := List.exists_mem_of_ne_nil _ some
    exact (h m mem).wins.widen (by grind)

end Game.Position

theorem le_greatest {xs : List Nat} (some : xs ≠ []) : k ≤ greatest xs ↔ ∃ x ∈ xs, k ≤ x := by
  cases h : xs.max? with
  | none => simp_all
  | some x => have := List.max?_eq_some_iff.1 h; grind [greatest]

theorem le_least {xs : List Nat} (some : xs ≠ []) : k ≤ least xs ↔ ∀ x ∈ xs, k ≤ x := by
  cases h : xs.min? with
  | none => simp_all
  | some x => simp [least, h, List.le_min?_iff h]

theorem Game.le_play_iff (left due : Nat) {red free : Graph} (p : g.Position red free)
    (size : free.length = left) :
    k ≤ g.play left due red free ↔ Withstands g.bias due (g.Reaches red k) (· ∈ free) := by
  induction left generalizing due red free with
  | zero =>
    obtain rfl := List.eq_nil_of_length_eq_zero size
    refine ⟨fun h => .stop (p.stop_iff.2 h), fun h => ?_⟩
    simpa [play] using p.wins_iff.1 h.wins
  | succ left ih =>
    have shorter : ∀ m ∈ free, (free.erase m).length = left := by grind
    cases due with
    | zero =>
      have next := fun m mem legal => ih g.bias (p.move (m := m) mem legal) (shorter m mem)
      have keeps : ∀ m ∈ free, copies g.forbid (m :: red) = 0 → k ≤ copies g.count red →
          k ≤ g.play left g.bias (m :: red) (free.erase m) := fun m mem legal le =>
        (next m mem legal).2 <| .stop ⟨(p.move mem legal).legal.mono (by simp),
          (p.stop_iff.2 le).2.mono (Nat.le_refl _) fun _ copy => copy.mono (by grind)⟩
      refine Iff.trans ?_ (p.wins_iff.symm.trans ⟨Wins.withstands, Withstands.wins⟩)
      simp only [play]
      split <;> rename_i stuck
      · simp at stuck
        grind
      · obtain ⟨m, mem⟩ := List.exists_mem_of_ne_nil _ stuck
        rw [le_greatest (by simpa using stuck)]
        simp only [List.mem_map, List.mem_filter, decide_eq_true_eq] at mem ⊢
        constructor
        · rintro ⟨_, ⟨m, ⟨mem, legal⟩, rfl⟩, le⟩
          exact .inr ⟨m, mem, legal, (next m mem legal).1 le⟩
        · rintro (le | ⟨m, mem, legal, wins⟩)
          · exact ⟨_, ⟨m, mem, rfl⟩, keeps m mem.1 mem.2 le⟩
          · exact ⟨_, ⟨m, ⟨mem, legal⟩, rfl⟩, (next m mem legal).2 wins⟩
    | succ due =>
      have next := fun m mem => ih due (p.blue m) (shorter m mem)
      rw [p.waits_iff (by grind)]
      rw [play, le_least (by cases free <;> simp_all), List.forall_mem_map]
      exact forall_congr' fun m => forall_congr' (next m)

theorem nodup_complete (n : Nat) : (complete n).Nodup := by
  refine List.pairwise_flatMap.2 ⟨fun v _ => List.pairwise_map.2 (List.nodup_range.imp ?_),
    List.nodup_range.imp ?_⟩
  · simp only [ne_eq, edge_eq]; omega
  · simp only [List.forall_mem_map, List.mem_range, ne_eq, edge_eq]; omega

def Game.startRed (g : Game) : Graph := g.board.filter fun e => e ∈ g.red

def Game.startFree (g : Game) : Graph := g.board.filter fun e => e ∉ g.red ∧ e ∉ g.blue

def Game.startDue (g : Game) : Nat :=
  match g.first with
  | .constructor => 0
  | .blocker => g.bias

theorem Game.le_value_iff (legal : g.Legal (· ∈ g.startRed)) :
    k ≤ g.value ↔ Withstands g.bias g.startDue (g.Reaches g.startRed k) (· ∈ g.startFree) := by
  have nodup : g.board.Nodup := by
    unfold board; split
    · exact nodup_complete _
    · exact (nodup_complete _).filter _
  have start : g.Position g.startRed g.startFree :=
    ⟨nodup.filter _, nodup.filter _, by grind [startRed, startFree], legal⟩
  rw [← le_play_iff _ _ start rfl]
  unfold value startDue
  cases g.first <;> rfl
