fn effect(pixel: Pixel) -> vec4f {
    let jump = floor(fract(floor(pixel.time * 30.0) * vec2f(0.7549, 0.5698)) * 256.0);
    let speck = noise((floor(pixel.uv * pixel.size / max(params.size, 0.01)) + jump + 0.5) / 256.0).r;
    let color = source(pixel.uv);
    return vec4f(mix(color.rgb, vec3f(speck), saturate(params.amount)), color.a);
}
