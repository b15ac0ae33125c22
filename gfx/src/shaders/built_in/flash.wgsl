fn effect(pixel: Pixel) -> vec4f {
    let color = source(pixel.uv);
    return vec4f(mix(color.rgb, params.color.rgb, saturate(params.amount) * params.color.a), color.a);
}
