import Cbcheck.Rules.Plan
import Cbcheck.Theory.Hubs

/-! Plans around hubs, which reach boards of hundreds of vertices. -/

variable {g : Game}

/-- What a hub plan says: see `Game.Around`. -/
structure HubClaim (g : Game) where
  arena : Arena g
  zone : Table
  claims : Nat
  least : Nat
  hubs : Nat
  room : Nat

def HubClaim.Holds (claim : HubClaim g) : Prop :=
  g.Around claim.hubs claim.least (· ∈ claim.arena.red) (· ∈ claim.zone) claim.room claim.claims

abbrev HubPlan (g : Game) := { claim : HubClaim g // claim.Holds }

/-- A hub plan, and the permutation that takes the citing step's vertices to its own. -/
structure HubCitation (g : Game) where
  π : Relabelling
  plan : HubPlan g

def HubCitation.check (cited : HubCitation g) (hubs least : Nat) (red zone : Table) (room claims : Nat) :
    Checked (PLift (g.Around hubs least (· ∈ red) (· ∈ zone) room claims)) := do
  let ⟨π, plan, holds⟩ := cited
  let ⟨fits⟩ ← require (plan.hubs = hubs ∧ plan.claims = claims ∧ least ≤ plan.least ∧ plan.room ≤ room)
    "a cited hub plan has other hubs or another turn, needs more room, or scores too little"
  let ⟨keeps⟩ ← require (∀ v < hubs, π.fore v < hubs ∧ π.back v < hubs) "a permutation moves a hub away"
  let ⟨same⟩ ← require ((∀ e ∈ red, e.map π.fore ∈ plan.arena.red) ∧ ∀ e ∈ plan.arena.red, e.map π.back ∈ red)
    "a cited hub plan is about another graph"
  let ⟨inside⟩ ← require (∀ e ∈ plan.zone, e.map π.back ∈ zone) "a cited hub plan needs an edge that is not free"
  return ⟨by
    obtain ⟨rfl, rfl, less, more⟩ := fits
    exact Game.Around.relabel holds π.symm
      (fun v => ⟨fun hub => by simpa [Relabelling.symm] using (keeps _ hub).1, fun hub => (keeps v hub).2⟩)
      (fun e => ⟨same.1 e, fun mem => by simpa [Relabelling.symm] using same.2 _ mem⟩) inside less more⟩

/-- The vertices that paths of up to so many edges join to `root`. -/
def reached (H : Graph) (root : Nat) : Nat → List Nat
  | 0 => [root]
  | steps + 1 =>
    let near := reached H root steps
    vertices (H.filter fun e => e.low ∈ near ∨ e.high ∈ near)

def isConnected (H : Graph) : Bool :=
  let near := reached H ((vertices H).headD 0) H.length
  H.all (·.low ∈ near)

theorem isConnected_sound {H : Graph} (h : isConnected H) : Connected H := fun P kept => by
  have alike : ∀ root steps, ∀ v ∈ reached H root steps, P v ↔ P root := fun root steps => by
    induction steps <;> grind [reached, mem_vertices]
  simp only [isConnected, List.all_eq_true, decide_eq_true_eq] at h
  exact fun e he f hf holds => (alike _ _ _ (h f hf)).2 ((alike _ _ _ (h e he)).1 holds)

namespace HubPlan

def byScore (claim : HubClaim g) : Checked (HubPlan g) := do
  let ⟨now⟩ ← require (claim.claims = 0) "Blue moves first"
  let score := claim.arena.score.get
  let ⟨enough⟩ ← require (claim.least ≤ score.1) "the graph has too few copies"
  return ⟨claim, by rw [HubClaim.Holds, now]; exact .stop (.inl ⟨claim.arena.legal, (score.2 _).2 enough⟩)⟩

def byRestart (claim : HubClaim g) (m : Nat) (plan : Plan g) : Checked (HubPlan g) := do
  let ⟨now⟩ ← require (claim.claims = 0) "Blue moves first"
  let ⟨connected⟩ ← require (∀ F ∈ g.forbid, isConnected F) "a forbidden graph is not connected"
  let ⟨fresh⟩ ← require (plan.arena.red.edges = [] ∧ plan.zone.rows.size ≤ m ∧
    ∀ v < plan.zone.rows.size, edge v v ∉ plan.zone) "the cited plan is not about an empty board of that size"
  let red := claim.arena.red
  let used := (List.range red.rows.size).filter fun v => claim.hubs ≤ v ∧ red.neighbours v ≠ []
  let ⟨fits⟩ ← require (m + used.length ≤ claim.room) "there is too little room"
  let score := claim.arena.score.get
  let ⟨enough⟩ ← require (claim.least ≤ score.1 + plan.least) "there are too few copies"
  return ⟨claim, by
    rw [HubClaim.Holds, now]
    refine .stop (.inr ⟨fun F mem => isConnected_sound (connected F mem), _, _, m, used,
      ⟨claim.arena.legal, score.2.many⟩, plan.holds.wins.mono (fun e mem => ?_) fun S _ gains => ?_,
      enough, fits, fun u v mem => ?_⟩)
    · obtain ⟨u, v, rfl⟩ := e.exists_ends
      have := Table.lt_size mem
      have := Table.lt_size (edge_comm u v ▸ mem)
      have := fresh.2.2 u
      rw [clique_edge]
      grind
    · have none : ∀ e, e ∉ plan.arena.red := by simpa using List.eq_nil_iff_forall_not_mem.1 fresh.1
      exact ⟨gains.1.mono fun _ => .inr, gains.2.mono (Nat.le_refl _) fun _ new => new.1.mono (by simp [none])⟩
    · have : red.neighbours u ≠ [] := List.ne_nil_of_mem (Table.mem_neighbours.2 mem)
      have : u < red.rows.size := Table.lt_size mem
      simp [used, *]
      omega⟩

def byMove (claim : HubClaim g) (m : Edge) (cited : HubCitation g) : Checked (HubPlan g) := do
  let ⟨now⟩ ← require (claim.claims = 0 ∧ m ∈ claim.zone ∧ m.low < claim.hubs)
    "the move is not an edge of the zone at a hub, or Blue moves first"
  let ⟨next⟩ ← cited.check claim.hubs claim.least (claim.arena.red.add m) (claim.zone.remove m) claim.room g.bias
  return ⟨claim, by rw [HubClaim.Holds, now.1]; exact .move m now.2.1 now.2.2 (by simpa using next)⟩

/-- The plan that is left when Blue claims each of some edges. -/
def checkReplies (claim : HubClaim g) (c : Nat) : (replies : List (Edge × HubCitation g)) →
    Checked (PLift (∀ reply ∈ replies, g.Around claim.hubs claim.least (· ∈ claim.arena.red)
      (fun e => e ∈ claim.zone ∧ e ≠ reply.1) claim.room c))
  | [] => return ⟨by simp⟩
  | (m, cited) :: replies => do
    let ⟨one⟩ ← cited.check claim.hubs claim.least claim.arena.red (claim.zone.remove m) claim.room c
    let ⟨others⟩ ← checkReplies claim c replies
    return ⟨List.forall_mem_cons.2 ⟨by simpa using one, others⟩⟩

def byWaiting (claim : HubClaim g) (twins : Twins) (elsewhere : HubCitation g)
    (replies : List (Edge × HubCitation g)) : Checked (HubPlan g) := do
  let c := claim.claims - 1
  let ⟨turn⟩ ← require (claim.claims = c + 1) "Red moves first"
  let ⟨keep⟩ ← require (twins.keep claim.arena.red ∧ twins.keep claim.zone ∧
    ∀ v < twins.heads.size, twins.head v < claim.hubs ↔ v < claim.hubs) "the listed vertices are not twins"
  let ⟨idle⟩ ← elsewhere.check claim.hubs claim.least claim.arena.red claim.zone (claim.room - 1) c
  let ⟨answered⟩ ← checkReplies claim c replies
  let ⟨covered⟩ ← requireAll claim.zone.edges (fun e => replies.any (twins.alike ·.1 e)) fun e =>
    s!"Blue's claim of {e} is not answered"
  return ⟨claim, by
    rw [HubClaim.Holds, turn]
    refine .wait (fun m => ?_) idle
    by_cases mem : m ∈ claim.zone
    case neg => exact idle.mono (fun e h => ⟨h, fun eq => mem (eq ▸ h)⟩) (by omega)
    obtain ⟨reply, listed, alike⟩ := List.any_eq_true.1 (covered m (Table.mem_edges.2 mem))
    refine Twins.alike_sound (P := fun m => g.Around _ _ _ (fun e => e ∈ claim.zone ∧ e ≠ m) _ _) alike
      (fun v e known => ?_) (answered reply listed)
    refine known.relabel (.ofSwap v (twins.head v)) (fun w => ?_)
      (fun e => (Twins.keep_sound keep.1 v e).symm) (fun x h => ⟨(Twins.keep_sound keep.2.1 v x).2 h.1, fun eq => h.2 ?_⟩)
      (Nat.le_refl _) (Nat.le_refl _)
    · have : twins.head v < claim.hubs ↔ v < claim.hubs :=
        if listed : v < twins.heads.size then keep.2.2 v listed else by simp [Twins.head, listed]
      simp only [Relabelling.ofSwap, swap]
      (repeat' split) <;> omega
    · simpa [Relabelling.ofSwap] using congrArg (Edge.map (swap v (twins.head v))) eq⟩

/-- Hands the edge to `hub` from each first vertex to the second. -/
def handOver (referee : Referee g) (claim : HubClaim g) (hub : Nat) (isHub : hub < claim.hubs) :
    List (Nat × Nat) → (zone : Table) → { claim with zone }.Holds → Checked (PLift claim.Holds)
  | [], zone, holds => do
    let ⟨inside⟩ ← require (∀ e ∈ zone, e ∈ claim.zone) "an edge that is left is not in the zone"
    return ⟨Game.Around.mono holds inside (Nat.le_refl _)⟩
  | (u, v) :: pairs, zone, holds => do
    let red := claim.arena.red
    let ⟨pair⟩ ← require (claim.hubs ≤ u ∧ claim.hubs ≤ v ∧ red.areTwins u v ∧ zone.neighbours v = [])
      s!"the vertex {v} is no idle twin of {u}"
    let ⟨excluded⟩ ← require (∀ w ∈ zone.neighbours u, w ≠ hub → referee.bars (red.add (edge u hub)) (edge u w))
      s!"Red could claim the edge from {u} to {hub} and another at {u}"
    handOver referee claim hub isHub pairs ((zone.remove (edge u hub)).add (edge v hub)) <|
      (Game.Around.split holds isHub pair.1 pair.2.1 (Table.areTwins_sound pair.2.2.1)
        (by simpa using List.eq_nil_iff_forall_not_mem.1 pair.2.2.2)
        fun w mem other => by simpa using Referee.bars_sound (excluded w (by simpa using mem) other)).mono
        (by simp) (Nat.le_refl _)

def bySplitting (referee : Referee g) (claim : HubClaim g) (hub : Nat) (pairs : List (Nat × Nat))
    (before : Table) (cited : HubCitation g) : Checked (HubPlan g) := do
  let ⟨isHub⟩ ← require (hub < claim.hubs) s!"the vertex {hub} is no hub"
  let ⟨holds⟩ ← cited.check claim.hubs claim.least claim.arena.red before claim.room claim.claims
  let ⟨holds⟩ ← handOver referee claim hub isHub pairs before holds
  return ⟨claim, holds⟩

end HubPlan

def Plan.byHubs (referee : Referee g) (arena : Arena g) (zone : Table) (claims least : Nat)
    (cited : HubPlan g) : Checked (Plan g) := do
  let ⟨plan, holds⟩ := cited
  let ⟨fits⟩ ← require (plan.arena.red = arena.red ∧ plan.claims = claims ∧ arena.score.get.1 + least ≤ plan.least)
    "the hub plan is about another position, or scores too little"
  let clean := List.range' plan.hubs plan.room
  let ⟨free⟩ ← require ((∀ e ∈ plan.zone, e ∈ zone) ∧ ∀ u ∈ clean, ∀ v ∈ clean, u ≠ v → edge u v ∈ zone)
    "the hub plan needs an edge outside the zone"
  return ⟨arena, zone, claims, least, by
    obtain ⟨same, rfl, enough⟩ := fits
    refine (Game.Around.withstands holds referee.count_proper (A := (· ∈ zone)) (clean := clean)
      List.nodup_range' (by simp [clean]) (by simp [clean]; omega) (fun e mem _ => free.1 e mem)
      fun e ⟨ne, low, high⟩ => by simpa using free.2 _ low _ high ne).mono (fun _ => id) fun S _ scores => ?_
    rw [same] at scores
    exact (Game.Gains.iff_scores arena.score.get.2).2 ⟨scores.1, scores.2.mono enough fun _ => id⟩⟩
