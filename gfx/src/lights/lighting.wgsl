// What every lighting shader shares. `pass.rs` has the same layout.

struct Lighting {
    // What multiplies the world where no light reaches.
    unlit: vec3f,
    n_rows: f32,
    // The rotation from the world to the screen, and from px to clip space.
    turn: vec2f,
    to_clip: vec2f,
    // The layers that each group of lights shines on.
    layer_sets: array<vec4u, 2>,
    n_groups: u32,
    // For each group: three if they hold directions, else two.
    n_planes: u32,
    // The columns of the shadow atlas, for one turn from the negative x axis.
    n_rays: f32,
    default_mask: u32,
    // Its texel in the table of materials.
    first_surface: u32,
}

@group(1) @binding(0) var<uniform> lighting: Lighting;

// From 0 to 1, and even over any few neighbouring pixels.
fn light_grain(pixel: vec2f) -> f32 {
    return fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))));
}
