//! The passes of a frame, in their order: for each view the lighting, the world and the overlay, and after the last
//! the screen effects, the UI and the transition. The UI nodes of earlier views wait for that on a clear canvas.

use sente_kernel::{Color, Core, UVec2};

use super::bindings::Bindings;
use super::canvases::{Canvas, Canvases, Paper, Role, confine};
use super::device::Gpu;
use super::documents::DocumentPass;
use super::pipelines::{Key, Pipelines};
use super::plan::{Earlier, Placed, Plan};
use super::stopwatch::{Stopwatch, Timed};
use crate::Stage;
use crate::batching::Pass;
use crate::lights::LightPass;

/// The commands of one view, as they are recorded.
pub(super) struct Recording<'a> {
    pub gpu: &'a Gpu,
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub stopwatch: Option<&'a Stopwatch>,
    pub pipelines: &'a mut Pipelines,
    pub canvases: &'a mut Canvases,
    pub bindings: &'a Bindings,
    pub light_pass: &'a mut LightPass,
    /// None while no document shows anything.
    pub document_pass: Option<&'a DocumentPass>,
    /// The quads, and then the lights.
    pub stream: &'a wgpu::Buffer,
    pub plan: &'a Plan,
    pub earlier: &'a mut Earlier,
    pub placed: &'a [Placed],
    pub stage: &'a Stage,
    pub core: &'a Core,
}

impl Recording<'_> {
    /// Gives the picture for the render target, if one is bound.
    pub fn record(&mut self) -> Option<Canvas> {
        let is_last_view = self.plan.is_last_view;
        self.lighting();
        self.mark(Timed::Lighting);
        self.world();
        self.mark(Timed::World);
        self.quads(Pass::Overlay);
        self.mark(Timed::Overlay);
        let kept = is_last_view.then(|| self.post()).flatten();
        self.mark(Timed::Post);
        if is_last_view {
            self.interface();
        } else {
            self.put_interface_by();
        }
        self.mark(Timed::Ui);
        kept
    }

    fn mark(&mut self, ended: Timed) {
        self.stopwatch.inspect(|stopwatch| stopwatch.mark(self.encoder, Some(ended)));
    }

    fn lighting(&mut self) {
        let quad_bytes = self.stage.draw_list.n_quads() as usize * size_of::<crate::Instance>();
        let (link, uploaded) = ((self.gpu, self.bindings), (self.stream, quad_bytes as u64));
        self.light_pass.turn_to(&self.core.camera);
        self.light_pass.render(
            link,
            self.encoder,
            &self.stage.lights,
            uploaded,
            &self.plan.view,
            self.plan.area.size(),
        );
    }

    fn world(&mut self) {
        let (camera, plan) = (&self.core.camera, self.plan);
        let clear_color = if camera.is_plain() { self.stage.settings.clear_color } else { Color::hex(0) };
        let [r, g, b, _] = clear_color.to_unit().map(f64::from);
        let clear = (camera.drawing == 0).then_some(wgpu::Color { r, g, b, a: 1.0 });
        let mut pass = plan.paper(Pass::World).begin(self.encoder, "world", clear).forget_lifetime();
        let (draws, first_self_lit) = (self.stage.draw_list.draws_of(Pass::World), self.stage.first_self_lit_draw());
        self.draw(&mut pass, draws.start..first_self_lit, false);
        confine(&mut pass, plan.area, plan.lit_area);
        self.light_pass.composite(&mut pass, &self.stage.lights);
        pass.set_bind_group(1, self.light_pass.group(), &[]);
        self.draw(&mut pass, first_self_lit..draws.end, true);
    }

    fn post(&mut self) -> Option<Canvas> {
        let (plan, table) = (self.plan, &self.stage.table);
        let world = plan.world.clone()?;
        self.run_effects(&table.before_ui, world.clone(), plan.paper(Pass::Ui), table.blooms);
        let kept = self.canvases.get(self.gpu, Role::Kept, self.stage.post.render_target?.1);
        self.run_effects(&[], world, &kept.paper, false);
        Some(kept)
    }

    fn put_interface_by(&mut self) {
        let (plan, list) = (self.plan, &self.stage.draw_list);
        let draws_on = |pass| list.draws_of(Pass::Ui).filter(move |&index| plan.pass_under(&list.draws[index]) == pass);
        self.earlier.views.push(plan.view);
        self.quads_on(plan.paper(Pass::Overlay), None, draws_on(Pass::Overlay));
        if draws_on(Pass::Ui).next().is_some() {
            let texture = plan.paper(Pass::Ui).view.texture();
            let canvas = self.canvases.get(self.gpu, Role::Waiting, UVec2::new(texture.width(), texture.height()));
            let clear = self.earlier.ui.replace(canvas.clone()).is_none().then_some(wgpu::Color::TRANSPARENT);
            self.quads_on(&canvas.paper, clear, draws_on(Pass::Ui));
        }
    }

    fn interface(&mut self) {
        let plan = self.plan;
        if let Some(canvas) = &self.earlier.ui {
            let mut pass = plan.paper(Pass::Ui).begin(self.encoder, "earlier views' UI", None);
            pass.set_pipeline(&self.pipelines.get(self.gpu, &self.stage.shaders, Key::LayOver));
            self.bindings.set(&mut pass, 0);
            (1..=2).for_each(|index| pass.set_bind_group(index, &canvas.as_input, &[]));
            pass.draw(0..3, 0..1);
        }
        self.quads(Pass::Ui);
        self.document_pass.inspect(|pass| pass.draw(self.encoder, plan.paper(Pass::Ui), &self.stage.documents));
        if let Some(ui) = plan.ui.clone() {
            self.run_effects(&self.stage.table.after_ui, ui, &plan.target, false);
        }
        self.quads(Pass::Transition);
    }

    fn quads(&mut self, which: Pass) {
        self.quads_on(self.plan.paper(which), None, self.stage.draw_list.draws_of(which));
    }

    /// A render pass of its own, unless it would be empty.
    fn quads_on(&mut self, paper: &Paper, clear: Option<wgpu::Color>, draws: impl Iterator<Item = usize>) {
        let mut draws = draws.peekable();
        if draws.peek().is_some() {
            let mut pass = paper.begin(self.encoder, "quads", clear).forget_lifetime();
            self.draw(&mut pass, draws, false);
        }
    }

    fn draw(&mut self, pass: &mut wgpu::RenderPass, draws: impl Iterator<Item = usize>, is_self_lit: bool) {
        let (list, mut last) = (&self.stage.draw_list, None);

        pass.set_vertex_buffer(0, self.stream.slice(..));
        for index in draws {
            let is_lit = is_self_lit && !self.stage.is_unlit(index);
            let (draw, placed) = (&list.draws[index], self.placed[index]);
            let key = Key::Quads { shader: draw.shader, multiplies: draw.multiplies, is_lit };
            let (last_key, last_placed) = last.replace((key, placed)).unzip();
            if last_key != Some(key) {
                pass.set_pipeline(&self.pipelines.get(self.gpu, &self.stage.shaders, key));
            }
            if last_placed != Some(placed) {
                confine(pass, placed.viewport, placed.scissor);
                self.bindings.set(pass, placed.slot);
            }
            pass.draw(0..4, draw.quads.clone());
        }
    }
}
