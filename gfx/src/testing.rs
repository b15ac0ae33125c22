//! A small world that draws itself, for the tests of this crate. Pictures need a GPU or Mesa's lavapipe.

use glam::{UVec2, Vec2};
use sente_assets::{Assets, Files, Image};
use sente_jobs::{Graph, Jobs, parts};
use sente_kernel::clock::TICK_S;
use sente_kernel::nodes::{Blueprint, Figure, Motion, Sprite, Stats};
use sente_kernel::tiles::Revision;
use sente_kernel::{Color, Core, Result, Row, Symbol};

use crate::{Backend, Drawn, Renderer, Stage, Target};

pub struct World {
    pub core: Core,
    pub stage: Stage,
    pub assets: Assets,
}

parts!(World { core: Core, stage: Stage, assets: Assets });

pub struct Scene {
    pub world: World,
    pub renderer: Renderer,
    pub jobs: Jobs,
    ticks: Graph<World>,
    frames: Graph<World>,
}

impl Scene {
    /// World pixels are the picture's pixels, on black.
    pub fn new(width: u32, height: u32) -> Self {
        Self::on(Backend::Auto, width, height)
    }

    pub fn on(backend: Backend, width: u32, height: u32) -> Self {
        let size = UVec2::new(width, height);
        let assets = Assets::new(Files::new(env!("CARGO_MANIFEST_DIR").as_ref(), None).unwrap());
        let mut world = World { core: Core::new(1, size.as_vec2()), stage: Stage::default(), assets };
        world.core.camera.set_center(size.as_vec2() * 0.5, Motion::Teleport);
        world.stage.settings.clear_color = Color::hex(0);
        let (mut ticks, mut frames) = (Graph::new(), Graph::new());
        crate::add_tick_jobs(&mut ticks);
        crate::add_frame_jobs(&mut frames);
        let renderer = Renderer::new(backend, Target::Offscreen(size)).unwrap();
        Self { world, renderer, jobs: Jobs::serial(), ticks, frames }
    }

    pub fn spawn(&mut self, figure: Figure, pos: [f32; 2], size: [f32; 2], color: Color) -> Row {
        let nodes = &mut self.world.core.nodes;
        let blueprint = Blueprint { tag: Symbol::default(), figure, size: size.into(), color, stats: Stats::default() };
        let row = nodes.spawn(&blueprint).unwrap();
        nodes.set_pos(row, Vec2::from(pos), Motion::Teleport);
        row
    }

    pub fn image(&mut self, width: u32, height: u32, color_at: impl Fn(u32, u32) -> Color) -> Sprite {
        let rgba = (0..width * height).flat_map(|at| color_at(at % width, at / width).0).collect();
        let images = &mut self.world.assets.images;
        let id = images.add("test", Image { width, height, rgba, revision: Revision::default() });
        images.sprite(id)
    }

    /// Lets time pass, calling `on_tick` for each tick in it. Draws nothing.
    pub fn advance(&mut self, dt_s: f64, mut on_tick: impl FnMut(&mut Core)) {
        self.world.core.clock.begin_frame(dt_s);
        while self.world.core.clock.next_step().is_some() {
            let core = &mut self.world.core;
            core.nodes.transforms.remember_poses();
            core.camera.remember();
            on_tick(core);
            core.nodes.transforms.propagate(&core.nodes.tree, &self.jobs);
            core.camera.step(&core.nodes, &core.clock);
            self.ticks.run(&self.jobs, &mut self.world);
        }
    }

    pub fn tick(&mut self, n_ticks: u32) {
        (0..n_ticks).for_each(|_| self.advance(TICK_S, |_| {}));
    }

    pub fn draw(&mut self) -> Result<Drawn> {
        let nodes = &mut self.world.core.nodes;
        nodes.transforms.propagate(&nodes.tree, &self.jobs);
        self.world.stage.target_px = Some(self.renderer.size_px());
        self.frames.run(&self.jobs, &mut self.world);
        let World { core, stage, assets } = &mut self.world;
        let drawn = self.renderer.draw(stage, core, assets, &self.jobs)?;
        self.renderer.faults.pop().map_or(Ok(drawn), |(_, fault)| Err(fault))
    }

    /// Those of the last frame, in drawing order.
    pub fn quads(&self) -> Vec<crate::Instance> {
        let (stage, mut quads) = (&self.world.stage, Vec::new());
        stage
            .draw_list
            .pieces
            .iter()
            .for_each(|piece| stage.sources().read(piece, |some| quads.extend_from_slice(some)));
        quads
    }

    /// Draws a frame.
    pub fn picture(&mut self) -> Picture {
        self.draw().unwrap();
        let (size, rgba) = self.renderer.screenshot(&self.world.stage, &self.world.core, &self.jobs).unwrap();
        Picture { size, pixels: bytemuck::cast_slice(&rgba).to_vec() }
    }
}

#[derive(PartialEq)]
pub struct Picture {
    pub size: UVec2,
    pub pixels: Vec<Color>,
}

impl Picture {
    pub fn at(&self, x: u32, y: u32) -> Color {
        self.pixels[(y * self.size.x + x) as usize]
    }

    /// The first and last pixel of the box around all that is not black.
    pub fn ink_bounds(&self) -> [UVec2; 2] {
        let inked = (0..).zip(&self.pixels).filter(|(_, color)| **color != Color::hex(0));
        let places = inked.map(|(at, _)| UVec2::new(at % self.size.x, at / self.size.x));
        places.fold([UVec2::MAX, UVec2::ZERO], |[min, max], at| [min.min(at), max.max(at)])
    }

    /// Allows for rounding.
    #[track_caller]
    pub fn assert_near(&self, x: u32, y: u32, rgb: u32) {
        let (found, wanted) = (self.at(x, y), Color::hex(rgb));
        assert!(found.0.iter().zip(wanted.0).all(|(a, b)| a.abs_diff(b) <= 2), "({x}, {y}) is {found}, not {wanted}");
    }
}
