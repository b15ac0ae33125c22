// `$.gfx.post`. With its defaults it changes no pixel.

const LUMA = vec3f(0.299, 0.587, 0.114);

// Pulls the picture towards the centre, within the radius. Distances are in heights of the screen.
fn through_lens(uv: vec2f, aspect: vec2f) -> vec2f {
    let center = vec2f(params.centerX, params.centerY);
    let nearness = 1.0 - smoothstep(0.0, max(params.radius, 1e-4), length((uv - center) * aspect));
    return uv - (uv - center) * params.lens * nearness * 0.5;
}

fn effect(pixel: Pixel) -> vec4f {
    let aspect = vec2f(pixel.size.x / pixel.size.y, 1.0);
    let uv = through_lens(pixel.uv, aspect);
    // 1 in the corners.
    let outward = length(pixel.uv - 0.5) * 1.4142;
    var color = source(uv).rgb;
    if params.chromatic != 0.0 {
        let shift = (uv - 0.5) * params.chromatic * 0.02;
        color = vec3f(source(uv + shift).r, color.g, source(uv - shift).b);
    }
    let jump = floor(fract(floor(pixel.time * 24.0) * vec2f(0.7549, 0.5698)) * 256.0);
    let dots = pixel.screen * sente_dots_per_px();
    let speck = noise((floor(dots) + jump + 0.5) / 256.0);
    if params.glow > 0.0 {
        // Screened, so that it never clips. A step of noise hides its bands.
        let bloom = 1.0 - exp(-2.0 * params.glow * sente_second(uv).rgb);
        color += bloom * (1.0 - color) + (speck.g - 0.5) / 255.0 * saturate(bloom * 255.0);
    }

    color = mix(vec3f(dot(color, LUMA)), color, params.saturation);
    color = (color - 0.5) * params.contrast + 0.5 + params.brightness;
    color *= mix(vec3f(1.0), params.tint, params.tint_amount);
    if params.posterize > 0.0 {
        // Up to 1 it is a strength, and from 2 a number of levels.
        let by_strength = mix(24.0, 3.0, saturate(params.posterize));
        let n_steps = round(select(by_strength, params.posterize - 1.0, params.posterize >= 2.0));
        color = round(saturate(color) * n_steps) / n_steps;
    }
    if params.blood > 0.0 {
        let stain = outward + (noise(pixel.uv * aspect * 0.6).b - 0.5) * 0.5;
        let soaked = vec3f(0.3 + 0.55 * dot(color, LUMA), 0.01, 0.02);
        color = mix(color, soaked, saturate(params.blood * 1.3) * smoothstep(0.85 - 0.5 * params.blood, 1.1, stain));
    }
    color *= 1.0 - saturate(params.vignette) * smoothstep(0.35, 1.05, outward);
    color *= 1.0 - params.scanline * (0.3 + 0.3 * cos(dots.y * 2.0944));
    color += (speck.r - 0.5) * params.grain * 0.25;
    return vec4f(color, 1.0);
}
