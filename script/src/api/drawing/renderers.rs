//! Nodes that script draws, and the end of a frame's immediate drawing.

use sente_gfx::Pen;
use sente_kernel::camera::View;
use sente_kernel::{Aabb, NodeId, Row, Vec2};

use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, Moment, Selection, text};

/// A renderer may draw outside its node's box, so nodes this near the view count as in it.
const MARGIN_PX: f32 = 256.0;

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.at(Moment::BeforeDrawing, finish_frame);
    api.internal(&[("setRenderer", set_renderer), ("drawnPoint", drawn_point)])
}

fn set_renderer(host: &mut Host, call: &Call) -> Result {
    let (tag, renderers) = (text(&call[0], "the tag")?, &mut host.registry.renderers);
    renderers.retain(|(other, _)| **other != *tag);
    renderers.extend(call[1].is_function().then(|| ((*tag).into(), call[1].clone())));
    Ok(Value::UNDEFINED)
}

fn settle(host: &mut Host) {
    let nodes = &mut host.world.core.nodes;
    nodes.transforms.propagate(&nodes.tree, &host.jobs);
}

fn view_at(host: &Host, index: usize) -> Option<View> {
    let (camera, clock) = (&host.world.core.camera, &host.world.core.clock);
    let view = camera.rigs().get(index)?.blended_view(clock);
    Some(View { center: view.center + camera.shake_px(&camera.rigs()[index], clock) / view.zoom, ..view })
}

/// Where this frame shows a target in the main view, and the zoom.
fn drawn_point(host: &mut Host, call: &Call) -> Result {
    let point = if call[0].is_object() && Selection::of(&call[0]).is_none() {
        host.point(&call[0])?
    } else {
        let row = host.target_row(&call[0])?;
        settle(host);
        host.world.core.nodes.transforms.drawn_pos(row, host.world.core.clock.tick_blend())
    };
    let view = view_at(host, 0).expect("there is always a main view");
    Value::array(view.to_screen(point).extend(view.zoom).to_array().map(|value| Ok(value.into())))
}

fn finish_frame(host: &mut Host) -> Result<()> {
    host.world.stage.settings.sketched_rows.clear();
    let mut result = Ok(());
    let mut index = 0;
    // A renderer may add or remove others.
    while let Some((tag, renderer)) = host.registry.renderers.get(index).cloned() {
        result = result.and(host.with_matches(&tag, |host, nodes| draw_nodes(host, nodes, &renderer)));
        index += 1;
    }
    host.world.stage.sketches.turn_page();
    result
}

fn draw_nodes(host: &mut Host, nodes: &[NodeId], renderer: &Value) -> Result<()> {
    let n_rows = host.world.core.nodes.slots.n_rows();
    host.world.stage.settings.sketched_rows.resize(n_rows, false);
    for index in 0..host.world.core.camera.rigs().len() {
        let Some(view) = view_at(host, index) else { break };
        let camera = Value::object([
            (atom!("x"), view.center.x.into()),
            (atom!("y"), view.center.y.into()),
            (atom!("zoom"), view.zoom.into()),
            (atom!("w"), view.size_px.x.into()),
            (atom!("h"), view.size_px.y.into()),
        ])?;
        for &id in nodes {
            let Some(row) = host.world.core.nodes.slots.live_row(id) else { continue };
            host.world.stage.settings.sketched_rows[row.index()] = true;
            if let Some(rect) = rect_in(host, &view, row) {
                let args = [host.raw_node(id)?, Value::rect(rect)?, camera.clone()];
                host.world.stage.sketches.next.pen = Pen { clip: None, node: Some((index as u8, row)) };
                host.run(renderer, &Value::UNDEFINED, &args);
            }
        }
    }
    Ok(())
}

/// The node's box on the screen, were it not turned. None if it is hidden or far out of view.
fn rect_in(host: &mut Host, view: &View, row: Row) -> Option<Aabb> {
    settle(host);
    let (nodes, blend) = (&host.world.core.nodes, host.world.core.clock.tick_blend());
    let size = nodes.size[row] * nodes.transforms.scale(row);
    let to_center = nodes.transforms.drawn_rotation(row, blend).apply((0.5 - nodes.looks.pivot[row]) * size);
    let center = view.to_screen(nodes.transforms.drawn_pos(row, blend) + to_center);
    let rect = Aabb::around(center, size.abs() * view.zoom * 0.5);
    let is_near = !host.world.stage.settings.culls || rect.grown(Vec2::splat(MARGIN_PX)).overlaps(&view.area_px());
    (is_near && nodes.looks.drawn_alpha(row) > 0.0).then_some(rect)
}
