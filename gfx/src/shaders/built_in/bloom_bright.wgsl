// What is brighter than the threshold, with a soft knee so that nothing pops as it crosses.
fn tap(uv: vec2f) -> vec3f {
    let color = sente_first(uv).rgb;
    let peak = max(color.r, max(color.g, color.b));
    return color * smoothstep(params.bloom_threshold - 0.1, params.bloom_threshold + 0.2, peak);
}
