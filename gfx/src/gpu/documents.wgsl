// Draws the quads of `sente_ui`, whose `paint/list.rs` says what their fields and the table's rows mean.

struct Screen {
    size_px: vec2f,
    is_smooth: f32,
    unused: f32,
}

@group(0) @binding(0) var<uniform> screen: Screen;
@group(0) @binding(4) var table: texture_2d<f32>;
@group(0) @binding(5) var glyphs: texture_2d<f32>;

const TABLE_WIDTH = 1024u;
const TAU = 6.28318530718;

const FILL = 0u;
const BORDER = 1u;
const INSET_SHADOW = 3u;
const RADIAL_GRADIENT = 5u;
const CONIC_GRADIENT = 6u;
const REPEATED_IMAGE = 8u;
const GLYPH = 9u;

struct Quad {
    @location(0) rect: vec4f,
    @location(1) shape: vec4f,
    @location(2) detail: vec4f,
    @location(3) color: vec4f,
    // The paint, and the rows of the space, the clip and the data.
    @location(4) links: vec4u,
}

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) at: vec2f,
    // On the screen, before the division by depth.
    @location(1) seen: vec3f,
    @location(2) @interpolate(flat, either) rect: vec4f,
    @location(3) @interpolate(flat, either) shape: vec4f,
    @location(4) @interpolate(flat, either) detail: vec4f,
    @location(5) @interpolate(flat, either) color: vec4f,
    @location(6) @interpolate(flat, either) links: vec4u,
}

fn row(index: u32) -> vec4f {
    return textureLoad(table, vec2u(index % TABLE_WIDTH, index / TABLE_WIDTH), 0);
}

fn through(first_row: u32, point: vec2f) -> vec3f {
    let whole = vec3f(point, 1.0);
    return whole * mat3x3f(row(first_row).xyz, row(first_row + 1u).xyz, row(first_row + 2u).xyz);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, quad: Quad) -> Fragment {
    let is_far = vec2u(index & 1u, index >> 1u) == vec2u(1u);
    var at = select(floor(quad.rect.xy), ceil(quad.rect.zw), is_far);
    var seen = vec3f(at, 1.0);
    if quad.links.y != 0u {
        // Room for a soft edge.
        at += select(vec2f(-1.0), vec2f(1.0), is_far);
        seen = through(quad.links.y, at);
    }
    let position = vec4f(seen.xy / screen.size_px * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0) * seen.z, 0.0, seen.z);
    let color = vec4f(quad.color.rgb * quad.color.a, quad.color.a);
    return Fragment(position, at, seen, quad.rect, quad.shape, quad.detail, color, quad.links);
}

// Negative inside.
fn distance_to(at: vec2f, rect: vec4f, radii: vec4f) -> f32 {
    let from_center = at - 0.5 * (rect.xy + rect.zw);
    let pair = select(radii.xy, radii.wz, from_center.y > 0.0);
    let radius = select(pair.x, pair.y, from_center.x > 0.0);
    let past = abs(from_center) - 0.5 * (rect.zw - rect.xy) + radius;
    return length(max(past, vec2f(0.0))) + min(max(past.x, past.y), 0.0) - radius;
}

fn coverage(at: vec2f, rect: vec4f, radii: vec4f, pixel: f32) -> f32 {
    let size = rect.zw - rect.xy;
    return saturate(min(0.5 - distance_to(at, rect, radii) / pixel, min(size.x, size.y) / pixel));
}

fn border(in: Fragment, pixel: f32) -> vec4f {
    let widths = in.detail;
    let depths = vec4f(in.at.y - in.rect.y, in.rect.zw - in.at, in.at.x - in.rect.x);
    let shares = select(vec4f(1e9), depths / max(widths, vec4f(1e-6)), widths > vec4f(0.0));
    let least = min(min(shares.x, shares.y), min(shares.z, shares.w));
    let side = select(select(select(3u, 2u, shares.z == least), 1u, shares.y == least), 0u, shares.x == least);
    let inner = in.rect + vec4f(widths.wx, -widths.yz);
    let hole = coverage(in.at, inner, max(in.shape - max(widths, widths.wxyz), vec4f(0.0)), pixel);
    return row(in.links.w + side) * saturate(coverage(in.at, in.rect, in.shape, pixel) - hole);
}

// How much of a blurred edge has been passed.
fn blurred(n_deviations: vec2f) -> vec2f {
    let bounded = clamp(n_deviations, vec2f(-5.0), vec2f(5.0));
    return 0.5 + 0.5 * tanh(bounded * (0.798 + 0.0357 * bounded * bounded));
}

fn shadow(in: Fragment, is_inset: bool, pixel: f32) -> f32 {
    let outline = row(in.links.w + 1u);
    let radii = row(in.links.w + 2u);
    var dark = coverage(in.at, outline, radii, pixel);
    if in.detail.x > 0.25 * pixel {
        // Exact for a plain rectangle, and cut to the blur of the distance at round corners.
        let spans = saturate(blurred((in.at - outline.xy) / in.detail.x) - blurred((in.at - outline.zw) / in.detail.x));
        dark = min(spans.x * spans.y, blurred(vec2f(-distance_to(in.at, outline, radii) / in.detail.x)).x);
    }
    let inside = coverage(in.at, row(in.links.w), in.shape, pixel);
    return select(dark * (1.0 - inside), (1.0 - dark) * inside, is_inset);
}

// Clockwise from up, in turns.
fn bearing(offset: vec2f, from_rad: f32) -> f32 {
    return fract((atan2(offset.x, 1e-6 - offset.y) - from_rad) / TAU);
}

fn gradient(in: Fragment, paint: u32) -> vec4f {
    let offset = in.at - in.detail.xy;
    var along = dot(offset, in.detail.zw);
    if paint == RADIAL_GRADIENT {
        along = length(offset / in.detail.zw);
    } else if paint == CONIC_GRADIENT {
        along = bearing(offset, in.detail.z);
    }
    let head = row(in.links.w);
    let last = in.links.w + 2u * u32(head.x);
    var before = row(in.links.w + 2u).x;
    if head.y > 0.0 {
        let period = max(row(last).x - before, 1e-4);
        along = before + period * fract((along - before) / period);
    }
    var color = row(in.links.w + 1u);
    for (var stop = in.links.w + 4u; stop <= last; stop += 2u) {
        let place = row(stop).x;
        color = mix(color, row(stop - 1u), saturate((along - before) / max(place - before, 1e-6)));
        before = place;
    }
    return color;
}

fn image(in: Fragment, paint: u32) -> vec4f {
    var share = (in.at - in.shape.xy) / (in.shape.zw - in.shape.xy);
    if paint == REPEATED_IMAGE {
        share = fract(share);
    }
    let texel = mix(in.detail.xy, in.detail.zw, saturate(share));
    if paint == GLYPH {
        let inside = clamp(texel, in.detail.xy + 0.5, in.detail.zw - 0.5);
        return textureSampleLevel(glyphs, bilinear, inside / vec2f(textureDimensions(glyphs)), 0.0).rrrr;
    }
    let extent = vec4f(min(in.detail.xy, in.detail.zw), abs(in.detail.zw - in.detail.xy));
    return picture(texel - extent.xy, extent, look_up(in.links.x >> 8u), screen.is_smooth > 0.0);
}

fn in_sector(in: Fragment) -> f32 {
    if in.links.w == 0u {
        return 1.0;
    }
    let sector = row(in.links.w);
    let turns = bearing(in.at - sector.xy, sector.z);
    return f32(select(turns, 1.0 - turns, sector.w < 0.0) < abs(sector.w) / TAU);
}

fn unclipped(in: Fragment) -> f32 {
    let on_screen = in.seen.xy / in.seen.z;
    var left = 1.0;
    var clip = in.links.z;
    while clip != 0u {
        let back = vec2u(row(clip + 2u).xy);
        var at = vec3f(on_screen, 1.0);
        if back.x != 0u {
            at = through(clip - back.x + 3u, on_screen);
        }
        left *= coverage(at.xy / at.z, row(clip), row(clip + 1u), 1.0);
        clip = select(clip - back.y, 0u, back.y == 0u);
    }
    return left;
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    // One pixel of the screen, in the quad's plane.
    let pixel = max(sqrt(abs(determinant(mat2x2f(dpdx(in.at), dpdy(in.at))))), 1e-4);
    let paint = in.links.x & 255u;
    var color: vec4f;
    if paint == FILL {
        color = vec4f(coverage(in.at, in.rect, in.shape, pixel) * in_sector(in));
    } else if paint == BORDER {
        color = border(in, pixel);
    } else if paint <= INSET_SHADOW {
        color = vec4f(shadow(in, paint == INSET_SHADOW, pixel));
    } else if paint <= CONIC_GRADIENT {
        color = gradient(in, paint) * coverage(in.at, in.rect, in.shape, pixel);
    } else {
        color = image(in, paint) * coverage(in.at, in.rect, vec4f(0.0), pixel) * in_sector(in);
    }
    return in.color * color * unclipped(in);
}
