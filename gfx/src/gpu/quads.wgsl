// Draws instances of `Instance`. Colours blend as written, in sRGB, and leave here premultiplied.

struct Frame {
    view_px: vec2f,
    target_px: vec2f,
    is_smooth: u32,
}

struct Space {
    x_axis: vec2f,
    y_axis: vec2f,
    center: vec2f,
    tint: u32,
    paint: u32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<uniform> space: Space;
@group(0) @binding(2) var pages: texture_2d_array<f32>;
// For each image, then each part of a large one: its corner in a page, the page, its size, and its first part or 0.
@group(0) @binding(3) var directory: texture_2d<u32>;
@group(0) @binding(4) var bilinear: sampler;

const PAGE_SIDE_PX = 2048.0;
const PART_STRIDE_PX = 2047u;
const DIRECTORY_WIDTH = 1024u;

const BOX = 0u;
const ELLIPSE = 1u;
const DOT = 2u;
const SPRITE = 3u;
const GLYPH = 4u;
const ADD = 1u;
const NONE = 3u;
const SILHOUETTE = 1u << 29u;
const TRANSPOSED = 1u << 30u;
const REPEATED = 1u << 31u;

const TAU = 6.28318530718;
// Moves texel edges off pixel centres, where rounding would pick either texel from one pixel to the next.
const NUDGE_PX = -1.0 / 64.0;

struct Instance {
    @location(0) center: vec2f,
    @location(1) size: vec2f,
    @location(2) angle: f32,
    @location(3) color: vec4f,
    @location(4) source: vec4u,
    @location(5) paint: u32,
}

struct Fragment {
    @builtin(position) position: vec4f,
    // For a picture, in texels from its corner. For a shape, in pixels from its centre.
    @location(0) at: vec2f,
    // For a picture, its corner and size in the image. For a shape, half its size in pixels, and its soft edge.
    @location(1) @interpolate(flat, either) extent: vec4f,
    @location(2) @interpolate(flat, either) color: vec4f,
    @location(3) @interpolate(flat, either) image: vec4u,
    @location(4) @interpolate(flat, either) paint: u32,
}

fn look_up(index: u32) -> vec4u {
    return textureLoad(directory, vec2u(index % DIRECTORY_WIDTH, index / DIRECTORY_WIDTH), 0);
}

fn halves(packed: u32) -> vec2u {
    return vec2u(packed & 0xffffu, packed >> 16u);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, quad: Instance) -> Fragment {
    var out: Fragment;
    out.paint = quad.paint | space.paint;
    let color = quad.color * (vec4f((vec4u(space.tint) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)) / 255.0);
    out.color = vec4f(color.rgb * color.a, color.a);

    let kind = (out.paint >> 24u) & 7u;
    let corner = vec2f(vec2u(index & 1u, index >> 1u));
    let pixel_ratio = frame.target_px / frame.view_px;
    var offset = (corner - 0.5) * quad.size;
    if kind >= SPRITE {
        out.extent = vec4f(quad.source);
        out.at = select(corner, corner.yx, (out.paint & TRANSPOSED) != 0u)
            * select(out.extent.zw, quad.size, (out.paint & REPEATED) != 0u);
        if kind == SPRITE {
            out.image = look_up(out.paint & 0xffffffu);
        } else {
            out.image = vec4u(0u, 0u, 0xffffffffu, 0u);
        }
    } else {
        // Upright boxes keep hard edges, so that neighbours join without a line.
        let edge_px = select(0.0, 1.0, kind == ELLIPSE || (kind == BOX && quad.angle != 0.0));
        let half_px = max(0.5 * abs(quad.size) * vec2f(length(space.x_axis), length(space.y_axis)) * pixel_ratio.y, vec2f(1e-6));
        out.extent = vec4f(half_px, edge_px, 0.0);
        out.at = (2.0 * corner - 1.0) * (half_px + edge_px);
        if edge_px > 0.0 {
            offset *= 1.0 + edge_px / half_px;
        }
    }
    if quad.angle != 0.0 {
        let angle = quad.angle - TAU * round(quad.angle / TAU);
        offset = vec2f(cos(angle) * offset.x - sin(angle) * offset.y, sin(angle) * offset.x + cos(angle) * offset.y);
    }

    let local = (quad.center + offset) - space.center;
    let nudge_px = select(0.0, NUDGE_PX, frame.is_smooth == 0u && (kind == BOX || kind == SPRITE));
    let px = (space.x_axis * local.x + space.y_axis * local.y) * pixel_ratio + nudge_px;
    out.position = vec4f(px / frame.target_px * vec2f(2.0, -2.0), 0.0, 1.0);
    return out;
}

fn picture(in: Fragment, is_smooth: bool) -> vec4f {
    var at = in.at;
    if (in.paint & REPEATED) != 0u {
        at -= floor(at / in.extent.zw) * in.extent.zw;
    }
    // No sample reaches past the picture's outer texel centres, so nothing bleeds in from its neighbours.
    let image_px = halves(in.image.z);
    at = min(in.extent.xy + max(min(at, in.extent.zw - 0.5), vec2f(0.5)), vec2f(image_px) - 0.5);
    var place = in.image;
    if place.w != 0u {
        let n_parts = max((image_px + PART_STRIDE_PX - 2u) / PART_STRIDE_PX, vec2u(1u));
        let part = min(vec2u(at - 0.5) / PART_STRIDE_PX, n_parts - 1u);
        at -= vec2f(part * PART_STRIDE_PX);
        place = look_up(place.w + part.y * n_parts.x + part.x);
    }
    if is_smooth {
        return textureSampleLevel(pages, bilinear, (vec2f(halves(place.x)) + at) / PAGE_SIDE_PX, place.y, 0.0);
    }
    return textureLoad(pages, halves(place.x) + vec2u(at), place.y, 0);
}

fn coverage(in: Fragment, kind: u32) -> f32 {
    let half_px = in.extent.xy;
    if kind == BOX {
        let inside = saturate(min(half_px - abs(in.at) + 0.5, 2.0 * half_px));
        return select(1.0, inside.x * inside.y, in.extent.z > 0.0);
    }
    let radius = length(in.at / half_px);
    if kind == DOT {
        return 1.0 - smoothstep(0.0, 1.0, radius);
    }
    let slope = length(in.at / (half_px * half_px));
    let outside_px = select(-1.0, radius * (radius - 1.0) / slope, slope > 0.0);
    return saturate(min(0.5 - outside_px, 2.0 * min(half_px.x, half_px.y)));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let kind = (in.paint >> 24u) & 7u;
    var texel: vec4f;
    if kind >= SPRITE {
        texel = picture(in, kind == GLYPH || frame.is_smooth != 0u);
    } else {
        texel = vec4f(coverage(in, kind));
    }
    let is_silhouette = (in.paint & SILHOUETTE) != 0u;
    var color = in.color * select(texel, texel.aaaa, is_silhouette);
    // Under premultiplied blending, alpha is how much of the backdrop goes: none to add, all to replace.
    let blend = (in.paint >> 27u) & 3u;
    if blend == ADD {
        color.a = 0.0;
    } else if blend == NONE && !is_silhouette {
        color.a = select(texel.a, 1.0, kind == SPRITE);
    }
    return color;
}
