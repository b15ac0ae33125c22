//! Tests through `$` and the command line. They share one binary, because each binary is a slow link.

mod camera;
mod cli;
mod combat;
mod demo;
mod determinism;
mod errors;
mod events;
mod harness;
mod input;
mod lights;
mod looks;
mod manual;
mod misuse;
mod nodes;
mod particles;
mod physics;
mod pool;
mod random;
mod rendering;
mod selectors;
mod tilemaps;
mod time;
mod transforms;
mod tweens;
mod window;
