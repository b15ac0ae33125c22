fn effect(pixel: Pixel) -> vec4f {
    let angle = pixel.uv.y * params.frequency + params.phase + pixel.time * params.speed;
    return source(pixel.uv + vec2f(sin(angle) * params.amplitude, 0.0));
}
