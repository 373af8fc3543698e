import Cbcheck.Theory.Restart

/-! Play around hubs.

The hubs are the vertices below `C`. Red claims only edges at hubs, and may end by starting again
elsewhere. `room` counts vertices that are no hubs and have only free edges between them, whether
or not Red has joined them to hubs. A claim of Blue's away from the hubs costs one of them. -/

/-- With the graph `R`, Red has `k` copies or gets them by starting again. -/
def Game.Finishes (g : Game) (C k : Nat) (R : Edges) (room : Nat) : Prop :=
  g.Scores k R ∨ (∀ F ∈ g.forbid, Connected F) ∧ ∃ (i j m : Nat) (used : List Nat),
    g.Scores i R ∧ Wins g.bias (g.Scores j) (Clique (· < m)) ∧ k ≤ i + j ∧
    m + used.length ≤ room ∧ ∀ u v, R (edge u v) → u < C ∨ u ∈ used

/-- With the graph `R` and the edges of `Z` free, Red finishes with `k`, though Blue first makes
`c` claims. -/
inductive Game.Around (g : Game) (C k : Nat) : (R Z : Edges) → (room c : Nat) → Prop
  | stop {R Z room} : g.Finishes C k R room → Around g C k R Z room 0
  | move {R Z room} (m : Edge) : Z m → m.low < C →
    Around g C k (fun e => R e ∨ e = m) (fun e => Z e ∧ e ≠ m) room g.bias → Around g C k R Z room 0
  | wait {R Z room c} : (∀ m, Around g C k R (fun e => Z e ∧ e ≠ m) room c) →
    Around g C k R Z (room - 1) c → Around g C k R Z room (c + 1)

variable {g : Game} {C k k' room room' c : Nat} {R R' Z Z' : Edges}

def Relabelling.KeepsHubs (π : Relabelling) (C : Nat) : Prop := ∀ v, π.fore v < C ↔ v < C

theorem low_edge {u v : Nat} : (edge u v).low < C ↔ u < C ∨ v < C := by simp only [edge]; omega

theorem Relabelling.KeepsHubs.edge {π : Relabelling} (h : π.KeepsHubs C) (e : Edge) :
    (e.map π.fore).low < C ↔ e.low < C := by
  obtain ⟨u, v, rfl⟩ := e.exists_ends
  simp [low_edge, h u, h v]

namespace Game.Finishes

theorem legal (h : g.Finishes C k R room) : g.Legal R := by
  obtain h | ⟨_, _, _, _, _, h, _⟩ := h <;> exact h.1

theorem relabel (h : g.Finishes C k R room) (π : Relabelling) (hubs : π.KeepsHubs C)
    (same : ∀ e, R' e ↔ R (e.map π.back)) (less : k' ≤ k) (more : room ≤ room') :
    g.Finishes C k' R' room' := by
  obtain h | ⟨connected, i, j, m, used, old, small, _, _, all⟩ := h
  · exact .inl (Scores.relabel π ⟨h.1, h.2.mono less fun _ => id⟩ same)
  refine .inr ⟨connected, i, j, m, used.map π.fore, old.relabel π same, small, by omega,
    by simp; omega, fun u v red => ?_⟩
  have := all (π.back u) (π.back v) (by simpa using (same _).1 red)
  have := hubs (π.back u)
  have := π.fore_back u
  grind

end Game.Finishes

namespace Game.Around

/-- Red follows a strategy for other edges, which `ψ` matches with these. -/
theorem follow (h : g.Around C k R Z room c) (ψ ψ' : Edge → Edge) (left : ∀ e, ψ' (ψ e) = e)
    (right : ∀ e, ψ (ψ' e) = e) (hubs : ∀ e, e.low < C → (ψ e).low < C) (free : ∀ e, Z e → Z' (ψ e))
    (more : room ≤ room')
    (serves : ∀ (S : Edges) room room', (∀ e, S e → Z e) → room ≤ room' →
      g.Finishes C k (fun e => R e ∨ S e) room → g.Finishes C k' (fun e => R' e ∨ S (ψ' e)) room') :
    g.Around C k' R' Z' room' c := by
  induction h generalizing R' Z' room' with
  | stop done => exact .stop (by simpa using serves (fun _ => False) _ _ (by simp) more (by simpa))
  | move m mem hub _ ih =>
    refine .move (ψ m) (free m mem) (hubs m hub) (ih (by grind) more fun S r r' sub le done => ?_)
    refine Edges.cast (P := (g.Finishes C k' · r')) (serves (fun e => e = m ∨ S e) r r' (by grind) le
      (Edges.cast (P := (g.Finishes C k · r)) done (by grind))) (by grind)
  | wait _ _ hit idle =>
    exact .wait (fun m => hit (ψ' m) (by grind) more fun S r r' sub => serves S r r' (by grind))
      (idle free (by omega) serves)

theorem relabel (h : g.Around C k R Z room c) (π : Relabelling) (hubs : π.KeepsHubs C)
    (same : ∀ e, R' e ↔ R (e.map π.back)) (free : ∀ e, Z e → Z' (e.map π.fore)) (less : k' ≤ k)
    (more : room ≤ room') : g.Around C k' R' Z' room' c :=
  h.follow (Edge.map π.fore) (Edge.map π.back) (by simp) (by simp) (fun e => (hubs.edge e).2) free
    more fun _ _ _ _ le done => done.relabel π hubs (by grind) less le

theorem mono (h : g.Around C k R Z room c) (free : ∀ e, Z e → Z' e) (more : room ≤ room') :
    g.Around C k R Z' room' c :=
  h.relabel ⟨id, id, by simp, by simp⟩ (by simp [Relabelling.KeepsHubs]) (by simp [Edge.map])
    (by simpa [Edge.map]) (Nat.le_refl k) more

/-- If Red can never have the edge from `u` to `hub` beside another of `Z` at `u`, he can take it
at an idle twin `v` instead. -/
theorem split (h : g.Around C k R Z room c) {hub u v : Nat} (isHub : hub < C) (outerU : C ≤ u)
    (outerV : C ≤ v) (twins : ∀ e : Edge, R (e.map (swap u v)) ↔ R e)
    (idle : ∀ w, ¬ Z (edge v w))
    (excluded : ∀ w, Z (edge u w) → w ≠ hub →
      ¬ g.Legal fun e => (R e ∨ e = edge u hub) ∨ e = edge u w) :
    g.Around C k R (fun e => Z e ∧ e ≠ edge u hub ∨ e = edge v hub) room c := by
  let ψ (e : Edge) := if e = edge u hub then edge v hub else if e = edge v hub then edge u hub else e
  have back : ∀ e, ψ (ψ e) = e := by grind
  have spoke : ∀ w, (edge w hub).low < C := fun _ => low_edge.2 (.inr isHub)
  refine h.follow ψ ψ back back (by grind) (by grind) (Nat.le_refl _) ?_
  intro S r r' sub le done
  by_cases taken : S (edge u hub)
  · have alone : ∀ w, S (edge u w) → w = hub := fun w held =>
      Classical.byContradiction fun other => excluded w (sub _ held) other (done.legal.mono (by grind))
    have none : ∀ w, ¬ S (edge v w) := fun w held => idle w (sub _ held)
    refine done.relabel (.ofSwap u v) (fun w => ?_) (fun e => ?_) (Nat.le_refl k) le
    · simp only [Relabelling.ofSwap, swap]; grind
    · obtain ⟨x, y, rfl⟩ := e.exists_ends
      simp only [Relabelling.ofSwap, twins]
      refine or_congr_right ?_
      have flip : ∀ x y, S (edge x y) → S (edge y x) := fun x y h => edge_comm x y ▸ h
      simp only [ψ, map_edge, edge_eq, swap]
      clear twins excluded idle sub done back h
      grind
  · refine done.relabel ⟨id, id, by simp, by simp⟩ (by simp [Relabelling.KeepsHubs]) (fun e => ?_)
      (Nat.le_refl k) le
    simp only [Edge.map, id, edge_ends]
    grind

/-- Play around hubs is play in the real game. -/
theorem withstands (h : g.Around C k R Z room c) (proper : [] ∉ g.count) {A : Edges}
    {clean : List Nat} (nodup : clean.Nodup) (many : room ≤ clean.length)
    (outer : ∀ v ∈ clean, C ≤ v) (spokes : ∀ e, Z e → e.low < C → A e)
    (free : ∀ e, Clique (· ∈ clean) e → A e) :
    Withstands g.bias c (fun S => g.Scores k fun e => R e ∨ S e) A := by
  induction h generalizing A clean with
  | @stop R _ _ done =>
    obtain done | ⟨connected, i, j, m, used, old, small, enough, fits, all⟩ := done
    · exact .stop (by simpa)
    have few : (clean.filter (· ∈ used)).length ≤ used.length :=
      length_le_of_nodup (nodup.filter _) (by simp)
    have parts := clean.length_eq_countP_add_countP (· ∈ used)
    refine ((g.restart (A := A) (clean := clean.filter (· ∉ used)) connected proper old small
      (nodup.filter _) ?_ (fun e red => ?_) (by grind [Clique])).mono (fun _ => id)
      fun _ _ done => ⟨done.1, done.2.mono enough fun _ => id⟩).withstands
    · simp [List.countP_eq_length_filter] at *; omega
    · have := all e.low e.high (by simpa)
      have := all e.high e.low (by rw [edge_comm]; simpa)
      grind
  | move m mem hub _ ih =>
    refine Wins.withstands (.move m (spokes m mem hub) ?_)
    refine (ih (A := fun e => A e ∧ e ≠ m) nodup many outer (by grind) (by grind [Clique])).mono
      (fun _ => id) fun _ _ done => Edges.cast (P := g.Scores k) done (by grind)
  | wait _ _ hit idle =>
    rintro (_ | ⟨m, B⟩) short
    · exact idle nodup (by omega) outer spokes free [] (by simp)
    by_cases hub : m.low < C
    · exact (hit m (A := fun e => A e ∧ e ≠ m) nodup many outer (by grind) (by grind [Clique]) B
        (by simpa using short)).widen (by grind)
    · have erased := fun v => nodup.mem_erase_iff (a := v) (b := m.low)
      exact (idle (A := fun e => A e ∧ e ≠ m) (nodup.erase m.low) (by grind) (by grind) (by grind)
        (by grind [Clique]) B (by simpa using short)).widen (by grind)

end Game.Around
