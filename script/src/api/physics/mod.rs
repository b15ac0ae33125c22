//! Bodies, queries, controls, contacts and zones.

mod area_options;
mod areas;
mod bodies;
mod contacts;
mod controls;
mod joints;
mod motion;
mod queries;
mod senses;
mod steering;
mod zone_rules;
mod zones;

use sente_kernel::nodes::{Figure, Stats};
use sente_kernel::{Color, Row, Vec2};
use sente_physics::{BodyKind, Collider, Gravity};

pub(super) use self::controls::controls_from;
use crate::bridge::{Call, Result, Value};
use crate::host::{Api, Host, Tag};

pub(super) fn install(api: &mut Api) -> Result<()> {
    let stats = |hp, speed, team| Stats { hp, max_hp: hp, speed, team, ..Stats::default() };
    let create = Some(make_walker as _);
    for (name, stats) in
        [("player", stats(100.0, 250.0, 0.0)), ("enemy", stats(30.0, 90.0, 2.0)), ("npc", stats(40.0, 70.0, 3.0))]
    {
        api.tag(Tag { name, size: Vec2::new(28.0, 40.0), stats, create, ..Tag::PLAIN });
    }
    let color = |text| Color::parse(text).expect("a well-formed colour");
    let (shot, zone) = (Vec2::splat(6.0), Vec2::splat(100.0));
    api.tag(Tag { name: "bullet", size: shot, stats: stats(1.0, 0.0, 0.0), create: Some(make_bullet), ..Tag::PLAIN });
    api.tag(Tag { name: "wall", color: color("#555555"), create: Some(make_wall), ..Tag::PLAIN });
    api.tag(Tag {
        name: "trigger",
        size: zone,
        color: color("#00ff0033"),
        create: Some(zones::make_zone),
        ..Tag::PLAIN
    });
    api.tag(Tag { name: "area", size: zone, figure: Figure::Nothing, ..Tag::PLAIN });

    api.functions(
        "world",
        &[
            ("gravity", gravity),
            ("pause", |host, call| pause_gravity(host, call, true)),
            ("resume", |host, call| pause_gravity(host, call, false)),
            ("isPaused", |host, _| Ok(host.world.physics.gravity().is_paused.into())),
            ("freeze", freeze),
            ("thaw", thaw),
        ],
    )?;
    bodies::install(api)?;
    motion::install(api)?;
    joints::install(api)?;
    senses::install(api)?;
    queries::install(api)?;
    controls::install(api)?;
    contacts::install(api);
    areas::install(api)?;
    zones::install(api)?;
    zone_rules::install(api)?;
    api.script("triggers.js", include_str!("../../../js/triggers.js"));
    api.script("physics.js", include_str!("../../../js/physics.js"));
    api.script("physics-layers.js", include_str!("../../../js/physics-layers.js"));
    Ok(())
}

impl Host {
    /// Changes a node's collider, which is made if need be. A node that has left the game gets none.
    fn edit_collider(&mut self, row: Row, edit: impl FnOnce(&mut Collider)) -> Result<()> {
        if self.world.core.nodes.slots.is_live(row) {
            self.world.physics.edit_body(&mut self.world.core.nodes, row, edit)?;
        }
        Ok(())
    }

    fn set_body(&mut self, row: Row, kind: Option<BodyKind>) -> Result<()> {
        if self.world.core.nodes.slots.is_live(row) {
            self.world.physics.set_body(&mut self.world.core.nodes, row, kind)?;
        }
        Ok(())
    }
}

fn make_walker(host: &mut Host, row: Row, _: &Value) -> Result<()> {
    host.set_body(row, Some(BodyKind::Dynamic))
}

fn make_wall(host: &mut Host, row: Row, _: &Value) -> Result<()> {
    host.set_body(row, Some(BodyKind::Static))
}

fn make_bullet(host: &mut Host, row: Row, _: &Value) -> Result<()> {
    host.set_body(row, Some(BodyKind::Dynamic))?;
    host.edit_collider(row, |body| (body.is_bullet, body.is_weightless) = (true, true))
}

fn gravity(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return Value::point(host.world.physics.gravity().px_s2);
    }
    let px_s2 = host.xy(call)?;
    host.world.physics.set_gravity(Gravity { px_s2, ..host.world.physics.gravity() });
    call.chain()
}

fn pause_gravity(host: &mut Host, call: &Call, is_paused: bool) -> Result {
    host.world.physics.set_gravity(Gravity { is_paused, ..host.world.physics.gravity() });
    call.chain()
}

fn freeze(host: &mut Host, call: &Call) -> Result {
    let rows: Vec<Row> = host.world.physics.colliders.iter().map(|(row, _)| row).collect();
    rows.into_iter().for_each(|row| host.world.physics.freeze(&mut host.world.core.nodes, &host.jobs, row));
    call.chain()
}

fn thaw(host: &mut Host, call: &Call) -> Result {
    host.world.physics.colliders.wake_all();
    call.chain()
}
