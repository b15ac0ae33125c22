// Adds every light of one group into that group's planes of the light map. `receiving.wgsl` says what they hold.

@group(1) @binding(1) var atlas: texture_2d<f32>;

struct Lamp {
    @location(0) center_and_half_strip: vec4f,
    @location(1) source_and_facing: vec4f,
    // Radius in px, inner share, falloff, and the source's radius in px.
    @location(2) shape: vec4f,
    // The cone's two cosines, the range in px, and the atlas row.
    @location(3) cone_and_shadow: vec4f,
    @location(4) color_and_elevation: vec4f,
    @location(5) glow_and_group: vec4f,
    @location(6) picture_axes: vec4f,
    @location(7) picture_origin: vec2f,
    @location(8) picture: vec4u,
    @location(9) image: u32,
}

struct Spot {
    @builtin(position) position: vec4f,
    // From the light's centre, in world px.
    @location(0) offset: vec2f,
    // In texels from the picture's corner.
    @location(1) in_picture: vec2f,
    @location(2) @interpolate(flat, either) half_strip: vec2f,
    @location(3) @interpolate(flat, either) source_and_facing: vec4f,
    @location(4) @interpolate(flat, either) shape: vec4f,
    @location(5) @interpolate(flat, either) cone_and_shadow: vec4f,
    @location(6) @interpolate(flat, either) color_and_elevation: vec4f,
    @location(7) @interpolate(flat, either) glow: vec3f,
    @location(8) @interpolate(flat, either) picture: vec4f,
    @location(9) @interpolate(flat, either) image: vec4u,
}

struct FlatPlanes {
    @location(0) reveal: vec4f,
    @location(1) glow: vec4f,
}

struct Planes {
    @location(0) reveal: vec4f,
    @location(1) glow: vec4f,
    @location(2) toward: vec4f,
}

const N_SEARCH_TAPS = 8;
const MIN_FILTER_TAPS = 10.0;
const MAX_FILTER_TAPS = 40.0;
// Half the width of the narrowest penumbra in columns of the atlas, and of the widest in turns.
const MIN_BLUR = 1.0;
const MAX_BLUR_TURNS = 0.039;

fn rotate(v: vec2f, by: vec2f) -> vec2f {
    return vec2f(by.x * v.x - by.y * v.y, by.y * v.x + by.x * v.y);
}

// Every group's draw goes through all the lamps, and names the group by its first vertex.
@vertex
fn vertex(@builtin(vertex_index) index: u32, lamp: Lamp) -> Spot {
    let is_in_group = f32(index >> 2u) == lamp.glow_and_group.w;
    let center = lamp.center_and_half_strip.xy;
    let half_strip = lamp.center_and_half_strip.zw;
    // The quad is square to the screen and cut to it, so a light of any size keeps its precision.
    let reach = lamp.shape.x + abs(rotate(half_strip, lighting.turn));
    let corner = (vec2f(f32(index & 1u), f32((index >> 1u) & 1u)) * 2.0 - 1.0) * f32(is_in_group);
    let clip = clamp((rotate(center, lighting.turn) + corner * reach) * lighting.to_clip, vec2f(-1.0), vec2f(1.0));
    let offset = rotate(clip / lighting.to_clip, lighting.turn * vec2f(1.0, -1.0)) - center;
    let in_picture = lamp.picture_axes.xy * offset.x + lamp.picture_axes.zw * offset.y + lamp.picture_origin;
    return Spot(
        vec4f(clip, 0.0, 1.0), offset, in_picture * vec2f(lamp.picture.zw), half_strip, lamp.source_and_facing,
        lamp.shape, lamp.cone_and_shadow, lamp.color_and_elevation, lamp.glow_and_group.rgb, vec4f(lamp.picture),
        look_up(lamp.image),
    );
}

fn columns_per_rad() -> f32 {
    return lighting.n_rays / TAU;
}

// Where the shadow starts and where it is complete, in one column.
fn shadow_at(column: f32, row: i32) -> vec2f {
    return textureLoad(atlas, vec2i(i32(floor(column)) & (i32(lighting.n_rays) - 1), row), 0).xy;
}

fn light_past(shadow: vec2f, distance: f32, edge: f32) -> f32 {
    return 1.0 - smoothstep(min(shadow.x, shadow.y - edge), shadow.y, distance);
}

// Half its width, in columns.
fn penumbra(shadow: vec2f, distance: f32, source_radius: f32) -> f32 {
    return source_radius * (1.0 / max(shadow.x, 1e-4) - 1.0 / distance) * columns_per_rad();
}

// How much of the source shows from `offset`. All lengths are in units of the light's range, and `edge` is a texel of
// the light map. The penumbra widens with the distance behind its occluder, as that of a real disc does.
fn visibility(offset: vec2f, source_radius: f32, edge: f32, row: i32, jitter: f32) -> f32 {
    let distance = max(length(offset), 1e-4);
    let column = turns_of(offset) * lighting.n_rays;
    let max_blur = MAX_BLUR_TURNS * lighting.n_rays;
    let sharpest = clamp(0.8 * edge / distance * columns_per_rad(), MIN_BLUR, max_blur);

    // An occluder a fifth of the way here casts the widest penumbra that is looked for.
    let search = clamp(4.0 * source_radius / distance * columns_per_rad(), sharpest, max_blur);
    var n_blocked = 0;
    var widths = vec2f(0.0);
    for (var tap = -N_SEARCH_TAPS / 2; tap <= N_SEARCH_TAPS / 2; tap++) {
        let aside = f32(tap) * 2.0 / f32(N_SEARCH_TAPS);
        let shadow = shadow_at(column + aside * abs(aside) * search, row);
        if shadow.x < distance + edge {
            n_blocked++;
            // A tap counts only as far as its occluder's penumbra could reach this point.
            let width = penumbra(shadow, distance, source_radius);
            let weight = saturate(2.0 * width / (aside * aside * search + 0.5));
            widths += vec2f(width, 1.0) * weight;
        }
    }
    if n_blocked == 0 {
        return 1.0;
    }
    // Behind an occluder only its own penumbra can bring light. A wider filter would see round a wall at a slant.
    let own = shadow_at(column, row);
    let widest = select(search, penumbra(own, distance, source_radius), own.y < distance);
    let blur = clamp(min(widths.x / max(widths.y, 1.0), widest), sharpest, search);

    var sum = vec2f(0.0);
    let n_taps = clamp(ceil(3.0 * blur), MIN_FILTER_TAPS, MAX_FILTER_TAPS);
    for (var tap = jitter; tap < n_taps; tap += 1.0) {
        let aside = tap * 2.0 / n_taps - 1.0;
        let weight = 1.0 - aside * aside;
        sum += vec2f(light_past(shadow_at(column + aside * blur, row), distance, edge), 1.0) * weight;
    }
    return sum.x / sum.y;
}

fn shine(spot: Spot) -> Planes {
    let texel_px = length(dpdx(spot.offset));
    let along = dot(spot.offset, spot.half_strip) / max(dot(spot.half_strip, spot.half_strip), 1e-6);
    let outward = spot.offset - spot.half_strip * clamp(along, -1.0, 1.0);
    let distance_px = length(outward);
    let share = saturate((distance_px / spot.shape.x - spot.shape.y) / (1.0 - spot.shape.y));
    // Rounding off both ends of the fade leaves no spike at the centre and no ring at the rim.
    let left = saturate(1.0 - (sqrt(share * share + 0.0064) - 0.08) / 0.9232);
    var strength = pow(max(left, 1e-6), spot.shape.z) * smoothstep(0.0, 0.1, left);

    // The glow has a hotter core than the light that it sheds.
    let core = 1.0 + pow(max(left, 1e-6), 12.0);

    let cosine = dot(outward, spot.source_and_facing.zw) / max(distance_px, 1e-4);
    strength *= smoothstep(spot.cone_and_shadow.x, spot.cone_and_shadow.y, cosine);

    var filter_color = vec3f(1.0);
    if spot.picture.z > 0.0 {
        let is_inside = all(abs(spot.in_picture / spot.picture.zw - 0.5) < vec2f(0.5));
        let texel = picture(spot.in_picture, spot.picture, spot.image, true) * f32(is_inside);
        filter_color = texel.rgb / max(texel.a, 1e-4);
        strength *= texel.a;
    }

    let row = i32(spot.cone_and_shadow.w);
    if row >= 0 && strength > 1e-4 {
        let per_px = 1.0 / spot.cone_and_shadow.z;
        let offset = (spot.offset - spot.source_and_facing.xy) * per_px;
        let edge = max(texel_px * per_px, 1e-3);
        strength *= visibility(offset, spot.shape.w * per_px, edge, row, light_grain(spot.position.xy));
    }
    let reveal = spot.color_and_elevation.rgb * filter_color * strength;
    let toward = rotate(-outward, lighting.turn) / length(vec2f(distance_px, spot.color_and_elevation.w));
    let weight = max(reveal, vec3f(0.0));
    return Planes(
        vec4f(reveal, weight.r * toward.y),
        vec4f(spot.glow * filter_color * strength * core, weight.g * toward.y),
        vec4f(weight * toward.x, weight.b * toward.y),
    );
}

@fragment
fn directed(spot: Spot) -> Planes {
    return shine(spot);
}

@fragment
fn undirected(spot: Spot) -> FlatPlanes {
    let planes = shine(spot);
    return FlatPlanes(planes.reveal, planes.glow);
}
