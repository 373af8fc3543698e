import Cbcheck.Checker.Table

/-! Two vertices are twins in a set if swapping them keeps it. One edge then stands for many. -/

def Table.areTwins (t : Table) (u v : Nat) : Bool :=
  let both := power u ||| power v
  t.rows.getD u 0 ||| both == t.rows.getD v 0 ||| both && bit t.rows u u == bit t.rows v v

theorem Table.areTwins_sound {t : Table} {u v : Nat} (h : t.areTwins u v) (e : Edge) :
    e.map (swap u v) ∈ t ↔ e ∈ t := by
  simp only [areTwins, Bool.and_eq_true, beq_iff_eq] at h
  have alike : ∀ w, w ≠ u → w ≠ v → bit t.rows u w = bit t.rows v w := fun w hu hv => by
    simpa [Nat.testBit_two_pow, bit, Ne.symm hu, Ne.symm hv] using congrArg (·.testBit w) h.1
  obtain ⟨x, y, rfl⟩ := e.exists_ends
  have := t.symm
  have := h.2
  clear h
  simp only [map_edge, mem_iff, swap]
  grind

/-- For each vertex, one that stands for it. Past the end a vertex stands for itself. -/
structure Twins where
  heads : Array Nat

namespace Twins

@[inline] def head (twins : Twins) (v : Nat) : Nat := twins.heads.getD v v

/-- Whether each vertex is a twin of its head. -/
def keep (twins : Twins) (t : Table) : Bool :=
  (List.range twins.heads.size).all fun v => t.areTwins v (twins.head v)

theorem keep_sound {twins : Twins} {t : Table} (h : twins.keep t) (v : Nat) (e : Edge) :
    e.map (swap v (twins.head v)) ∈ t ↔ e ∈ t := by
  refine Table.areTwins_sound ?_ e
  by_cases listed : v < twins.heads.size
  · exact List.all_eq_true.1 h v (List.mem_range.2 listed)
  · simp [head, listed, Table.areTwins]

/-- The twins that two sets have in common. -/
def find (s t : Table) : { twins : Twins // twins.keep s ∧ twins.keep t } :=
  let twins : Twins := ⟨(Array.range (max s.rows.size t.rows.size)).map fun v =>
    ((List.range v).find? fun u => s.areTwins v u && t.areTwins v u).getD v⟩
  if h : twins.keep s ∧ twins.keep t then ⟨twins, h⟩ else ⟨⟨#[]⟩, by simp [keep]⟩

/-- Whether swaps of twins take `m` to `e`. -/
def alike (twins : Twins) (m e : Edge) : Bool :=
  (twins.head m.low = twins.head e.low ∧ twins.head m.high = twins.head e.high ∨
    twins.head m.low = twins.head e.high ∧ twins.head m.high = twins.head e.low) ∧
  (m.low = m.high ↔ e.low = e.high)

theorem alike_sound {twins : Twins} {P : Edge → Prop} {m e : Edge} (h : twins.alike m e)
    (invariant : ∀ v e, P e → P (e.map (swap v (twins.head v)))) (base : P m) : P e := by
  have flip : ∀ x y, P (edge x y) → P (edge y x) := fun x y h => edge_comm x y ▸ h
  have swaps : ∀ a b, twins.head a = twins.head b → ∀ x y, P (edge x y) →
      P (edge (swap a b x) (swap a b y)) := fun a b same x y h => by
    by_cases own : a = twins.head b ∨ a = b
    · have : swap a b = swap b (twins.head b) ∨ swap a b = id := by
        simp only [funext_iff, swap, id]; grind
      rcases this with eq | eq <;> rw [eq]
      · simpa using invariant b _ h
      · exact h
    by_cases other : b = twins.head a
    · simpa [other] using invariant a _ h
    have three : ∀ z, swap a (twins.head a) (swap b (twins.head b) (swap a (twins.head a) z)) =
        swap a b z := by unfold swap; grind
    simpa [three] using invariant a _ (invariant b _ (invariant a _ h))
  have both : ∀ u v x y, twins.head u = twins.head x → twins.head v = twins.head y →
      (u = v ↔ x = y) → P (edge u v) → P (edge x y) := fun u v x y hu hv loops h => by
    have := swaps (swap u x v) y (by unfold swap; grind) _ _ (swaps u x hu u v h)
    rwa [show swap (swap u x v) y (swap u x u) = x by unfold swap; grind,
      show swap (swap u x v) y (swap u x v) = y by simp [swap]] at this
  simp only [alike, decide_eq_true_eq] at h
  rw [← edge_ends m] at base
  rw [← edge_ends e]
  rcases h.1 with ends | ends
  · exact both _ _ _ _ ends.1 ends.2 h.2 base
  · exact flip _ _ (both _ _ _ _ ends.1 ends.2 (by omega) base)

/-- One edge of each kind. -/
def kinds (twins : Twins) (es : Graph) : Graph :=
  es.foldr (fun e kinds => if kinds.any (twins.alike · e) then kinds else e :: kinds) []

theorem kinds_subset {twins : Twins} {es : Graph} : ∀ m ∈ twins.kinds es, m ∈ es := by
  unfold kinds; induction es <;> grind

theorem kinds_cover {twins : Twins} {es : Graph} :
    ∀ e ∈ es, ∃ m ∈ twins.kinds es, twins.alike m e := by
  have refl : ∀ e, twins.alike e e := by simp [alike]
  unfold kinds
  induction es with
  | nil => simp
  | cons x es ih =>
    rw [List.foldr_cons, List.forall_mem_cons]
    split <;> rename_i known
    · exact ⟨List.any_eq_true.1 known, ih⟩
    · exact ⟨⟨x, by simp, refl x⟩, fun e mem => (ih e mem).imp fun _ h => ⟨.tail _ h.1, h.2⟩⟩

theorem kinds_sound {twins : Twins} {P : Edge → Prop} {es : Graph}
    (invariant : ∀ v e, P e → P (e.map (swap v (twins.head v))))
    (base : ∀ m ∈ twins.kinds es, P m) : ∀ e ∈ es, P e := fun e mem =>
  let ⟨m, kind, alike⟩ := kinds_cover e mem
  alike_sound alike invariant (base m kind)

end Twins
