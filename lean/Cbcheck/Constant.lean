import Cbcheck.Constant.Lower
import Cbcheck.Constant.Upper

/-!
# g(n, P4, P5) = (3 - 2√2 + o(1)) n²

The statements avoid real numbers. The roots of x² - 6x + 1 are c = 3 - 2√2 and 1/c, so a fraction
p/q lies between them exactly if p² + q² ≤ 6pq. `Game` and its `value` are defined in `Game.lean`.
-/

/-- On Kₙ, Constructor counts the paths on four vertices, and may hold no path on five. -/
def pathGame (n : Nat) (first : Player) : Game :=
  { n, host := none, count := [[edge 0 1, edge 1 2, edge 2 3]],
    forbid := [[edge 0 1, edge 1 2, edge 2 3, edge 3 4]], bias := 1, first, red := [], blue := [] }

/-- For each fraction p/q from c to 1/c, the value is at most (p/q)n² + 4n. So it is at most
cn² + 4n, for every n. -/
theorem constant_upper (p q n : Nat) (first : Player) (h : p * p + q * q ≤ 6 * p * q) :
    q * (pathGame n first).value ≤ p * (n * n) + 4 * q * n := by
  have game := (pathGame n first).le_value_iff_clique rfl rfl rfl (by simp [pathGame])
  exact Constant.upper h ((game _).1 (Nat.le_refl _)).wins

/-- For each fraction p/q below c, the value is at least (p/q)n² once n is large. -/
theorem constant_lower (p q : Nat) (first : Player) (h : p < q) (h' : 6 * p * q < p * p + q * q) :
    ∃ N, ∀ n ≥ N, p * (n * n) ≤ q * (pathGame n first).value := by
  refine (Constant.constructor_scores h h').imp fun N scores n large => ?_
  obtain ⟨k, enough, wins⟩ := scores n large
  have game := (pathGame n first).le_value_iff_clique rfl rfl rfl (by simp [pathGame])
  refine Nat.le_trans enough (Nat.mul_le_mul_left q ((game k).2 (wins.fewer ?_)))
  cases first <;> simp [Game.startDue, pathGame]

-- The build fails if a theorem rests on anything but Lean's three standard axioms.
/-- info: 'constant_upper' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms constant_upper

/-- info: 'constant_lower' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms constant_lower
