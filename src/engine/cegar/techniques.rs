//! The switches of the engine.

/// The techniques that can be switched off, so that tests can try each on its own.
#[derive(Clone, Copy, Debug)]
pub(super) struct Techniques {
    pub(super) symmetry: bool,
    pub(super) store_images: bool,
    pub(super) drop_finished: bool,
    pub(super) potential: bool,
    pub(super) free_zone: bool,
    pub(super) shrink: bool,
    /// The positions to search for each class before a survey builds another.
    pub(super) survey_after: Option<u64>,
    pub(super) wide_lemmas: bool,
    pub(super) pairing: bool,
    /// Take Blue's claims one at a time, and learn plans for the middle of her turn.
    pub(super) nest_claims: bool,
    /// Try swapping two twins in a plan before searching for an embedding.
    pub(super) dodge: bool,
    /// The plans that a class must have before Red tries to win without the twins that Blue has touched.
    pub(super) handicap_after: Option<usize>,
    /// The twins that it takes. Among fewer, Blue has few shapes and Red can spare none.
    pub(super) handicap_twins: u32,
    /// Work out whether Red could reach the need even alone.
    pub(super) ceilings: bool,
    /// Bound what is left after a component by a fresh complete graph.
    pub(super) afresh: bool,
    /// Search for the copies of plain graphs in each class, and keep no list of them.
    pub(super) trace: bool,
    /// Compare sorted degrees before matching a lemma to a position.
    pub(super) degree_filter: bool,
    /// Never propose again a cell that was in no reply to fewer plans.
    pub(super) narrow_replies: bool,
    /// Pass over the cells that cannot help Blue, when picking a few plans that win.
    pub(super) narrow_selection: bool,
}

impl Techniques {
    pub(super) const ALL: Self = Self {
        symmetry: true,
        store_images: true,
        drop_finished: true,
        potential: true,
        free_zone: true,
        shrink: true,
        survey_after: Some(8),
        wide_lemmas: true,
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
