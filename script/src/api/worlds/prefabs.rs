//! What `prefab-data.js` cannot read through attributes, and attributes for what only methods could set.

use sente_kernel::nodes::{Cut, Figure};
use sente_kernel::{Row, Store, Symbol, Vec2};
use sente_physics::Shape;
use smallvec::SmallVec;

use crate::api::drawing::shader_arguments;
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, text};

/// Options that became native state, as the game gave them.
#[derive(Default)]
struct Recipes {
    attributes: Store<SmallVec<[(&'static str, Value); 2]>>,
    /// As each was first made.
    areas: Store<SmallVec<[(Symbol, Value); 2]>>,
}

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.internal(&[
        ("hiddenState", hidden_state),
        ("isIdTaken", |host, call| {
            Ok(host.world.core.nodes.names.with_id(&text(&call[0], "the id")?).is_some().into())
        }),
        ("lastUid", |host, _| Ok(host.world.core.nodes.slots.last_uid().into())),
        ("pointOf", |host, call| Value::point(host.point(&call[0])?)),
    ])?;
    api.on_forget(|host, row| {
        let recipes = host.state::<Recipes>();
        recipes.attributes.remove(row);
        recipes.areas.remove(row);
    });
    api.script("prefab-data.js", include_str!("../../../js/prefab-data.js"));
    api.script("prefab-build.js", include_str!("../../../js/prefab-build.js"));
    api.script("prefab.js", include_str!("../../../js/prefab.js"));
    Ok(())
}

impl Host {
    /// Keeps an attribute's value for `.toData()`. `undefined` stands for true.
    pub(crate) fn remember(&mut self, row: Row, name: &'static str, value: &Value) {
        let recipe = self.state::<Recipes>().attributes.get_or_insert_with(row, SmallVec::new);
        recipe.retain(|(held, _)| *held != name);
        if value.is_truthy_or(true) {
            recipe.push((name, if value.is_undefined() { true.into() } else { value.clone() }));
        }
    }

    /// Call before an area is made or changed.
    pub(crate) fn remember_area(&mut self, row: Row, name: Symbol, options: &Value) {
        if self.world.physics.areas.find(row, name).is_none() {
            let areas = self.state::<Recipes>().areas.get_or_insert_with(row, SmallVec::new);
            areas.retain(|(held, _)| *held != name);
            areas.push((name, options.clone()));
        }
    }
}

fn pair(pair: Vec2) -> Result {
    Value::array(pair.to_array().map(|side| Ok(side.into())))
}

fn add_looks(host: &mut Host, row: Row, state: &Value) -> Result<()> {
    if let Some(arguments) = shader_arguments(host, row)? {
        state.define(atom!("shading"), arguments)?;
    }
    let (stage, style) = (&host.world.stage, host.world.stage.texts.style(row));
    if let Some(insets) = stage.accents.insets(row) {
        state.define(atom!("nineSlice"), Value::array(insets.0.map(pair))?)?;
    }
    if let Some(font) = style.font {
        state.define(atom!("font"), Value::string(stage.texts.fonts.name(font))?)?;
    }
    if style.line_pitch != sente_gfx::Style::default().line_pitch {
        state.define(atom!("lineHeight"), style.line_pitch.into())?;
    }
    Ok(())
}

/// An object with only what differs from a new node.
fn hidden_state(host: &mut Host, call: &Call) -> Result {
    let (row, state) = (host.target_row(&call[0])?, Value::object([])?);
    for (name, value) in host.state::<Recipes>().attributes.get(row).cloned().into_iter().flatten() {
        host.set_by(&state, Value::string(name)?, value)?;
    }
    add_looks(host, row, &state)?;
    let areas = Value::object([])?;
    for (name, options) in host.state::<Recipes>().areas.get(row).cloned().into_iter().flatten() {
        if host.world.physics.areas.find(row, name).is_some() {
            host.set_by(&areas, Value::string(host.world.core.nodes.names.symbols.name(name))?, options)?;
            state.define(atom!("areas"), areas.clone())?;
        }
    }
    let (nodes, images) = (&host.world.core.nodes, &host.world.assets.images);
    if let Some(Cut::Grid(grid)) = nodes.looks.sheets.get(row).map(|sheet| sheet.cut) {
        let [cols, rows, cw, ch] = [grid.n_columns, grid.n_rows, grid.frame_size[0], grid.frame_size[1]].map(u32::from);
        let src = (atom!("src"), Value::string(images.path(grid.image))?);
        let [cols, rows] = [(atom!("cols"), cols.into()), (atom!("rows"), rows.into())];
        state.define(
            atom!("sheet"),
            Value::object([src, cols, rows, (atom!("cw"), cw.into()), (atom!("ch"), ch.into())])?,
        )?;
    } else if let Some(sprite) = nodes.looks.sprite[row].filter(|&sprite| sprite != images.sprite(sprite.image))
        && !nodes.looks.shown.contains(row)
    {
        let sides = sprite.corner.into_iter().chain(sprite.size);
        state.define(atom!("region"), Value::array(sides.map(|px| Ok(u32::from(px).into())))?)?;
    }
    if nodes.looks.pivot[row] != Vec2::splat(0.5) && nodes.looks.figure[row] != Figure::Text {
        state.define(atom!("pivot"), pair(nodes.looks.pivot[row])?)?;
    }
    if host.world.stage.accents.plane(row).parallax.is_some_and(|parallax| parallax.is_own) {
        state.define(atom!("hasParallax"), true.into())?;
    }
    let Some(collider) = host.world.physics.colliders.get(row) else { return Ok(state) };
    if let Some(hitbox) = collider.hitbox {
        state.define(atom!("collision"), pair(hitbox)?)?;
    }
    if let Some(face) = collider.one_way {
        let angle = if face == Vec2::NEG_Y { true.into() } else { libm::atan2f(face.y, face.x).into() };
        state.define(atom!("oneWay"), angle)?;
    }
    match &collider.shape {
        Shape::Capsule { radius: Some(radius) } => state.define(atom!("outline"), (*radius).into())?,
        Shape::Polygon(points) => {
            let numbers = points.iter().flat_map(|point| point.to_array());
            state.define(atom!("outline"), Value::array(numbers.map(|px| Ok(px.into())))?)?;
        }
        _ => {}
    }
    Ok(state)
}
