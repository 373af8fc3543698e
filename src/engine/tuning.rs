//! The switches and constants of each engine. None of them changes a value.
//!
//! `--tune cegar.shrink=false` sets one in any build. The tests turn off each switch in turn.

use crate::error::{Error, Result, quoted, refuse};

/// Declares each table with its defaults, and a way to set any entry by its name.
macro_rules! tables {
    ($($(#[$about:meta])* $engine:ident: $table:ident {
        $($(#[$doc:meta])* $name:ident: $type:ty = $default:expr,)*
    })*) => {
        $($(#[$about])*
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct $table {
            $($(#[$doc])* pub $name: $type,)*
        })*

        #[derive(Clone, Copy, Debug)]
        pub(crate) struct Tuning {
            $(pub $engine: $table,)*
        }

        impl Default for Tuning {
            fn default() -> Self {
                Self { $($engine: $table { $($name: $default,)* },)* }
            }
        }

        impl Tuning {
            pub const NAMES: &[&str] =
                &[$($(concat!(stringify!($engine), ".", stringify!($name)),)*)*];

            fn set_entry(&mut self, name: &str, value: &str) -> Option<serde_json::Result<()>> {
                $($(if name == concat!(stringify!($engine), ".", stringify!($name)) {
                    return Some(serde_json::from_str(value).map(|v| self.$engine.$name = v));
                })*)*
                None
            }
        }
    };
}

tables! {
    /// For `classes` and `relevance`.
    cegar: CegarTuning {
        /// Have the SAT solver propose every reply of Blue's.
        always_sat: bool = false,
        /// With more claims than this to propose, the SAT solver is faster than branching.
        most_branched_claims: usize = 3,
        /// Group positions into classes by isomorphism.
        symmetry: bool = true,
        /// With more automorphisms than this, a lemma's images are matched and not stored.
        most_images: f64 = 64.0,
        /// Up to this many are listed for that, so that one pass tries them all,
        most_listed: f64 = 3000.0,
        /// once the class has a lemma for every so many of them.
        listed_per_lemma: f64 = 48.0,
        /// A new lemma is matched with this many of the latest, to drop those that it implies.
        most_tidied: usize = 16,
        /// The vertices that one search for such a match may place.
        embedding_effort: u32 = 100,
        /// Try swapping two twins in a plan before that search.
        twin_swaps: bool = true,
        /// Leave out of a class the red cells that nothing depends on any more.
        drop_finished: bool = true,
        /// Search for the copies of plain graphs in each class, and keep no list of them.
        trace: bool = true,
        /// Stop where the Erdős-Selfridge potential is too small.
        potential: bool = true,
        /// With more targets alive than this, a position's potential costs more than it saves.
        most_weighed: u64 = 600,
        /// On a small board with a bias this takes its place, since the potential often settles the game.
        biased_most_weighed: u64 = 3000,
        /// The most vertices of a small board. On more, a Blue who goes by the potential, or looks
        /// ahead, scatters her edges and overlooks threats.
        small_order: usize = 12,
        /// The limit for a class of a sparse game with more than `most_images` automorphisms. Few of
        /// its targets can be finished together, so the potential bounds nothing. And a Blue who goes
        /// by it spreads her edges over the untouched vertices in ever new shapes.
        most_weighed_if_sparse: u64 = 30,
        /// But a potential of no more than this is worth having there too.
        small_potential: f32 = 8.0,
        /// Look for cells that win for Red in whatever order he gets them.
        free_zone: bool = true,
        /// Drop cells from a new lemma while it still holds.
        shrink: bool = true,
        /// Once so many cells of a core for each of Blue's claims prove necessary, the rest are not tried.
        most_shrink_failures: usize = 3,
        /// The stored plans, beside those that were needed, from which a small zone is picked.
        spare_plans: usize = 32,
        /// Take Blue's claims one at a time, and learn plans for the middle of her turn.
        nest_claims: bool = true,
        /// A turn of `b` claims can nest into `2^b` plans. Past this bias it is taken whole.
        most_nested: usize = 8,
        /// Let Red first try to win with only a few moves in each position.
        broadening: bool = true,
        /// Solve a class for all of Blue's sets at once, where the search keeps coming back to it.
        /// A certificate or a checkpoint turns this off.
        tablebases: bool = true,
        /// The most cells of a tablebase. It then takes 8 MiB.
        most_tabulated: usize = 26,
        /// One is tried after this many lemmas of its class,
        least_credit: u32 = 3,
        /// and one more for every so many of its rows times its cells and the bias.
        rows_due_per_lemma: u32 = 1200,
        /// The try may move this many rows for each of those lemmas.
        rows_per_lemma: u64 = 2500,
        /// Count the ways in which Red could reach each gain if Blue never moved.
        solitaire: bool = true,
        /// The positions to search for each class before that count builds another.
        solitaire_after: u64 = 8,
        /// In a sparse game without a bias, on up to `solitaire_order` vertices, that is divided by the
        /// need, up to this. There a search for a high score would build most of the classes anyway.
        most_solitaire_haste: u32 = 4,
        solitaire_order: usize = 20,
        /// In that count, each cell that Red must claim divides the weight of a way by this.
        way_base: f32 = 3.5,
        /// The merit of a reply grows by this power of its share of the ways,
        ways_power: f32 = 0.9,
        /// or by this one with a bias.
        biased_ways_power: f32 = 0.25,
        /// Beside the ways that Blue leaves it, these powers make the promise of a move of Red's: of its
        /// promise without them, and of its gain.
        promise_power: f32 = 0.4,
        gain_power: f32 = 0.4,
        /// A smaller position has a smaller proof. So the promise is divided by these powers of the live
        /// cells, and of those that Blue holds.
        live_power: f32 = 1.0,
        held_power: f32 = 0.5,
        /// Work out whether Red could reach the need even alone.
        ceilings: bool = true,
        /// A ceiling can be far harder than the game. So a thread searches this many classes for them,
        ceiling_steps: u32 = 500,
        /// and this many more for each position.
        ceiling_steps_per_position: u32 = 16,
        /// Bound what is left after a component by a fresh complete graph.
        afresh: bool = true,
        /// Let Red try to win without the twins that Blue has touched.
        handicap: bool = true,
        /// The plans that a class must have before he tries.
        handicap_after: usize = 32,
        /// The twins that it takes. Among fewer, Blue has few shapes and Red can spare none.
        handicap_twins: u32 = 7,
        /// The promise of a move of Red's is multiplied by this power of the threats that it leaves.
        threats_power: f32 = 0.4,
        /// It is divided by this power of Blue's replies that no stored plan beats,
        replies_power: f32 = 0.125,
        /// by this one where his ways are known,
        ways_replies_power: f32 = 0.45,
        /// or by this one with a bias, where each reply has many more below it.
        biased_replies_power: f32 = 0.7,
        /// On a small board with a bias, the merit of a reply grows by this power of the cells, and of
        /// the potential, that Red's claim of it would leave him.
        look_ahead_power: f32 = 0.3,
        /// Of more replies than this, only one of each orbit is ranked.
        most_ranked: usize = 48,
        /// The most by which stored cores that hold a cell raise its merit as a reply, as a share.
        core_bonus: f32 = 0.1,
        /// The number of such cores that earns half of that.
        half_bonus_cores: f32 = 4.0,
        /// What each target that a cell finishes adds to its merit, as a multiple, when Red needs
        /// next to nothing of the potential. It falls to zero when he needs half.
        threat_bonus: f32 = 3.0,
        /// Use the engine `relevance` where it is sound and no symmetry is lost.
        relevance_lemmas: bool = true,
        /// There, use a lemma wherever an automorphism of the board takes Red's cells.
        automorphisms: bool = true,
        /// A search of fewer positions than this does not repay finding them.
        automorphisms_after: u64 = 200,
        /// With more relabellings than this that keep Red's cells, Blue's cells choose among them.
        most_relabellings: usize = 64,
        /// The time that relabelling may take at each depth beyond what it saves, as a share of the search.
        relabelling_share: f32 = 0.02,
        /// A lemma of fewer positions than this is kept only in its class, if it has one.
        least_shared_work: u64 = 4,
        /// With more automorphisms than this, Red prefers the claims that complete targets, which keeps
        /// his cells in fewer classes. With few it helps about as often as it hurts.
        gains_first_past: usize = 16,
        /// There, look for pairing strategies.
        pairing: bool = true,
        /// They are sought while one search in this many succeeds, and ever more seldom otherwise.
        pairing_odds: u32 = 16,
        /// They are also sought seldom where the potential is below this, times the square of Blue's claims
        /// beyond the first. There a short search is mostly cheaper.
        pairing_potential: f32 = 0.4,
        /// The steps of local search for each target. On 5-term progressions in 1..24, 3 steps need
        /// twice the positions and 30 take half as long again.
        pairing_steps: u16 = 10,
        /// A search of fewer positions than this is over before another thread could help.
        solo_positions: u64 = 2000,
    }

    /// For `alphabeta`.
    search: SearchTuning {
        /// Share work between isomorphic positions, and try one move of each orbit.
        symmetry: bool = true,
        /// Stop where the targets still alive cannot change the answer.
        reach: bool = true,
        /// Where Blue only blocks, never let her take a cell that Red may not.
        dead_cells: bool = true,
        /// Stop where the Erdős-Selfridge potential is too small.
        potential: bool = true,
        /// Stop where the mover wins with one claim, and try only a block where the other would.
        threats: bool = true,
        /// With nothing forbidden, forget the cells that are in no alive target.
        idle_cells: bool = true,
        /// With nothing forbidden, leave out the moves that another is as good as.
        dominance: bool = true,
        /// With something forbidden, forget the held cells that are in no set which can be completed.
        finished_cells: bool = true,
        /// Where both players build one graph, fill in the cells that nothing can bar, two at a time.
        sure_cells: bool = true,
        /// Look every next position up before searching any. By default, where that pays.
        lookahead: Option<bool> = None,
        /// Where the held cells tell which are free, do that before finding what the move bars.
        early_lookahead: bool = true,
        /// Where Blue only blocks, try only her claims in the zone of each of Red's wins so far.
        zones: bool = true,
        /// Try Red's latest wins from the same cells of his, whatever Blue holds.
        recent_wins: bool = true,
        /// Where Blue only blocks, first search a position with as few of her cells as will do.
        cores: bool = true,
        /// With fewer free cells than this, the position itself is searched sooner.
        fewest_for_cores: usize = 7,
        /// Under shared-ban, count as Blue's the cells of Red's that are in no alive target.
        spent_cells: bool = true,
        /// The most words for a list of a family's members. Past it they are found by local search.
        list_words: usize = 1 << 20,
        /// With a forbidden forest, more targets a cell than this are not listed. With fewer, as
        /// for K3, the bounds still spare up to four positions in five.
        sparse_targets_per_cell: u16 = 8,
        /// Past this many words of forbidden sets through a cell, a local search beats a scan.
        scan_words: u32 = 4000,
        /// The same for the copies of plain graphs, whose search uses twins.
        plain_scan_words: u32 = 600,
        /// The most entries in each shard of a table, whatever the memory.
        shard_entries: usize = usize::MAX,
        /// As for `cegar`.
        solo_positions: u64 = 2000,
    }

    /// For `hubs`. The last two decide how strong a bound with restarts is.
    hubs: HubTuning {
        /// Widen a result to a cone, as far as the same reasons hold.
        widening: bool = true,
        /// Let a vertex stand in for one with fewer free edges.
        type_order: bool = true,
        /// Use that a vertex cannot take both of two edges.
        exclusion: bool = true,
        /// Identify figures that differ by a renaming of the hubs.
        symmetry: bool = true,
        /// Drop the free edges that would complete a forbidden graph.
        dead_edges: bool = true,
        /// Drop those, and also the edges that are in no copy of H that can be completed.
        idle_edges: bool = true,
        /// The positions that one search of a first estimate may take: some hundredths of a second.
        estimate_positions: u64 = 20_000,
        /// As for `cegar`.
        solo_positions: u64 = 2000,
        /// The step budget of all small boards together, which is a few seconds. Positions would be
        /// no measure, since with a high bias a single one can take that long.
        small_board_steps: u64 = 80_000,
        /// Past this, a board that takes few positions to solve can still take long to certify.
        largest_small_board: usize = 32,
    }

    /// For `qbf`.
    qbf: QbfTuning {
        /// The clauses that all the look-aheads of a formula may hold together.
        look_ahead_clauses: usize = 20_000_000,
        /// Nor may they hold more copies of the formula, or many blocks would cost their square.
        look_ahead_copies: usize = 64,
        /// Learn the images of a lemma under the game's symmetries.
        images: bool = true,
        /// With more claims than this in a turn of Blue's, they cost more than they save.
        most_claims_for_images: u32 = 8,
        /// The vertices that one search for such an image may place.
        embedding_effort: u32 = 200,
        /// With images, a block's solver starts afresh once it holds more lemmas than this.
        most_lemmas: usize = 1000,
        /// After this many literals of a lemma have proved necessary, the rest are not tried.
        most_shrink_failures: usize = 5,
        /// Try first the cells with the greatest weight of live targets.
        order_moves: bool = true,
        /// Each cell that a target lacks divides its weight by this.
        weight_base: f32 = 2.0,
        /// Once a threshold has taken more lemmas than this, the next is asked, and no higher one.
        leap_lemmas: u64 = 2000,
    }

    /// For `portfolio`. A member waits so many milliseconds for its first time slice, which has so
    /// many. Each later wait and slice is longer by the third number, as a factor.
    auto: PortfolioTuning {
        /// Maker-Breaker beside Maker-Maker. It is nearly always the easier of the two.
        blocking_only: [u16; 3] = [2, 8, 2],
        /// A game without its bound on rounds, which may be much harder.
        unbounded: [u16; 3] = [16, 2, 4],
        /// A quick win beside `cegar`, whose own plans are mostly found sooner.
        deepening_beside_cegar: [u16; 3] = [64, 4, 2],
        /// A quick win beside `search`, which is slow to find a win on a large board.
        deepening_beside_search: [u16; 3] = [4, 4, 2],
        /// `search` beside `cegar`, which it seldom beats.
        search_beside_cegar: [u16; 3] = [2000, 60, 8],
    }
}

impl Tuning {
    /// Applies `NAME=VALUE`, where the value is written as in JSON.
    pub fn set(&mut self, setting: &str) -> Result<()> {
        let (name, value) = setting.split_once('=').unwrap_or((setting, ""));
        let Some(outcome) = self.set_entry(name, value) else {
            let names = Self::NAMES.join(", ");
            refuse!("{} cannot be tuned; these can: {names}", quoted(name));
        };
        outcome.map_err(|e| Error::bad_input(e).at(format_args!("the value of {name}")))
    }
}

impl CegarTuning {
    /// Whether the SAT solver proposes replies of this many claims.
    #[inline(always)]
    pub fn uses_sat(&self, claims: usize) -> bool {
        self.always_sat || claims > self.most_branched_claims
    }
}
