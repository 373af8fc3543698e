/-!
# Constructor's race for leaves, on numbers alone

He holds the edge between two hubs u and v, which have `i` and `j` leaves. Of the isolated vertices,
`x` have both edges to the hubs free, `y` only that to u, and `z` only that to v.
-/

namespace Constant

/-- What one claim of Blocker's can make of `x`, `y` and `z`. -/
def Cut (x y z x' y' z' : Nat) : Prop :=
  x' = x ∧ y' = y ∧ z' = z ∨
  x' + 1 = x ∧ y' = y + 1 ∧ z' = z ∨ x' + 1 = x ∧ y' = y ∧ z' = z + 1 ∨
  x' = x ∧ y' + 1 = y ∧ z' = z ∨ x' = x ∧ y' = y ∧ z' + 1 = z

/-- Constructor can reach numbers of leaves that are `done`, if Blocker is `due` 1 or 0 claims. -/
inductive Race (done : Nat → Nat → Prop) : (due x y z i j : Nat) → Prop
  | stop {x y z i j} : done i j → Race done 1 x y z i j
  | wait {x y z i j} : (∀ x' y' z', Cut x y z x' y' z' → Race done 0 x' y' z' i j) →
    Race done 1 x y z i j
  | xAtU {x y z i j} : 0 < x → Race done 1 (x - 1) y z (i + 1) j → Race done 0 x y z i j
  | xAtV {x y z i j} : 0 < x → Race done 1 (x - 1) y z i (j + 1) → Race done 0 x y z i j
  | yAtU {x y z i j} : 0 < y → Race done 1 x (y - 1) z (i + 1) j → Race done 0 x y z i j
  | zAtV {x y z i j} : 0 < z → Race done 1 x y (z - 1) i (j + 1) → Race done 0 x y z i j

namespace Race

variable {done done' : Nat → Nat → Prop} {due x y z i j : Nat}

/-- The hubs can change their names. -/
theorem swap (h : Race done due x y z i j) (imp : ∀ i j, done i j → done' j i) :
    Race done' due x z y j i := by
  induction h with
  | stop h => exact .stop (imp _ _ h)
  | wait _ ih => exact .wait fun x' z' y' cut => ih x' y' z' (by grind [Cut])
  | xAtU pos _ ih => exact .xAtV pos ih
  | xAtV pos _ ih => exact .xAtU pos ih
  | yAtU pos _ ih => exact .zAtV pos ih
  | zAtV pos _ ih => exact .yAtU pos ih

/-- The third stage: at one hub he gets half of what is left. -/
theorem half {a : Nat} (goal : done (i + a) j) (enough : 2 * a ≤ x + y) :
    Race done 1 x y z i j := by
  induction a generalizing x y z i with
  | zero => exact .stop goal
  | succ a ih =>
    rw [show i + (a + 1) = i + 1 + a by omega] at goal
    refine .wait fun x' y' z' cut => ?_
    unfold Cut at cut
    by_cases pos : 0 < y'
    · exact .yAtU pos (ih goal (by omega))
    · exact .xAtU (by omega) (ih goal (by omega))

/-- The invariant of the second stage, in which he needs `a` more leaves at u and `b` more at v. -/
def Enough (x y a b : Nat) : Prop := 2 * b ≤ x ∧ 2 * a + b < x + y ∨ 2 * b < x ∧ 2 * a + b ≤ x

/-- In the second stage he keeps `Enough`, until one hub needs no more. -/
theorem secondStage {x y z i j a b : Nat} (goal : done (i + a) (j + b)) (enough : Enough x y a b) :
    Race done 1 x y z i j :=
  match a, b with
  | a, 0 => half goal (by unfold Enough at enough; omega)
  | 0, b => (half (done := fun j i => done i j) goal (by unfold Enough at enough; omega)).swap
    fun _ _ => id
  | a + 1, b + 1 => .wait fun x' y' z' cut => by
    have atU : done (i + 1 + a) (j + (b + 1)) := by rwa [Nat.add_right_comm]
    have atV : done (i + (a + 1)) (j + 1 + b) := by rwa [Nat.add_right_comm]
    -- Whatever she has claimed, one of three replies restores the invariant.
    have reply : 0 < x' ∧ Enough (x' - 1) y' (a + 1) b ∨ 0 < y' ∧ Enough x' (y' - 1) a (b + 1) ∨
        0 < z' ∧ Enough x' y' (a + 1) b := by
      unfold Enough at *
      obtain _ | _ | _ | _ | _ := cut <;> grind
    obtain ⟨pos, next⟩ | ⟨pos, next⟩ | ⟨pos, next⟩ := reply
    · exact .xAtV pos (secondStage atV next)
    · exact .yAtU pos (secondStage atU next)
    · exact .zAtV pos (secondStage atV next)
termination_by a + b

/-- One hub has `2 * l` leaves, and the other `l + g`. -/
def Sizes (l g i j : Nat) : Prop := i = g + l ∧ j = 2 * l ∨ i = 2 * l ∧ j = g + l

/-- In the first stage he pairs the two edges at each vertex, until a hub has `g` leaves. -/
theorem firstStage {l g x y z i j : Nat} (small : g ≤ 2 * l) (atU : i ≤ g) (atV : j ≤ g)
    (enough : 4 * l + g < x + i + j) : Race (Sizes l g) 1 x y z i j := by
  by_cases i = g
  · exact secondStage (a := l) (b := 2 * l - j) (.inl (by omega)) (.inl (by omega))
  by_cases j = g
  · exact (secondStage (done := Sizes l g) (a := l) (b := 2 * l - i) (.inl (by omega))
      (.inl (by omega))).swap (by grind [Sizes])
  refine .wait fun x' y' z' cut => ?_
  have reply : x' = x ∨ x' + 1 = x ∧ 0 < y' ∨ x' + 1 = x ∧ 0 < z' := by grind [Cut]
  obtain _ | ⟨_, pos⟩ | ⟨_, pos⟩ := reply
  · exact .xAtU (by omega) (firstStage small (by omega) atV (by omega))
  · exact .yAtU pos (firstStage small (by omega) atV (by omega))
  · exact .zAtV pos (firstStage small atU (by omega) (by omega))
termination_by 2 * g - (i + j)

end Race

end Constant
