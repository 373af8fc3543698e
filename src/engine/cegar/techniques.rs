//! The switches of the engine.

/// The techniques that can be switched off, so that tests can try each on its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Techniques {
    pub(crate) symmetry: bool,
    pub(crate) store_images: bool,
    pub(crate) drop_finished: bool,
    pub(crate) potential: bool,
    pub(crate) free_zone: bool,
    pub(crate) shrink: bool,
    /// The positions to search for each class before a solitaire search builds another.
    pub(crate) solitaire_after: Option<u64>,
    pub(crate) relevance_lemmas: bool,
    pub(crate) pairing: bool,
    /// Take Blue's claims one at a time, and learn plans for the middle of her turn.
    pub(crate) nest_claims: bool,
    /// Try swapping two twins in a plan before searching for an embedding.
    pub(crate) dodge: bool,
    /// The plans that a class must have before Red tries to win without the twins that Blue has touched.
    pub(crate) handicap_after: Option<usize>,
    /// The twins that it takes. Among fewer, Blue has few shapes and Red can spare none.
    pub(crate) handicap_twins: u32,
    /// Work out whether Red could reach the need even alone.
    pub(crate) ceilings: bool,
    /// Bound what is left after a component by a fresh complete graph.
    pub(crate) afresh: bool,
    /// Search for the copies of plain graphs in each class, and keep no list of them.
    pub(crate) trace: bool,
    /// Compare sorted degrees before matching a lemma to a position.
    pub(crate) degree_filter: bool,
    /// Never propose again a cell that was in no reply to fewer plans.
    pub(crate) narrow_replies: bool,
    /// Pass over the cells that cannot help Blue, when picking a few plans that win.
    pub(crate) narrow_selection: bool,
}

impl Techniques {
    pub(crate) const ALL: Self = Self {
        symmetry: true,
        store_images: true,
        drop_finished: true,
        potential: true,
        free_zone: true,
        shrink: true,
        solitaire_after: Some(8),
        relevance_lemmas: true,
        pairing: true,
        nest_claims: true,
        dodge: true,
        handicap_after: Some(32),
        handicap_twins: 7,
        ceilings: true,
        afresh: true,
        trace: true,
        degree_filter: true,
        narrow_replies: true,
        narrow_selection: true,
    };
}
