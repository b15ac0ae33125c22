// Lays the light map over all that is drawn, in two steps: `shade` multiplies it, and `glow` is screened on top.

struct Point {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Point {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Point(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

@fragment
fn ambient_only() -> @location(0) vec4f {
    return vec4f(lighting.unlit, 0.0);
}

@fragment
fn shade(point: Point) -> @location(0) vec4f {
    let reveal = receive(point.uv, lighting.default_mask, false).reveal;
    let factor = factor_of(lighting.unlit, lift_of(reveal), reveal);
    // An output stops at 1, so what is past that goes in the alpha, and the blend adds the two.
    let excess = max(peak_of(factor) - 1.0, 0.0);
    return vec4f(factor - excess + light_dither(point.position.xy, reveal), excess);
}

@fragment
fn glow(point: Point) -> @location(0) vec4f {
    let sum = receive(point.uv, lighting.default_mask, false).glow;
    return vec4f(haze_of(sum) + light_dither(point.position.xy, sum), 0.0);
}
