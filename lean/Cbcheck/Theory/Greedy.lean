import Cbcheck.Theory.Copies
import Cbcheck.Theory.Wins

/-! In a zone with nothing forbidden, Red gets every (b + 1)-th best edge. -/

/-- The worth of the edges at the places `skip`, `skip + b + 1`, and so on. -/
def greedy (b : Nat) (worth : Edge → Nat) : (skip : Nat) → Graph → Nat
  | _, [] => 0
  | 0, e :: zone => worth e + greedy b worth b zone
  | skip + 1, _ :: zone => greedy b worth skip zone

def Falling (worth : Edge → Nat) (zone : Graph) : Prop :=
  zone.Pairwise fun e f => e ≠ f ∧ worth f ≤ worth e

variable {b : Nat} {worth : Edge → Nat} {zone : Graph}

theorem greedy_erase (falling : Falling worth zone) (m : Edge) (skip : Nat) :
    greedy b worth (skip + 1) zone ≤ greedy b worth skip (zone.erase m) := by
  induction zone generalizing skip with
  | nil => simp [greedy]
  | cons e zone ih =>
    obtain ⟨best, falling⟩ := List.pairwise_cons.1 falling
    by_cases same : e = m
    · simp [same, greedy]
    rw [List.erase_cons_tail (by simpa), greedy]
    cases skip with
    | succ skip => exact ih falling skip
    | zero =>
      have := ih falling b
      cases zone with
      | nil => simp [greedy]
      | cons f zone => have := (best f (by simp)).2; simp only [greedy] at *; omega

theorem greedy_reply (falling : Falling worth zone) (c : Nat) (B : Graph) (short : B.length ≤ c) :
    ∃ rest : Graph, rest.Sublist zone ∧ (∀ e ∈ rest, e ∉ B) ∧
      greedy b worth c zone ≤ greedy b worth 0 rest := by
  induction c generalizing zone B with
  | zero => exact ⟨zone, by simp_all⟩
  | succ c ih =>
    let m := B.headD (edge 0 1)
    obtain ⟨rest, sub, apart, le⟩ := ih (falling.erase m) B.tail (by simp; omega)
    refine ⟨rest, sub.trans List.erase_sublist, fun e mem => ?_,
      Nat.le_trans (greedy_erase falling m c) le⟩
    have nodup : zone.Nodup := falling.imp And.left
    have := nodup.mem_erase_iff.1 (sub.subset mem)
    have := apart e mem
    cases B <;> simp_all [m]

/-- Red can claim a list of edges of that much worth. -/
theorem greedy_wins {goal : Edges → Prop} : ∀ zone : Graph, Falling worth zone →
    (∀ S : Graph, S.Sublist zone → greedy b worth 0 zone ≤ (S.map worth).sum → goal (· ∈ S)) →
    Wins b goal (· ∈ zone)
  | [], _, enough => .stop (Edges.cast (P := goal) (enough [] (by simp) (by simp [greedy])) (by simp))
  | m :: zone, falling, enough => .move m (by simp) fun B short => by
    obtain ⟨best, falling⟩ := List.pairwise_cons.1 falling
    obtain ⟨rest, sub, apart, le⟩ := greedy_reply (b := b) falling b B short
    have := sub.length_le
    refine (greedy_wins rest (falling.sublist sub) fun S among rich => ?_).widen fun e mem => ?_
    · refine Edges.cast (P := goal) (enough (m :: S) ((among.trans sub).cons_cons m) ?_) (by simp)
      simp [greedy]; omega
    · have := best e (sub.subset mem)
      have := sub.subset mem
      grind
termination_by zone => zone.length

theorem Game.zone_wins {g : Game} {R : Edges} (falling : Falling worth zone)
    (legal : g.Legal fun e => R e ∨ e ∈ zone)
    (gains : ∀ m ∈ zone, Many (worth m) (NewCopy g.count R fun e => R e ∨ e = m)) :
    Wins b (g.Gains R (greedy b worth 0 zone)) (· ∈ zone) := by
  refine greedy_wins zone falling fun S among rich => Gains.mono ⟨legal.mono (by grind), ?_⟩ rich
  have nodup : S.Nodup := (falling.sublist among).imp And.left
  have inside := among.subset
  clear among rich
  induction S with
  | nil => exact .zero
  | cons m S ih =>
    refine ((gains m (by grind)).add (ih (by grind) (by grind)) ?_).mono (by simp) ?_ <;>
      unfold NewCopy CopyIn <;> grind
