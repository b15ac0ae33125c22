// What the three lighting shaders share. `pass.rs` has the same layout.

struct Globals {
    // What multiplies the world where no light reaches.
    unlit: vec3f,
    n_rows: f32,
    // The rotation from the world to the screen, and from px to clip space.
    turn: vec2f,
    to_clip: vec2f,
}

@group(0) @binding(0) var<uniform> globals: Globals;

const TAU = 6.2831853;
// The atlas has this many columns, for one turn from the negative x axis.
const N_ANGLES = 1024.0;

fn turns_of(direction: vec2f) -> f32 {
    // atan2 is undefined at the origin, and some GPUs are wrong on the y axis.
    return atan2(direction.y, select(direction.x, 1e-12, direction.x == 0.0)) / TAU + 0.5;
}

// From 0 to 1, and even over any few neighbouring pixels.
fn grain(pixel: vec2f) -> f32 {
    return fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))));
}
