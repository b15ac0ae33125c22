//! Russiano2D's fragment snippets: GLSL with no `#version`, translated to a shader of ours.

use naga::back::wgsl::{WriterFlags, write_string};
use naga::front::glsl::{Frontend, Options};
use sente_kernel::Result;

use super::source::Unit;
use super::{Param, ParamKind};

const PRELUDE: &str = include_str!("prelude.glsl");
/// The functions of the prelude that `snippet.wgsl` replaces.
const STUBS: [&str; 2] = ["glsl_texture", "glsl_texture_size"];

pub(super) fn translate(code: &str, file: &str, params: &[Param]) -> Result<String> {
    let unit = Unit { code, start: PRELUDE.len(), file };
    let parsed = Frontend::default().parse(&Options::from(naga::ShaderStage::Fragment), &format!("{PRELUDE}{code}\n"));
    let mut module = parsed.map_err(|faults| {
        let first = faults.errors.first();
        unit.fault(&first.map(|fault| fault.kind.to_string()).unwrap_or_default(), first.map(|fault| fault.meta))
    })?;
    unit.validate(&module)?;

    // A snippet may use any name, and each that it declares gets a suffix. `main` becomes a plain function.
    let rename = |name: &mut Option<String>| name.iter_mut().for_each(|name| name.push_str("_glsl"));
    module.functions.iter_mut().for_each(|(_, function)| rename(&mut function.name));
    module.global_variables.iter_mut().for_each(|(_, variable)| rename(&mut variable.name));
    module.constants.iter_mut().for_each(|(_, constant)| rename(&mut constant.name));
    for entry in std::mem::take(&mut module.entry_points) {
        let function = naga::Function { name: Some("glsl_entry".to_owned()), ..entry.function };
        module.functions.append(function, naga::Span::UNDEFINED);
    }
    let info = unit.validate(&module)?;
    let wgsl =
        write_string(&module, &info, WriterFlags::empty()).map_err(|fault| unit.fault(&fault.to_string(), []))?;
    let wgsl =
        STUBS.iter().fold(wgsl, |wgsl, stub| wgsl.replace(&format!("fn {stub}_glsl("), &format!("fn {stub}_stub(")));

    // `u.p` is zero and the first three numbers, and `u.c` the first colour.
    let named =
        |kind| params.iter().filter(move |param| param.kind == kind).map(|param| format!("params.{}", param.name));
    let numbers: Vec<_> = named(ParamKind::Number).chain(std::iter::repeat("0.0".to_owned())).take(3).collect();
    let color = named(ParamKind::Color).next().unwrap_or("vec4f(1.0)".to_owned());
    Ok(wgsl + &include_str!("snippet.wgsl").replace("NUMBERS", &numbers.join(", ")).replace("COLOR", &color))
}
