//! All of a game's native state.

use sente_action::Action;
use sente_animation::{Clips, Machines, Tweens};
use sente_assets::Assets;
use sente_audio::Audio;
use sente_gfx::Stage;
use sente_kernel::events::Callback;
use sente_kernel::nodes::Slots;
use sente_kernel::{Core, Row};
use sente_physics::Physics;
use serde::{Deserialize, Serialize};

pub struct World {
    pub core: Core,
    pub tweens: Tweens,
    pub clips: Clips,
    pub machines: Machines,
    pub physics: Physics,
    pub action: Action,
    pub stage: Stage,
    pub assets: Assets,
    /// Not gameplay state.
    pub audio: Audio,
}

sente_jobs::parts!(World {
    core: Core,
    tweens: Tweens,
    clips: Clips,
    physics: Physics,
    action: Action,
    stage: Stage,
    assets: Assets
});

/// What [`World::state`] reads back as.
#[derive(Deserialize)]
pub struct State(Core, Tweens, Clips, Machines, Physics, Action, Stage);

impl State {
    /// Whether the node in a row of the running world is in this state too.
    pub(crate) fn holds(&self, running: &Slots, row: Row) -> bool {
        let slots = &self.0.nodes.slots;
        slots.row(running.id(row)).is_some_and(|row| slots.uid(row) == running.uid(row))
    }
}

impl World {
    pub fn new(core: Core, assets: Assets) -> Self {
        Self {
            core,
            tweens: Tweens::default(),
            clips: Clips::default(),
            machines: Machines::default(),
            physics: Physics::default(),
            action: Action::default(),
            stage: Stage::default(),
            audio: Audio::default(),
            assets,
        }
    }

    /// The gameplay state, for snapshots and hashes.
    pub fn state(&self) -> impl Serialize {
        (&self.core, &self.tweens, &self.clips, &self.machines, &self.physics, &self.action, &self.stage)
    }

    /// Input and the frame count belong to the running program, and stay as they are.
    pub(crate) fn restore(
        &mut self,
        State(mut core, mut tweens, clips, machines, physics, action, stage): State,
        mut release: impl FnMut(Callback),
    ) {
        for (restored, running) in core.all_timers().into_iter().zip(self.core.all_timers()) {
            restored.take_callbacks_from(running, &mut release);
        }
        tweens.take_listeners_from(&self.tweens, &mut release);
        std::mem::swap(&mut core.input, &mut self.core.input);
        std::mem::swap(&mut core.nodes.looks.frames, &mut self.core.nodes.looks.frames);
        core.camera.shake_damping = self.core.camera.shake_damping;
        core.camera.flash_damping = self.core.camera.flash_damping;
        core.clock.resume_from(&self.core.clock);
        core.nodes.rebuild_indexes();
        (self.core, self.tweens, self.physics) = (core, tweens, physics);
        self.action = action;
        (self.clips, self.machines) = (clips, machines);
        self.stage.restore_from(stage);
    }

    /// Drops what the other stores keep for a row that is being freed or reset.
    pub(crate) fn forget(&mut self, row: Row) {
        self.tweens.remove_node(row);
        self.clips.remove_node(&mut self.core.nodes, row);
        self.machines.remove_node(row);
        self.stage.remove_node(row);
        self.core.tilemaps.remove(row);
        self.core.activation.watches.remove(row);
    }
}
