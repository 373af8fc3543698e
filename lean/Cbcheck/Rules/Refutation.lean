import Cbcheck.Rules.Ceiling

/-! Refutations: what Red gains at most. -/

variable {g : Game}

/-- If Blue holds `core` and first makes `claims` claims, Red gains at most `most`. -/
structure Refutation (g : Game) where
  arena : Arena g
  core : Graph
  claims : Nat
  most : Nat
  holds : ¬ Withstands g.bias claims (g.Gains (· ∈ arena.red) (most + 1)) fun e => e ∈ arena.free ∧ e ∉ core

def Ceiling.refutation (ceiling : Ceiling g) : Refutation g :=
  ⟨ceiling.arena, [], 0, ceiling.most, fun wins =>
    let ⟨S, sub, gains⟩ := wins.wins.exists_set
    ceiling.holds S (fun e held => (sub e held).1) gains⟩

/-- Past the link, Blue has the cited core within `c` claims, and the claims that it then needs. -/
def Link.Refuted (link : Link g) (cited : Refutation g) (core : Graph) (c most : Nat) : Prop :=
  cited.arena.Is link.target ∧ link.gain + cited.most ≤ most ∧
    ((cited.core.map (Edge.map link.π.back)).filter (· ∉ core)).length + cited.claims ≤ c

instance (link : Link g) (cited : Refutation g) (core : Graph) (c most : Nat) :
    Decidable (link.Refuted cited core c most) := by unfold Link.Refuted; infer_instance

theorem Link.Refuted.sound {link : Link g} {cited : Refutation g} {core : Graph} {c most : Nat}
    (h : link.Refuted cited core c most) : ¬ Withstands g.bias c (link.Goal (most + 1))
      fun e => (e ∈ link.source.free ∧ e ∉ core) ∧ link.move ≠ some e := fun wins => by
  obtain ⟨same, low, short⟩ := h
  refine cited.holds ((wins.after _ short).follow link.π fun S sub goal => ?_)
  rw [same.1, same.2]
  refine Edges.cast (P := g.Gains _ _) (link.fore goal (by omega) fun e held => ?_) fun e => ?_
  · exact ⟨(sub e held).1.1.1, (sub e held).1.2⟩
  · refine ⟨fun ⟨free, held⟩ => ⟨⟨free, fun mem => (sub _ held).2 ?_⟩, held⟩, fun h => ⟨h.1.1, h.2⟩⟩
    exact List.mem_filter.2 ⟨List.mem_map_of_mem mem, by simpa using (sub _ held).1.1.2⟩

def Refutation.byLink (arena : Arena g) (core : Graph) (claims most : Nat) (link : Link g)
    (cited : Refutation g) : Checked (Refutation g) := do
  let ⟨starts⟩ ← require (link.source.Is arena ∧ link.move = none) "the link has a move, or starts elsewhere"
  let ⟨refuted⟩ ← require (link.Refuted cited core claims most) "the cited refutation does not fit"
  return ⟨arena, core, claims, most, fun wins => refuted.sound <|
    wins.mono (by simp [starts.1.2, starts.2]) (by simp [Link.Goal, starts.1.1, starts.2])⟩

/-- The targets that avoid a core, with a unit in which their weights are whole. -/
structure Threats where
  targets : List Graph
  scale : Nat

def Arena.threats (arena : Arena g) (core : Graph) : Threats :=
  let targets := avoiding arena.targets.get.1 core
  ⟨targets, (targets.map List.length).max?.getD 0⟩

def Refutation.byPotential (arena : Arena g) (core : Graph) (claims most : Nat) :
    Checked (Refutation g) := do
  let ⟨_⟩ ← require (claims = g.bias) "Blue is not at the start of her turn"
  let threats := arena.threats core
  let ⟨low⟩ ← require (potential (weight g.bias threats.scale) threats.targets <
    (most + 1) * (g.bias + 1) ^ threats.scale) "the potential is too large"
  return ⟨arena, core, g.bias, most, fun wins =>
    Nat.not_le_of_lt low (((arena.targets.get.2 _).blue core).blue_to_move wins)⟩

/-- Red's move `m` does not gain more than `most`. -/
def Arena.Fails (arena : Arena g) (core : Graph) (most : Nat) (m : Edge) : Prop :=
  m ∈ arena.free ∧ m ∉ core → ¬ Withstands g.bias g.bias
    (fun S => g.Gains (· ∈ arena.red) (most + 1) fun e => e = m ∨ S e)
    fun e => (e ∈ arena.free ∧ e ∉ core) ∧ e ≠ m

/-- Moves that need no answer are illegal, or leave too little potential. -/
def Arena.checkHopeless (referee : Referee g) (arena : Arena g) (core : Graph) (most : Nat) (moves : Graph) :
    Checked (PLift (∀ m ∈ moves, arena.Fails core most m)) := do
  let legal := moves.filter fun m => !referee.bars arena.red m
  have illegal : ∀ m ∈ moves, m ∉ legal → arena.Fails core most m := fun m mem barred _ wins =>
    let ⟨_, _, gains⟩ := wins.wins.exists_set
    referee.bars_sound (R := arena.red) (e := m) (by simpa [legal, mem] using barred) (gains.1.mono (by grind))
  if empty : legal = [] then return ⟨fun m mem => illegal m mem (by simp [empty])⟩ else
  let threats := arena.threats core
  let w := weight g.bias threats.scale
  let now := potential w threats.targets
  let ⟨low⟩ ← requireAll legal (fun m => now + g.bias * load w threats.targets m <
    (most + 1) * (g.bias + 1) ^ threats.scale) fun m => s!"the move {m} is not answered"
  return ⟨fun m mem => (Classical.em (m ∈ legal)).elim (fun mem free wins =>
    Nat.not_le_of_lt (of_decide_eq_true (low m mem)) (Nat.le_trans
      ((((arena.targets.get.2 _).blue core).red free).blue_to_move wins) (potential_after _ _ _ m)))
    (illegal m mem)⟩

def Refutation.byReplies (referee : Referee g) (arena : Arena g) (core : Graph) (claims most : Nat)
    (twins : Twins) (replies : List (Link g × Refutation g)) : Checked (Refutation g) := do
  let free := arena.free.removeAll core
  let ⟨keep⟩ ← require (twins.keep arena.red ∧ twins.keep free) "the listed vertices are not twins"
  let ⟨refuted⟩ ← require (∀ reply ∈ replies, reply.1.source.Is arena ∧ reply.1.Refuted reply.2 core g.bias most)
    "a cited refutation does not fit its link"
  let moves := replies.filterMap (·.1.move)
  let others := free.edges.filter fun e => !moves.any (twins.alike · e)
  let ⟨hopeless⟩ ← arena.checkHopeless referee core most (twins.kinds others)
  return ⟨arena, core, claims, most, fun wins => by
    have invariant : ∀ v m, arena.Fails core most m → arena.Fails core most (m.map (swap v (twins.head v))) := by
      intro v m fails mem wins
      have keepFree := Twins.keep_sound keep.2 v
      simp only [free, Table.mem_removeAll] at keepFree
      refine fails ((keepFree m).1 mem) (wins.follow (.ofSwap v (twins.head v)) fun S sub gains => ?_)
      refine gains.relabel (.ofSwap v (twins.head v)) (fun e => (Twins.keep_sound keep.1 v e).symm) fun e => ?_
      have := sub (e.map (swap v (twins.head v)))
      have := keepFree e
      have := Edge.swap_swap v (twins.head v)
      simp only [Relabelling.ofSwap]
      clear wins gains refuted hopeless
      grind
    have listed : ∀ m ∈ moves, arena.Fails core most m := fun m mem _ wins => by
      obtain ⟨reply, mem, moved⟩ := List.mem_filterMap.1 mem
      obtain ⟨same, refuted⟩ := refuted reply mem
      refine refuted.sound (wins.mono (by simp [same.2, moved]; grind) fun S _ gains => ?_)
      simpa [Link.Goal, same.1, moved, eq_comm] using gains
    obtain done | ⟨m, mem, next⟩ := wins.wins
    · exact Game.Gains.not_empty done
    refine (?_ : arena.Fails core most m) mem next
    by_cases covered : moves.any (twins.alike · m)
    · obtain ⟨move, mem, alike⟩ := List.any_eq_true.1 covered
      exact Twins.alike_sound alike invariant (listed move mem)
    · exact Twins.kinds_sound invariant hopeless m (List.mem_filter.2 ⟨by simpa [free], by simp [covered]⟩)⟩
