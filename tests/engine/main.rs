//! Tests through `$` and the command line. They share one binary, because each binary is a slow link.

mod harness;
mod lights;
mod looks;
mod nodes;
mod particles;
mod tilemaps;
mod selectors;
mod transforms;
mod events;
mod time;
mod tweens;
mod input;
mod camera;
mod random;
mod pool;
mod errors;
mod cli;
