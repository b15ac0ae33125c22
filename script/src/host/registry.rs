//! How API modules add functions, tags, attributes and hooks to `$`.

use rustc_hash::FxHashMap;
use sente_kernel::nodes::{Blueprint, Figure, Stats};
use sente_kernel::{Color, Row, Symbol, Vec2};

use super::Host;
use crate::bridge::{Atom, Native, NativeEntry, Result, Value, atom};

type Setter = fn(&mut Host, Row, &Value) -> Result<()>;
type KeyedSetter = fn(&mut Host, Row, &str, &Value) -> Result<()>;
type Routine = fn(&mut Host) -> Result<()>;

/// What `$('<name>')` makes.
#[derive(Clone, Copy)]
pub(crate) struct Tag {
    pub name: &'static str,
    pub figure: Figure,
    pub size: Vec2,
    pub color: Color,
    pub stats: Stats,
    /// Runs on a new node before its attributes are applied, with all of them (or `undefined`).
    pub create: Option<Setter>,
    /// Attributes that `create` has dealt with. They hide the common attributes of the same name.
    pub own_keys: &'static [&'static str],
    /// Sets one of `own_keys` later, for `.attr(key, value)`.
    pub set_own: Option<KeyedSetter>,
}

impl Tag {
    /// A white 32×32 box, to start a definition from.
    pub const PLAIN: Self = Self {
        name: "",
        figure: Figure::Box,
        size: Vec2::splat(32.0),
        color: Color::WHITE,
        stats: Stats { hp: 0.0, max_hp: 0.0, speed: 0.0, team: 0.0, value: 0.0, max: 0.0, invulnerable_until_s: 0.0 },
        create: None,
        own_keys: &[],
        set_own: None,
    };

    pub(super) fn blueprint(&self, tag: Symbol) -> Blueprint {
        Blueprint { tag, figure: self.figure, size: self.size, color: self.color, stats: self.stats }
    }
}

/// A key that the engine knows, in `$('<tag>', {…})`, `.attr` and `[key=value]`. Any other key goes to `node.attrs`.
#[derive(Clone, Copy)]
pub(crate) struct Attribute {
    /// None reads `node.attrs`.
    pub get: Option<fn(&mut Host, Row) -> Result>,
    pub set: Setter,
}

/// When a module's hook runs. Hooks of one moment run in the order they were added.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Moment {
    /// On the tick, after timers and before the jobs.
    BeforeTickJobs,
    /// On the tick, after the jobs: the time to deliver what they found.
    AfterTickJobs,
    /// On the beat, paused or not.
    BeforeBeatJobs,
    AfterBeatJobs,
    /// At the start of a frame, before its ticks.
    FrameStart,
    /// After the ticks, before `$.update`.
    BeforeUpdate,
    /// After `$.render`.
    BeforeDrawing,
}

#[derive(Default)]
pub(crate) struct Registry {
    pub tags: FxHashMap<&'static str, Tag>,
    pub attributes: FxHashMap<&'static str, Attribute>,
    /// The game's functions that draw nodes, by tag.
    pub renderers: Vec<(std::rc::Rc<str>, Value)>,
    pub hooks: Vec<(Moment, Routine)>,
    pub node_hooks: Vec<fn(&mut Host, Row)>,
    pub scripts: Vec<(&'static str, &'static str)>,
    pub dollar: Value,
    /// `$.fn`
    pub wrapper_prototype: Value,
    pub node_prototype: Value,
    /// What the built-in scripts import as `internal`, and where they leave functions for native code.
    pub internal: Value,
}

pub(crate) struct Api<'a> {
    pub host: &'a mut Host,
}

impl Api<'_> {
    pub(super) fn install(host: &mut Host, install: fn(&mut Api) -> Result<()>) -> Result<()> {
        let dollar = host.function(NativeEntry { name: "$", function: crate::api::dollar, data: 0 })?;
        let registry = &mut host.registry;
        (registry.dollar, registry.internal) = (dollar.clone(), Value::object([])?);
        (registry.wrapper_prototype, registry.node_prototype) = (Value::object([])?, Value::object([])?);
        dollar.define(atom!("fn"), registry.wrapper_prototype.clone())?;
        registry.internal.define(atom!("nodePrototype"), registry.node_prototype.clone())?;
        let globals = host.context.globals();
        globals.define(atom!("$"), dollar)?;
        globals.define(atom!("__internal"), registry.internal.clone())?;
        install(&mut Api { host })?;
        host.run_builtin_scripts()
    }

    /// Adds functions to `$.<path>`, which is made if need be. The path may be dotted, or empty for `$` itself.
    pub fn functions(&mut self, path: &str, functions: &[(&'static str, Native)]) -> Result<()> {
        let namespace = self.namespace(path)?;
        self.add(&namespace, functions)
    }

    /// Adds methods to the wrapper.
    pub fn methods(&mut self, methods: &[(&'static str, Native)]) -> Result<()> {
        self.functions("fn", methods)
    }

    /// Adds functions that only the built-in scripts can reach. Their errors do not name them.
    pub fn internal(&mut self, functions: &[(&'static str, Native)]) -> Result<()> {
        functions.iter().try_for_each(|&(name, function)| {
            let function = self.host.function(NativeEntry { name: "", function, data: 0 })?;
            self.host.registry.internal.define(Atom::new(name), function)
        })
    }

    pub fn add(&mut self, object: &Value, functions: &[(&'static str, Native)]) -> Result<()> {
        functions.iter().try_for_each(|&(name, function)| self.add_with_data(object, name, function, 0))
    }

    pub fn add_with_data(&mut self, object: &Value, name: &'static str, function: Native, data: u32) -> Result<()> {
        object.define(Atom::new(name), self.host.function(NativeEntry { name, function, data })?)
    }

    pub fn namespace(&mut self, path: &str) -> Result {
        path.split('.').filter(|name| !name.is_empty()).try_fold(self.host.registry.dollar.clone(), |owner, name| {
            if self.host.get(&owner, Atom::new(name))?.is_undefined() {
                owner.define(Atom::new(name), Value::object([])?)?;
            }
            self.host.get(&owner, Atom::new(name))
        })
    }

    pub fn accessor(
        &mut self,
        of: &Value,
        name: &'static str,
        get: Native,
        set: Option<Native>,
        data: u32,
    ) -> Result<()> {
        let mut function = |function| self.host.function(NativeEntry { name, function, data });
        of.define_accessor(Atom::new(name), function(get)?, set.map_or(Ok(Value::UNDEFINED), function)?)
    }

    /// Adds a field to raw nodes. In its functions, `call.this` works as a wrapper does.
    pub fn node_field(&mut self, name: &'static str, get: Native, set: Option<Native>) -> Result<()> {
        self.accessor(&self.host.registry.node_prototype.clone(), name, get, set, 0)
    }

    pub fn tag(&mut self, tag: Tag) {
        self.host.registry.tags.insert(tag.name, tag);
    }

    /// This hides a property of the same name.
    pub fn attribute(&mut self, name: &'static str, attribute: Attribute) {
        self.host.registry.attributes.insert(name, attribute);
    }

    /// What the hook throws is logged, and the frame goes on.
    pub fn at(&mut self, moment: Moment, hook: Routine) {
        self.host.registry.hooks.push((moment, hook));
    }

    /// Runs when a row is freed or a pool resets it: drop what the module keeps for the row.
    pub fn on_forget(&mut self, hook: fn(&mut Host, Row)) {
        self.host.registry.node_hooks.push(hook);
    }

    /// Adds a built-in module from `script/js`. They run in this order, after every native function is in place.
    pub fn script(&mut self, name: &'static str, source: &'static str) {
        self.host.registry.scripts.push((name, source));
    }
}
