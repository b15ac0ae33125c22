//! Tests through `$` and the command line. They share one binary, because each binary is a slow link.

mod harness;
mod looks;
mod nodes;
mod tilemaps;
