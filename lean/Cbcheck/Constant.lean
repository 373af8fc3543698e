import Cbcheck.Constant.Lower
import Cbcheck.Constant.Statement
import Cbcheck.Constant.Upper

/-! # The two halves of `TheConstant`, which `Constant/Statement.lean` states and explains -/

theorem constant_upper (p q n : Nat) (first : Player) (h : p * p + q * q ≤ 6 * p * q) :
    q * (pathGame n first).value ≤ p * (n * n) + 4 * q * n := by
  have game := (pathGame n first).le_value_iff_clique rfl rfl rfl (by simp [pathGame])
  exact Constant.upper h ((game _).1 (Nat.le_refl _)).wins

theorem constant_lower (p q : Nat) (first : Player) (h : p < q) (h' : 6 * p * q < p * p + q * q) :
    ∃ N, ∀ n ≥ N, p * (n * n) ≤ q * (pathGame n first).value := by
  refine (Constant.constructor_scores h h').imp fun N scores n large => ?_
  obtain ⟨k, enough, wins⟩ := scores n large
  have game := (pathGame n first).le_value_iff_clique rfl rfl rfl (by simp [pathGame])
  refine Nat.le_trans enough (Nat.mul_le_mul_left q ((game k).2 (wins.fewer ?_)))
  cases first <;> simp [Game.startDue, pathGame]

theorem the_constant : TheConstant := ⟨constant_upper, constant_lower⟩

-- The build fails if a theorem rests on anything but Lean's three standard axioms.
/-- info: 'constant_upper' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms constant_upper

/-- info: 'constant_lower' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms constant_lower

/-- info: 'the_constant' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms the_constant
