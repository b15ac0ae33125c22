//! Where each draw call of a view goes: on which texture, and on which of its pixels.

use glam::{UVec2, Vec2};
use sente_kernel::camera::View;
use sente_kernel::{Aabb, Core};
use smallvec::SmallVec;

use super::bindings::Bindings;
use super::canvases::{Canvas, Canvases, Paper, Role};
use super::device::Gpu;
use crate::Stage;
use crate::batching::{Draw, DrawList, Pass, Space};
use crate::fit::{Area, Fit};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Placed {
    pub slot: u32,
    pub viewport: Area,
    pub scissor: Area,
}

/// What the views of a frame leave for its last.
#[derive(Default)]
pub(super) struct Earlier {
    pub views: Vec<View>,
    /// Their UI nodes, if they had any.
    pub ui: Option<Canvas>,
}

pub(super) struct Plan {
    pub view: View,
    pub target: Paper,
    /// What the world and the overlay are drawn on. None where they can go straight to the target.
    pub world: Option<Canvas>,
    /// The same for the UI, which needs one only if effects follow it.
    pub ui: Option<Canvas>,
    /// Of the view, on the paper of the world.
    pub area: Area,
    /// The part of that which a letterbox leaves.
    pub lit_area: Area,
    pub is_last_view: bool,
    /// For screen effects: the slot that gives each view's places in the world, and the view's part of the screen.
    pub screen_slots: SmallVec<[(u32, Aabb); 4]>,
}

impl Plan {
    pub fn new(gpu: &Gpu, canvases: &mut Canvases, target: &wgpu::TextureView, stage: &Stage, core: &Core) -> Self {
        let target_px = UVec2::new(target.texture().width(), target.texture().height());
        let (Fit { area, picture_px }, table) = (stage.fit(target_px), &stage.table);
        let is_direct = table.before_ui.is_empty() && table.after_ui.is_empty() && stage.post.render_target.is_none();
        let is_direct = is_direct && area == Area::whole(target_px) && picture_px == target_px;
        let world = (!is_direct).then(|| canvases.get(gpu, Role::World, picture_px));
        let ui = (!table.after_ui.is_empty()).then(|| canvases.get(gpu, Role::Ui, area.size()));

        let (view, picture, screen_px) = (stage.settings.view(core), Area::whole(picture_px), core.camera.size_px);
        let view_area = view_area(&view, picture, screen_px);
        let mask = core.camera.drawn_rig().mask().map(|mask| picture.under(view.box_on_screen(mask), screen_px));
        let (target, lit_area) = (Paper { view: target.clone(), area }, mask.unwrap_or(view_area).inside(view_area));
        let is_last_view = core.camera.drawing + 1 >= core.camera.rigs().len();
        Self { view, target, world, ui, area: view_area, lit_area, is_last_view, screen_slots: SmallVec::new() }
    }

    /// The pass on whose paper a draw goes. What multiplies needs the picture under it, so it cannot wait.
    pub fn pass_under(&self, draw: &Draw) -> Pass {
        if draw.pass == Pass::Ui && draw.multiplies && !self.is_last_view { Pass::Overlay } else { draw.pass }
    }

    pub fn paper(&self, pass: Pass) -> &Paper {
        let canvas = match pass {
            Pass::World | Pass::Overlay => &self.world,
            Pass::Ui => &self.ui,
            Pass::Transition => &None,
        };
        canvas.as_ref().map_or(&self.target, |canvas| &canvas.paper)
    }

    /// Fills the slots, and `placed` with an entry for each draw.
    pub fn place(
        &mut self,
        bindings: &mut Bindings,
        placed: &mut Vec<Placed>,
        stage: &Stage,
        screen_px: Vec2,
        earlier: &Earlier,
    ) {
        let (list, settings, screen) = (&stage.draw_list, &stage.settings, Aabb::spanning(Vec2::ZERO, screen_px));
        bindings.clear();
        placed.clear();
        for view in earlier.views.iter().chain([&self.view]) {
            let space = Space::new(view, view.to_world(screen_px * 0.5), Vec2::ONE);
            self.screen_slots.push((bindings.place(space, screen, self.target.area, settings, true), view.area_px()));
        }
        let (mut last, mut slot) = (None, 0);
        for draw in &list.draws {
            let pass = self.pass_under(draw);
            let (paper, is_on_screen) = (self.paper(pass).area, DrawList::SCREEN.contains(&draw.space));
            let viewport = if is_on_screen { paper } else { view_area(&self.view, paper, screen_px) };
            if last.replace((pass, draw.space)) != Some((pass, draw.space)) {
                let shown = if is_on_screen { screen } else { self.view.area_px() };
                let is_rigid = draw.space > DrawList::SCREEN[0];
                slot = bindings.place(list.spaces[draw.space], shown, viewport, settings, is_rigid);
            }
            let open = if draw.pass == Pass::World { self.lit_area } else { viewport };
            let scissor = draw.clip.map_or(open, |clip| paper.under(clip, screen_px).inside(open));
            placed.push(Placed { slot, viewport, scissor });
        }
    }
}

/// At least one pixel.
fn view_area(view: &View, paper: Area, screen_px: Vec2) -> Area {
    let Area { corner, end } = paper.under(view.area_px(), screen_px);
    let corner = corner.min(paper.end - 1);
    Area { corner, end: end.max(corner + 1) }
}
