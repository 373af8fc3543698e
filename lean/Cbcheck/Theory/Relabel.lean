import Cbcheck.Game

/-! Sets of edges, and permutations of the vertices. -/

/-- A set of edges. -/
abbrev Edges := Edge → Prop

theorem Edges.ext {S T : Edges} (h : ∀ e, S e ↔ T e) : S = T := funext fun e => propext (h e)

/-- Restates a fact for an equal set. -/
theorem Edges.cast {P : Edges → Prop} {S T : Edges} (h : P S) (same : ∀ e, S e ↔ T e) : P T :=
  Edges.ext same ▸ h

theorem Edge.ext_iff {e f : Edge} : e = f ↔ e.low = f.low ∧ e.high = f.high := by
  cases e; cases f; simp

theorem edge_eq {u v x y : Nat} : edge u v = edge x y ↔ u = x ∧ v = y ∨ u = y ∧ v = x := by
  simp only [edge, Edge.mk.injEq]; omega

theorem edge_comm (u v : Nat) : edge u v = edge v u := by simp [edge_eq]

@[simp] theorem edge_ends (e : Edge) : edge e.low e.high = e := by
  have := e.ordered; simp only [edge, Edge.ext_iff]; omega

theorem ends_edge (u v : Nat) :
    (edge u v).low = u ∧ (edge u v).high = v ∨ (edge u v).low = v ∧ (edge u v).high = u := by
  simp only [edge]; omega

theorem Edge.exists_ends (e : Edge) : ∃ u v, e = edge u v := ⟨_, _, (edge_ends e).symm⟩

@[simp] theorem map_edge (f : Nat → Nat) (u v : Nat) : (edge u v).map f = edge (f u) (f v) := by
  rcases ends_edge u v with h | h <;> simp [Edge.map, h, edge_eq]

theorem Edge.map_map (f g : Nat → Nat) (e : Edge) : (e.map f).map g = e.map fun v => g (f v) := by
  obtain ⟨u, v, rfl⟩ := e.exists_ends; simp

theorem mem_vertices {G : Graph} {v : Nat} : v ∈ vertices G ↔ ∃ e ∈ G, v = e.low ∨ v = e.high := by
  simp [vertices]

theorem nodup_eraseDups : ∀ xs : List Nat, xs.eraseDups.Nodup
  | [] => by simp
  | x :: xs => by
    have := nodup_eraseDups (xs.filter fun y => !y == x)
    simpa [List.eraseDups_cons]
termination_by xs => xs.length
decreasing_by grind

theorem nodup_vertices (H : Graph) : (vertices H).Nodup := nodup_eraseDups _

theorem ends_mem_vertices {G : Graph} {u v : Nat} (h : edge u v ∈ G) :
    u ∈ vertices G ∧ v ∈ vertices G := by
  have := ends_edge u v
  constructor <;> exact mem_vertices.2 ⟨_, h, by omega⟩

theorem map_edges_congr {G : Graph} {f g : Nat → Nat} (h : ∀ v ∈ vertices G, f v = g v) :
    G.map (Edge.map f) = G.map (Edge.map g) := by
  refine List.map_congr_left fun e he => ?_
  obtain ⟨u, v, rfl⟩ := e.exists_ends
  simp [h, ends_mem_vertices he]

theorem mem_complete {n : Nat} {e : Edge} : e ∈ complete n ↔ e.low < e.high ∧ e.high < n := by
  simp only [complete, List.mem_flatMap, List.mem_map, List.mem_range]
  constructor
  · rintro ⟨v, _, u, _, rfl⟩; simp only [edge]; omega
  · exact fun h => ⟨_, h.2, _, h.1, edge_ends e⟩

/-- A permutation of the vertices, with its inverse. -/
structure Relabelling where
  fore : Nat → Nat
  back : Nat → Nat
  back_fore : ∀ v, back (fore v) = v
  fore_back : ∀ v, fore (back v) = v

def swap (a b v : Nat) : Nat := if v = a then b else if v = b then a else v

@[simp] theorem swap_swap (a b v : Nat) : swap a b (swap a b v) = v := by unfold swap; grind

@[simp] theorem Edge.swap_swap (a b : Nat) (e : Edge) : (e.map (swap a b)).map (swap a b) = e := by
  obtain ⟨u, v, rfl⟩ := e.exists_ends; simp

namespace Relabelling

attribute [simp] back_fore fore_back

def symm (π : Relabelling) : Relabelling := ⟨π.back, π.fore, π.fore_back, π.back_fore⟩

def ofSwap (a b : Nat) : Relabelling := ⟨swap a b, swap a b, swap_swap a b, swap_swap a b⟩

@[simp, grind =] theorem back_fore_edge (π : Relabelling) (e : Edge) :
    (e.map π.fore).map π.back = e := by
  obtain ⟨u, v, rfl⟩ := e.exists_ends; simp

@[simp, grind =] theorem fore_back_edge (π : Relabelling) (e : Edge) :
    (e.map π.back).map π.fore = e := π.symm.back_fore_edge e

/-- Distinct vertices can be given the first numbers. -/
theorem exists_onto : ∀ D : List Nat, D.Nodup → ∃ π : Relabelling, ∀ v < D.length, π.fore v ∈ D
  | [], _ => ⟨ofSwap 0 0, by simp⟩
  | d :: D, nodup => by
    obtain ⟨π, h⟩ := exists_onto D (List.nodup_cons.1 nodup).2
    have fresh := (List.nodup_cons.1 nodup).1
    refine ⟨⟨fun v => swap d (π.fore D.length) (π.fore v),
      fun v => π.back (swap d (π.fore D.length) v), by simp, by simp⟩, fun v hv => ?_⟩
    have := π.back_fore v
    have := π.back_fore D.length
    simp only [swap]
    grind

end Relabelling
