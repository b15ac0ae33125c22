//! `$.noise`: FastNoiseLite's generators, a point or a field at a time.

use fastnoise_lite::{
    CellularDistanceFunction as Distance, CellularReturnType as Return, DomainWarpType as Warp, FastNoiseLite,
    FractalType as Fractal, NoiseType as Source, RotationType3D as Rotation,
};
use sente_action::terrain::BitGrid;
use sente_kernel::error;
use sente_kernel::random::Streams;

use crate::api::behaviours::options::{Given, for_options};
use crate::api::random::seed_from;
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, number, number_or};

/// Every later engine gives the same samples for this version.
const VERSION: f64 = 1.0;
const SAMPLES_PER_CHUNK: usize = 2048;
/// The lattice is indexed by 32-bit integers.
const MAX_LATTICE: f64 = 1e9;

const SOURCES: &[(&str, Source)] = &[
    ("simplex2", Source::OpenSimplex2),
    ("simplex2S", Source::OpenSimplex2S),
    ("perlin", Source::Perlin),
    ("value", Source::Value),
    ("cubic", Source::ValueCubic),
    ("cellular", Source::Cellular),
];
const FRACTALS: &[(&str, Fractal)] =
    &[("none", Fractal::None), ("fbm", Fractal::FBm), ("ridged", Fractal::Ridged), ("pingpong", Fractal::PingPong)];
const DISTANCES: &[(&str, Distance)] = &[
    ("euclidean", Distance::Euclidean),
    ("euclideanSq", Distance::EuclideanSq),
    ("manhattan", Distance::Manhattan),
    ("hybrid", Distance::Hybrid),
];
const RETURNS: &[(&str, Return)] = &[
    ("value", Return::CellValue),
    ("distance", Return::Distance),
    ("distance2", Return::Distance2),
    ("distance2Add", Return::Distance2Add),
    ("distance2Sub", Return::Distance2Sub),
    ("distance2Mul", Return::Distance2Mul),
    ("distance2Div", Return::Distance2Div),
];
const WARPS: &[(&str, Warp)] =
    &[("simplex2", Warp::OpenSimplex2), ("simplex2Reduced", Warp::OpenSimplex2Reduced), ("basicGrid", Warp::BasicGrid)];
const WARP_FRACTALS: &[(&str, Fractal)] = &[
    ("none", Fractal::None),
    ("progressive", Fractal::DomainWarpProgressive),
    ("independent", Fractal::DomainWarpIndependent),
];
const ROTATIONS: &[(&str, Rotation)] =
    &[("none", Rotation::None), ("improveXY", Rotation::ImproveXYPlanes), ("improveXZ", Rotation::ImproveXZPlanes)];

/// The library has one fractal mode for each object, so warping has an object of its own.
struct Generator {
    noise: FastNoiseLite,
    warp: FastNoiseLite,
}

/// The generator of the last options. Script gives a frozen object for each, so identity is enough.
#[derive(Default)]
struct Last(Option<(Value, Generator)>);

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.internal(&[("noiseAt", sample), ("warpAt", warp), ("noiseField", field)])?;
    api.script("noise.js", include_str!("../../../js/noise.js"));
    Ok(())
}

fn within(given: &Given, least: f32, most: f32) -> Result<Option<f32>> {
    match given.number()? {
        amount if (least..=most).contains(&amount) => Ok(Some(amount)),
        amount => Err(error!(BadNumber, "{} must be from {least} to {most}, not {amount}", given.name).into()),
    }
}

fn read(host: &mut Host, options: &Value) -> Result<Generator> {
    let seed = host.world.core.random.get_mut(Streams::MAIN).map_or(0, |rng| rng.seed);
    let [mut noise, mut warp] = [0; 2].map(|_| FastNoiseLite::with_seed(seed as i32));
    for_options(host, options, "noise", |_, given| {
        let octaves = || within(&given, 1.0, 12.0).map(|octaves| octaves.map(|octaves| octaves as i32));
        match given.name {
            "version" if number(given.value, "version")? == VERSION => {}
            "version" => return Err(error!(Unsupported, "this engine has noise of version {VERSION} only").into()),
            "seed" => {
                let seed = Some(seed_from(given.value)? as i32);
                [&mut noise, &mut warp].into_iter().for_each(|it| it.set_seed(seed));
            }
            "frequency" => {
                let frequency = within(&given, 1e-6, 1e4)?;
                [&mut noise, &mut warp].into_iter().for_each(|it| it.set_frequency(frequency));
            }
            "rotation" => {
                let rotation = Some(given.choice(ROTATIONS)?);
                [&mut noise, &mut warp].into_iter().for_each(|it| it.set_rotation_type_3d(rotation));
            }
            "source" => noise.set_noise_type(Some(given.choice(SOURCES)?)),
            "fractal" => noise.set_fractal_type(Some(given.choice(FRACTALS)?)),
            "octaves" => noise.set_fractal_octaves(octaves()?),
            "lacunarity" => noise.set_fractal_lacunarity(within(&given, 0.01, 16.0)?),
            "gain" => noise.set_fractal_gain(within(&given, 0.0, 1.0)?),
            "weightedStrength" => noise.set_fractal_weighted_strength(within(&given, 0.0, 1.0)?),
            "pingPongStrength" => noise.set_fractal_ping_pong_strength(within(&given, 0.0, 100.0)?),
            "cellularDistance" => noise.set_cellular_distance_function(Some(given.choice(DISTANCES)?)),
            "cellularReturn" => noise.set_cellular_return_type(Some(given.choice(RETURNS)?)),
            "cellJitter" => noise.set_cellular_jitter(within(&given, 0.0, 2.0)?),
            "warpType" => warp.set_domain_warp_type(Some(given.choice(WARPS)?)),
            "warpAmp" => warp.set_domain_warp_amp(within(&given, -1e6, 1e6)?),
            "warpFractal" => warp.set_fractal_type(Some(given.choice(WARP_FRACTALS)?)),
            "warpOctaves" => warp.set_fractal_octaves(octaves()?),
            "warpLacunarity" => warp.set_fractal_lacunarity(within(&given, 0.01, 16.0)?),
            "warpGain" => warp.set_fractal_gain(within(&given, 0.0, 1.0)?),
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    Ok(Generator { noise, warp })
}

impl Generator {
    /// Refuses coordinates that the finest octave would take off the lattice.
    fn check(&self, farthest: f64) -> Result<()> {
        let finest = |it: &FastNoiseLite| match it.fractal_type {
            Fractal::None => 1.0,
            _ => libm::pow(it.lacunarity.max(1.0).into(), (it.octaves - 1).into()),
        };
        let scale = f64::from(self.noise.frequency) * finest(&self.noise).max(finest(&self.warp));
        if (farthest + f64::from(self.warp.domain_warp_amp.abs())) * scale * 4.0 > MAX_LATTICE {
            return Err(error!(Limit, "{farthest} is too far out for noise of this frequency").into());
        }
        Ok(())
    }

    #[inline]
    fn sample(&self, x: f64, y: f64, z: Option<f64>) -> f32 {
        z.map_or_else(|| self.noise.get_noise_2d(x, y), |z| self.noise.get_noise_3d(x, y, z))
    }
}

fn with_generator<T>(host: &mut Host, options: &Value, work: impl FnOnce(&Host, &Generator) -> Result<T>) -> Result<T> {
    let generator = match host.state::<Last>().0.take() {
        Some((last, generator)) if last.is_same(options) => generator,
        _ => read(host, options)?,
    };
    let result = work(host, &generator);
    host.state::<Last>().0 = Some((options.clone(), generator));
    result
}

/// `(options, x, y, z?)`
fn at_point(host: &mut Host, call: &Call, work: fn(&Generator, f64, f64, Option<f64>) -> Result) -> Result {
    let (x, y) = (number(&call[1], "x")?, number(&call[2], "y")?);
    let z = (call.args.len() > 3).then(|| number(&call[3], "z")).transpose()?;
    with_generator(host, &call[0], |_, generator| {
        generator.check(x.abs().max(y.abs()).max(z.unwrap_or(0.0).abs()))?;
        work(generator, x, y, z)
    })
}

fn sample(host: &mut Host, call: &Call) -> Result {
    at_point(host, call, |generator, x, y, z| Ok(f64::from(generator.sample(x, y, z)).into()))
}

fn warp(host: &mut Host, call: &Call) -> Result {
    at_point(host, call, |Generator { warp, .. }, x, y, z| match z {
        Some(z) => Value::array(<[f64; 3]>::from(warp.domain_warp_3d(x, y, z)).map(|at| Ok(at.into()))),
        None => Value::array(<[f64; 2]>::from(warp.domain_warp_2d(x, y)).map(|at| Ok(at.into()))),
    })
}

/// `(options, area)`
fn field(host: &mut Host, call: &Call) -> Result {
    let (w, h, z) = (host.get(&call[1], atom!("w"))?, host.get(&call[1], atom!("h"))?, host.get(&call[1], atom!("z"))?);
    let size = BitGrid::check_size(number(&w, "w")?.floor(), number(&h, "h")?.floor())?.as_usizevec2();
    let z = (!z.is_nullish()).then(|| number(&z, "z")).transpose()?;
    let mut read = |key, name, default| number_or(&host.get(&call[1], key)?, name, default);
    let (x0, y0, step) =
        (read(atom!("x0"), "x0", 0.0)?, read(atom!("y0"), "y0", 0.0)?, read(atom!("step"), "step", 1.0)?);
    let (step_x, step_y) = (read(atom!("stepX"), "stepX", step)?, read(atom!("stepY"), "stepY", step)?);
    with_generator(host, &call[0], |host, generator| {
        let corners = [x0, y0, x0 + step_x * size.x as f64, y0 + step_y * size.y as f64, z.unwrap_or(0.0)];
        generator.check(corners.into_iter().map(f64::abs).fold(0.0, f64::max))?;
        let mut samples = vec![0.0f32; size.x * size.y];
        host.jobs.for_chunks(&mut samples, SAMPLES_PER_CHUNK.next_multiple_of(size.x), |first, samples| {
            for (y, row) in (first / size.x..).zip(samples.chunks_mut(size.x)) {
                for (x, sample) in row.iter_mut().enumerate() {
                    *sample = generator.sample(x0 + x as f64 * step_x, y0 + y as f64 * step_y, z);
                }
            }
        });
        Value::from_elements(&samples)
    })
}
