import Std.Data.HashSet
import Cbcheck.Checker.Search

/-! The copies of a family in a set of edges. A copy is the sorted list of its edges. -/

def Edge.Before (e f : Edge) : Prop := e.low < f.low ∨ e.low = f.low ∧ e.high < f.high

instance (e f : Edge) : Decidable (e.Before f) := by unfold Edge.Before; infer_instance

instance : Hashable Edge := ⟨fun e => mixHash (hash e.low) (hash e.high)⟩

def insertEdge (e : Edge) : Graph → Graph
  | [] => [e]
  | f :: rest => if e.Before f then e :: f :: rest else if e = f then f :: rest else f :: insertEdge e rest

def sortEdges (es : Graph) : Graph := es.foldr insertEdge []

theorem mem_insertEdge {e x : Edge} {es : Graph} : x ∈ insertEdge e es ↔ x = e ∨ x ∈ es := by
  induction es <;> grind [insertEdge]

@[simp] theorem mem_sortEdges {x : Edge} {es : Graph} : x ∈ sortEdges es ↔ x ∈ es := by
  unfold sortEdges; induction es <;> simp [mem_insertEdge, *]

theorem sorted_sortEdges (es : Graph) : (sortEdges es).Pairwise Edge.Before := by
  have insert : ∀ e (es : Graph), es.Pairwise Edge.Before → (insertEdge e es).Pairwise Edge.Before := by
    intro e es
    induction es with
    | nil => simp [insertEdge]
    | cons f es ih =>
      unfold insertEdge
      (repeat' split) <;> simp only [List.pairwise_cons, mem_insertEdge] <;>
        grind [Edge.Before, Edge.ext_iff]
  unfold sortEdges; induction es <;> simp [*]

theorem nodup_of_sorted {es : Graph} (h : es.Pairwise Edge.Before) : es.Nodup :=
  h.imp (by grind [Edge.Before])

structure Pattern where
  graph : Graph
  ends : List Nat
  ways : List (Layout graph)
  ends_eq : ends = vertices graph
  ways_eq : ways = layouts graph

structure Family (family : List Graph) where
  patterns : List Pattern
  graphs : patterns.map (·.graph) = family

def Family.new (family : List Graph) : Family family :=
  ⟨family.map fun H => ⟨H, vertices H, layouts H, rfl, rfl⟩, by simp [Function.comp_def]⟩

/-- The copy that has been laid, if it is one, lies in `G` and has the edge `e`. -/
def Pattern.laid (p : Pattern) (G : Table) (e : Edge) (placed : Placed) : Option Graph :=
  let copy := p.graph.map (Edge.map placed.image)
  if (p.ends.map placed.image).Nodup ∧ e ∈ copy ∧ ∀ m ∈ copy, m ∈ G then some (sortEdges copy) else none

variable {family : List Graph} {State Found : Type} {G : Table} {e : Edge} {T : Edges} {copy : Graph}

theorem Pattern.laid_sound {F : Family family} {p : Pattern} {placed : Placed} (mem : p ∈ F.patterns)
    (h : p.laid G e placed = some copy) :
    CopyIn family (· ∈ G) (· ∈ copy) ∧ e ∈ copy ∧ copy.Pairwise Edge.Before := by
  simp only [laid, Option.ite_none_right_eq_some, Option.some.injEq, p.ends_eq] at h
  obtain ⟨⟨nodup, through, inside⟩, rfl⟩ := h
  refine ⟨⟨⟨p.graph, F.graphs ▸ List.mem_map_of_mem mem, placed.image, ?_, fun _ => mem_sortEdges⟩,
    fun m h => inside m (mem_sortEdges.1 h)⟩, mem_sortEdges.2 through, sorted_sortEdges _⟩
  generalize vertices p.graph = xs at nodup
  unfold OneToOne
  induction xs <;> grind

@[inline] def Pattern.seek (p : Pattern) (layout : Layout p.graph) (seeker : Seeker State Found)
    (keep : Option Graph → Found) (G : Table) (e : Edge) (state : State) : Found :=
  seeker.search G layout.rising (fun placed => keep (p.laid G e placed)) layout.arcs
    [(layout.low, e.low), (layout.high, e.high)] state

theorem Family.seek_complete (F : Family family) {seeker : Seeker State Found} {Q : Found → Prop}
    {keep : Option Graph → Found} {Fine : State → Prop} {state : State}
    (h : CopyIn family (· ∈ G) T) (through : T e) (fine : Fine state)
    (each : ∀ xs next, ∀ x ∈ xs, Q (next x) → Q (seeker.each xs next))
    (lay : ∀ state, Fine state → ∀ m, T m → ∃ next, seeker.lay state m = some next ∧ Fine next)
    (kept : ∀ copy : Graph, (∀ m, T m ↔ m ∈ copy) → Q (keep (some copy))) :
    ∃ p ∈ F.patterns, ∃ layout ∈ p.ways, Q (p.seek layout seeker keep G e state) := by
  obtain ⟨⟨H, member, f, lays⟩, inside⟩ := h
  obtain ⟨p, mem, rfl⟩ := List.mem_map.1 (F.graphs ▸ member)
  obtain ⟨layout, way, f, lays, anchor, low, high, rises⟩ := layouts_cover lays through
  have image : ∀ m ∈ p.graph, T (m.map f) := fun m mem => (lays.2 _).2 (List.mem_map_of_mem mem)
  refine ⟨p, mem, layout, p.ways_eq ▸ way, Seeker.search_complete each lays.1
    (fun m mem => inside _ (image m mem)) rises (fun s fine m mem => lay s fine _ (image m mem))
    (fun placed follows => ?_) _ _ _ [] fine (fun arc mem => (layout.arcs_edges _).2 ⟨arc, mem, rfl⟩)
    (by simp [Placed.Follows, ends_mem_vertices anchor, low, high]) fun v mem => .inr ?_⟩
  · simp only [Pattern.laid, p.ends_eq, map_edges_congr follows.image, List.map_congr_left follows.image]
    rw [if_pos ⟨List.pairwise_map.2 ((nodup_vertices _).imp_of_mem fun x y ne eq => ne (lays.1 _ x _ y eq)),
      (lays.2 e).1 through, fun m mem => inside m ((lays.2 m).2 mem)⟩]
    exact kept _ fun m => (lays.2 m).trans mem_sortEdges.symm
  · obtain ⟨m, mem, _⟩ := mem_vertices.1 mem
    obtain ⟨arc, listed, rfl⟩ := (layout.arcs_edges m).1 mem
    exact ⟨arc, listed, by have := ends_edge arc.1 arc.2; omega⟩

namespace Family

/-- Whether `G` has a copy through `e`. -/
def occurs (F : Family family) (G : Table) (e : Edge) : Bool :=
  F.patterns.any fun p => p.ways.any fun layout =>
    p.seek layout ⟨fun xs next => xs.any next, false, fun _ _ => some ()⟩ Option.isSome G e ()

theorem occurs_iff {F : Family family} : F.occurs G e ↔ ∃ T, CopyIn family (· ∈ G) T ∧ T e := by
  simp only [occurs, List.any_eq_true]
  constructor
  · rintro ⟨p, mem, layout, _, found⟩
    revert found
    refine Seeker.search_sound (Q := fun found : Bool => found → _) (by simp; grind) (by simp)
      (fun placed found => ?_) _ _ _
    obtain ⟨copy, laid⟩ := Option.isSome_iff_exists.1 found
    exact ⟨_, (p.laid_sound mem laid).1, (p.laid_sound mem laid).2.1⟩
  · intro ⟨T, copy, through⟩
    exact F.seek_complete (Q := (· = true)) (Fine := fun _ => True) copy through trivial
      (by simp; grind) (by simp) (by simp)

/-- The copies through `e` in `G` that `lay` lets pass, perhaps more than once. -/
@[specialize] def through (F : Family family) (lay : State → Edge → Option State) (state : State)
    (G : Table) (e : Edge) : List Graph :=
  F.patterns.flatMap fun p => p.ways.flatMap fun layout =>
    p.seek layout ⟨fun xs next => xs.flatMap next, [], lay⟩ Option.toList G e state

variable {F : Family family} {lay : State → Edge → Option State} {state : State}

/-- `lay` lets every edge of `T` pass, in any order. -/
def Passes (lay : State → Edge → Option State) (state : State) (T : Edges) : Prop :=
  ∃ Fine : State → Prop, Fine state ∧
    ∀ state, Fine state → ∀ m, T m → ∃ next, lay state m = some next ∧ Fine next

theorem through_sound (h : copy ∈ F.through lay state G e) :
    CopyIn family (· ∈ G) (· ∈ copy) ∧ e ∈ copy ∧ copy.Pairwise Edge.Before := by
  simp only [through, List.mem_flatMap] at h
  obtain ⟨p, mem, layout, _, found⟩ := h
  revert found
  exact Seeker.search_sound (Q := fun found : List Graph => copy ∈ found → _)
    (fun _ _ all mem => let ⟨x, _, mem⟩ := List.mem_flatMap.1 mem; all x mem) (by simp)
    (fun placed found => p.laid_sound mem (by simpa using found)) _ _ _

theorem through_complete (h : CopyIn family (· ∈ G) T) (has : T e) (passes : Passes lay state T) :
    ∃ copy ∈ F.through lay state G e, ∀ m, T m ↔ m ∈ copy := by
  obtain ⟨Fine, fine, step⟩ := passes
  obtain ⟨p, mem, layout, way, copy, found, same⟩ := F.seek_complete
    (seeker := ⟨fun xs next => xs.flatMap next, [], lay⟩) (keep := Option.toList)
    (Q := fun found : List Graph => ∃ copy ∈ found, ∀ m, T m ↔ m ∈ copy) h has fine
    (fun _ _ x mem ⟨copy, found, same⟩ => ⟨copy, List.mem_flatMap_of_mem mem found, same⟩) step
    (fun copy same => ⟨copy, by simp, same⟩)
  exact ⟨copy, List.mem_flatMap_of_mem mem (List.mem_flatMap_of_mem way found), same⟩

/-- Adds the edges one by one, and gathers the copies that each completes. -/
@[specialize] def gather (F : Family family) (lay : State → Edge → Option State) (state : State)
    (G : Table) (found : Std.HashSet Graph) : Graph → Std.HashSet Graph
  | [] => found
  | e :: es =>
    if e ∈ G then F.gather lay state G found es
    else let G := G.add e; F.gather lay state G (found.insertMany (F.through lay state G e)) es

variable {found : Std.HashSet Graph} {es : Graph}

theorem gather_sound (h : copy ∈ F.gather lay state G found es) : copy ∈ found ∨
    NewCopy family (· ∈ G) (fun e => e ∈ G ∨ e ∈ es) (· ∈ copy) ∧ copy.Pairwise Edge.Before := by
  induction es generalizing G found with
  | nil => exact .inl h
  | cons e es ih =>
    unfold gather at h
    split at h <;> rcases ih h with old | ⟨⟨new, m, _⟩, sorted⟩
    · exact .inl old
    · exact .inr ⟨⟨new.mono (by grind), m, by grind⟩, sorted⟩
    · refine (Std.HashSet.mem_insertMany_list.1 old).imp_right fun new => ?_
      obtain ⟨new, has, sorted⟩ := through_sound (List.contains_iff_mem.1 new)
      exact ⟨⟨new.mono (by grind), e, has, by assumption⟩, sorted⟩
    · exact .inr ⟨⟨new.mono (by grind), m, by grind⟩, sorted⟩

theorem gather_keeps (h : copy ∈ found) : copy ∈ F.gather lay state G found es := by
  induction es generalizing G found with
  | nil => exact h
  | cons e es ih => unfold gather; split <;> exact ih (by simp [h])

theorem gather_complete (h : NewCopy family (· ∈ G) (fun e => e ∈ G ∨ e ∈ es) T)
    (passes : Passes lay state T) : ∃ copy ∈ F.gather lay state G found es, ∀ m, T m ↔ m ∈ copy := by
  induction es generalizing G found with
  | nil => obtain ⟨copy, m, _⟩ := h; have := copy.2 m; grind
  | cons e es ih =>
    unfold gather; split
    · exact ih ⟨h.1.mono (by grind), h.2⟩
    by_cases later : ∃ m, T m ∧ m ∉ G.add e
    · exact ih ⟨h.1.mono (by grind), later⟩
    obtain ⟨copy, m, _⟩ := h
    obtain ⟨copy, mem, same⟩ := F.through_complete (G := G.add e) (e := e) (copy.mono (by grind))
      (by grind) passes
    exact ⟨copy, gather_keeps (by simp [mem]), same⟩

/-- The number of copies that adding `es` to `G` completes. -/
def count (F : Family family) (G : Table) (es : Graph) : Nat :=
  (F.gather (fun _ _ => some ()) () G {} es).size

theorem count_exact (F : Family family) (G : Table) (es : Graph) :
    Exactly (F.count G es) (NewCopy family (· ∈ G) fun e => e ∈ G ∨ e ∈ es) := by
  rw [count, ← Std.HashSet.length_toList, ← List.length_map fun (copy : Graph) (e : Edge) => e ∈ copy]
  have sound := fun copy (mem : copy ∈ (F.gather (fun _ _ => some ()) () G {} es).toList) =>
    (gather_sound (Std.HashSet.mem_toList.1 mem)).resolve_left (by simp)
  refine .of_list (List.pairwise_map.2 (Std.HashSet.distinct_toList.imp_of_mem ?_)) fun T => ⟨?_, ?_⟩
  · intro one other h1 h2 differ same
    have s1 := (sound _ h1).2
    have s2 := (sound _ h2).2
    refine beq_eq_false_iff_ne.1 differ (List.Perm.eq_of_pairwise (by grind [Edge.Before]) s1 s2 ?_)
    exact (List.perm_ext_iff_of_nodup (nodup_of_sorted s1) (nodup_of_sorted s2)).2
      fun e => iff_of_eq (congrFun same e)
  · intro new
    obtain ⟨copy, mem, same⟩ := F.gather_complete (lay := fun _ _ => some ()) (state := ()) (found := {})
      new ⟨fun _ => True, by simp⟩
    exact List.mem_map.2 ⟨copy, Std.HashSet.mem_toList.2 mem, (Edges.ext same).symm⟩
  · intro mem
    obtain ⟨copy, listed, rfl⟩ := List.mem_map.1 mem
    exact (sound copy listed).1

end Family
