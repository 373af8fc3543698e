import Cbcheck.Proof

/-! The checker, the theorem that it is right, and the program `cbcheck`. -/

/-- Takes the bytes of a plain proof. Gives each of its games with bounds, or else an error. -/
def check (isWatched : Bool) (file : ByteArray) : Except String (List Bounds) :=
  ((readProof isWatched).on file).map (List.map Subtype.val)

/-- If the checker accepts, the value of each game lies within the bounds returned. -/
theorem check_sound (isWatched : Bool) : Sound (check isWatched) := fun file results accepted => by
  unfold check at accepted
  cases proved : (readProof isWatched).on file <;> rw [proved] at accepted <;> cases accepted
  exact List.forall_mem_map.2 fun bounds _ => bounds.2

-- The build fails if the theorem rests on anything but Lean's three standard axioms.
/-- info: 'check_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms check_sound

def main : List String → IO UInt32 := program check
