//! Frees what script has let go of, once no node shows it.

use std::collections::BTreeSet;

use sente_kernel::nodes::{Cut, FrameId, ImageId};

use super::atlases;
use crate::bridge::{Call, Result, Value};
use crate::host::{Api, Host, Moment, text};

/// While a node keeps something alive, this many beats pass between looks at all nodes.
const PATIENCE_BEATS: u32 = 60;

#[derive(Default)]
struct Doomed {
    images: BTreeSet<u32>,
    atlases: BTreeSet<String>,
    n_beats_to_wait: u32,
}

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.at(Moment::AfterBeatJobs, sweep);
    api.internal(&[
        ("holdImage", hold),
        ("dropImage", |host, call| {
            let assets = &host.world.assets;
            let found = assets.images.find(&assets.files.resolve("", &text(&call[0], "the path")?)?);
            found.into_iter().for_each(|id| doom(host, id));
            Ok(Value::UNDEFINED)
        }),
        ("imageBytes", |host, _| Ok(host.world.assets.images.n_bytes().into())),
    ])
}

/// Loads an image for a resource, and throws if it cannot.
fn hold(host: &mut Host, call: &Call) -> Result {
    let id = host.world.assets.image_unpinned(&text(&call[0], "the path")?)?;
    spare(host, id);
    Ok(Value::UNDEFINED)
}

pub(super) fn doom(host: &mut Host, id: ImageId) {
    let doomed = host.state::<Doomed>();
    doomed.images.insert(id.0);
    doomed.n_beats_to_wait = 0;
}

pub(super) fn spare(host: &mut Host, id: ImageId) {
    host.state::<Doomed>().images.remove(&id.0);
}

pub(super) fn doom_atlas(host: &mut Host, key: &str) {
    let doomed = host.state::<Doomed>();
    doomed.atlases.insert(key.to_owned());
    doomed.n_beats_to_wait = 0;
}

pub(super) fn spare_atlas(host: &mut Host, key: &str) {
    host.state::<Doomed>().atlases.remove(key);
}

fn sweep(host: &mut Host) -> Result<()> {
    let doomed = host.state::<Doomed>();
    doomed.n_beats_to_wait = doomed.n_beats_to_wait.saturating_sub(1);
    if doomed.n_beats_to_wait > 0 || (doomed.images.is_empty() && doomed.atlases.is_empty()) {
        return Ok(());
    }
    let mut doomed = std::mem::take(doomed);
    doomed.atlases.retain(|key| !atlases::is_wanted(host, key));
    let (assets, nodes) = (&mut host.world.assets, &mut host.world.core.nodes);
    let (looks, mut is_shown, mut shown_frames) = (&nodes.looks, vec![false; assets.images.len()], Vec::new());
    for &row in nodes.slots.in_order().iter().filter(|&&row| nodes.slots.is_live(row)) {
        let of_sheet = looks.sheets.get(row).and_then(|sheet| match sheet.cut {
            Cut::Grid(grid) => Some(grid.image),
            Cut::List { .. } => None,
        });
        for id in looks.sprite[row].map(|sprite| sprite.image).into_iter().chain(of_sheet) {
            is_shown[id.0 as usize] = true;
        }
        shown_frames.extend(looks.shown.get(row).map(|shown| shown.id).filter(|_| !doomed.atlases.is_empty()));
    }
    let key_of = |id: FrameId| assets.atlases.of_frame(id).map(|atlas| atlas.key.as_str());
    let shown_atlases: BTreeSet<_> = shown_frames.into_iter().filter_map(key_of).collect();
    let unseen: Vec<_> = doomed.atlases.extract_if(.., |key| !shown_atlases.contains(key.as_str())).collect();
    for key in unseen {
        let images = assets.atlases.clear(&key, (&mut assets.images, &mut nodes.looks.frames));
        doomed.images.extend(images.iter().map(|id| id.0));
    }
    for id in doomed.images.extract_if(.., |&id| !is_shown[id as usize]).map(ImageId) {
        if !assets.images.is_pinned(id) && !assets.atlases.uses(id) {
            assets.images.unload(id);
        }
    }
    *host.state() = Doomed { n_beats_to_wait: PATIENCE_BEATS, ..doomed };
    Ok(())
}
