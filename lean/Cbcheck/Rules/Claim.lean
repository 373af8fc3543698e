import Cbcheck.Rules.Plan
import Cbcheck.Rules.Refutation
import Cbcheck.Theory.Minimax

/-! From a plan or a refutation of the start position to a bound on `Game.value`. -/

variable {g : Game}

/-- The arena has Red's edges at the start. -/
def Arena.checkStart (arena : Arena g) : Checked (PLift (∀ k, arena.score.get.1 ≤ k →
    (k ≤ g.value ↔ Withstands g.bias g.startDue (g.Gains (· ∈ arena.red) (k - arena.score.get.1))
      (· ∈ g.startFree)))) := do
  let red := g.startRed
  let ⟨same⟩ ← require ((∀ e ∈ arena.red, e ∈ red) ∧ ∀ e ∈ red, e ∈ arena.red)
    "the cited step is not about Red's edges at the start"
  return ⟨fun k le => by
    have same : (· ∈ g.startRed) = (· ∈ arena.red) := Edges.ext fun e => ⟨same.2 e, same.1 e⟩
    rw [Game.le_value_iff (same ▸ arena.legal)]
    refine iff_of_eq (congrArg (Withstands _ _ · _) (funext fun S => propext ?_))
    rw [Game.Gains.iff_scores arena.score.get.2, Nat.add_sub_cancel' le]
    exact iff_of_eq (congrArg (fun R : Edges => g.Scores k fun e => R e ∨ S e) same)⟩

def Plan.claim (plan : Plan g) (k : Nat) : Checked (PLift (k ≤ g.value)) := do
  let ⟨start⟩ ← plan.arena.checkStart
  let free := Table.of g.startFree
  let ⟨fits⟩ ← require (g.startDue ≤ plan.claims ∧ ∀ e ∈ plan.zone, e ∈ free)
    "the plan needs the first move, or an edge that is not free at the start"
  let ⟨enough⟩ ← require (k ≤ plan.arena.score.get.1 + plan.least) "the plan gains too little"
  return ⟨Nat.le_trans enough <| (start _ (Nat.le_add_right _ _)).2 <| by
    rw [Nat.add_sub_cancel_left]
    exact fun B short => (plan.holds B (by omega)).widen fun e h => ⟨Table.mem_of.1 (fits.2 e h.1), h.2⟩⟩

def Refutation.claim (cited : Refutation g) (k : Nat) : Checked (PLift (g.value ≤ k)) := do
  let ⟨start⟩ ← cited.arena.checkStart
  let ⟨fits⟩ ← require (cited.claims ≤ g.startDue ∧ ∀ e ∈ g.startFree, e ∈ cited.arena.free ∧ e ∉ cited.core)
    "the refutation needs the first move, or leaves out an edge that is free at the start"
  let ⟨enough⟩ ← require (cited.arena.score.get.1 + cited.most ≤ k) "the refutation allows too much"
  return ⟨Nat.le_of_not_lt fun more => by
    have wins := (start (cited.arena.score.get.1 + (cited.most + 1)) (by omega)).1 (by omega)
    rw [Nat.add_sub_cancel_left] at wins
    exact cited.holds fun B short => (wins B (by omega)).widen fun e h => ⟨fits.2 e h.1, h.2⟩⟩
