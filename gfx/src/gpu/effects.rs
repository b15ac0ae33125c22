//! Runs shaders over the whole picture, one after another, and makes the bloom.

use glam::UVec2;
use smallvec::SmallVec;

use super::canvases::{Canvas, Paper, Role, confine};
use super::passes::Recording;
use super::pipelines::Key;
use crate::shaders::{ShaderId, Step, Table};

/// The bloom's levels halve until one is no higher than this, so it spreads as far at any resolution.
const SMALLEST_BLOOM_PX: u32 = 24;

impl Recording<'_> {
    /// No steps make a copy. With `blooms`, the last gets the bloom of its input.
    pub(super) fn run_effects(&mut self, steps: &[Step], mut input: Canvas, output: &Paper, blooms: bool) {
        let (&last, steps) = steps.split_last().unwrap_or((&Table::COPY, &[]));
        for (index, &step) in steps.iter().enumerate() {
            let spare = self.canvases.get(self.gpu, Role::Spare(index % 2), output.area.size());
            self.run_step(step, [&input; 2], &spare.paper);
            input = spare;
        }
        let bloom = blooms.then(|| self.bloom(last.row, &input));
        self.run_step(last, [&input, bloom.as_ref().unwrap_or(&input)], output);
    }

    fn bloom(&mut self, row: u32, input: &Canvas) -> Canvas {
        let mut levels = SmallVec::<[Canvas; 12]>::new();
        while levels.last().is_none_or(|level| level.paper.area.size().y > SMALLEST_BLOOM_PX) {
            let larger = levels.last().unwrap_or(input);
            let size_px = (larger.paper.area.size() / 2).max(UVec2::ONE);
            let level = self.canvases.get(self.gpu, Role::BloomDown(levels.len() as u32), size_px);
            let shader = if levels.is_empty() { ShaderId::BLOOM_BRIGHT } else { ShaderId::BLOOM_DOWN };
            self.run_step(Step { shader, row }, [larger; 2], &level.paper);
            levels.push(level);
        }
        let mut wide = levels.pop().expect("there is at least one level");
        while let Some(level) = levels.pop() {
            let mixed = self.canvases.get(self.gpu, Role::BloomUp(levels.len() as u32), level.paper.area.size());
            self.run_step(Step { shader: ShaderId::BLOOM_UP, row }, [&wide, &level], &mixed.paper);
            wide = mixed;
        }
        wide
    }

    fn run_step(&mut self, Step { shader, row }: Step, inputs: [&Canvas; 2], output: &Paper) {
        let key = Key::Screen { shader, format: output.view.texture().format() };
        let pipeline = self.pipelines.get(self.gpu, &self.stage.shaders, key);
        let mut pass = output.begin(self.encoder, "screen effect", Some(wgpu::Color::BLACK));
        confine(&mut pass, output.area, output.area);
        pass.set_pipeline(&pipeline);

        (1..).zip(inputs).for_each(|(index, input)| pass.set_bind_group(index, &input.as_input, &[]));
        // The first run covers the screen, and each further view is then drawn again with its own places.
        let n_runs = if shader.is_private() { 1 } else { self.plan.screen_slots.len() };
        for (index, &(slot, part)) in self.plan.screen_slots[..n_runs].iter().enumerate() {
            if index > 0 {
                confine(&mut pass, output.area, output.area.under(part, self.core.camera.size_px));
            }
            self.bindings.set(&mut pass, slot);
            pass.draw(0..3, row..row + 1);
        }
    }
}
