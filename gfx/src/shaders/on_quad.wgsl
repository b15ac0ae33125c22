
// Runs a shader on a quad. Its picture is the quad's frame or shape, and is clear outside that.

var<private> shaded: Fragment;
var<private> shaded_footprint: vec2f;

fn source(uv: vec2f) -> vec4f {
    var in = shaded;
    var is_inside = all(abs(uv - 0.5) <= vec2f(0.501));
    if is_picture(in.paint) {
        in.at = select(uv, vec2f(1.0 - uv.y, uv.x), (in.paint & ROTATED) != 0u) * in.extent.zw;
        is_inside |= (in.paint & REPEATED) != 0u;
    } else if kind_of(in.paint) != TRIANGLE {
        in.at = (2.0 * uv - 1.0) * in.extent.xy;
        is_inside |= in.extent.z > 0.0;
    }
    return straight(plain_texel(in, shaded_footprint)) * f32(is_inside);
}

fn painted(in: Fragment, footprint: vec2f) -> vec4f {
    shaded = in;
    shaded_footprint = footprint;
    var pixel = begin_pixel(in.surface >> 16u, in.position.xy);
    pixel.color = straight(in.color);
    if is_picture(in.paint) {
        let is_rotated = (in.paint & ROTATED) != 0u;
        let uv = in.at / in.extent.zw;
        pixel.uv = select(uv, vec2f(uv.y, 1.0 - uv.x), is_rotated);
        pixel.size = select(in.extent.zw, in.extent.wz, is_rotated);
        pixel.region = select(in.extent / vec2f(halves(in.image.z)).xyxy, pixel.region, is_rotated);
    } else {
        pixel.uv = 0.5 + 0.5 * in.at / in.extent.xy;
        pixel.size = 2.0 * in.extent.xy / px_per_unit();
    }
    let result = saturate(effect(pixel));
    if (in.paint & SILHOUETTE) != 0u {
        return in.color * result.a;
    }
    return vec4f(result.rgb * result.a, result.a) * select(vec4f(1.0), in.color, applies_color);
}
