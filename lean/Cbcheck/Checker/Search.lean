import Cbcheck.Checker.Layout

/-! The search for the copies of a pattern through an edge. The proofs here show that it misses
none. What it finds is checked when it is found. -/

/-- The image of each vertex that has been placed. -/
abbrev Placed := List (Nat × Nat)

def Placed.image (placed : Placed) (x : Nat) : Nat := (placed.lookup x).getD 0

/-- What a search gathers, and how it prunes. -/
structure Seeker (State Found : Type) where
  each : List Nat → (Nat → Found) → Found
  nothing : Found
  /-- Sees each edge as it is laid, and may give up. -/
  lay : State → Edge → Option State

variable {State Found : Type}

@[inline] def Seeker.place (seeker : Seeker State Found) (rising : List (Nat × Nat)) (placed : Placed)
    (y : Nat) (choices : Unit → List Nat) (next : Nat → Placed → Found) : Found :=
  match placed.lookup y with
  | some b => next b placed
  | none => seeker.each (choices ()) fun b =>
    if placed.all fun (x, a) => a < b || (b < a && (x, y) ∉ rising) then next b ((y, b) :: placed)
    else seeker.nothing

@[specialize] def Seeker.search (seeker : Seeker State Found) (G : Table) (rising : List (Nat × Nat))
    (leaf : Placed → Found) : List (Nat × Nat) → Placed → State → Found
  | [], placed, _ => leaf placed
  | (x, y) :: arcs, placed, state =>
    seeker.place rising placed x (fun _ => List.range G.rows.size) fun a placed =>
    seeker.place rising placed y (fun _ => G.neighbours a) fun b placed =>
      if bit G.rows a b then
        match seeker.lay state (edge a b) with
        | some state => seeker.search G rising leaf arcs placed state
        | none => seeker.nothing
      else seeker.nothing

variable {seeker : Seeker State Found} {G : Table} {rising : List (Nat × Nat)} {leaf : Placed → Found}
  {Q : Found → Prop}

theorem Seeker.search_sound (each : ∀ xs next, (∀ x, Q (next x)) → Q (seeker.each xs next))
    (nothing : Q seeker.nothing) (leaves : ∀ placed, Q (leaf placed)) (arcs placed state) :
    Q (seeker.search G rising leaf arcs placed state) := by
  have place : ∀ placed y choices next, (∀ b placed, Q (next b placed)) →
      Q (seeker.place rising placed y choices next) := fun _ _ _ _ h => by
    unfold Seeker.place; split
    · exact h _ _
    · exact each _ _ fun _ => by split <;> simp [*]
  induction arcs generalizing placed state with
  | nil => exact leaves _
  | cons arc arcs ih =>
    exact place _ _ _ _ fun _ _ => place _ _ _ _ fun _ _ => by (repeat' split) <;> simp [*]

/-- The vertices `xs` of `H` are placed, and all as `f` places them. -/
def Placed.Follows (placed : Placed) (H : Graph) (f : Nat → Nat) (xs : List Nat) : Prop :=
  (∀ pair ∈ placed, pair.1 ∈ vertices H ∧ pair.2 = f pair.1) ∧ ∀ x ∈ xs, (x, f x) ∈ placed

variable {H : Graph} {f : Nat → Nat}

theorem mem_of_lookup {placed : Placed} {x a : Nat} (h : placed.lookup x = some a) :
    (x, a) ∈ placed := by
  induction placed <;> grind [List.lookup]

theorem Placed.Follows.image {placed : Placed} {xs : List Nat} (h : placed.Follows H f xs) :
    ∀ x ∈ xs, placed.image x = f x := fun x mem => by
  cases found : placed.lookup x with
  | none => simpa using List.lookup_eq_none_iff.1 found _ (h.2 x mem)
  | some a => simpa [Placed.image, found] using (h.1 _ (mem_of_lookup found)).2

theorem Seeker.search_complete {Fine : State → Prop}
    (each : ∀ xs next, ∀ x ∈ xs, Q (next x) → Q (seeker.each xs next))
    (inj : OneToOne f (vertices H)) (inside : ∀ e ∈ H, e.map f ∈ G)
    (rises : ∀ pair ∈ rising, f pair.1 ≤ f pair.2)
    (lay : ∀ state, Fine state → ∀ e ∈ H, ∃ next, seeker.lay state (e.map f) = some next ∧ Fine next)
    (leaves : ∀ placed : Placed, placed.Follows H f (vertices H) → Q (leaf placed))
    (arcs : List (Nat × Nat)) (placed : Placed) (state : State) (xs : List Nat) (fine : Fine state)
    (edges : ∀ arc ∈ arcs, edge arc.1 arc.2 ∈ H) (follows : placed.Follows H f xs)
    (cover : ∀ v ∈ vertices H, v ∈ xs ∨ ∃ arc ∈ arcs, v = arc.1 ∨ v = arc.2) :
    Q (seeker.search G rising leaf arcs placed state) := by
  have place : ∀ (placed : Placed) xs y choices next, placed.Follows H f xs → y ∈ vertices H →
      f y ∈ choices () → (∀ placed : Placed, placed.Follows H f (y :: xs) → Q (next (f y) placed)) →
      Q (seeker.place rising placed y choices next) := fun placed xs y _ _ follows vertex mem h => by
    unfold Seeker.place; split <;> rename_i b found
    · have mem := mem_of_lookup found
      obtain rfl : b = f y := (follows.1 _ mem).2
      exact h _ ⟨follows.1, by have := follows.2; grind⟩
    · refine each _ _ _ mem ?_
      rw [if_pos]
      · exact h _ (by unfold Placed.Follows at *; grind)
      refine List.all_eq_true.2 fun (x, a) mem => ?_
      have other : y ≠ x := by simpa using List.lookup_eq_none_iff.1 found _ mem
      obtain ⟨known, rfl⟩ : x ∈ vertices H ∧ a = f x := follows.1 _ mem
      have differ : f x ≠ f y := fun eq => other (inj x known y vertex eq).symm
      by_cases listed : (x, y) ∈ rising
      · have : f x ≤ f y := rises _ listed
        simp; omega
      · simp [listed]; omega
  induction arcs generalizing placed state xs with
  | nil => exact leaves _ ⟨follows.1, fun v mem => follows.2 v (by simpa using cover v mem)⟩
  | cons arc arcs ih =>
    obtain ⟨x, y⟩ := arc
    have mem : edge x y ∈ H := edges (x, y) (by simp)
    have laid : edge (f x) (f y) ∈ G := by simpa using inside _ mem
    obtain ⟨next, step, fine⟩ := lay state fine _ mem
    refine place _ _ _ _ _ follows (ends_mem_vertices mem).1 (List.mem_range.2 (Table.lt_size laid))
      fun _ follows => place _ _ _ _ _ follows (ends_mem_vertices mem).2 (by simpa) fun _ follows => ?_
    rw [map_edge] at step
    simp only [Table.mem_iff.1 laid, step, if_true]
    exact ih _ _ _ fine (by grind) follows (by grind)
