
// Where a draw call lies. `bindings.rs` has the same layout.

struct Space {
    // The view, or the screen: its corner in the window and its size as the game sees them, then on the target.
    corner_px: vec2f,
    view_px: vec2f,
    origin_px: vec2f,
    target_px: vec2f,
    // Moves the space onto the target's pixels.
    shift_px: vec2f,
    filtering: u32,
    snaps_quads: u32,
    x_axis: vec2f,
    y_axis: vec2f,
    center: vec2f,
    tint: u32,
    paint: u32,
    surface: u32,
}

@group(0) @binding(0) var<uniform> space: Space;

const NEAREST = 0u;
const SHARP = 2u;

const ADD = 1u;
const MULTIPLY = 2u;
const NONE = 3u;

// Moves a sample so that a bilinear filter blends texels only in the one pixel where they meet.
// A pixel covers `footprint` texels.
fn sharpened(at: vec2f, footprint: vec2f) -> vec2f {
    let seam = round(at);
    return seam + clamp((at - seam) / clamp(footprint, vec2f(1e-5), vec2f(1.0)), vec2f(-0.5), vec2f(0.5));
}
