//! Steps as bytes. The tags and the order of fields here must never change.
//!
//! A file is gzip, possibly of several members. It decompresses to [`MAGIC`], a byte for the version,
//! and records. A record is its length in bytes, as a number, then a tag byte and the fields. Tags 4
//! to 19 are steps, whose letters are those of `docs/certificates.md`.
//!
//! ```text
//! number, cell  unsigned LEB128
//! set           a number of bytes, at most 256, and those bytes; bit i of byte j is cell 8j + i
//! permutation   a number of bytes, and the image of each vertex; no bytes mean the identity
//! step          a number: how far back the cited step is, from 1. So files can be joined unchanged
//! X?  [X]       the byte 0, or the byte 1 and an X; a number, and that many X
//! (0 X | 1 Y)   a byte, and the fields of that choice. A field with no type given is a number
//!
//!  0 end         nothing follows, and a file without it is cut short
//!  1 game        JSON. Steps are numbered from 0 again, and cannot cite past it
//!  2 claim       position: step
//!  3 opening     position: step
//!  4 position    red: set, blue: set, free: set, (0 mover: byte, 0 for Red, due, rounds? | 1 time),
//!                (0 at least k | 1 below k), (0 settled | 1 symmetries: [permutation], moves:
//!                [cell?, (position: step, permutation)?] | 2 same: step, permutation | 3 link: step,
//!                plans: [step] | 4 link: step, refutation: step | 5 tag 9: [step] | 6 tag 10: step)
//!  5 arena       R: set, A: set, rounds?
//!  6 link        from: step, cell?, permutation, to: step
//!  7 plan        arena: step, Z: set, least, (0 link: step, plans: [step] | 1 free zone |
//!                2 image: step, permutation | 3 waiting claims, plans: [step])
//!  8 refutation  arena: step, K: set, most, (0 moves: [link: step, refutation: step?] |
//!                1 image: step, permutation | 2 ceiling: step)
//!  9 relevance-zone plan        N: set, Z: set, least, cell?, plans: [step]
//! 10 relevance-zone refutation  K: set, Y: set, most, (0 replies: [step] | 1 pairing: [cell, cell] |
//!                2 potential)
//! 11 hub graph   C, pairs, groups: [J, size]
//! 12 hub plan    hub graph: step, turn, least, d, pairs, batches: [J, A, size], (0 copies |
//!                1 remainder: step | 2 move: (0 cell between hubs | 1 batch from 0, hub),
//!                permutation, hub plan: step | 3 replies: [step])
//! 13 remainder   m, least, hub plan: step?
//! 14 hub claim   least, hub plan: step
//! 15 ceiling     arena: step, most, (0 few targets | 1 moves: [link: step, ceiling: step],
//!                rest: (link: step, ceiling: step)?)
//! 16 gadget      p, q, d, claim?, stages: [order, R: set, Z: set, spare, cell?, [cited]]
//! 17 invariant   p, q, claim?, S, t, rooted: byte, excluded: [order, K: set, (0 grow | 1 copy |
//!                2 path: cell), [cited]], states: [order, R: set, A: set],
//!                answers: [state, state?, cell, cited]
//! 18 automorphism          the image of each cell: [cell]
//! 19 relevance-zone image  (0 plan: step | 1 refutation: step), automorphism: step
//! cited          a permutation, and a place in the step's own list, from 0
//! ```
//!
//! The number x is cell x − 1, and listed cells count from 0. The edge between vertices u < v is cell
//! v(v − 1)/2 + u, whether or not the host has it. A host's vertices are numbered as its JSON lists
//! them, or as `graph` expands its name. Version 2 adds the tags 11 to 15, waiting plans, cells in
//! two pairs, boards past 64 vertices, and steps that rest on the Relaxation, Haste, Dominance, Sure
//! cell and Finished cell facts. Version 3 adds avoider-avoider and the tags 16 to 19. The letters of
//! 16 and 17 are those of `docs/plain-proofs.md`. A step of tag 19 is cited as one of tag 9 or 10.

use super::hubs::*;
use super::id::Id;
use super::permutation::Permutation;
use super::rates::*;
use super::set::{CellNumber, StatedSet};
use super::step::*;
use crate::bounds::Verdict;
use crate::spec::Player;

/// The first bytes of the decompressed stream. The version follows, as one byte.
pub(super) const MAGIC: &[u8; 20] = b"cbsolve certificate\n";
/// The version that is written. The earlier ones are still read. They have fewer kinds of step, and
/// version 1 has no large boards.
pub(super) const VERSION: u8 = 3;

/// No board has more cells.
const MAX_CELLS: usize = 2048;
/// No graph has more vertices.
const MAX_VERTICES: usize = 64;
/// The most items in one list. It bounds the memory that one record can take.
const MAX_LIST: usize = 1 << 20;

/// Why some bytes are not a record.
pub(super) type Flaw = &'static str;

/// Citations are written as distances back from the step numbered `here`.
pub(super) struct Encoder<'a> {
    pub(super) bytes: &'a mut Vec<u8>,
    pub(super) here: u32,
    /// It also gets the number of each cited step.
    pub(super) cited: Option<&'a mut Vec<u32>>,
}

pub(super) struct Decoder<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) here: u32,
}

impl<'a> Decoder<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], Flaw> {
        self.bytes.split_off(..count).ok_or("it ends too soon")
    }

    fn length(&mut self, most: usize) -> Result<usize, Flaw> {
        let length = u64::get(self)?;
        let fits = length <= most as u64;
        fits.then_some(length as usize)
            .ok_or("a set, list or permutation is too long")
    }
}

pub(super) trait Field: Sized {
    fn put(&self, out: &mut Encoder);
    fn get(input: &mut Decoder) -> Result<Self, Flaw>;
}

/// Unsigned LEB128: seven bits a byte, lowest first.
impl Field for u64 {
    #[inline]
    fn put(&self, out: &mut Encoder) {
        let mut rest = *self;
        while rest >= 0x80 {
            out.bytes.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        out.bytes.push(rest as u8);
    }

    #[inline]
    fn get(input: &mut Decoder) -> Result<Self, Flaw> {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let byte = input.take(1)?[0];
            if shift == 63 && byte > 1 {
                break;
            }
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err("a number is too large")
    }
}

impl Field for u32 {
    fn put(&self, out: &mut Encoder) {
        u64::from(*self).put(out);
    }

    fn get(input: &mut Decoder) -> Result<Self, Flaw> {
        u64::get(input)?.try_into().or(Err("a number is too large"))
    }
}

impl Field for bool {
    fn put(&self, out: &mut Encoder) {
        out.bytes.push((*self).into());
    }

    fn get(input: &mut Decoder) -> Result<Self, Flaw> {
        input.length(1).map(|byte| byte == 1)
    }
}

impl Field for CellNumber {
    fn put(&self, out: &mut Encoder) {
        (*self as u64).put(out);
    }

    fn get(input: &mut Decoder) -> Result<Self, Flaw> {
        let cell = u32::get(input)? as usize;
        (cell < MAX_CELLS)
            .then_some(cell)
            .ok_or("a cell number is too large")
    }
}

impl<T> Field for Id<T> {
    fn put(&self, out: &mut Encoder) {
        out.cited
            .iter_mut()
            .for_each(|cited| cited.push(self.number()));
        out.here.saturating_sub(self.number()).put(out);
    }

    fn get(input: &mut Decoder) -> Result<Self, Flaw> {
        let distance = u32::get(input)?;
        let earlier = input.here.checked_sub(distance).filter(|_| distance > 0);
        earlier.map(Id::new).ok_or("it cites no earlier step")
    }
}

impl Field for StatedSet {
    fn put(&self, out: &mut Encoder) {
        let length = self.end().div_ceil(8);
        (length as u64).put(out);
        let end = out.bytes.len() + length;
        for word in self.words() {
            out.bytes.extend_from_slice(&word.to_le_bytes());
        }
        out.bytes.truncate(end);
    }

    fn get(input: &mut Decoder) -> Result<Self, Flaw> {
        let length = input.length(MAX_CELLS / 8)?;
        let mut words = [0; MAX_CELLS / 64];
        for (index, &byte) in input.take(length)?.iter().enumerate() {
            words[index / 8] |= u64::from(byte) << (index % 8 * 8);
        }
        Ok(Self::from_words(&words[..length.div_ceil(8)]))
    }
}

impl Field for Permutation {
    fn put(&self, out: &mut Encoder) {
        (self.images().len() as u64).put(out);
        out.bytes.extend_from_slice(self.images());
    }

    fn get(input: &mut Decoder) -> Result<Self, Flaw> {
        let length = input.length(MAX_VERTICES)?;
        input.take(length).map(Self::new)
    }
}

impl<T: Field> Field for Vec<T> {
    fn put(&self, out: &mut Encoder) {
        (self.len() as u64).put(out);
        self.iter().for_each(|item| item.put(out));
    }

    fn get(input: &mut Decoder) -> Result<Self, Flaw> {
        let length = input.length(MAX_LIST)?;
        let mut items = Vec::with_capacity(length.min(input.bytes.len()));
        for _ in 0..length {
            items.push(T::get(input)?);
        }
        Ok(items)
    }
}

impl<T: Field> Field for (T, T) {
    fn put(&self, out: &mut Encoder) {
        self.0.put(out);
        self.1.put(out);
    }

    fn get(input: &mut Decoder) -> Result<Self, Flaw> {
        Ok((T::get(input)?, T::get(input)?))
    }
}

/// A struct is its fields, in the order given.
macro_rules! fields {
    ($($name:ident { $($field:ident),* })*) => {$(
        impl Field for $name {
            fn put(&self, out: &mut Encoder) {
                $(self.$field.put(out);)*
            }

            fn get(input: &mut Decoder) -> Result<Self, Flaw> {
                Ok(Self { $($field: Field::get(input)?),* })
            }
        }
    )*};
}

/// An enum is a tag and then that variant's fields.
macro_rules! tagged {
    ($name:ident $(<$generic:ident>)?:
        $($tag:literal $variant:ident $(($only:ident))? $({ $($field:ident),* })?),*) => {
        impl$(<$generic: Field>)? Field for $name$(<$generic>)? {
            fn put(&self, out: &mut Encoder) {
                match self {$(
                    Self::$variant $(($only))? $({ $($field),* })? => {
                        out.bytes.push($tag);
                        $($only.put(out);)?
                        $($($field.put(out);)*)?
                    }
                )*}
            }

            fn get(input: &mut Decoder) -> Result<Self, Flaw> {
                match input.take(1)?[0] {
                    $($tag => {
                        $(let $only = Field::get(input)?;)?
                        $($(let $field = Field::get(input)?;)*)?
                        Ok(Self::$variant $(($only))? $({ $($field),* })?)
                    })*
                    _ => Err("it has an unknown tag"),
                }
            }
        }
    };
}

/// The tags of the records that are not steps.
pub(super) const END: u8 = 0;
pub(super) const GAME: u8 = 1;
pub(super) const CLAIM: u8 = 2;
pub(super) const OPENING: u8 = 3;
/// The tags of the steps that are whole proofs.
pub(super) const GADGET: u8 = 16;
pub(super) const INVARIANT: u8 = 17;

tagged!(Step: 4 Node(step), 5 Arena(step), 6 Link(step), 7 Plan(step), 8 Refutation(step),
    9 RelevancePlan(step), 10 RelevanceRefutation(step),
    11 HubGraph(step), 12 HubPlan(step), 13 Remainder(step), 14 HubClaim(step), 15 Ceiling(step),
    16 Gadget(step), 17 Invariant(step), 18 Automorphism(step), 19 RelevanceImage(step));
tagged!(Extension: 0 Grow, 1 Copy, 2 Path(cell));
tagged!(Option<T>: 0 None, 1 Some(value));
tagged!(Player: 0 Red, 1 Blue);
tagged!(Verdict: 0 AtLeast(k), 1 Below(k));
tagged!(Clock: 0 Turn { mover, due, rounds }, 1 Time(time));
tagged!(NodeReason: 0 Settled, 1 Moves { symmetries, branches }, 2 Same(citation),
    3 Plans { link, plans }, 4 Refutation { link, refutation },
    5 RelevancePlans(plans), 6 RelevanceRefutation(refutation));
tagged!(PlanReason: 0 Move { link, plans }, 1 FreeZone, 2 Image { plan, symmetry },
    3 Waiting { claims, plans });
tagged!(RefutationReason: 0 Moves(answers), 1 Image { refutation, symmetry },
    2 Ceiling(ceiling));
tagged!(CeilingReason: 0 FewTargets, 1 Fork { moves, rest });
tagged!(RelevanceReason: 0 Replies(refutations), 1 Pairing(pairs), 2 Potential);
tagged!(RelevanceLemma: 0 Plan(plan), 1 Refutation(refutation));
tagged!(HubReason: 0 Copies, 1 Restart(remainder), 2 Move { edge, permutation, plan },
    3 Replies(plans));
tagged!(HubEdge: 0 Pair(cell), 1 Spoke { batch, hub });

fields! {
    State { red, blue, free, clock }
    Node { state, bound, reason }
    Branch { cell, next }
    Citation { node, permutation }
    Arena { red, open, rounds }
    Link { from, cell, permutation, to }
    Plan { arena, zone, least, reason }
    Refutation { arena, core, most, reason }
    Answer { link, refutation }
    Ceiling { arena, most, reason }
    Onward { link, ceiling }
    RelevancePlan { needs, zone, least, cell, plans }
    RelevanceRefutation { core, zone, most, reason }
    Automorphism { images }
    RelevanceImage { lemma, automorphism }
    HubGraph { hubs, pairs, groups }
    Batch { joined, free, count }
    HubPlan { graph, turn, least, clean, pairs, batches, reason }
    Remainder { n, least, plan }
    HubClaim { least, plan }
    Density { copies, vertices }
    Cited { permutation, index }
    Gadget { rate, edges, claim, stages }
    Stage { order, red, zone, spare, cell, next }
    Invariant { rate, claim, large, states, cases }
    Large { order, most, rooted, excluded }
    Excluded { order, edges, extension, cited }
    Component { order, red, free }
    Case { state, other, cell, next }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The choices that no engine need use, so that no stored file may hold them.
    #[test]
    fn lemmas_have_the_bytes_of_version_1() {
        let set = |cells: &[CellNumber]| cells.iter().copied().collect::<StatedSet>();
        let (arena, symmetry) = (Id::new(0), Permutation::new(&[1, 0]));
        let plan = |reason| Plan {
            arena,
            zone: set(&[9]),
            least: 300,
            reason,
        };
        let relevance = |reason| RelevanceRefutation {
            core: set(&[0]),
            zone: set(&[0, 1]),
            most: 2,
            reason,
        };
        let node = |reason| Node {
            state: State {
                red: set(&[]),
                blue: set(&[1]),
                free: set(&[2]),
                clock: Clock::Time(7),
            },
            bound: Verdict::Below(3),
            reason,
        };
        let image = RefutationReason::Image {
            refutation: Id::new(4),
            symmetry: symmetry.clone(),
        };
        let (needs, zone, plans) = (set(&[0]), set(&[1]), vec![Id::new(3)]);
        let cases: [(Step, &[u8]); 9] = [
            (
                plan(PlanReason::FreeZone).into(),
                &[7, 5, 2, 0, 2, 172, 2, 1],
            ),
            (
                plan(PlanReason::Image {
                    plan: Id::new(4),
                    symmetry,
                })
                .into(),
                &[7, 5, 2, 0, 2, 172, 2, 2, 1, 2, 1, 0],
            ),
            (
                Refutation {
                    arena,
                    core: set(&[]),
                    most: 3,
                    reason: image,
                }
                .into(),
                &[8, 5, 0, 3, 1, 1, 2, 1, 0],
            ),
            (
                RelevancePlan {
                    needs,
                    zone,
                    least: 4,
                    cell: Some(6),
                    plans: plans.clone(),
                }
                .into(),
                &[9, 1, 1, 1, 2, 4, 1, 6, 1, 2],
            ),
            (
                relevance(RelevanceReason::Replies(vec![Id::new(1)])).into(),
                &[10, 1, 1, 1, 3, 2, 0, 1, 4],
            ),
            (
                relevance(RelevanceReason::Pairing(vec![(5, 6)])).into(),
                &[10, 1, 1, 1, 3, 2, 1, 1, 5, 6],
            ),
            (
                relevance(RelevanceReason::Potential).into(),
                &[10, 1, 1, 1, 3, 2, 2],
            ),
            (
                node(NodeReason::RelevancePlans(plans)).into(),
                &[4, 0, 1, 2, 1, 4, 1, 7, 1, 3, 5, 1, 2],
            ),
            (
                node(NodeReason::RelevanceRefutation(Id::new(2))).into(),
                &[4, 0, 1, 2, 1, 4, 1, 7, 1, 3, 6, 3],
            ),
        ];
        for (step, expected) in cases {
            let (mut bytes, here) = (Vec::new(), 5);
            step.put(&mut Encoder {
                cited: None,
                bytes: &mut bytes,
                here,
            });
            assert_eq!(bytes, expected, "{step:?}");
            assert_eq!(
                Step::get(&mut Decoder {
                    bytes: expected,
                    here
                }),
                Ok(step)
            );
        }
    }
}
