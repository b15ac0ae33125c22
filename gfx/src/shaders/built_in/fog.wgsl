// Banks of mist that lie in the world and drift through it, each at its own speed.
fn effect(pixel: Pixel) -> vec4f {
    var clearness = 1.0;
    let n_layers = clamp(round(params.layers), 1.0, 8.0);
    for (var layer = 0.0; layer < n_layers; layer += 1.0) {
        let drifted = pixel.world - vec2f(pixel.time * params.speed * (1.0 + 0.6 * layer), 0.0);
        let span = vec2f(1500.0, 520.0) * max(params.scale, 0.01) / (1.0 + 0.45 * layer);
        let cloud = noise(drifted / span + layer * vec2f(0.37, 0.61));
        let bank = smoothstep(0.25, 0.85, select(cloud.b, cloud.a, layer % 2.0 == 1.0));
        clearness *= 1.0 - bank * 1.5 / (n_layers + 0.5);
    }
    let height = mix(1.0, 1.6 * smoothstep(0.1, 1.0, pixel.uv.y), saturate(params.ground));
    // Thin parts end sooner than thick ones, so that a bank has no straight side.
    let sides = smoothstep(vec2f(0.0), vec2f(max(params.edge, 1e-6)), min(pixel.uv, 1.0 - pixel.uv));
    let inside = select(1.0, sides.x * sides.y, params.edge > 0.0);
    let thickness = max((1.15 - clearness) * inside - 0.3 * inside * (1.0 - inside), 0.0);
    let alpha = saturate(thickness * 1.5 * params.density * height);
    return vec4f(params.color.rgb, alpha * params.color.a);
}
