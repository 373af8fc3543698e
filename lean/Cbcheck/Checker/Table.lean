import Cbcheck.Theory.Relabel

/-! Sets of edges as adjacency rows. -/

def powers : Array Nat := Array.ofFn fun i : Fin 64 => 2 ^ i.val

@[inline] def power (i : Nat) : Nat := if h : i < powers.size then powers[i] else 2 ^ i

@[simp] theorem power_eq (i : Nat) : power i = 2 ^ i := by simp [power, powers]

/-- The places of the one bits of `row`, counted from `place`. -/
def ones (row place : Nat) (found : List Nat) : List Nat :=
  if row = 0 then found else ones (row / 2) (place + 1) (if row % 2 = 1 then place :: found else found)

theorem mem_ones {row place v : Nat} {found : List Nat} :
    v ∈ ones row place found ↔ v ∈ found ∨ place ≤ v ∧ row.testBit (v - place) := by
  fun_induction ones row place found with
  | case1 => simp
  | case2 row place found _ ih =>
    rw [dite_eq_ite] at *
    rw [ih, ← Nat.testBit_add_one]
    have := Nat.testBit_zero row
    grind

@[inline] def bit (rows : Array Nat) (u v : Nat) : Bool := (rows.getD u 0).testBit v

def putBit (rows : Array Nat) (u v : Nat) (on : Bool) : Array Nat :=
  let rows := if u < rows.size then rows else rows ++ Array.replicate (u + 1 - rows.size) 0
  rows.modify u fun row => if row.testBit v = on then row else row ^^^ power v

theorem bit_putBit (rows : Array Nat) (u v x y : Nat) (on : Bool) :
    bit (putBit rows u v on) x y = if x = u ∧ y = v then on else bit rows x y := by
  simp only [bit, putBit, Array.getD_eq_getD_getElem?, Array.getElem?_modify, power_eq]
  split <;> grind

structure Table where
  rows : Array Nat
  symm : ∀ u v, bit rows u v = bit rows v u

namespace Table

instance : Membership Edge Table := ⟨fun t e => bit t.rows e.low e.high⟩

instance (e : Edge) (t : Table) : Decidable (e ∈ t) :=
  inferInstanceAs (Decidable (bit t.rows e.low e.high))

instance : DecidableEq Table := fun s t =>
  decidable_of_iff (s.rows = t.rows) (by cases s; cases t; simp)

variable {s t : Table} {e m : Edge} {u v : Nat}

theorem mem_iff : edge u v ∈ t ↔ bit t.rows u v := by
  show bit t.rows _ _ = true ↔ _
  rcases ends_edge u v with h | h <;> simp [h, t.symm u v]

theorem lt_size (h : edge u v ∈ t) : u < t.rows.size :=
  Decidable.byContradiction fun large => by simp [mem_iff, bit, large] at h

def empty : Table := ⟨#[], by simp [bit]⟩

@[simp, grind .] theorem not_mem_empty : e ∉ empty := fun h => by
  simpa [empty] using lt_size (u := e.low) (v := e.high) (t := empty) (by simpa using h)

def put (t : Table) (m : Edge) (on : Bool) : Table :=
  ⟨putBit (putBit t.rows m.high m.low on) m.low m.high on, fun u v => by
    simp only [bit_putBit, t.symm u v]; grind⟩

theorem mem_put {on : Bool} : e ∈ t.put m on ↔ if e = m then on = true else e ∈ t := by
  show bit _ _ _ = true ↔ if e = m then on = true else bit _ _ _ = true
  have := e.ordered
  have := m.ordered
  simp only [put, bit_putBit, Edge.ext_iff]
  grind

def add (t : Table) (m : Edge) : Table := t.put m true

def remove (t : Table) (m : Edge) : Table := t.put m false

@[simp, grind =] theorem mem_add : e ∈ t.add m ↔ e ∈ t ∨ e = m := by grind [add, mem_put]

@[simp, grind =] theorem mem_remove : e ∈ t.remove m ↔ e ∈ t ∧ e ≠ m := by grind [remove, mem_put]

def addAll (t : Table) (es : Graph) : Table := es.foldl add t

def removeAll (t : Table) (es : Graph) : Table := es.foldl remove t

@[simp, grind =] theorem mem_addAll {es : Graph} : e ∈ t.addAll es ↔ e ∈ t ∨ e ∈ es := by
  unfold addAll; induction es generalizing t <;> grind

@[simp, grind =] theorem mem_removeAll {es : Graph} : e ∈ t.removeAll es ↔ e ∈ t ∧ e ∉ es := by
  unfold removeAll; induction es generalizing t <;> grind

def of (es : Graph) : Table := empty.addAll es

@[simp, grind =] theorem mem_of {es : Graph} : e ∈ of es ↔ e ∈ es := by simp [of]

def neighbours (t : Table) (u : Nat) : List Nat := ones (t.rows.getD u 0) 0 []

@[simp, grind =] theorem mem_neighbours : v ∈ t.neighbours u ↔ edge u v ∈ t := by
  simp [neighbours, mem_ones, mem_iff, bit]

def edges (t : Table) : Graph :=
  (List.range t.rows.size).flatMap fun u => (ones (t.rows.getD u 0 >>> u) u []).map (edge u)

@[simp, grind =] theorem mem_edges : e ∈ t.edges ↔ e ∈ t := by
  have row : ∀ u v, v ∈ ones (t.rows.getD u 0 >>> u) u [] ↔ u ≤ v ∧ edge u v ∈ t := fun u v => by
    simp only [mem_ones, mem_iff, bit, Nat.testBit_shiftRight]; grind
  simp only [edges, List.mem_flatMap, List.mem_map, List.mem_range, row]
  constructor
  · grind
  · intro h
    rw [← edge_ends e] at h
    exact ⟨_, lt_size h, _, ⟨e.ordered, h⟩, edge_ends e⟩

instance {P : Edge → Prop} [DecidablePred P] : Decidable (∀ e ∈ t, P e) :=
  decidable_of_iff (t.edges.all fun e => P e) (by simp)

/-- The edges that `π` takes into `t`. -/
def pull (t : Table) (π : Relabelling) : Table := of (t.edges.map (Edge.map π.back))

@[simp, grind =] theorem mem_pull {π : Relabelling} : e ∈ t.pull π ↔ e.map π.fore ∈ t := by
  simp only [pull, mem_of, List.mem_map, mem_edges]
  exact ⟨by grind, fun h => ⟨_, h, by simp⟩⟩

end Table
