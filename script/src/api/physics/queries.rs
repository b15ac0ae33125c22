//! Rays, shape casts and overlaps, one at a time and in batches.

use sente_jobs::Jobs;
use sente_kernel::nodes::Group;
use sente_kernel::{Aabb, NodeId, Nodes, Rotation, Row, Vec2, error};
use sente_physics::{Form, HIT_STRIDE, Hit, Probe, Scene, Search, Shape};
use smallvec::SmallVec;

use super::bodies::{bits, body_id, extent, shape_from};
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, Selection, coordinate, coordinate_or, number};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.functions(
        "world",
        &[
            ("raycast", raycast),
            ("raycastAll", raycast_all),
            ("lineOfSight", line_of_sight),
            ("castShape", cast_shape),
            ("bodyAt", |host, call| bodies_in(host, call, Vec2::ZERO, &call[2])),
            ("bodiesIn", |host, call| {
                let size = Vec2::new(coordinate(&call[2], "the width")?, coordinate(&call[3], "the height")?);
                bodies_in(host, call, size, &call[4])
            }),
        ],
    )?;
    api.methods(&[("rayTo", ray_to), ("sweepTo", sweep_to)])?;
    api.internal(&[
        ("castRays", |host, call| run_batch(host, call, Probe::Ray)),
        ("castShapes", |host, call| with_form(host, &call[2], |host, form| run_batch(host, call, Probe::Shape(form)))),
        ("overlapBoxes", |host, call| run_batch(host, call, Probe::Box)),
        ("nodeOfBody", node_of_body),
    ])
}

/// `{mask, ignore, sensors}`
#[derive(Default)]
struct Options {
    mask: u32,
    finds_sensors: bool,
    /// Sorted.
    ignored: SmallVec<[Row; 8]>,
    /// A plain tag or class is tested on what is hit, so a ray costs the same however many nodes have it.
    ignored_group: Option<Group>,
}

impl Options {
    #[inline]
    fn read(host: &mut Host, given: &Value, finds_sensors: bool) -> Result<Self> {
        let mut options = Self { finds_sensors, ..Self::default() };
        if given.is_nullish() {
            return Ok(options);
        }
        let (mask, ignore) = (host.get(given, atom!("mask"))?, host.get(given, atom!("ignore"))?);
        options.mask = if mask.is_nullish() { 0 } else { bits(host, &mask)? };
        options.finds_sensors = host.get(given, atom!("sensors"))?.is_truthy_or(finds_sensors);
        if !ignore.is_nullish() {
            options.ignore(host, &ignore)?;
        }
        Ok(options)
    }

    fn ignore(&mut self, host: &mut Host, nodes: &Value) -> Result<()> {
        let symbols = &host.world.core.nodes.names.symbols;
        let group = nodes.as_text().and_then(|selector| {
            let (name, group) = selector
                .strip_prefix('.')
                .map_or((&*selector, Group::Tag as fn(_) -> _), |class| (class, Group::Class));
            symbols
                .find(name)
                .filter(|_| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte)))
                .map(group)
        });
        if group.is_some() {
            self.ignored_group = group;
            return Ok(());
        }
        let selection = host.selection(nodes)?;
        self.ignored.extend(selection.iter().filter_map(|&id| host.world.core.nodes.slots.row(id)));
        self.ignored.sort_unstable();
        Ok(())
    }

    fn ignore_row(&mut self, row: Row) {
        self.ignored.insert(self.ignored.partition_point(|&other| other < row), row);
    }

    #[inline]
    fn run<T>(&self, world: &mut crate::World, jobs: &Jobs, query: impl FnOnce(Scene, &Nodes, &Search) -> T) -> T {
        let (scene, nodes) = world.physics.scene(&mut world.core, jobs);
        let is_ignored = |row| {
            self.ignored.binary_search(&row).is_ok()
                || self.ignored_group.is_some_and(|group| nodes.names.is_in(row, group))
        };
        let ignores_any = !self.ignored.is_empty() || self.ignored_group.is_some();
        let is_ignored = ignores_any.then_some(&is_ignored as _);
        query(scene, nodes, &Search { mask: self.mask, finds_sensors: self.finds_sensors, is_ignored })
    }
}

/// The two ends of a query, as targets or as four numbers, and what follows them.
#[inline]
fn ends<'a>(host: &mut Host, call: &'a Call) -> Result<(Vec2, Vec2, &'a Value)> {
    if call[0].as_f64().is_none() {
        return Ok((host.point(&call[0])?, host.point(&call[1])?, &call[2]));
    }
    let point = |first: usize| {
        Ok::<_, crate::bridge::Throw>(Vec2::new(coordinate(&call[first], "x")?, coordinate(&call[first + 1], "y")?))
    };
    Ok((point(0)?, point(2)?, &call[4]))
}

#[inline]
fn hit_value(host: &mut Host, hit: Option<Hit>, from: Vec2, to: Vec2) -> Result {
    let Some(hit) = hit else { return Ok(Value::NULL) };
    Value::object([
        (atom!("hit"), true.into()),
        (atom!("point"), Value::point(hit.point)?),
        (atom!("normal"), Value::point(hit.normal)?),
        (atom!("distance"), (hit.fraction * from.distance(to)).into()),
        (atom!("fraction"), hit.fraction.into()),
        (atom!("body"), body_id(host, hit.row)),
        (atom!("node"), host.raw_node(host.world.core.nodes.slots.id(hit.row))?),
        (atom!("self"), host.wrap(hit.row)?),
    ])
}

#[inline]
fn ray(host: &mut Host, from: Vec2, to: Vec2, options: &Options) -> Option<Hit> {
    options.run(&mut host.world, &host.jobs, |scene, _, search| scene.raycast(from, to, search))
}

fn raycast(host: &mut Host, call: &Call) -> Result {
    let (from, to, options) = ends(host, call)?;
    let options = Options::read(host, options, false)?;
    let hit = ray(host, from, to, &options);
    hit_value(host, hit, from, to)
}

fn line_of_sight(host: &mut Host, call: &Call) -> Result {
    let (from, to, options) = ends(host, call)?;
    let mut options = Options::read(host, options, false)?;
    // A node does not hide itself.
    if call[0].as_f64().is_none() && (call[1].is_string() || Selection::of(&call[1]).is_some()) {
        options.ignore_row(host.target_row(&call[1])?);
    }
    Ok(ray(host, from, to, &options).is_none().into())
}

fn raycast_all(host: &mut Host, call: &Call) -> Result {
    let (from, to, options) = ends(host, call)?;
    let options = Options::read(host, options, false)?;
    let mut hits = std::mem::take(host.state::<Vec<Hit>>());
    options.run(&mut host.world, &host.jobs, |scene, _, search| scene.raycast_all(from, to, search, &mut hits));
    let list = Value::array(hits.iter().map(|hit| {
        Value::object([
            (atom!("node"), host.raw_node(host.world.core.nodes.slots.id(hit.row))?),
            (atom!("t"), hit.fraction.into()),
            (atom!("point"), Value::point(hit.point)?),
            (atom!("normal"), Value::point(hit.normal)?),
            (atom!("self"), host.wrap(hit.row)?),
        ])
    }));
    *host.state() = hits;
    list
}

/// `{w, h}`, `{radius}`, `{capsule: [radius, halfSegment]}` or `{shape, halfW, halfH, points}`; and `angle`.
fn with_form(host: &mut Host, options: &Value, query: impl FnOnce(&mut Host, &Form) -> Result) -> Result {
    let mut side = |whole, half| -> Result<Option<f32>> {
        let (whole, half) = (host.get(options, whole)?, host.get(options, half)?);
        let (given, factor) = if whole.is_nullish() { (half, 2.0) } else { (whole, 1.0) };
        (!given.is_nullish()).then(|| Ok(extent(&given, "the shape's size")? * factor)).transpose()
    };
    let (w, h) = (side(atom!("w"), atom!("halfW"))?, side(atom!("h"), atom!("halfH"))?);
    let (name, radius) = (host.get(options, atom!("shape"))?, host.get(options, atom!("radius"))?);
    let capsule = host.get(options, atom!("capsule"))?;
    let diameter =
        (!radius.is_nullish()).then(|| extent(&radius, "the radius")).transpose()?.map(|radius| 2.0 * radius);
    let mut size = Vec2::new(w.or(diameter).unwrap_or(32.0), h.or(diameter).unwrap_or(32.0));
    let shape = if !capsule.is_nullish() {
        let radius = extent(&host.get_by(&capsule, 0.into())?, "the capsule's radius")?;
        let half_segment = coordinate(&host.get_by(&capsule, 1.into())?, "the capsule's half segment")?.max(0.0);
        size = Vec2::new(radius, radius + half_segment) * 2.0;
        Shape::Capsule { radius: Some(radius) }
    } else if name.is_nullish() {
        if diameter.is_some() { Shape::Circle } else { Shape::Box }
    } else {
        let points = host.get(options, atom!("points"))?;
        shape_from(host, &name, if points.is_nullish() { &radius } else { &points })?
    };
    let angle = coordinate_or(&host.get(options, atom!("angle"))?, "the angle", 0.0)?;
    let mut form = std::mem::take(host.state::<Form>());
    form.set(&shape, size, Rotation::from_angle(angle));
    let result = query(host, &form);
    *host.state() = form;
    result
}

fn cast_shape(host: &mut Host, call: &Call) -> Result {
    let (from, to, options) = ends(host, call)?;
    with_form(host, options, |host, form| {
        let options = Options::read(host, options, false)?;
        let hit = options.run(&mut host.world, &host.jobs, |scene, _, search| scene.cast_shape(form, from, to, search));
        hit_value(host, hit, from, to)
    })
}

/// Runs a query from the first node to a target, with that node ignored.
fn query_from_node(
    host: &mut Host,
    call: &Call,
    query: fn(Scene, &Nodes, Row, Vec2, &Search) -> Option<Hit>,
) -> Result {
    let Some(row) = host.first(call)? else { return Ok(Value::NULL) };
    let (to, mut options) = (host.point(&call[0])?, Options::read(host, &call[1], false)?);
    options.ignore_row(row);
    let hit = options.run(&mut host.world, &host.jobs, |scene, nodes, search| query(scene, nodes, row, to, search));
    hit_value(host, hit, host.world.core.nodes.pos(row), to)
}

fn ray_to(host: &mut Host, call: &Call) -> Result {
    query_from_node(host, call, |scene, nodes, row, to, search| scene.raycast(nodes.pos(row), to, search))
}

fn sweep_to(host: &mut Host, call: &Call) -> Result {
    query_from_node(host, call, |scene, nodes, row, to, search| {
        scene.cast_shape(scene.feeler(nodes, row, &mut Form::default()).form, nodes.pos(row), to, search)
    })
}

fn bodies_in(host: &mut Host, call: &Call, size: Vec2, options: &Value) -> Result {
    let center = Vec2::new(coordinate(&call[0], "x")?, coordinate(&call[1], "y")?);
    let options = Options::read(host, options, true)?;
    host.with_list(|host, found: &mut Vec<NodeId>| {
        options.run(&mut host.world, &host.jobs, |scene, nodes, search| {
            scene.visit_overlapping(Aabb::around(center, size.abs() * 0.5), search, |_, row| {
                found.push(nodes.slots.id(row))
            });
            found.sort_unstable_by_key(|id| nodes.slots.uid(id.row));
        });
        host.wrap_all(found)
    })
}

/// `(queries, results, options)`. Gives how many hit.
fn run_batch(host: &mut Host, call: &Call, probe: Probe) -> Result {
    let options = Options::read(host, &call[2], matches!(probe, Probe::Box))?;
    let _zone = sente_profiling::zone!("query batches");
    let (world, jobs) = (&mut host.world, &host.jobs);
    let n_hits = call[0].map_elements(&call[1], |queries: &[f32], results: &mut [f32]| {
        let (queries, results) = (queries.as_chunks().0, results.as_chunks_mut::<HIT_STRIDE>().0);
        (results.len() >= queries.len()).then(|| {
            options.run(world, jobs, |scene, _, search| scene.run_batch(probe, queries, search, results, jobs))
        })
    });
    let n_hits = n_hits.flatten().ok_or_else(|| error!(BadArgument, "the results need a Float32Array of their own"))?;
    Ok(n_hits?.into())
}

fn node_of_body(host: &mut Host, call: &Call) -> Result {
    let (body, slots) = (number(&call[0], "the body")?, &host.world.core.nodes.slots);
    let row = (0.0..slots.n_rows() as f64).contains(&body).then_some(Row(body as u32));
    host.wrap_some(row.filter(|&row| slots.is_live(row)))
}
