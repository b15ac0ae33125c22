// A ring that bends the picture, about a point of the world.
fn effect(pixel: Pixel) -> vec4f {
    let away = pixel.world - vec2f(params.x, params.y);
    let across = clamp((length(away) - params.radius) / max(params.width, 1e-3), -1.0, 1.0);
    let push = away / max(length(away), 1e-3) * sin(across * 3.1416) * (1.0 - across * across) * params.strength;
    // From the world to pixels of the target, and from those to the picture.
    let x = dpdx(pixel.world);
    let y = dpdy(pixel.world);
    let in_pixels = vec2f(push.x * y.y - push.y * y.x, push.y * x.x - push.x * x.y) / (x.x * y.y - x.y * y.x);
    return source(pixel.uv - dpdx(pixel.uv) * in_pixels.x - dpdy(pixel.uv) * in_pixels.y);
}
