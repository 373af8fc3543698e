//! How a bound is reached: Red follows his cones, and Blue concedes the least that she knows how.

use std::cmp::Reverse;

use super::driver::{HubEngine, Task};
use super::figure::{members, pairs};
use super::layout::TypeLayout;
use super::position::HubPosition;
use super::proof::lost_cone;
use super::stage::HubStage;
use super::table::Turn;
use crate::bounds::Score;
use crate::error::Result;
use crate::spec::Player;

impl HubEngine {
    /// The parts of Red's final graph, in the order in which he builds them.
    pub fn line(&self, task: &Task) -> Result<Vec<HubStage>> {
        let (mut stages, mut task) = (Vec::new(), *task);
        while task.lower > 0 {
            let entry = self.play(&task)?.entry;
            let figure = &entry.figure;
            let edges = pairs(self.figures.hubs).filter(|(i, _)| figure.pairs >> i & 1 != 0);
            let group = |(set, size): (_, u16)| (members(set).collect(), size.into());
            if entry.score > 0 {
                stages.push(HubStage::Hubs {
                    edges: edges.map(|(_, ends)| ends).collect(),
                    groups: figure.groups().map(group).collect(),
                    copies: entry.score,
                });
            }
            let lack = task.lower.saturating_sub(entry.score);
            let n = self.remainders.smallest_with(lack);
            let copies = self.remainders.at_least(n);
            if self.remainders.around_hubs(n).0 < copies {
                stages.push(HubStage::Exact { n, copies });
                break;
            }
            (task.n, task.first, task.lower) = (n, Player::Red, copies);
        }
        Ok(stages)
    }

    /// Plays until Red is done with the hubs.
    fn play(&self, task: &Task) -> Result<HubPosition<'_>> {
        let (mut position, k) = (self.start(task.n, task.first), task.lower);
        loop {
            position = position.at_corner(&position.find(Player::Red, k).ok_or_else(lost_cone)?);
            let clean = position.counts[TypeLayout::CLEAN] as usize;
            let rest = match position.turn {
                Turn::Red => self.remainders.at_least(clean),
                Turn::Blue(_) => 0,
            };
            if position.entry.score.saturating_add(rest) >= k {
                return Ok(position);
            }
            let successors = position.successors(&self.figures, self.bias);
            let rated = successors.filter_map(|(_, next)| {
                let score: Score = next.find(Player::Red, k)?.score;
                let is_held = next.find(Player::Blue, k + 1).is_some();
                Some((is_held, Reverse(score), next))
            });
            // Both keep as near to the bound as they can, so that the parts add up to it.
            let nearest = rated.max_by_key(|&(is_held, score, _)| (score, is_held));
            position = nearest.ok_or_else(lost_cone)?.2;
        }
    }
}
