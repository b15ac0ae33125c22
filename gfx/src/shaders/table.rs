//! The shading table: a row for each use of a shader in this frame, which the GPU gets as a texture. A quad names its
//! row, so nodes that share a shader share a draw call whatever their parameters.

use glam::Vec2;
use sente_kernel::camera::View;
use sente_kernel::clock::{Clock, TICK_S};
use sente_kernel::{Color, Core};

use super::{MAX_PARAM_VALUES, ShaderId, Shaders, Shading};
use crate::instance::{SHADING_SHIFT, blend_bits, paint};
use crate::{Accents, Instance, Post};

/// `pixel.wgsl` has the same value.
pub(crate) const TEXELS_PER_ROW: usize = 1 + MAX_PARAM_VALUES / 4;
/// Time starts again after this long, before an `f32` gets too coarse for it.
const TIME_WRAP_S: f64 = 3600.0;

/// One run of a shader over the screen.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub shader: ShaderId,
    pub row: u32,
}

#[derive(Default)]
pub(crate) struct Table {
    /// Row 0 stands for no shader, and is the plain copy of the screen. Those of the nodes follow, in their order.
    pub rows: Vec<[[u32; 4]; TEXELS_PER_ROW]>,
    shaders: Vec<ShaderId>,
    pub fog: Option<Instance>,
    pub before_ui: Vec<Step>,
    pub after_ui: Vec<Step>,
    /// Whether the grading, which is the last step before the UI, needs the bloom.
    pub blooms: bool,
}

impl Table {
    pub const COPY: Step = Step { shader: ShaderId::COPY, row: 0 };

    #[inline]
    pub fn shader_of(&self, row: u32) -> Option<ShaderId> {
        if row == 0 { None } else { self.shaders.get(row as usize).copied() }
    }

    pub fn fill(&mut self, shaders: &Shaders, accents: &Accents, post: &Post, core: &Core, view: &View) {
        let clock = &core.clock;
        self.rows.clear();
        self.shaders.clear();
        self.before_ui.clear();
        self.after_ui.clear();
        self.add(&shaders.shading(ShaderId::COPY), clock);
        for mut shading in accents.shadings.values().iter().copied() {
            if shading.shader == ShaderId::FLASH {
                let amount = shading.value_mut(shaders.params_of(ShaderId::FLASH), "amount");
                amount.into_iter().for_each(|(_, amount)| amount[0] *= 1.0 - core.camera.flash_damping);
            }
            self.add(&shading, clock);
        }
        self.fog = post.fog.map(|fog| {
            let quad =
                Instance::rectangle(view.center, view.bounds().size() + Vec2::splat(4.0 / view.zoom), Color::WHITE);
            Instance { surface: self.add(&fog, clock).row << SHADING_SHIFT, ..quad }
        });

        self.blooms = false;
        if post.render_target.is_some() {
            return;
        }
        for effect in &post.effects {
            let step = self.add(&effect.shading, clock);
            if effect.covers_ui { &mut self.after_ui } else { &mut self.before_ui }.push(step);
        }
        if let Some(mut grading) = post.grading.as_ref().map(|grading| grading.now(clock)) {
            let step = self.add(&grading, clock);
            self.before_ui.push(step);
            self.blooms =
                grading.value_mut(shaders.params_of(step.shader), "glow").is_some_and(|(_, glow)| glow[0] > 0.0);
        }
    }

    fn add(&mut self, shading: &Shading, clock: &Clock) -> Step {
        let game_s = clock.game_s() - f64::from(1.0 - clock.tick_blend()) * TICK_S;
        let time_s = (if shading.is_real_time { clock.frame.real_s } else { game_s.max(0.0) } % TIME_WRAP_S) as f32;
        let image = shading.image.map_or(u32::MAX, |image| image.0);
        let mut row =
            [[time_s.to_bits(), image, blend_bits(shading.blend) >> paint::BLEND_SHIFT, shading.opacity.to_bits()];
                TEXELS_PER_ROW];
        row[1..].copy_from_slice(bytemuck::cast_slice(&shading.values));
        self.rows.push(row);
        self.shaders.push(shading.shader);
        Step { shader: shading.shader, row: self.rows.len() as u32 - 1 }
    }
}
