//! A project's worlds and levels, and the choice among them.

use glam::{IVec2, UVec2};
use sente_kernel::{Result, error};
use serde_json::{Value as Json, json};

use super::entities::fields;
use super::format::{Level, Project, World};

impl Project {
    /// A project of one world keeps it in itself, and a linear layout leaves positions to the reader.
    pub fn settle(&mut self) {
        if self.worlds.is_empty() {
            let (levels, layout) = (std::mem::take(&mut self.levels), self.layout.take());
            self.worlds.push(World { identifier: "World".into(), iid: String::new(), levels, layout });
        }
        for world in &mut self.worlds {
            let layouts = [Some("LinearHorizontal"), Some("LinearVertical")];
            let Some(axis) = layouts.iter().position(|&layout| layout == world.layout.as_deref()) else { continue };
            let mut next = IVec2::ZERO;
            for level in &mut world.levels {
                (level.world_x, level.world_y) = next.into();
                next[axis] = next[axis].saturating_add_unsigned(level.size_px()[axis]);
            }
        }
    }

    /// The index of the world, and of its level unless all are chosen.
    pub fn choose(&self, choice: &str) -> Result<(usize, Option<usize>)> {
        let (world, level) = choice.split_once('/').map_or((None, choice), |(world, level)| (Some(world), level));
        let find_world = |name: &str| {
            let is_named = |(index, world): (usize, &World)| is_named(name, index, [&world.identifier, &world.iid]);
            let unknown = || unknown("world", name, self.worlds.iter().map(|world| &world.identifier));
            self.worlds.iter().enumerate().position(is_named).ok_or_else(unknown)
        };
        let worlds = world.map(find_world).transpose()?.map_or(0..self.worlds.len(), |index| index..index + 1);
        if level == "*" {
            return Ok((worlds.start, None));
        }
        let all =
            || worlds.clone().flat_map(|world| self.worlds[world].levels.iter().enumerate().map(move |it| (world, it)));
        let found = all().enumerate().find(|(index, (_, (_, it)))| is_named(level, *index, [&it.identifier, &it.iid]));
        let (_, (world, (index, _))) =
            found.ok_or_else(|| unknown("level", level, all().map(|(_, (_, level))| &level.identifier)))?;
        Ok((world, Some(index)))
    }
}

fn is_named(name: &str, index: usize, names: [&String; 2]) -> bool {
    name.parse() == Ok(index) || (!name.is_empty() && names.iter().any(|&own| own == name))
}

fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a String>) -> sente_kernel::Error {
    let known: Vec<_> = known.take(20).map(|name| format!("{name:.60}")).collect();
    error!(UnknownName, "there is no {what} '{name:.80}' among [{}]", known.join(", "))
}

impl Level {
    pub fn world_px(&self) -> IVec2 {
        IVec2::new(self.world_x, self.world_y)
    }

    pub fn size_px(&self) -> UVec2 {
        UVec2::new(self.px_wid, self.px_hei)
    }
}

impl World {
    /// `LevelInfo` in `script/types/tilemap.d.ts`, for each level.
    pub fn describe(&self) -> Vec<Json> {
        let names: rustc_hash::FxHashMap<_, _> =
            self.levels.iter().map(|level| (&level.iid, &level.identifier)).collect();
        let describe = |level: &Level| {
            let neighbours =
                level.neighbours.iter().map(|next| json!({ "name": names.get(&next.level_iid), "side": next.dir }));
            json!({
                "name": level.identifier, "iid": level.iid, "world": self.identifier,
                "x": level.world_x, "y": level.world_y, "w": level.px_wid, "h": level.px_hei,
                "depth": level.world_depth, "background": level.background_color,
                "neighbours": neighbours.collect::<Json>(),
                "properties": fields(&level.field_instances),
            })
        };
        self.levels.iter().map(describe).collect()
    }
}
