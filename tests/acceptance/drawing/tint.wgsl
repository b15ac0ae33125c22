// Mixes the picture with a colour.
fn effect(pixel: Pixel) -> vec4f {
    let color = source(pixel.uv);
    return vec4f(mix(color.rgb, params.color.rgb, params.amount), color.a);
}
