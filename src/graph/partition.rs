//! Ordered partitions of the vertices, and their refinement.

use crate::cells::bits;
use crate::spec::MAX_VERTICES;

pub(crate) fn mix(value: u64) -> u64 {
    let product = value.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (product ^ product >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9)
}

/// How a refinement went. Relabelling the graph does not change it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Trace {
    starts: u64,
    history: u64,
}

/// Parts in a row. A part of k vertices takes up k places, and is known by the first.
#[derive(Clone)]
pub(super) struct Partition {
    parts: [u64; MAX_VERTICES],
    starts: u64,
    /// The parts with several vertices.
    crowded: u64,
    /// The parts by which the others have yet to be split.
    pending: u64,
    history: u64,
}

impl Partition {
    pub(super) fn new(parts: impl Iterator<Item = u64>) -> Self {
        let mut partition = Self {
            parts: [0; MAX_VERTICES],
            starts: 0,
            crowded: 0,
            pending: 0,
            history: 0,
        };
        parts.fold(0, |place, part| {
            partition.put(place, part);
            place + part.count_ones() as usize
        });
        partition
    }

    #[inline]
    fn put(&mut self, place: usize, part: u64) {
        let (bit, is_crowded) = (1 << place, part & (part - 1) != 0);
        self.parts[place % MAX_VERTICES] = part;
        self.starts |= bit;
        self.pending |= bit;
        self.crowded = self.crowded & !bit | u64::from(is_crowded) << place;
    }

    /// The first part with several vertices.
    pub(super) fn first_crowded(&self) -> Option<u64> {
        bits(self.crowded).next().map(|place| self.parts[place])
    }

    /// Puts `vertex`, which is in the first crowded part, in front of the rest of it.
    pub(super) fn single_out(&mut self, vertex: usize) {
        let place = self.crowded.trailing_zeros() as usize;
        self.put(place + 1, self.parts[place] & !(1 << vertex));
        self.put(place, 1 << vertex);
        // Counts in the rest follow from those in the whole part and at the vertex.
        self.pending = 1 << place;
    }

    /// Splits parts until, in each layer, the vertices of one part have equally many neighbours
    /// in any other.
    pub(super) fn refine(&mut self, layers: &[&[u64]]) -> Trace {
        while self.pending != 0 && self.crowded != 0 {
            let splitter = self.parts[self.pending.trailing_zeros() as usize];
            self.pending &= self.pending - 1;
            for rows in layers {
                // Word i holds bit i of every vertex's count of neighbours in the splitter.
                let (mut digits, mut used) = ([0u64; 7], 0);
                for v in bits(splitter) {
                    let (mut carry, mut digit) = (rows[v], 0);
                    while carry != 0 {
                        (digits[digit], carry) = (digits[digit] ^ carry, digits[digit] & carry);
                        digit += 1;
                    }
                    used = used.max(digit);
                }
                digits[..used].iter().for_each(|&set| self.split_by(set));
            }
        }
        Trace {
            starts: self.starts,
            history: self.history,
        }
    }

    #[inline]
    fn split_by(&mut self, set: u64) {
        for place in bits(self.crowded) {
            let (inside, outside) = (self.parts[place] & set, self.parts[place] & !set);
            if inside != 0 && outside != 0 {
                let next = place + outside.count_ones() as usize;
                self.put(place, outside);
                self.put(next, inside);
                self.history = mix(self.history ^ next as u64);
            }
        }
    }

    /// The vertices in order, once no part is crowded.
    pub(super) fn vertices(&self) -> impl Iterator<Item = u8> {
        bits(self.starts).map(|place| self.parts[place].trailing_zeros() as u8)
    }
}
