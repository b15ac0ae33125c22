//! Markers and windows against an oracle that walks the clip one unit of time after another.

use sente_kernel::random::Rng;

use super::markers::{Edge, Marker, Policy};
use super::*;

const PLAYER: PlayerId = PlayerId { kind: PlayerKind::Named, key: Row(0) };
const LOOPINGS: [Looping; 3] = [Looping::Once, Looping::Loop, Looping::PingPong];

fn marker(at: u64, is_irreversible: bool, edge: Option<Edge>) -> Marker {
    let (on_loop, on_jump) = (Policy::Fire, [Policy::Fire; 3]);
    Marker { at, name: None, is_silent: edge.is_some(), edge, is_irreversible, on_loop, on_jump }
}

fn random_clip(rng: &mut Rng) -> Clip {
    let duration = 2 + rng.below(20);
    // The two ends are where mistakes are, so markers land on them often.
    let anywhere = |rng: &mut Rng| rng.below(duration + 5).saturating_sub(2).min(duration) as u64;
    let mut markers: Vec<_> = (0..rng.below(6)).map(|_| marker(anywhere(rng), rng.below(3) == 0, None)).collect();
    let opens_at = 1 + rng.below(duration - 1);
    for (at, opens) in [(opens_at, true), (opens_at + 1 + rng.below(duration - opens_at), false)] {
        markers.push(marker(at as u64, false, Some(Edge { window: 0, opens, was_open: !opens })));
    }
    markers.sort_by_key(|marker| marker.at);
    Clip {
        duration: duration as u64,
        looping: LOOPINGS[rng.below(3)],
        marks_return: rng.below(2) == 0,
        tracks: Vec::new(),
        markers,
        windows: vec![Window { name: Some("window".into()), target: None, area: None }],
        ..Clip::of_frames(0, 0)
    }
}

struct Oracle<'a> {
    clip: &'a Clip,
    now: u64,
    /// Each marker, with the latest leg in which it has fired.
    fired: Vec<Option<u64>>,
    heard: Vec<u32>,
}

impl Oracle<'_> {
    /// The markers at one instant, with their legs.
    fn markers_at(&self, instant: u64) -> Vec<(usize, u64)> {
        let Clip { duration, looping, marks_return, .. } = *self.clip;
        let (leg, time) = (instant / duration, instant % duration);
        let is_seam = leg > 0 && time == 0;
        // The time in the clip, the leg, and whether it is met going back.
        let places = match looping {
            Looping::Once => vec![(instant, 0, false)],
            Looping::Loop if is_seam => vec![(duration, leg - 1, false), (0, leg, false)],
            Looping::PingPong if is_seam && leg % 2 == 1 => vec![(duration, leg - 1, false)],
            Looping::PingPong if is_seam && marks_return => vec![(0, leg - 1, true)],
            Looping::PingPong if leg % 2 == 1 => vec![(duration - time, leg, true)],
            _ => vec![(time, leg, false)],
        };
        let mut found = Vec::new();
        for (time, leg, is_backward) in places.into_iter().filter(|place| marks_return || !place.2) {
            let first = found.len();
            let here = self.clip.markers.iter().enumerate().filter(|(_, it)| it.at == time && !it.is_silent);
            found.extend(here.map(|(index, _)| (index, leg)));
            if is_backward {
                found[first..].reverse();
            }
        }
        found
    }

    fn fire_at(&mut self, instant: u64, may_harm: bool) {
        for (index, leg) in self.markers_at(instant) {
            if !self.clip.markers[index].is_irreversible || may_harm && self.fired[index] < Some(leg) {
                self.fired[index] = self.fired[index].max(Some(leg));
                self.heard.push(index as u32);
            }
        }
    }

    fn go_to(&mut self, to: u64, fires: bool, may_harm: bool) {
        let to = if self.clip.looping == Looping::Once { to.min(self.clip.duration) } else { to };
        (self.now + 1..=to).filter(|_| fires).for_each(|instant| self.fire_at(instant, may_harm));
        self.now = to;
    }

    /// None right on an edge, where the direction decides.
    fn is_open_at(&self, instant: u64) -> Option<bool> {
        let time = self.clip.position(self.clip.looping, instant).0;
        let edges: Vec<_> = self.clip.markers.iter().filter(|it| it.edge.is_some()).map(|it| it.at).collect();
        (!edges.contains(&time)).then(|| (edges[0]..edges[1]).contains(&time))
    }
}

#[test]
fn markers_fire_once_for_each_crossing_whatever_the_steps_and_jumps() {
    let (jobs, mut rng, mut n_heard) = (Jobs::new(1).unwrap(), Rng::new(7), 0);
    for _ in 0..3000 {
        let (clip, mut clips, mut nodes) = (random_clip(&mut rng), Clips::default(), Nodes::default());
        let id = clips.library.define(Shelf::Player, clip.clone()).unwrap();
        let start = Start { root: None, fade_steps: 0.0, jump: None, motion: Motion::Teleport };
        clips.play(&mut nodes, PLAYER, Playback::new(1, id, &clip, Bindings::default()), start).unwrap();
        let mut oracle = Oracle { clip: &clip, now: 0, fired: vec![None; clip.markers.len()], heard: Vec::new() };
        oracle.fire_at(0, true);

        for _ in 0..30 {
            let (before, first_cue) = (oracle.now, clips.cues.len());
            let reach = [3, 4 * clip.duration as usize][rng.below(2)];
            let amount = rng.below(reach) as u64;
            let is_jump = rng.below(5) == 0;
            if is_jump {
                let (fires, may_harm) = (rng.below(2) == 0, rng.below(2) == 0);
                let kind = [JumpKind::Seek, JumpKind::Skip, JumpKind::Restore][rng.below(3)];
                let jump = Jump { kind, to: amount, fires, may_harm };
                clips.edit(&mut nodes, PLAYER, Motion::Teleport, |player, sink| player.jump(jump, None, sink));
                let cycle = [u64::MAX, clip.duration, 2 * clip.duration][clip.looping as usize];
                oracle.go_to(before - before % cycle + amount, fires, may_harm);
            } else {
                clips.player_mut(PLAYER).unwrap().0.layers[0].set_speed(amount as f64 / TIME_PER_STEP);
                clips.tick(&jobs, &mut nodes);
                oracle.go_to(before + amount, true, true);
            }

            let edges = |cues: &[ClipCue]| -> Vec<bool> {
                let edge = |cue: &ClipCue| {
                    if let ClipCueKind::Window { is_open, .. } = cue.kind { Some(is_open) } else { None }
                };
                cues.iter().filter_map(edge).collect()
            };
            let all_edges = edges(&clips.cues);
            assert!(all_edges.iter().enumerate().all(|(index, &is_open)| is_open == (index % 2 == 0)), "{clip:?}");
            assert!(
                oracle.is_open_at(oracle.now).is_none_or(|is_open| is_open == (all_edges.len() % 2 == 1)),
                "{clip:?}"
            );
            if !is_jump && (before..=oracle.now).any(|instant| oracle.is_open_at(instant) == Some(true)) {
                let is_known = all_edges.len() % 2 == 1 || !edges(&clips.cues[first_cue..]).is_empty();
                assert!(is_known, "a window was lost inside a step: {clip:?}");
            }
        }

        clips.stop(&mut nodes, PLAYER, 0.0, |_| true);
        clips.tick(&jobs, &mut nodes);
        let count = |wanted: fn(ClipCueKind) -> bool| clips.cues.iter().filter(|cue| wanted(cue.kind)).count();
        assert_eq!(count(|kind| matches!(kind, ClipCueKind::Window { .. })) % 2, 0, "a window stayed open: {clip:?}");
        assert!(count(|kind| kind == ClipCueKind::Finished { is_first: true }) <= 1);
        let heard =
            clips.cues.iter().filter_map(|cue| if let ClipCueKind::Marker(at) = cue.kind { Some(at) } else { None });
        assert_eq!(heard.collect::<Vec<_>>(), oracle.heard, "{clip:?}");
        n_heard += oracle.heard.len();
    }
    assert!(n_heard > 50_000);
}

#[test]
fn a_quiet_playback_misses_no_frame() {
    let mut rng = Rng::new(11);
    for _ in 0..500 {
        let (count, fps) = (1 + rng.below(12) as u32, 1 + rng.below(70) as u64);
        let duration = (f64::from(count) * 60e6 / fps as f64).round() as u64;
        let track = &Clip::of_frames(0, count - 1).tracks[0];
        let (mut shown, mut quiet_until) = (0.0, 0);
        for step in (0..).take_while(|step| step * 1_000_000 < duration) {
            if step * 1_000_000 >= quiet_until {
                (shown, quiet_until) = track.sample(step * 1_000_000, duration, 0);
            }
            assert_eq!(shown, (step * fps / 60) as f64, "{count} frames at {fps} a second, step {step}");
        }
    }
}
