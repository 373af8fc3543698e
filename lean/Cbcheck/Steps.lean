import Cbcheck.Reader
import Cbcheck.Rules.Claim
import Cbcheck.Rules.HubPlan

/-! Reads one step, and hands it to its rule. -/

open Reader

inductive Fact (g : Game) where
  | arena (fact : Arena g)
  | link (fact : Link g)
  | plan (fact : Plan g)
  | refutation (fact : Refutation g)
  | ceiling (fact : Ceiling g)
  | hubPlan (fact : HubPlan g)

def Reader.number : Reader Nat := do Parse.number (← word)

/-- The accepted steps of a game. The first is step 1. -/
structure Facts (g : Game) where
  steps : Array (Fact g)

namespace Facts

variable {g : Game} (facts : Facts g)

def cite {α : Type} (kind : String) (pick : Fact g → Option α) (word : String) : Except String α := do
  let number ← Parse.number word
  let some fact := if number = 0 then none else facts.steps[number - 1]?
    | throw s!"there is no earlier step {number}"
  let some fact := pick fact | throw s!"step {number} is not {kind}"
  return fact

def arena : Reader (Arena g) := do
  facts.cite "an arena" (fun | .arena fact => fact | _ => none) (← word)

def link : Reader (Link g) := do facts.cite "a link" (fun | .link fact => fact | _ => none) (← word)

def plan : Reader (Plan g) := do facts.cite "a plan" (fun | .plan fact => fact | _ => none) (← word)

def ceiling : Reader (Ceiling g) := do
  facts.cite "a ceiling" (fun | .ceiling fact => fact | _ => none) (← word)

def refutation : Reader (Refutation g) := do
  facts.cite "a refutation or a ceiling"
    (fun | .refutation fact => fact | .ceiling fact => fact.refutation | _ => none) (← word)

def hubPlan : Reader (HubPlan g) := do
  facts.cite "a hub plan" (fun | .hubPlan fact => fact | _ => none) (← word)

end Facts

section

variable {g : Game} (referee : Referee g) (facts : Facts g)

def readEdges (g : Game) : Reader Graph := do Parse.edges g.n (← word)

def readTable (g : Game) : Reader Table := Table.of <$> readEdges g

def readMove (g : Game) : Reader (Option Edge) := do
  match ← readEdges g with
  | [] => return none
  | [m] => return some m
  | _ => throw "a move is one edge"

def readEdge (g : Game) : Reader Edge := do
  let some m ← readMove g | throw "an edge is missing"
  return m

/-- A number of vertices. -/
def readSize (g : Game) : Reader Nat := do Parse.below (g.n + 1) (← word)

def readTwins (g : Game) : Reader Twins := do Parse.twins g.n (← word)

def readPermutation (g : Game) : Reader Relabelling := do Parse.permutation g.n (← word)

def unknownRule {α : Type} (rule : String) : Reader α := throw s!"there is no rule {shown rule} here"

def readPlan : Reader (Plan g) := do
  let arena ← facts.arena
  let zone ← readTable g
  let claims ← number
  let least ← number
  match ← word with
  | "link" => Plan.byLink arena zone claims least (← facts.link) (← remaining facts.plan)
  | "greedy" => Plan.greedily referee arena zone claims least
  | "hubs" => Plan.byHubs referee arena zone claims least (← facts.hubPlan)
  | rule => unknownRule rule

def readRefutation : Reader (Refutation g) := do
  let arena ← facts.arena
  let core ← readEdges g
  let claims ← number
  let most ← number
  match ← word with
  | "link" => Refutation.byLink arena core claims most (← facts.link) (← facts.refutation)
  | "potential" => Refutation.byPotential arena core claims most
  | "replies" =>
    Refutation.byReplies referee arena core claims most (← readTwins g)
      (← remaining do return (← facts.link, ← facts.refutation))
  | rule => unknownRule rule

def readCeiling : Reader (Ceiling g) := do
  let arena ← facts.arena
  let most ← number
  match ← word with
  | "few" => Ceiling.byCount arena most
  | "fork" =>
    Ceiling.byFork arena most (← readTwins g) (← remaining do return (← facts.link, ← facts.ceiling))
  | rule => unknownRule rule

def readHubPlan : Reader (HubPlan g) := do
  let claim : HubClaim g := ⟨← facts.arena, ← readTable g, ← number, ← number, ← readSize g, ← readSize g⟩
  let citation : Reader (HubCitation g) := do return ⟨← readPermutation g, ← facts.hubPlan⟩
  let list : Reader (List Nat) := do Parse.vertices g.n (← word)
  match ← word with
  | "score" => HubPlan.byScore claim
  | "restart" => HubPlan.byRestart claim (← readSize g) (← facts.plan)
  | "move" => HubPlan.byMove claim (← readEdge g) (← citation)
  | "wait" =>
    HubPlan.byWaiting claim (← readTwins g) (← citation) (← remaining do return (← readEdge g, ← citation))
  | "split" =>
    HubPlan.bySplitting referee claim (← number) ((← list).zip (← list)) (← readTable g) (← citation)
  | rule => unknownRule rule

/-- The rest of a step's line, after its number. -/
def readStep : Reader (Fact g) := do
  match ← word with
  | "arena" => .arena <$> Arena.check referee (← readTable g) (← readTable g)
  | "link" =>
    .link <$> Link.check referee (← facts.arena) (← readMove g) (← readPermutation g) (← facts.arena) (← number)
  | "plan" => .plan <$> readPlan referee facts
  | "refutation" => .refutation <$> readRefutation referee facts
  | "ceiling" => .ceiling <$> readCeiling facts
  | "hub" => .hubPlan <$> readHubPlan referee facts
  | kind => throw s!"there is no step {shown kind}"

end
