// Lights a quad by its material. It is part of the quad shader, and `surfaces.rs` writes the table.

@group(1) @binding(3) var material_table: texture_2d<u32>;

const MATERIALS_WIDTH = 1024u;
const HAS_MASK = 1u;
const HAS_LIT = 2u;
const HAS_EMISSION = 4u;
const HAS_STRENGTH = 8u;
const UNLIT = 16u;
const GREEN_DOWN = 1u << 24u;
const IS_SET = 1u << 25u;
const MAP_ID = GREEN_DOWN - 1u;

// How much a slope gains by facing a low light, and the most that it may reach, as a multiple of what is flat.
const SLOPE_GAIN = 1.5;
const MAX_RESPONSE = 2.0;
const GLOSS = 28.0;

fn material_texel(index: u32) -> vec4u {
    return textureLoad(material_table, vec2u(index % MATERIALS_WIDTH, index / MATERIALS_WIDTH), 0);
}

// Flags, mask, emission and its strength: those that `own` has, and for the rest those of `base`.
fn exposure_over(base: vec4u, own: vec4u) -> vec4u {
    let has = (vec4u(own.x) & vec4u(HAS_LIT, HAS_MASK, HAS_EMISSION, HAS_STRENGTH)) != vec4u(0u);
    return vec4u((base.x & ~select(0u, UNLIT, has.x)) | own.x, select(base.yzw, own.yzw, has.yzw));
}

fn map_of(id: u32) -> vec4u {
    return select(vec4u(0u), look_up(id), id != 0u);
}

// Fills in a vertex's material: that of its image, under what its node has chosen.
fn dress(out: ptr<function, Fragment>) {
    let image = select(0u, (*out).paint & IMAGE, kind_of((*out).paint) == SPRITE);
    var maps = material_texel(3u * image);
    var amounts = material_texel(3u * image + 1u);
    var exposure = material_texel(3u * image + 2u);
    let surface = (*out).surface & 0xffffu;
    if surface != 0u {
        let first = lighting.first_surface + 4u * (surface - 1u);
        let own = material_texel(first);
        if (own.x & IS_SET) != 0u {
            maps = vec4u(select(maps.xy, own.xy, (own.xy & vec2u(MAP_ID)) != vec2u(0u)), own.zw);
            amounts = material_texel(first + 1u);
            exposure = material_texel(first + 2u);
        }
        exposure = exposure_over(exposure, material_texel(first + 3u));
    }

    let is_flash = ((*out).paint & SILHOUETTE) != 0u;
    let has_source = maps.y != 0u || (exposure.x & HAS_EMISSION) != 0u;
    let strength = select(f32(has_source), f32(exposure.w) / 1000.0, (exposure.x & HAS_STRENGTH) != 0u);
    let emission = color_of(exposure.z);
    let tint = color_of(maps.z);
    (*out).color *= vec4f(select(tint.rgb, vec3f(1.0), is_flash) * tint.a, tint.a);
    (*out).normal_map = map_of(select(0u, maps.x & MAP_ID, lighting.n_planes == 3u));
    (*out).emissive_map = map_of(select(maps.y, 0u, is_flash));
    // The last is 1 where the quad gives off its own colours.
    (*out).emission = vec4f(emission.rgb * emission.a * strength, f32(!has_source || is_flash));
    // The mask; two flags with the glow between them; then relief and shine, and diffuse and ambient, in thousandths.
    (*out).response = vec4u(
        select(lighting.default_mask, exposure.y, (exposure.x & HAS_MASK) != 0u),
        (exposure.x & UNLIT) | (maps.w << 8u) | (maps.x & GREEN_DOWN),
        amounts.xz | (amounts.yw << vec2u(16u)),
    );
    (*out).on_screen = (*out).position.xy * vec2f(0.5, -0.5) + 0.5;
}

// A map lies over the whole image, or over the box of a shape, whatever its own size.
fn map_texel(in: Fragment, map: vec4u, footprint: vec2f) -> vec4f {
    let map_px = vec2f(halves(map.z));
    var at = (in.at / in.extent.xy * 0.5 + 0.5) * map_px;
    var extent = vec4f(0.0, 0.0, map_px);
    if is_picture(in.paint) {
        let ratio = map_px / vec2f(halves(in.image.z));
        at = sample_point(in, footprint) * ratio;
        extent = in.extent * ratio.xyxy;
    }
    return picture(at, extent, map, space.filtering != NEAREST);
}

// On the screen, with z towards the eye. `right` and `down` are where the upright picture has those sides.
fn normal_of(in: Fragment, footprint: vec2f, right: vec2f, down: vec2f, relief: f32) -> vec3f {
    let texel = map_texel(in, in.normal_map, footprint);
    // The atlas is premultiplied, and 128 is exactly level.
    let stored = (texel.rgb / max(texel.a, 1e-4) * 255.0 - 128.0) / 127.0;
    let green = select(-down, down, (in.response.y & GREEN_DOWN) != 0u);
    let normal = vec3f((right * stored.x + green * stored.y) * relief, max(stored.z, 1e-3));
    return select(vec3f(0.0, 0.0, 1.0), normalize(normal), texel.a > 0.0);
}

// Takes and gives a premultiplied colour, before its blend mode. Call it in uniform control flow.
fn lit(in: Fragment, color: vec4f) -> vec4f {
    // Which way the picture's x and y grow on the screen tells of every flip and turn, the camera's too.
    let along_x = dpdx(in.at);
    let along_y = dpdy(in.at);
    let footprint = abs(along_x) + abs(along_y);
    let blend = (in.paint >> 27u) & 3u;
    // What multiplies lies over something that is already lit.
    if color.a == 0.0 || blend == MULTIPLY {
        return color;
    }

    var shown = color.rgb;
    if (in.response.y & UNLIT) == 0u {
        let amounts = vec4f(vec4u(halves(in.response.z), halves(in.response.w))) / 1000.0;
        let has_normals = in.normal_map.z != 0u;
        let light = receive(in.on_screen, in.response.x, has_normals);
        let lift = lift_of(light.reveal);
        var response = vec3f(amounts.z);
        var highlight = vec3f(0.0);
        if has_normals && any(light.reveal > vec3f(0.0)) {
            let stored_x = normalize(vec2f(along_x.x, along_y.x) + 1e-12);
            let stored_y = normalize(vec2f(along_x.y, along_y.y) + 1e-12);
            let is_rotated = (in.paint & ROTATED) != 0u;
            let right = select(stored_x, stored_y, is_rotated);
            let normal = normal_of(in, footprint, right, select(stored_y, -stored_x, is_rotated), amounts.x);

            // A channel that has only spilt light takes the direction of the others.
            let weight = max(light.reveal, vec3f(0.0));
            let spill = vec3f(LIGHT_SPILL / 3.0);
            let per_weight = 1.0 / max(weight + dot(weight, spill), vec3f(1e-6));
            let x = clamp((light.toward_x + dot(light.toward_x, spill)) * per_weight, vec3f(-1.0), vec3f(1.0));
            let y = clamp((light.toward_y + dot(light.toward_y, spill)) * per_weight, vec3f(-1.0), vec3f(1.0));
            let slope = normal.x * x + normal.y * y;
            response *= clamp(normal.z + SLOPE_GAIN * slope, vec3f(0.0), vec3f(MAX_RESPONSE));
            if amounts.y > 0.0 {
                let halfway_z = sqrt(saturate(1.0 - x * x - y * y)) + 1.0;
                let facing = saturate((slope + normal.z * halfway_z) * inverseSqrt(2.0 * halfway_z));
                highlight = lift * amounts.y * pow(max(facing, vec3f(1e-4)), vec3f(GLOSS));
            }
        }
        let factor = factor_of(max(lighting.unlit, vec3f(amounts.w)), lift * response, light.reveal);
        shown = min(color.rgb * factor + highlight * color.a, vec3f(color.a));
        // What adds light lies over something that has the haze already.
        let haze = saturate(haze_of(light.glow) * response * f32((in.response.y >> 8u) & 0xffffu) / 1000.0);
        let cover = select(color.a, 0.0, blend == ADD);
        shown += haze * (cover - shown) + light_dither(in.position.xy, light.reveal) * cover;
    }

    if in.emission.a > 0.0 {
        return vec4f(max(shown, color.rgb * in.emission.rgb), color.a);
    }
    var emitted = in.emission.rgb * color.a;
    if in.emissive_map.z != 0u {
        emitted *= map_texel(in, in.emissive_map, footprint).rgb;
    }
    return vec4f(shown + emitted, color.a);
}
