import Cbcheck.Rules.Link
import Cbcheck.Theory.Greedy

/-! Plans: what Red gains at least. -/

variable {g : Game}

/-- With the edges of `zone` free, Red gains `least`, though Blue first makes `claims` claims. -/
structure Plan (g : Game) where
  arena : Arena g
  zone : Table
  claims : Nat
  least : Nat
  holds : Withstands g.bias claims (g.Gains (· ∈ arena.red) least) (· ∈ zone)

/-- Whether `p` holds for each edge, given those before it. -/
@[specialize] def inTurn (p : Edge → Graph → Bool) (tried : Graph) : Graph → Bool
  | [] => true
  | e :: es => p e tried && inTurn p (e :: tried) es

theorem inTurn_sound {p : Edge → Graph → Bool} {tried es B : Graph} (h : inTurn p tried es)
    (fresh : ∀ e ∈ B, e ∉ tried) (meets : ∃ e ∈ B, e ∈ es) :
    ∃ e ∈ B, ∃ tried, p e tried ∧ ∀ e ∈ B, e ∉ tried := by
  induction es generalizing tried with
  | nil => simp at meets
  | cons e es ih =>
    simp only [inTurn, Bool.and_eq_true] at h
    by_cases mem : e ∈ B
    · exact ⟨e, mem, tried, h.1, fresh⟩
    · exact ih h.2 (by grind) (by grind)

/-- Whether no `c` edges outside `tried` touch all the zones. One must be in the first zone. -/
def survive {α : Type} (zone : α → Table) : (c : Nat) → List α → (tried : Graph) → Bool
  | _, [], _ => false
  | 0, _, _ => true
  | c + 1, first :: others, tried =>
    inTurn (fun e => survive zone c (others.filter (e ∉ zone ·))) tried
      ((zone first).edges.filter (· ∉ tried))

theorem survive_sound {α : Type} {zone : α → Table} {c : Nat} {plans : List α} {tried B : Graph}
    (h : survive zone c plans tried) (short : B.length ≤ c) (fresh : ∀ e ∈ B, e ∉ tried) :
    ∃ plan ∈ plans, ∀ e ∈ B, e ∉ zone plan := by
  induction c generalizing plans tried B with
  | zero => cases plans <;> simp_all [survive]
  | succ c ih =>
    obtain _ | ⟨first, others⟩ := plans
    · simp [survive] at h
    by_cases misses : ∀ e ∈ B, e ∉ zone first
    · exact ⟨first, by simp, misses⟩
    obtain ⟨e, mem, tried, h, fresh⟩ := inTurn_sound h fresh (by grind)
    obtain ⟨plan, _, _⟩ := ih (B := B.erase e) h (by grind) (by grind)
    exact ⟨plan, by grind⟩

/-- Past the link's move, one of the plans is left after `c` claims. -/
def Link.checkPlans (link : Link g) (zone : Table) (c least : Nat) (plans : List (Plan g)) :
    Checked (PLift (Withstands g.bias c (link.Goal least) fun e => e ∈ zone ∧ link.move ≠ some e)) := do
  if done : least ≤ link.gain then
    return ⟨.stop (((Game.Gains.step (k := 0) link.gain_exact).2 ⟨by simpa using link.legal, .zero⟩).mono done)⟩
  else
  let ⟨fit⟩ ← require (∀ plan ∈ plans, plan.arena.red = link.target.red ∧ least ≤ link.gain + plan.least)
    "a cited plan is about another arena, or gains too little"
  let ⟨inside⟩ ← require (∀ plan ∈ plans, ∀ e ∈ plan.zone, e ∈ link.target.free ∧ e.map link.π.back ∈ zone)
    "a cited plan needs an edge outside the zone"
  let spare := (plans.map (·.claims)).min?.getD 0
  let ⟨survives⟩ ← require (survive Plan.zone (c - spare) plans []) "Blue can touch all the cited plans"
  return ⟨fun B short => by
    let B' := B.map (Edge.map link.π.fore)
    obtain ⟨plan, mem, missed⟩ := survive_sound (B := B'.take (c - spare)) survives (by simp; omega) (by simp)
    have : spare ≤ plan.claims := List.min?_getD_le_of_mem (List.mem_map_of_mem mem)
    refine (plan.holds (B'.drop (c - spare)) (by simp [B']; omega)).follow link.π.symm fun S sub gains => ?_
    have inside := inside plan mem
    rw [(fit plan mem).1] at gains
    refine Edges.cast (P := link.Goal least) (link.back gains (fit plan mem).2 (by grind))
      fun e => ⟨fun held => ⟨?_, held⟩, And.right⟩
    have := inside _ (sub _ held).1
    refine ⟨⟨by simpa using this.2, (link.same.inside e this.1).2⟩, fun taken => ?_⟩
    have taken : e.map link.π.fore ∈ B' := List.mem_map_of_mem taken
    rw [← B'.take_append_drop (c - spare), List.mem_append] at taken
    exact taken.elim (missed _ · (sub _ held).1) (sub _ held).2⟩

def Plan.byLink (arena : Arena g) (zone : Table) (claims least : Nat) (link : Link g)
    (plans : List (Plan g)) : Checked (Plan g) := do
  let ⟨same⟩ ← require (link.source.red = arena.red) "the link starts at another arena"
  match moved : link.move with
  | none =>
    let ⟨after⟩ ← link.checkPlans zone claims least plans
    return ⟨arena, zone, claims, least, after.mono (fun _ => And.left) (by simp [Link.Goal, moved, same])⟩
  | some m =>
    let ⟨now⟩ ← require (claims = 0 ∧ m ∈ zone) "the move is not in the zone, or Blue moves first"
    let ⟨after⟩ ← link.checkPlans zone g.bias least plans
    return ⟨arena, zone, 0, least, Wins.withstands <| .move m now.2 <| after.mono (by grind)
      (by simp [Link.Goal, moved, same, eq_comm])⟩

def Plan.greedily (referee : Referee g) (arena : Arena g) (zone : Table) (claims least : Nat) :
    Checked (Plan g) := do
  let ⟨_⟩ ← require (claims = 0) "Blue moves first"
  let worth (e : Edge) := referee.count.count arena.red [e]
  let rated := (zone.edges.map fun e => (e, worth e)).mergeSort fun a b => b.2 ≤ a.2
  let order := rated.map (·.1)
  let ⟨falls⟩ ← require (rated.Pairwise fun a b => a.1 ≠ b.1 ∧ b.2 ≤ a.2) "the zone cannot be sorted"
  let ⟨admitted⟩ ← require (referee.admits arena.red order) "the zone completes a forbidden graph"
  let ⟨enough⟩ ← require (least ≤ greedy g.bias worth 0 order) "the zone gains too little"
  return ⟨arena, zone, 0, least, by
    have rates : ∀ a ∈ rated, a.1 ∈ zone ∧ a.2 = worth a.1 := by simp [rated]
    have falling : Falling worth order := List.pairwise_map.2 (falls.imp_of_mem (by grind))
    refine ((Game.zone_wins falling (Referee.admits_sound admitted arena.legal) fun m _ => ?_).mono
      (List.forall_mem_map.2 fun a mem => (rates a mem).1) fun _ _ gains => gains.mono enough).withstands
    simpa using (referee.count.count_exact arena.red [m]).many⟩
