import Cbcheck.Constant.Paths
import Cbcheck.Constant.Race
import Cbcheck.Theory.Strategy
import Cbcheck.Theory.Total

/-! The race for leaves is played on the board: `Race` is true to the game. -/

namespace Constant

/-- The edges from `u` to the vertices of `xs`, and from `v` to those of `ys`. -/
def spokes (u v : Nat) (xs ys : List Nat) : Graph := xs.map (edge u) ++ ys.map (edge v)

variable {u v w : Nat} {W : List Nat} {A : Edges} {done : Nat → Nat → Prop} {due x y z i j : Nat}

/-- `S` joins vertices of `W` to the hubs, each to one, in numbers that are `done`. -/
def AddsLeaves (u v : Nat) (W : List Nat) (done : Nat → Nat → Prop) (S : Edges) : Prop :=
  ∃ xs ys, (xs ++ ys).Nodup ∧ (∀ w ∈ xs ++ ys, w ∈ W) ∧ done xs.length ys.length ∧
    ∀ e, S e ↔ e ∈ spokes u v xs ys

/-- `W` lists isolated vertices, and `x`, `y` and `z` count them as in `Race`. -/
structure Pool (u v : Nat) (W : List Nat) (A : Edges) (x y z : Nat) : Prop where
  nodup : (u :: v :: W).Nodup
  both : x = tally W fun w => A (edge u w) ∧ A (edge v w)
  onlyU : y = tally W fun w => A (edge u w) ∧ ¬ A (edge v w)
  onlyV : z = tally W fun w => ¬ A (edge u w) ∧ A (edge v w)

theorem Pool.distinct (p : Pool u v W A x y z) : W.Nodup := p.nodup.tail.tail

/-- The edge `m` bears on no vertex of the pool. -/
theorem Pool.miss (p : Pool u v W A x y z) {m : Edge} (h : ∀ w ∈ W, edge u w ≠ m ∧ edge v w ≠ m) :
    Pool u v W (fun e => A e ∧ e ≠ m) x y z :=
  ⟨p.nodup, p.both.trans (total_congr (by simp +contextual [h])),
    p.onlyU.trans (total_congr (by simp +contextual [h])),
    p.onlyV.trans (total_congr (by simp +contextual [h]))⟩

/-- One of the edges of `w` is claimed. The rest of the pool is as it was. -/
theorem Pool.erase (p : Pool u v W A x y z) (mem : w ∈ W) {m : Edge}
    (spoke : m = edge u w ∨ m = edge v w) :
    ∃ x' y' z', Pool u v (W.erase w) (fun e => A e ∧ e ≠ m) x' y' z' ∧
      x = indicator (A (edge u w) ∧ A (edge v w)) + x' ∧
      y = indicator (A (edge u w) ∧ ¬ A (edge v w)) + y' ∧
      z = indicator (¬ A (edge u w) ∧ A (edge v w)) + z' := by
  refine ⟨_, _, _, Pool.miss ⟨p.nodup.sublist (by simp [List.erase_sublist]), rfl, rfl, rfl⟩ ?_,
    p.both.trans (total_erase mem _), p.onlyU.trans (total_erase mem _),
    p.onlyV.trans (total_erase mem _)⟩
  have := p.nodup
  have := fun w' => p.distinct.mem_erase_iff (a := w') (b := w)
  grind [edge_eq]

/-- Any claim of Blocker's is a `Cut`. -/
theorem Pool.cut (p : Pool u v W A x y z) (m : Edge) :
    ∃ x' y' z', Pool u v W (fun e => A e ∧ e ≠ m) x' y' z' ∧ Cut x y z x' y' z' := by
  by_cases hits : ∃ w ∈ W, m = edge u w ∨ m = edge v w
  · obtain ⟨w, mem, spoke⟩ := hits
    obtain ⟨x', y', z', ⟨_, rfl, rfl, rfl⟩, rfl, rfl, rfl⟩ := p.erase mem spoke
    refine ⟨_, _, _, ⟨p.nodup, (total_erase mem _).symm, (total_erase mem _).symm,
      (total_erase mem _).symm⟩, ?_⟩
    have : edge u w ≠ edge v w := by have := p.nodup; grind [edge_eq]
    by_cases atU : A (edge u w) <;> by_cases atV : A (edge v w) <;> obtain rfl | rfl := spoke <;>
      simp [Cut, tally, indicator, atU, atV, this, this.symm, Nat.add_comm]
  · exact ⟨x, y, z, p.miss (by grind), by simp [Cut]⟩

theorem AddsLeaves.atU {S : Edges} (nodup : W.Nodup) (mem : w ∈ W)
    (h : AddsLeaves u v (W.erase w) (fun a b => done (i + 1 + a) (j + b)) S) :
    AddsLeaves u v W (fun a b => done (i + a) (j + b)) fun e => e = edge u w ∨ S e := by
  obtain ⟨xs, ys, _, inside, _, same⟩ := h
  simp only [nodup.mem_erase_iff] at inside
  exact ⟨w :: xs, ys, by grind, by grind, by grind, by simp [same, spokes]⟩

theorem AddsLeaves.atV {S : Edges} (nodup : W.Nodup) (mem : w ∈ W)
    (h : AddsLeaves u v (W.erase w) (fun a b => done (i + a) (j + 1 + b)) S) :
    AddsLeaves u v W (fun a b => done (i + a) (j + b)) fun e => e = edge v w ∨ S e := by
  obtain ⟨xs, ys, _, inside, _, same⟩ := h
  simp only [nodup.mem_erase_iff] at inside
  exact ⟨xs, w :: ys, by grind, by grind, by grind, by simp [same, spokes, or_left_comm]⟩

/-- A win in the race is a win on the board. -/
theorem Race.withstands (race : Race done due x y z i j) (p : Pool u v W A x y z) :
    Withstands 1 due (AddsLeaves u v W fun a b => done (i + a) (j + b)) A := by
  induction race generalizing W A with
  | stop h => exact .stop ⟨[], [], by simpa [spokes]⟩
  | wait _ ih =>
    exact .one fun m => let ⟨_, _, _, p, cut⟩ := p.cut m; (ih _ _ _ cut p).wins
  | xAtU pos _ ih =>
    obtain ⟨w, mem, kind⟩ := exists_of_tally (p.both ▸ pos)
    obtain ⟨_, _, _, rest, rfl, rfl, rfl⟩ := p.erase mem (.inl rfl)
    exact Wins.withstands <| .move _ kind.1 <|
      (ih (by simpa [indicator, kind] using rest)).mono (fun _ => id) fun _ _ => .atU p.distinct mem
  | xAtV pos _ ih =>
    obtain ⟨w, mem, kind⟩ := exists_of_tally (p.both ▸ pos)
    obtain ⟨_, _, _, rest, rfl, rfl, rfl⟩ := p.erase mem (.inr rfl)
    exact Wins.withstands <| .move _ kind.2 <|
      (ih (by simpa [indicator, kind] using rest)).mono (fun _ => id) fun _ _ => .atV p.distinct mem
  | yAtU pos _ ih =>
    obtain ⟨w, mem, kind⟩ := exists_of_tally (p.onlyU ▸ pos)
    obtain ⟨_, _, _, rest, rfl, rfl, rfl⟩ := p.erase mem (.inl rfl)
    exact Wins.withstands <| .move _ kind.1 <|
      (ih (by simpa [indicator, kind] using rest)).mono (fun _ => id) fun _ _ => .atU p.distinct mem
  | zAtV pos _ ih =>
    obtain ⟨w, mem, kind⟩ := exists_of_tally (p.onlyV ▸ pos)
    obtain ⟨_, _, _, rest, rfl, rfl, rfl⟩ := p.erase mem (.inr rfl)
    exact Wins.withstands <| .move _ kind.2 <|
      (ih (by simpa [indicator, kind] using rest)).mono (fun _ => id) fun _ _ => .atV p.distinct mem

end Constant
