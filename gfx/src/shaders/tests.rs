use sente_kernel::random::Rng;

use super::*;

const WGSL: &str = "fn effect(pixel: Pixel) -> vec4f {\n    return source(pixel.uv) * params.color;\n}\n";
const GLSL: &str = "void main() {\n    o_color = texture(u_texture, v_texcoord + u.p.yz) * u.c;\n}\n";

#[test]
fn every_built_in_shader_is_valid() {
    for shader in built_in::shaders() {
        let code = shader.wgsl.split("\nstruct Params").next().unwrap();
        source::checked(code, &shader.name, &shader.params).unwrap();
    }
}

#[test]
fn damaged_code_is_valid_or_has_a_place_in_the_file() {
    let (mut rng, mut shaders) = (Rng::new(11), Shaders::default());
    let pieces = ["", "{", "}", "(", ";", "Ж", "/*", "#define a a\n", "#if\n", "@", "1e99", "\0", "sente_space"];
    for code in [WGSL, GLSL].repeat(60) {
        let at = rng.below(code.len() - 3);
        let code = [&code[..at], pieces[rng.below(pieces.len())], &code[at + rng.below(3)..]].concat();
        if let Err(fault) = shaders.define("own", &code, "own.txt", Param::usual()) {
            let place = fault.place.as_ref().unwrap();
            assert!(place.file == "own.txt" && place.line as usize <= code.split('\n').count(), "{code}: {place}");
        }
    }
}

#[test]
fn deep_code_is_refused() {
    let nested = |[open, close]: [&str; 2]| open.repeat(8000) + "1.0" + &close.repeat(8000);
    for expression in [["(", ")"], ["-", ""], ["1.0+", ""], ["abs(", ")"]].map(nested) {
        let wgsl = format!("fn effect(pixel: Pixel) -> vec4f {{ return vec4f({expression}); }}");
        for code in [wgsl, format!("void main() {{ o_color = vec4({expression}); }}")] {
            assert!(Shaders::default().define("own", &code, "own.txt", Vec::new()).is_err());
        }
    }
}

#[test]
fn snippets_as_people_write_them_are_valid() {
    for code in [
        "\u{feff}#define K 0.5\r\n// Привет\r\nvoid main() {\r\n o_color = texture(u_texture, v_texcoord) * K; }\r\n",
        "/* not fn effect, // */ void main(void) { o_color = texture2D(u_texture, v_texcoord, 0.5); }",
        "vec4 tap(sampler2D t, vec2 at) { return texture(t, at); } void main() { o_color = tap(u_texture, u.p.yz); }",
        "void main() { o_color = textureOffset(u_texture, v_texcoord, ivec2(1)); }",
        "void main() { o_color = vec4(float(isnan(u.p.y) || isinf(u.p.z))); }",
    ] {
        source::checked(code, "own.glsl", &Param::usual()).unwrap();
    }
}

#[test]
fn a_huge_variable_is_refused() {
    let code = |len| format!("fn effect(pixel: Pixel) -> vec4f {{ var all: array<vec4f, {len}>; return all[0]; }}");
    assert_eq!([4096, 4097].map(|len| source::checked(&code(len), "own.wgsl", &[]).is_ok()), [true, false]);
}
