//! Shaders that a game chooses or writes. One shader serves for sprites and for the screen. No GPU is needed here.
//!
//! Invariant: a shader in the registry has passed validation, so a failed definition leaves the last good one. The
//! number of pipelines follows the number of shaders, never that of nodes or of parameter values.

mod built_in;
mod glsl;
mod params;
mod source;
mod table;
#[cfg(test)]
mod tests;

use sente_kernel::nodes::{Blend, ImageId};
use sente_kernel::{Result, error};
use serde::{Deserialize, Serialize};

pub use self::params::{MAX_PARAM_VALUES, Param, ParamKind};
pub(crate) use self::source::{PLACEMENT_WGSL, for_quads, for_screen};
pub(crate) use self::table::{Step, TEXELS_PER_ROW, Table};

pub const MAX_SHADERS: usize = 1024;
pub const MAX_SHADER_BYTES: usize = 64 << 10;
pub const MAX_SHADED_NODES: usize = 65_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ShaderId(u16);

pub struct Shader {
    pub name: String,
    pub params: Vec<Param>,
    /// Without the engine's part.
    pub(crate) wgsl: String,
    /// Grows with each definition.
    pub(crate) revision: u32,
}

/// One use of a shader.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shading {
    pub shader: ShaderId,
    /// Of its parameters, one after another.
    values: [f32; MAX_PARAM_VALUES],
    /// What `image(uv)` reads.
    pub image: Option<ImageId>,
    /// Or else its time stops with the game's.
    pub is_real_time: bool,
    /// How a screen effect meets the picture.
    pub blend: Blend,
    pub opacity: f32,
}

pub struct Shaders(Vec<Shader>);

impl Default for Shaders {
    fn default() -> Self {
        Self(built_in::shaders())
    }
}

impl Shaders {
    pub fn get(&self, id: ShaderId) -> Option<&Shader> {
        self.0.get(usize::from(id.0))
    }

    pub fn find(&self, name: &str) -> Option<ShaderId> {
        self.0.iter().position(|shader| shader.name == name).map(|index| ShaderId(index as u16))
    }

    /// Those that a game may ask for.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0[built_in::N_PRIVATE..].iter().map(|shader| &*shader.name)
    }

    /// Adds or replaces a shader, in WGSL or GLSL. An error in it has its place in `file`. Gives the parameters that
    /// it had before, for [`Shading::carry_over`].
    pub fn define(&mut self, name: &str, code: &str, file: &str, params: Vec<Param>) -> Result<(ShaderId, Vec<Param>)> {
        let index = self.find(name).map_or(self.0.len(), |id| id.0.into());
        if index < built_in::N_PRIVATE {
            return Err(error!(BadArgument, "the name '{name}' is the engine's own"));
        }
        if index == MAX_SHADERS {
            return Err(error!(Limit, "there cannot be more than {MAX_SHADERS} shaders"));
        }
        params::check(&params)?;
        if index == self.0.len() {
            // Until its code is valid it changes nothing, and whatever uses it gets the code once that is mended.
            let wgsl = built_in::PLAIN_WGSL.to_owned() + &params::wgsl(&[]);
            self.0.push(Shader { name: name.to_owned(), params: params.clone(), wgsl, revision: 0 });
        }
        let (wgsl, shader) = (source::checked(code, file, &params)?, &mut self.0[index]);
        shader.revision += u32::from(shader.wgsl != wgsl);
        shader.wgsl = wgsl;
        Ok((ShaderId(index as u16), std::mem::replace(&mut shader.params, params)))
    }

    /// With the defaults of its parameters.
    pub fn shading(&self, shader: ShaderId) -> Shading {
        let values = params::defaults(self.params_of(shader));
        Shading { shader, values, image: None, is_real_time: false, blend: Blend::Alpha, opacity: 1.0 }
    }

    pub fn params_of(&self, id: ShaderId) -> &[Param] {
        self.get(id).map_or(&[], |shader| &shader.params)
    }
}
