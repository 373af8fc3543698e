//! What a solitaire search of a class finds.

/// The sets of cells that bring Red some gain.
#[derive(Clone, Copy, Default)]
pub(super) struct Ways {
    /// Roughly their number, each halved for every cell that it has.
    pub(super) weight: f32,
    /// Their mean size.
    pub(super) cells: f32,
}

/// The ways to each gain that Red can reach alone, from 0 up.
pub(super) struct Solitaire(pub(super) Box<[Ways]>);

impl Solitaire {
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.0)
    }
}
