
// Draws instances of `Instance`. Colours blend as written, in sRGB, and leave here premultiplied.
// `painted` is not in this file: it is `plain.wgsl`'s, or runs a shader.

const BOX = 0u;
const ELLIPSE = 1u;
const DOT = 2u;
const SPRITE = 3u;
const GLYPH = 4u;
const RING = 5u;
const TRIANGLE = 6u;
const IMAGE = (1u << 23u) - 1u;
const ROTATED = 1u << 23u;
const SILHOUETTE = 1u << 29u;
const TRANSPOSED = 1u << 30u;
const REPEATED = 1u << 31u;

const TAU = 6.28318530718;
// Moves texel edges off pixel centres, where rounding would pick either texel from one pixel to the next.
const NUDGE_PX = -1.0 / 64.0;
const HALF_PX = 0.5 + 1.0 / 64.0;

struct Instance {
    @location(0) center: vec2f,
    @location(1) size: vec2f,
    @location(2) angle: f32,
    @location(3) color: vec4f,
    @location(4) source: vec2u,
    @location(5) paint: u32,
    @location(6) surface: u32,
}

struct Fragment {
    @builtin(position) position: vec4f,
    // For a picture, in texels from its corner. For a shape, in pixels from its centre. For a triangle, its alpha.
    @location(0) at: vec2f,
    // For a picture, its corner and size in the image. For a shape, in pixels: half its size, its soft edge, its line.
    @location(1) @interpolate(flat, either) extent: vec4f,
    @location(2) @interpolate(flat, either) color: vec4f,
    @location(3) @interpolate(flat, either) image: vec4u,
    @location(4) @interpolate(flat, either) paint: u32,
    @location(5) @interpolate(flat, either) surface: u32,
    // Its material, where quads light themselves: `lights/surface.wgsl` writes and reads these.
    @location(6) on_screen: vec2f,
    @location(7) @interpolate(flat, either) normal_map: vec4u,
    @location(8) @interpolate(flat, either) emissive_map: vec4u,
    @location(9) @interpolate(flat, either) emission: vec4f,
    @location(10) @interpolate(flat, either) response: vec4u,
}

fn kind_of(paint: u32) -> u32 {
    return (paint >> 24u) & 7u;
}

fn is_picture(paint: u32) -> bool {
    return kind_of(paint) == SPRITE || kind_of(paint) == GLYPH;
}

fn color_of(packed: u32) -> vec4f {
    return vec4f((vec4u(packed) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)) / 255.0;
}

fn px_per_unit() -> vec2f {
    return vec2f(length(space.x_axis), length(space.y_axis)) * space.target_px.y / space.view_px.y;
}

// In the target's pixels, from the centre of the view.
fn projected(point: vec2f) -> vec2f {
    let local = point - space.center;
    return (space.x_axis * local.x + space.y_axis * local.y) * (space.target_px / space.view_px) + space.shift_px;
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, quad: Instance) -> Fragment {
    var out: Fragment;
    out.paint = quad.paint | space.paint;
    out.surface = quad.surface | space.surface;
    let color = quad.color * color_of(space.tint);
    out.color = vec4f(color.rgb * color.a, color.a);

    let kind = kind_of(out.paint);
    let corner = vec2f(vec2u(index & 1u, index >> 1u));
    var offset = (corner - 0.5) * quad.size;
    if is_picture(out.paint) {
        out.extent = vec4f(vec4u(halves(quad.source.x), halves(quad.source.y)));
        let turned = select(corner, corner.yx, (out.paint & TRANSPOSED) != 0u);
        out.at = select(turned, vec2f(1.0 - turned.y, turned.x), (out.paint & ROTATED) != 0u)
            * select(out.extent.zw, quad.size, (out.paint & REPEATED) != 0u);
        if kind == SPRITE {
            out.image = look_up(out.paint & IMAGE);
        } else {
            out.image = vec4u(0u, 0u, 0xffffffffu, 0u);
        }
    } else if kind == TRIANGLE {
        // The fourth corner falls on the third.
        offset = select(quad.size * corner.x, bitcast<vec2f>(quad.source), index >= 2u);
        out.at = vec2f(f32((quad.paint >> (8u * min(index, 2u))) & 255u) / 255.0, 0.0);
        out.extent = vec4f(1.0);
    } else {
        // Upright boxes keep hard edges, so that neighbours join without a line.
        let edge_px = select(1.0, 0.0, kind == DOT || (kind == BOX && quad.angle == 0.0));
        let half_px = max(0.5 * abs(quad.size) * px_per_unit(), vec2f(1e-6));
        out.extent = vec4f(half_px, edge_px, bitcast<f32>(quad.source.x) * px_per_unit().x);
        out.at = (2.0 * corner - 1.0) * (half_px + edge_px);
        if edge_px > 0.0 {
            offset *= 1.0 + edge_px / half_px;
        }
    }
    if quad.angle != 0.0 {
        let angle = quad.angle - TAU * round(quad.angle / TAU);
        offset = vec2f(cos(angle) * offset.x - sin(angle) * offset.y, sin(angle) * offset.x + cos(angle) * offset.y);
    }

    var px = projected(quad.center + offset);
    if space.snaps_quads != 0u && kind != GLYPH && kind != TRIANGLE {
        let anchor = projected(quad.center - 0.5 * abs(quad.size)) + 0.5 * space.target_px;
        px += floor(anchor + HALF_PX) - anchor;
    }
    px += select(0.0, NUDGE_PX, space.filtering == NEAREST && (kind == BOX || kind == SPRITE));
    out.position = vec4f(px / space.target_px * vec2f(2.0, -2.0), 0.0, 1.0);
    dress(&out);
    return out;
}

// Where in its picture a fragment is sampled. A pixel covers `footprint` texels.
fn sample_point(in: Fragment, footprint: vec2f) -> vec2f {
    var at = in.at;
    if (in.paint & REPEATED) != 0u {
        at -= floor(at / in.extent.zw) * in.extent.zw;
    }
    if space.filtering == SHARP && kind_of(in.paint) == SPRITE {
        at = sharpened(at, footprint);
    }
    return at;
}

fn coverage(in: Fragment) -> f32 {
    let kind = kind_of(in.paint);
    let half_px = in.extent.xy;
    if kind == BOX {
        let inside = saturate(min(half_px - abs(in.at) + 0.5, 2.0 * half_px));
        return select(1.0, inside.x * inside.y, in.extent.z > 0.0);
    }
    if kind == TRIANGLE {
        return saturate(in.at.x);
    }
    let radius = length(in.at / half_px);
    if kind == DOT {
        return 1.0 - smoothstep(0.0, 1.0, radius);
    }
    let slope = length(in.at / (half_px * half_px));
    let outside_px = select(-half_px.x - 1.0, radius * (radius - 1.0) / slope, slope > 0.0);
    let hole = select(0.0, saturate(0.5 - outside_px - in.extent.w), kind == RING);
    return saturate(min(0.5 - outside_px, 2.0 * min(half_px.x, half_px.y))) - hole;
}

// The picture or the shape, before its colour.
fn plain_texel(in: Fragment, footprint: vec2f) -> vec4f {
    if is_picture(in.paint) {
        let is_smooth = kind_of(in.paint) == GLYPH || space.filtering != NEAREST;
        return picture(sample_point(in, footprint), in.extent, in.image, is_smooth);
    }
    return vec4f(max(coverage(in), 0.0));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    var color = lit(in, painted(in, fwidth(in.at)));
    // Under premultiplied blending, alpha is how much of the backdrop goes: none to add, all to replace.
    let blend = (in.paint >> 27u) & 3u;
    if blend == ADD {
        color.a = 0.0;
    } else if blend == NONE && (in.paint & SILHOUETTE) == 0u {
        color.a = select(plain_texel(in, vec2f(1.0)).a, 1.0, kind_of(in.paint) == SPRITE);
    }
    return color;
}
