import Cbcheck.Constant.Blocker
import Cbcheck.Constant.OtherPaths
import Cbcheck.Theory.Strategy

/-! Blocker retires the double stars that can no longer grow, and their paths are counted. -/

namespace Constant

/-- However the game goes on, each path between leaves is one of a list of retired paths, or has
live ends. Those retired paths and the promise add up to no more than the promise at the start. -/
structure Account (p q n : Nat) (W : List Nat) (h : Nat) (R A : Edges) : Prop where
  nodup : W.Nodup
  retired : ∃ L : List Edges, 16 * (q * L.length) + p * promise W.length h ≤ p * promise n 0 ∧
    ∀ X : Edges, rules.Legal X → (∀ e, R e → X e) → (∀ e, X e → R e ∨ A e) →
      ∀ T, LeafPath (.range n) X T → T ∈ L ∨ LeafPath W X T

variable {p q n h k u v : Nat} {W : List Nat} {R R' A A' : Edges}

theorem Account.later (account : Account p q n W h R A) (grows : ∀ e, R e → R' e)
    (within : ∀ e, R' e ∨ A' e → R e ∨ A e) : Account p q n W h R' A' :=
  let ⟨L, paid, cover⟩ := account.retired
  ⟨account.nodup, L, paid, fun X legal _ _ => cover X legal (by grind) (by grind)⟩

/-- She retires the leaves of a dominant pair that can get no more. -/
theorem Account.retire (above : p * p + q * q ≤ 6 * p * q) (account : Account p q n W h R A)
    (dominant : Dominant W R u v) (red : R (edge u v)) (closed : ¬ Open W R A u v)
    (light : load W R A u v ≤ 4 * W.length + (h + 4)) :
    Account p q n (retire W R u v) (used (retire W R u v) R) R A := by
  obtain ⟨nodup, L, paid, cover⟩ := account
  refine ⟨nodup.sublist those_sublist, L ++ retiredPaths W R u v, ?_,
    fun X legal sub within T h => ?_⟩
  · have := dominant.pays above light
    rw [List.length_append, Nat.mul_add]
    omega
  obtain ⟨x, _, first, _⟩ := dominant.exists_leaf nodup
  obtain ⟨y, _, last, _⟩ := dominant.symm.exists_leaf nodup
  have hubs : IsPath X x u v y := by
    have := dominant.1
    have := first.2 v
    have := last.2 u
    have := first.1
    have := last.1
    clear cover
    grind [IsPath]
  have noNew : ∀ z ∈ W, ∀ w, w = u ∨ w = v → Leaf X z w → Leaf R z w := fun z live w hub leaf =>
    leaf.earlier sub <| Classical.byContradiction fun isolated =>
      have free := (within _ leaf.1).resolve_left fun red => isolated ⟨w, red⟩
      closed ⟨z, live, isolated, by obtain rfl | rfl := hub <;> simp [free]⟩
  rw [List.mem_append, or_assoc]
  exact (cover X legal sub within T h).imp_right fun h => h.split legal sub hubs noNew

/-- She does so for as long as she can. -/
theorem Account.retire_all {W : List Nat} {h : Nat} (above : p * p + q * q ≤ 6 * p * q)
    (account : Account p q n W h R A) (inv : Before W h R A) :
    ∃ W h, Account p q n W h R A ∧ Before W h R A ∧
      ∀ u v, Dominant W R u v → R (edge u v) → Open W R A u v := by
  by_cases some : ∃ u v, Dominant W R u v ∧ R (edge u v) ∧ ¬ Open W R A u v ∧
      load W R A u v ≤ 4 * W.length + (h + 4)
  · obtain ⟨u, v, dominant, red, closed, light⟩ := some
    have := length_retire (W := W) (R := R) dominant.1
    have := dominant.two_le
    exact (account.retire above dominant red closed light).retire_all above before_used
  · refine ⟨W, h, account, inv, fun u v dominant red => Classical.byContradiction fun closed => ?_⟩
    obtain light | light := inv u v dominant red
    · exact some ⟨u, v, dominant, red, closed, light⟩
    · exact some ⟨v, u, dominant.symm, edge_comm .. ▸ red, mt Open.symm closed, light⟩
termination_by W.length
decreasing_by omega

/-- The count at the end. No edge is free any more, so every dominant double star retires. -/
theorem Account.final (above : p * p + q * q ≤ 6 * p * q) (account : Account p q n W h R A)
    (inv : Before W h R A) (board : ∀ e, R e → Clique (· < n) e) (scores : rules.Scores k R) :
    q * k ≤ p * (n * n + 2 * n) + 3 * q * n := by
  obtain ⟨W, h, ⟨_, retired, paid, cover⟩, _, none⟩ :=
    (account.later (A' := fun _ => False) (fun _ => id) (by grind)).retire_all above
      (inv.mono (by simp))
  obtain ⟨live, few, coverLive⟩ := few_leafPaths (N := W.length + 1) above scores.1 W
    fun u v differ red => by
      have : used W R ≤ W.length := tally_le_length
      refine Nat.le_of_not_lt fun _ => ?_
      simpa [Open] using none u v ⟨differ, by omega⟩ red
  obtain ⟨other, short, coverOther⟩ := few_otherPaths scores.1 board
  have count := scores.2.le_length (M := other ++ (retired ++ live)) fun T copy => by
    simp only [List.mem_append]
    exact (coverOther T copy).imp_right fun h =>
      (cover R scores.1 (fun _ => id) (fun _ => .inl) T h).imp_right (coverLive T)
  simp only [List.length_append] at count
  have := Nat.mul_le_mul_left q (Nat.le_trans count (Nat.add_le_add_right short _))
  simp only [promise] at paid
  clear cover coverLive coverOther none account inv scores board
  grind

/-- Even if Constructor starts, he scores at most (p/q)(n² + 2n) + 3n, where p/q ≥ c. -/
theorem blocker_holds (above : p * p + q * q ≤ 6 * p * q)
    (wins : Wins 1 (rules.Scores k) (Clique (· < n))) :
    q * k ≤ p * (n * n + 2 * n) + 3 * q * n := by
  let I (R A : Edges) := ∃ W h, Account p q n W h R A ∧ After W h R A
  have start : I (fun _ => False) (Clique (· < n)) :=
    ⟨.range n, 0, ⟨List.nodup_range, [], by simp, fun _ _ _ _ _ => .inr⟩, fun u v dominant =>
      let ⟨_, _, leaf, _⟩ := dominant.exists_leaf List.nodup_range
      leaf.1.elim⟩
  have restore : ∀ R A m, I R A → A m → ∃ B : Graph, B.length ≤ 1 ∧
      I (fun e => R e ∨ e = m) fun e => (A e ∧ e ≠ m) ∧ e ∉ B := by
    intro R A m ⟨W, h, account, inv⟩ free
    obtain ⟨W, h, account, inv, canCut⟩ :=
      (account.later (A' := fun e => A e ∧ e ≠ m) (fun _ => .inl) (by grind)).retire_all above
        ((inv.move account.nodup free).mono fun _ => And.left)
    obtain ⟨reply, inv⟩ := inv.reply canCut
    exact ⟨[reply], by simp, W, h, account.later (fun _ => id) (by grind), by simpa using inv⟩
  obtain ⟨S, A, board, scores, W, h, account, inv⟩ := wins.invariant I restore start
  simp only [false_or] at account inv
  refine account.final above (fun u v dominant red => ?_) board scores
  have := inv u v dominant (.inl red)
  unfold Light at *
  omega

/-- The same bound with a plain linear term. A fraction above 1/2 is no better than 1/2. -/
theorem upper (above : p * p + q * q ≤ 6 * p * q)
    (wins : Wins 1 (rules.Scores k) (Clique (· < n))) : q * k ≤ p * (n * n) + 4 * q * n := by
  obtain small | large := Nat.le_total (2 * p) q
  · have := blocker_holds above wins
    have := Nat.mul_le_mul_right n small
    grind
  · have := Nat.mul_le_mul_left q (blocker_holds (p := 1) (q := 2) (by decide) wins)
    have := Nat.mul_le_mul_right (n * n) large
    grind

end Constant
