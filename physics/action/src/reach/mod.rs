//! Where a platform character can get to. From each platform it tries a family of moves, tick by tick with the
//! controller's own arithmetic, and links the platforms on which they come to rest.
//!
//! The model is conservative. Every move starts from rest in the middle of a place, and counts only if it ends on the
//! same platform when it starts a little aside and jumps a little higher or lower.

mod moves;
mod trial;

use glam::{IVec2, Vec2};
use rustc_hash::FxHashMap;
use sente_jobs::Jobs;
use sente_kernel::{Result, error};

pub use self::moves::Move;
use self::trial::{Landing, Trial};
use crate::controller::Tuning;
use crate::terrain::{Floors, Platform};

const PLATFORMS_PER_CHUNK: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct Jumper {
    pub size_px: Vec2,
    pub speed_px_s: f32,
    pub jump_px_s: f32,
    /// Down the screen.
    pub gravity_px_s2: f32,
    pub tuning: Tuning,
    /// How far off a move may be, and still has to work.
    pub margin_px: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// Indices of platforms.
    pub from: usize,
    pub to: usize,
    /// Of the body's centre, from the grid's left edge.
    pub from_x_px: f32,
    pub to_x_px: f32,
    pub n_ticks: u32,
    pub by: Move,
}

pub struct Reach {
    /// The size of the body in whole cells.
    pub body: IVec2,
    pub platforms: Vec<Platform>,
    /// The quickest move for each pair of platforms, in order of the first.
    pub links: Vec<Link>,
}

impl Reach {
    pub fn new(floors: &Floors, cell_px: f32, jumper: &Jumper, jobs: &Jobs) -> Result<Self> {
        let [rising, falling] = jumper.tuning.gait.gravity_scales;
        if jumper.gravity_px_s2 * rising.min(falling) <= 0.0 || jumper.speed_px_s <= 0.0 {
            return Err(error!(BadNumber, "a jumper needs a speed, and gravity that points down"));
        }
        let body = (jumper.size_px / cell_px - 1e-4).ceil().as_ivec2().clamp(IVec2::ONE, floors.safe.size() + 1);
        let (platforms, trial) = (floors.platforms(body), Trial::new(floors, cell_px, jumper, body));
        let mut links = vec![Vec::new(); platforms.len()];
        jobs.for_chunks(&mut links, PLATFORMS_PER_CHUNK, |first, links| {
            (first..).zip(links).for_each(|(from, links)| explore(&trial, &platforms, from, links));
        });
        Ok(Self { body, platforms, links: links.concat() })
    }
}

/// The platform that has this place.
fn platform_at(platforms: &[Platform], place: IVec2) -> Option<usize> {
    let index = platforms.partition_point(|it| (it.first.y, it.first.x + it.n_cells) <= (place.y, place.x));
    platforms.get(index).filter(|it| it.first.y == place.y && it.first.x <= place.x).map(|_| index)
}

fn explore(trial: &Trial, platforms: &[Platform], from: usize, links: &mut Vec<Link>) {
    let platform_of = |landing: &Landing| platform_at(platforms, landing.place);
    let mut index_of_link = FxHashMap::<usize, usize>::default();
    trial.for_moves(platforms[from], |place, by| {
        let Some(landing) = trial.run(place, by, Vec2::ZERO) else { return };
        let Some(to) = platform_of(&landing).filter(|&to| to != from) else { return };
        let known = index_of_link.get(&to).copied();
        let is_better = known.is_none_or(|known| landing.n_ticks < links[known].n_ticks);
        let errors = [Vec2::ONE, Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)];
        if is_better
            && errors.iter().all(|&error| trial.run(place, by, error).as_ref().and_then(platform_of) == Some(to))
        {
            let (from_x_px, to_x_px) = (trial.center_px(place), trial.center_px(landing.place));
            let link = Link { from, to, from_x_px, to_x_px, n_ticks: landing.n_ticks, by: *by };
            match known {
                Some(known) => links[known] = link,
                None => {
                    index_of_link.insert(to, links.len());
                    links.push(link);
                }
            }
        }
    });
}
