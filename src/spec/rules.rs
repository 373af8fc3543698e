//! The players, the bias and the ten rule sets.

use std::fmt;

use super::limits::MAX_CELLS;
use crate::error::{Result, refuse};

/// One of the two players. Also parses from a role, such as `maker` or `blocker`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Player {
    /// The maximiser: Constructor, Max, Maker, Avoider or Black.
    Red,
    /// The minimiser: Blocker, Min, Breaker, Enforcer or White.
    Blue,
}

impl Player {
    /// The other player.
    pub fn opponent(self) -> Self {
        self.select(Self::Blue, Self::Red)
    }

    /// The one of two things that goes with this player.
    #[inline]
    pub(crate) fn select<T>(self, for_red: T, for_blue: T) -> T {
        if self == Self::Red { for_red } else { for_blue }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.select("red", "blue"))
    }
}

/// How many cells each player claims in a turn. Parses from `A:B`; the default is 1:1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bias {
    red: u32,
    blue: u32,
}

impl Bias {
    /// Red's first turn fills any board.
    pub(super) const ENDLESS: Self = Self {
        red: MAX_CELLS as u32,
        blue: 1,
    };

    /// Red claims `red` cells a turn and Blue `blue`. Both must be at least 1.
    pub fn new(red: u32, blue: u32) -> Result<Self> {
        if red == 0 || blue == 0 {
            refuse!("the bias {red}:{blue} leaves a player no move; each side must be at least 1");
        }
        Ok(Self { red, blue })
    }

    /// The number of cells that `player` claims in a turn.
    pub fn of(self, player: Player) -> u32 {
        player.select(self.red, self.blue)
    }
}

impl Default for Bias {
    fn default() -> Self {
        Self { red: 1, blue: 1 }
    }
}

impl fmt::Display for Bias {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.red, self.blue)
    }
}

/// Who must avoid the forbidden sets, when the game ends, and what its result is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rules {
    /// Red keeps his own cells free of forbidden sets, and scores the targets among them.
    ConstructorBlocker,
    /// Both keep the union free of forbidden sets, and the targets in the union score.
    Saturation,
    /// Both keep the union free of forbidden sets, and Red's own targets score.
    SharedBan,
    /// Each player keeps their own cells free of forbidden sets, and the targets in the union score.
    /// A stuck player passes.
    OwnBan,
    /// Both keep the union free of forbidden sets, and who cannot move loses.
    LastMove,
    /// Red keeps his own cells free of forbidden sets, and wins with one whole target.
    MakerBreaker,
    /// Red loses with one whole target. A turn is exactly the bias, or all that is left.
    AvoiderEnforcer,
    /// Red loses with one whole target. A turn is at least the bias.
    AvoiderEnforcerMonotone,
    /// Red wins by completing a target before Blue does.
    MakerMaker,
    /// Whoever first holds a whole target loses. A turn is exactly the bias, or all that is left.
    AvoiderAvoider,
}

impl Rules {
    pub(crate) const NAMES: [(&str, Self); 10] = [
        ("constructor-blocker", Self::ConstructorBlocker),
        ("saturation", Self::Saturation),
        ("shared-ban", Self::SharedBan),
        ("own-ban", Self::OwnBan),
        ("last-move", Self::LastMove),
        ("maker-breaker", Self::MakerBreaker),
        ("avoider-enforcer", Self::AvoiderEnforcer),
        ("avoider-enforcer-monotone", Self::AvoiderEnforcerMonotone),
        ("maker-maker", Self::MakerMaker),
        ("avoider-avoider", Self::AvoiderAvoider),
    ];

    /// Whether the value is 1 for Red's win and 0 otherwise, and not a number of targets.
    pub fn is_win_or_lose(self) -> bool {
        use Rules::*;
        !matches!(self, ConstructorBlocker | Saturation | SharedBan | OwnBan)
    }

    /// Whether a whole target is Red's loss.
    pub fn is_avoidance(self) -> bool {
        self.is_avoider_enforcer() || self == Self::AvoiderAvoider
    }

    /// Whether Red wins unless he holds a whole target.
    pub fn is_avoider_enforcer(self) -> bool {
        matches!(self, Self::AvoiderEnforcer | Self::AvoiderEnforcerMonotone)
    }

    /// Whether this is a strong game: both players have targets, the first whole one ends the game,
    /// and without one it is a draw.
    pub(crate) fn is_strong(self) -> bool {
        matches!(self, Self::MakerMaker | Self::AvoiderAvoider)
    }

    /// What the rule set calls a player, such as "Maker".
    pub fn role(self, player: Player) -> &'static str {
        let (red, blue) = match self {
            Self::ConstructorBlocker => ("Constructor", "Blocker"),
            Self::Saturation | Self::SharedBan | Self::OwnBan => ("Max", "Min"),
            Self::MakerBreaker => ("Maker", "Breaker"),
            Self::AvoiderEnforcer | Self::AvoiderEnforcerMonotone => ("Avoider", "Enforcer"),
            Self::LastMove | Self::MakerMaker | Self::AvoiderAvoider => ("Red", "Blue"),
        };
        player.select(red, blue)
    }

    /// What a value above 0 means, or else what 0 means, such as "Maker wins" or "Max does not
    /// score".
    pub fn outcome(self, is_positive: bool) -> String {
        let (player, verb) = match (is_positive, self.is_win_or_lose()) {
            (true, true) => (Player::Red, "wins"),
            (false, true) if self.is_strong() => (Player::Red, "does not win"),
            (false, true) => (Player::Blue, "wins"),
            (true, false) => (Player::Red, "scores"),
            (false, false) => (Player::Red, "does not score"),
        };
        format!("{} {verb}", self.role(player))
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize].0)
    }
}
