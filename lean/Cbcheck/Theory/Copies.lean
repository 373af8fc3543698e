import Cbcheck.Theory.Relabel
import Cbcheck.Theory.Many

/-! Copies as sets of edges, and what Red wants of them. -/

def OneToOne (f : Nat → Nat) (xs : List Nat) : Prop := ∀ x ∈ xs, ∀ y ∈ xs, f x = f y → x = y

instance (f : Nat → Nat) (xs : List Nat) : Decidable (OneToOne f xs) := by
  unfold OneToOne; infer_instance

/-- `f` lays `H` exactly on `T`. -/
def Lays (f : Nat → Nat) (H : Graph) (T : Edges) : Prop :=
  OneToOne f (vertices H) ∧ ∀ e, T e ↔ e ∈ H.map (Edge.map f)

/-- `T` is a copy of a member of `family`, inside `X`. -/
def CopyIn (family : List Graph) (X T : Edges) : Prop :=
  (∃ H ∈ family, ∃ f, Lays f H T) ∧ ∀ e, T e → X e

/-- The same, and `T` is not inside `R`. -/
def NewCopy (family : List Graph) (R X T : Edges) : Prop := CopyIn family X T ∧ ∃ e, T e ∧ ¬ R e

/-- `X` holds no forbidden graph. -/
def Game.Legal (g : Game) (X : Edges) : Prop := ∀ T, ¬ CopyIn g.forbid X T

/-- `X` is legal and has at least `k` copies. -/
def Game.Scores (g : Game) (k : Nat) (X : Edges) : Prop := g.Legal X ∧ Many k (CopyIn g.count X)

/-- Red may add `S` to `R`, and that makes at least `k` more copies. -/
def Game.Gains (g : Game) (R : Edges) (k : Nat) (S : Edges) : Prop :=
  g.Legal (fun e => R e ∨ S e) ∧ Many k (NewCopy g.count R fun e => R e ∨ S e)

variable {g : Game} {family : List Graph} {R R' S S' X Y T : Edges} {j k : Nat}

theorem CopyIn.mono (h : CopyIn family X T) (sub : ∀ e, T e → X e → Y e) : CopyIn family Y T :=
  ⟨h.1, fun e he => sub e he (h.2 e he)⟩

theorem CopyIn.nonempty (h : CopyIn family X T) (proper : [] ∉ family) : ∃ e, T e := by
  obtain ⟨⟨_ | ⟨e, _⟩, mem, f, lays⟩, _⟩ := h
  · contradiction
  · exact ⟨e.map f, (lays.2 _).2 (by simp)⟩

theorem Game.Legal.mono (h : g.Legal X) (sub : ∀ e, Y e → X e) : g.Legal Y :=
  fun T copy => h T (copy.mono fun e _ => sub e)

theorem CopyIn.relabel (π : Relabelling) (h : CopyIn family X T)
    (sub : ∀ e, X e → Y (e.map π.fore)) : CopyIn family Y fun e => T (e.map π.back) := by
  obtain ⟨⟨H, mem, f, inj, image⟩, inside⟩ := h
  refine ⟨⟨H, mem, fun v => π.fore (f v), fun x hx y hy eq => inj x hx y hy ?_, fun e => ?_⟩,
    fun e he => by simpa using sub _ (inside _ he)⟩
  · simpa using congrArg π.back eq
  · simp only [image, List.mem_map, ← Edge.map_map]
    grind

theorem Game.Legal.relabel (π : Relabelling) (h : g.Legal X) (sub : ∀ e, Y e → X (e.map π.back)) :
    g.Legal Y := fun _ copy => h _ (copy.relabel π.symm sub)

theorem Many.relabel {P Q : Edges → Prop} (π : Relabelling) (h : Many k P)
    (imp : ∀ T, P T → Q fun e => T (e.map π.back)) : Many k Q :=
  h.map _ (fun _ _ _ _ eq => funext fun e => by simpa using congrFun eq (e.map π.fore)) imp

theorem NewCopy.relabel (π : Relabelling) (h : NewCopy family R X T)
    (red : ∀ e, R' (e.map π.fore) → R e) (sub : ∀ e, X e → Y (e.map π.fore)) :
    NewCopy family R' Y fun e => T (e.map π.back) :=
  let ⟨copy, e, _⟩ := h
  ⟨copy.relabel π sub, e.map π.fore, by grind⟩

theorem Game.Scores.relabel (π : Relabelling) (h : g.Scores k X)
    (same : ∀ e, Y e ↔ X (e.map π.back)) : g.Scores k Y :=
  ⟨h.1.relabel π (by grind), h.2.relabel π fun _ copy => copy.relabel π (by grind)⟩

namespace Game.Gains

theorem relabel (π : Relabelling) (h : g.Gains R k S) (red : ∀ e, R' e ↔ R (e.map π.back))
    (same : ∀ e, S' e ↔ S (e.map π.back)) : g.Gains R' k S' :=
  ⟨h.1.relabel π (by grind), h.2.relabel π fun _ copy => copy.relabel π (by grind) (by grind)⟩

theorem mono (h : g.Gains R k S) (le : j ≤ k) : g.Gains R j S := ⟨h.1, h.2.mono le fun _ => id⟩

theorem not_empty : ¬ g.Gains R (k + 1) fun _ => False := fun h =>
  let ⟨_, copy, e, _⟩ := h.2.exists_one
  by have := copy.2 e; grind

/-- Gains add up. -/
theorem step {M : Edges} (first : Exactly j (NewCopy g.count R fun e => R e ∨ M e)) :
    g.Gains R (j + k) (fun e => M e ∨ S e) ↔ g.Gains (fun e => R e ∨ M e) k S := by
  have parts : ∀ T, NewCopy g.count R (fun e => R e ∨ M e ∨ S e) T ↔
      NewCopy g.count R (fun e => R e ∨ M e) T ∨
        NewCopy g.count (fun e => R e ∨ M e) (fun e => (R e ∨ M e) ∨ S e) T := by
    unfold NewCopy CopyIn; grind
  refine ⟨fun h => ⟨h.1.mono (by grind), first.sub (h.2.mono (Nat.le_refl _) fun T => (parts T).1)⟩,
    fun h => ⟨h.1.mono (by grind), (first.many.add h.2 ?_).mono (Nat.le_refl _) fun T => (parts T).2⟩⟩
  unfold NewCopy CopyIn; grind

theorem iff_scores (held : Exactly j (CopyIn g.count R)) :
    g.Gains R k S ↔ g.Scores (j + k) fun e => R e ∨ S e := by
  have parts : ∀ T, CopyIn g.count (fun e => R e ∨ S e) T ↔
      CopyIn g.count R T ∨ NewCopy g.count R (fun e => R e ∨ S e) T := by
    unfold NewCopy CopyIn; grind
  refine ⟨fun h => ⟨h.1, (held.many.add h.2 ?_).mono (Nat.le_refl _) fun T => (parts T).2⟩,
    fun h => ⟨h.1, held.sub (h.2.mono (Nat.le_refl _) fun T => (parts T).1)⟩⟩
  unfold NewCopy CopyIn; grind

end Game.Gains
