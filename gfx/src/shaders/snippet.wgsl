
// Runs a translated GLSL snippet. Its coordinates span the whole image, and it applies the node's colour itself.

var<private> glsl_pixel: Pixel;

fn glsl_texture_glsl(uv: vec2f) -> vec4f {
    return source(saturate((uv - glsl_pixel.region.xy) / glsl_pixel.region.zw));
}

fn glsl_texture_size_glsl() -> vec2i {
    return vec2i(round(glsl_pixel.size / glsl_pixel.region.zw));
}

fn effect(pixel: Pixel) -> vec4f {
    glsl_pixel = pixel;
    u_glsl = SenteUniforms(vec4f(0.0, NUMBERS), COLOR);
    v_texcoord_glsl = pixel.region.xy + pixel.uv * pixel.region.zw;
    v_color_glsl = pixel.color;
    glsl_coord_glsl = vec4f(pixel.screen, 0.0, 1.0);
    glsl_entry();
    sente_applies_color = false;
    return o_color_glsl;
}
