import Cbcheck.Game

/-!
# What is claimed: g(n, P4, P5) = (3 - 2√2 + o(1)) n²

This file imports only the definition of the game, so no proof can change what it means.

It avoids real numbers. The roots of x² - 6x + 1 are c = 3 - 2√2 and 1/c, so a fraction p/q lies
between them exactly if p² + q² ≤ 6pq.
-/

/-- On Kₙ, Constructor counts the paths on four vertices, and may hold no path on five. -/
def pathGame (n : Nat) (first : Player) : Game :=
  { n, host := none, count := [[edge 0 1, edge 1 2, edge 2 3]],
    forbid := [[edge 0 1, edge 1 2, edge 2 3, edge 3 4]], bias := 1, first, red := [], blue := [] }

structure TheConstant : Prop where
  /-- For each fraction p/q from c to 1/c, the value is at most (p/q)n² + 4n. So it is at most
  cn² + 4n, for every n. -/
  upper (p q n : Nat) (first : Player) : p * p + q * q ≤ 6 * p * q →
    q * (pathGame n first).value ≤ p * (n * n) + 4 * q * n
  /-- For each fraction p/q below c, the value is at least (p/q)n² once n is large. -/
  lower (p q : Nat) (first : Player) : p < q → 6 * p * q < p * p + q * q →
    ∃ N, ∀ n ≥ N, p * (n * n) ≤ q * (pathGame n first).value
