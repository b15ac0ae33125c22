// A curved tube with scan lines and a grille.
fn effect(pixel: Pixel) -> vec4f {
    let centered = pixel.uv * 2.0 - 1.0;
    let bent = centered * (1.0 + params.curve * 0.5 * centered.yx * centered.yx);
    let uv = bent * 0.5 + 0.5;
    let color = source(uv);
    // Lines that are too fine for the target fade out, or they would beat against its pixels.
    let depth = 0.22 * smoothstep(1.5, 3.0, 1.0 / (fwidth(uv.y) * max(params.lines, 1e-3))) * f32(params.lines > 0.0);
    let beam = 1.0 - depth * cos(uv.y * params.lines * 6.2832);
    let column = floor(pixel.screen.x * sente_dots_per_px());
    let grille = 1.0 + params.mask * cos((column - vec3f(0.0, 1.0, 2.0)) * 2.0944);
    let inside = smoothstep(vec2f(0.0), vec2f(0.012), 1.0 - abs(bent));
    return vec4f(color.rgb * beam * grille * inside.x * inside.y * (1.05 - 0.12 * dot(bent, bent)), color.a);
}
