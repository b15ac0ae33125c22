// How the shadow atlas names a direction.

const TAU = 6.2831853;

fn turns_of(direction: vec2f) -> f32 {
    // atan2 is undefined at the origin, and some GPUs are wrong on the y axis.
    return atan2(direction.y, select(direction.x, 1e-12, direction.x == 0.0)) / TAU + 0.5;
}
