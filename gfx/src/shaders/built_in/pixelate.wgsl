fn effect(pixel: Pixel) -> vec4f {
    let cell = max(params.size, 1.0) / pixel.size;
    return source(min((floor(pixel.uv / cell) + 0.5) * cell, vec2f(1.0)));
}
