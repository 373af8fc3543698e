//! Finds the matching whose existence the stand-in fact takes from Hall's theorem.

use super::diagram::Diagram;

/// The sets of up to four hubs.
const SETS: usize = 16;

/// How many vertices of each set of free edges stand in for vertices of each other set.
struct Assignment {
    /// By the set that is offered, then the one that is wanted.
    given: [[usize; SETS]; SETS],
    spare: [usize; SETS],
}

impl Assignment {
    /// Finds up to `most` more vertices for `wanted`, and other vertices for those that lose them.
    fn augment(&mut self, wanted: usize, most: usize, seen: &mut [bool; SETS]) -> usize {
        for offered in (0..SETS).filter(|offered| wanted & !offered == 0) {
            if std::mem::replace(&mut seen[offered], true) {
                continue;
            }
            let mut found = most.min(self.spare[offered]);
            self.spare[offered] -= found;
            for other in 0..SETS {
                if found == 0 && self.given[offered][other] > 0 {
                    found = self.augment(other, most.min(self.given[offered][other]), seen);
                    self.given[offered][other] -= found;
                }
            }
            if found > 0 {
                self.given[offered][wanted] += found;
                return found;
            }
        }
        0
    }
}

/// Gives each vertex of `offer` that is joined to `joined` an image in `needs` with no more free
/// edges, and says whether there is such a matching.
pub(super) fn match_group(
    offer: &Diagram,
    needs: &Diagram,
    joined: u32,
    images: &mut [usize],
) -> bool {
    let sort = |diagram: &Diagram| {
        let mut by_free: [Vec<usize>; SETS] = Default::default();
        for (v, spokes) in diagram.spokes.iter().enumerate().skip(diagram.hubs) {
            if spokes.joined == joined {
                by_free[spokes.free as usize].push(v);
            }
        }
        by_free
    };
    let (offered, wanted) = (sort(offer), sort(needs));
    let mut assignment = Assignment {
        given: [[0; SETS]; SETS],
        spare: offered.each_ref().map(Vec::len),
    };
    for set in (0..SETS).rev() {
        let mut missing = wanted[set].len();
        while missing > 0 {
            match assignment.augment(set, missing, &mut [false; SETS]) {
                0 => return false,
                found => missing -= found,
            }
        }
    }
    let mut wanted = wanted.map(Vec::into_iter);
    for (vertices, given) in offered.iter().zip(assignment.given) {
        let shares = wanted.iter_mut().zip(given);
        let places = shares.flat_map(|(places, count)| places.take(count));
        for (&v, place) in vertices.iter().zip(places) {
            images[v] = place;
        }
    }
    true
}
