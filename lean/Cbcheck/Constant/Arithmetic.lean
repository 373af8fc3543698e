/-! Inequalities about c = 3 - 2√2, the smaller root of x² - 6x + 1, in whole numbers. -/

namespace Constant

variable {p q : Nat}

theorem two_mul_le_squares (x y : Nat) : 2 * (x * y) ≤ x * x + y * y := by
  obtain le | le := Nat.le_total x y <;> obtain ⟨d, rfl⟩ := Nat.exists_eq_add_of_le le <;> grind

/-- If p/q ≥ c, then ab ≤ (p/q)(a + b)(2a + b). This is 2a² + b² ≥ 2√2·ab, squared. -/
theorem product_le (h : p * p + q * q ≤ 6 * p * q) (a b : Nat) :
    q * (a * b) ≤ p * ((a + b) * (2 * a + b)) := by
  by_cases easy : q ≤ 3 * p
  · have := Nat.mul_le_mul_right (a * b) easy
    grind
  obtain ⟨r, rfl⟩ := Nat.exists_eq_add_of_le (Nat.le_of_not_le easy)
  have root : r * r ≤ 8 * (p * p) := by grind
  have mean : 8 * (a * b * (a * b)) ≤ (2 * a * a + b * b) * (2 * a * a + b * b) := by
    have := two_mul_le_squares (2 * a * a) (b * b)
    grind
  have : r * (a * b) ≤ p * (2 * a * a + b * b) := Nat.mul_self_le_mul_self_iff.1 <| by
    have := Nat.mul_le_mul_right (a * b * (a * b)) root
    have := Nat.mul_le_mul_left (p * p) mean
    grind
  grind

theorem product_le_of_min {a b N : Nat} (h : p * p + q * q ≤ 6 * p * q) (le : a + b + min a b ≤ N) :
    q * (a * b) ≤ p * ((a + b) * N) := by
  obtain _ | _ := Nat.le_total a b
  · exact Nat.le_trans (product_le h a b) (Nat.mul_le_mul_left _ (Nat.mul_le_mul_left _ (by omega)))
  · rw [Nat.mul_comm a, Nat.add_comm a]
    exact Nat.le_trans (product_le h b a) (Nat.mul_le_mul_left _ (Nat.mul_le_mul_left _ (by omega)))

/-- Sixteen times the most that Constructor can still score, in units of c, if `M` vertices are live
and he has a head start of `h`. -/
def promise (M h : Nat) : Nat := (4 * M + h) * (4 * M + h) + 32 * M

/-- When `a + b` leaves retire, and `o` of the `l` vertices left are not isolated, the promise falls
by enough to pay for `a * b` paths. -/
theorem promise_falls {a b l o h : Nat} (dominant : o ≤ a) (load : 2 * a + o ≤ 4 * l + h + 4) :
    16 * ((a + b) * (2 * a + b)) + promise l o ≤ promise (a + b + l) h := by
  obtain ⟨d, rfl⟩ := Nat.exists_eq_add_of_le dominant
  have := Nat.mul_le_mul_right (6 * o + 8 * d + 8 * b) load
  unfold promise
  grind

/-- The fractions P/Q with P² + Q² = 6PQ + 1 pass every fraction below c. -/
theorem fraction_lt {P Q : Nat} (h : p < q) (below : 6 * p * q < p * p + q * q)
    (near : P * P + Q * Q = 6 * P * Q + 1) (large : q < Q) : p * Q < q * P := by
  refine Nat.lt_of_not_le fun le => ?_
  obtain ⟨d, gap⟩ := Nat.exists_eq_add_of_le le
  have far := Nat.mul_le_mul_right (Q * Q) below
  have near := congrArg (· * (q * q)) near
  have := Nat.mul_self_lt_mul_self large
  have less := Nat.mul_le_mul_right Q (Nat.le_of_lt h)
  have := Nat.mul_le_mul_right d less
  have := Nat.mul_le_mul_right d (Nat.le_trans le less)
  have : p * Q * (p * Q) = q * P * (q * P) + q * P * d + p * Q * d := by grind
  have : p * Q * (q * Q) = q * P * (q * Q) + q * Q * d := by grind
  grind

/-- If p/q < P/Q, then PQt² is at least p/q of (Qt + C)², for large t. -/
theorem square_le {P Q C t : Nat} (less : p * Q < q * P) (pos : 0 < Q)
    (large : 2 * p * Q * C + p * C * C < t) :
    p * ((Q * t + C) * (Q * t + C)) ≤ q * (P * Q * (t * t)) := by
  have := Nat.mul_le_mul_right (Q * (t * t)) less
  have := Nat.mul_le_mul_right (t * t) pos
  have := Nat.mul_le_mul_right t large
  have := Nat.mul_le_mul_left (p * C * C) (show 1 ≤ t by omega)
  grind

end Constant
