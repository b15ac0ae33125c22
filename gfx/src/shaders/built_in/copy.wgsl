fn effect(pixel: Pixel) -> vec4f {
    return source(pixel.uv);
}
