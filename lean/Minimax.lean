import Cbcheck.Proof

/-! The program `minimax`: evaluates `Game.value` as it is defined, for the first game of a plain
proof. It tries every order of play, so it ends only if at most about eight edges are free. -/

def main : List String → IO UInt32
  | [path] => do
    match (readHeading *> Reader.nextLine *> readRules *> readGame).on (← IO.FS.readBinFile path) with
    | .error flaw => IO.eprintln s!"error: {path}: {flaw}"; return 1
    | .ok game => IO.println s!"value = {game.value}"; return 0
  | _ => do IO.eprintln "Usage: minimax FILE"; return 2
