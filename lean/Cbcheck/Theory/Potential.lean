import Cbcheck.Theory.Wins

/-! The potential of Erdős and Selfridge, with Beck's base for a bias.

A target is the list of the edges that it misses. Weights are whole numbers, in units in which a
target that misses nothing weighs `(b + 1) ^ scale`. -/

def weight (b scale : Nat) (t : Graph) : Nat := (b + 1) ^ (scale - t.length)

def potential (w : Graph → Nat) (ts : List Graph) : Nat := (ts.map w).sum

def load (w : Graph → Nat) (ts : List Graph) (m : Edge) : Nat := potential w (ts.filter (m ∈ ·))

def avoiding (ts : List Graph) (B : Graph) : List Graph := ts.filter fun t => ∀ e ∈ B, e ∉ t

/-- Each set that meets the goal holds `k` of the targets. -/
def Needs (goal : Edges → Prop) (A : Edges) (k : Nat) (ts : List Graph) : Prop :=
  (∀ t ∈ ts, t.Nodup) ∧ ∀ S : Edges, (∀ e, S e → A e) → goal S →
    ∃ held : List Graph, held.Sublist ts ∧ k ≤ held.length ∧ ∀ t ∈ held, ∀ e ∈ t, S e

variable {w : Graph → Nat} {b k scale : Nat} {goal : Edges → Prop} {A : Edges} {ts us : List Graph}

theorem potential_mono (h : us.Sublist ts) : potential w us ≤ potential w ts := by
  induction h <;> grind [potential]

theorem exists_heaviest (w : Graph → Nat) (ts : List Graph) :
    ∃ m, ∀ e, load w ts e ≤ load w ts m := by
  suffices ∀ gap m, potential w ts - load w ts m = gap → ∃ m, ∀ e, load w ts e ≤ load w ts m from
    this _ (edge 0 1) rfl
  intro gap
  induction gap using Nat.strongRecOn with | _ gap ih
  intro m eq
  by_cases better : ∃ e, load w ts m < load w ts e
  · obtain ⟨e, _⟩ := better
    have : load w ts e ≤ potential w ts := potential_mono List.filter_sublist
    exact ih _ (by omega) e rfl
  · exact ⟨m, by grind⟩

/-- Blue always claims a heaviest edge. -/
theorem exists_reply (w : Graph → Nat) (c : Nat) (ts : List Graph) : ∃ B : Graph, B.length ≤ c ∧
    ∀ e, potential w (avoiding ts B) + c * load w (avoiding ts B) e ≤ potential w ts := by
  induction c generalizing ts with
  | zero => exact ⟨[], by simp, fun _ => by
      rw [Nat.zero_mul]; exact potential_mono List.filter_sublist⟩
  | succ c ih =>
    obtain ⟨m, heaviest⟩ := exists_heaviest w ts
    obtain ⟨B, short, low⟩ := ih (ts.filter (m ∉ ·))
    refine ⟨m :: B, by simpa, fun e => ?_⟩
    have same : avoiding (ts.filter (m ∉ ·)) B = avoiding ts (m :: B) := by
      simp only [avoiding, List.filter_filter]; congr; grind
    have parts : potential w (ts.filter (m ∉ ·)) + load w ts m = potential w ts := by
      clear heaviest low same
      induction ts <;> grind [load, potential]
    have : load w (avoiding ts (m :: B)) e ≤ load w ts e :=
      potential_mono (List.filter_sublist.filter _)
    have := same ▸ low e
    have := heaviest e
    rw [Nat.succ_mul]
    omega

theorem potential_after (b scale : Nat) (ts : List Graph) (m : Edge) :
    potential (weight b scale) (ts.map (·.erase m)) ≤
      potential (weight b scale) ts + b * load (weight b scale) ts m := by
  induction ts with
  | nil => simp [potential]
  | cons t ts ih =>
    by_cases mem : m ∈ t
    · have : weight b scale (t.erase m) ≤ (b + 1) ^ (scale - t.length + 1) :=
        Nat.pow_le_pow_right (by omega) (by grind)
      rw [Nat.pow_succ', Nat.succ_mul, ← weight] at this
      simp [load, potential, mem, Nat.mul_add] at *
      omega
    · simp [load, potential, mem, List.erase_of_not_mem] at *
      omega

theorem Needs.red (h : Needs goal A k ts) {m : Edge} (free : A m) :
    Needs (fun S => goal fun e => e = m ∨ S e) (fun e => A e ∧ e ≠ m) k (ts.map (·.erase m)) := by
  refine ⟨List.forall_mem_map.2 fun t mem => (h.1 t mem).erase m, fun S sub done => ?_⟩
  obtain ⟨held, among, long, inside⟩ := h.2 _ (by grind) done
  refine ⟨_, among.map _, by simpa, List.forall_mem_map.2 fun t mem e he => ?_⟩
  have := (h.1 t (among.subset mem)).mem_erase_iff.1 he
  grind

theorem Needs.blue (h : Needs goal A k ts) (B : Graph) :
    Needs goal (fun e => A e ∧ e ∉ B) k (avoiding ts B) := by
  refine ⟨fun t mem => h.1 t (List.mem_filter.1 mem).1, fun S sub done => ?_⟩
  obtain ⟨held, among, long, inside⟩ := h.2 _ (by grind) done
  have same : avoiding held B = held := List.filter_eq_self.2 (by grind)
  exact ⟨held, same ▸ among.filter _, long, inside⟩

theorem Needs.red_to_move (needs : Needs goal A k ts) (wins : Wins b goal A) :
    ∃ m, k * (b + 1) ^ scale ≤ potential (weight b scale) ts + b * load (weight b scale) ts m := by
  induction wins generalizing ts with
  | stop done =>
    obtain ⟨held, among, long, inside⟩ := needs.2 _ (by simp) done
    have whole : potential (weight b scale) held = held.length * (b + 1) ^ scale := by
      have : held = List.replicate held.length [] :=
        List.eq_replicate_iff.2 ⟨rfl, fun t mem => List.eq_nil_iff_forall_not_mem.2 (inside t mem)⟩
      rw [this]; simp [potential, weight]
    have := potential_mono (w := weight b scale) among
    have := Nat.mul_le_mul_right ((b + 1) ^ scale) long
    exact ⟨edge 0 1, by omega⟩
  | move m free _ ih =>
    obtain ⟨B, short, low⟩ := exists_reply (weight b scale) b (ts.map (·.erase m))
    obtain ⟨e, high⟩ := ih B short ((needs.red free).blue B)
    exact ⟨m, Nat.le_trans high (Nat.le_trans (low e) (potential_after b scale ts m))⟩

/-- With Blue to move, Red gets at most the potential. -/
theorem Needs.blue_to_move (needs : Needs goal A k ts) (wins : Withstands b b goal A) :
    k * (b + 1) ^ scale ≤ potential (weight b scale) ts := by
  obtain ⟨B, short, low⟩ := exists_reply (weight b scale) b ts
  obtain ⟨e, high⟩ := (needs.blue B).red_to_move (scale := scale) (wins B short)
  exact Nat.le_trans high (low e)
