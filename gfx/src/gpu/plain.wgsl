
// A quad with no shader.
fn painted(in: Fragment, footprint: vec2f) -> vec4f {
    let texel = plain_texel(in, footprint);
    return in.color * select(texel, texel.aaaa, (in.paint & SILHOUETTE) != 0u);
}
