//! All of a game's native state.

use sente_animation::Tweens;
use sente_assets::Assets;
use sente_gfx::Stage;
use sente_kernel::events::Callback;
use sente_kernel::nodes::Slots;
use sente_kernel::{Core, Row};
use sente_physics::Physics;
use serde::{Deserialize, Serialize};

pub struct World {
    pub core: Core,
    pub tweens: Tweens,
    pub physics: Physics,
    pub stage: Stage,
    pub assets: Assets,
}

sente_jobs::parts!(World { core: Core, tweens: Tweens, physics: Physics, stage: Stage, assets: Assets });

/// What [`World::state`] reads back as.
#[derive(Deserialize)]
pub struct State(Core, Tweens, Physics, Stage);

impl State {
    /// Whether the node in a row of the running world is in this state too.
    pub(crate) fn holds(&self, running: &Slots, row: Row) -> bool {
        let slots = &self.0.nodes.slots;
        slots.row(running.id(row)).is_some_and(|row| slots.uid(row) == running.uid(row))
    }
}

impl World {
    pub fn new(core: Core, assets: Assets) -> Self {
        Self { core, tweens: Tweens::default(), physics: Physics::default(), stage: Stage::default(), assets }
    }

    /// The gameplay state, for snapshots and hashes.
    pub fn state(&self) -> impl Serialize {
        (&self.core, &self.tweens, &self.physics, &self.stage)
    }

    /// Input and the frame count belong to the running program, and stay as they are.
    pub(crate) fn restore(
        &mut self,
        State(mut core, mut tweens, physics, stage): State,
        mut release: impl FnMut(Callback),
    ) {
        core.timers.take_callbacks_from(&self.core.timers, &mut release);
        tweens.take_listeners_from(&self.tweens, &mut release);
        std::mem::swap(&mut core.input, &mut self.core.input);
        core.clock.resume_from(&self.core.clock);
        core.nodes.rebuild_indexes();
        (self.core, self.tweens, self.physics) = (core, tweens, physics);
        self.stage.restore_from(stage);
    }

    /// Drops what the other stores keep for a row that is being freed or reset.
    pub(crate) fn forget(&mut self, row: Row) {
        self.tweens.remove_node(row);
        self.stage.remove_node(row);
        self.core.tilemaps.remove(row);
    }
}
