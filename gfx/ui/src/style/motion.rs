//! Transitions and animations. They are laid over an element's computed values each time those are worked out.

use std::rc::Rc;

use glam::{FloatExt, Vec2};
use smallvec::SmallVec;

use super::Style;
use super::cascade::Cascade;
use super::compute::Context;
use crate::css::properties::Property;
use crate::css::sheet::Keyframes;
use crate::css::timing::{Animation, Timing};
use crate::css::transforms::{self, Step};
use crate::css::values::{Amount, Compound, Keyword, Units, Value};
use crate::tree::Element;
use crate::{Fault, Name};

struct Change {
    property: Property,
    from: Value,
    to: Value,
    start_s: f64,
    timing: Timing,
}

struct Run {
    name: Name,
    elapsed_s: f64,
    has_ended: bool,
}

#[derive(Default)]
pub(crate) struct Motion {
    changes: Vec<Change>,
    runs: Vec<Run>,
    last_s: f64,
    /// Mixed transforms, to be written again once no style holds them.
    spares: Vec<Rc<Compound>>,
    pub is_running: bool,
    /// Whether the document has it among those that it steps.
    pub is_listed: bool,
}

/// Event names, each with the property or animation that ended.
pub(super) type Ends = SmallVec<[(&'static str, Name); 2]>;

/// A value that only follows its parent's starts no transition, since the parent may be in one.
pub(super) fn apply(
    motion: &mut Option<Box<Motion>>,
    style: &mut Style,
    element: &Element,
    is_own_change: bool,
    context: &Context,
    cascade: &Cascade,
) -> Ends {
    let (mut ends, now_s) = (Ends::new(), context.shared.now_s.get());
    let [transitions, animations] = [Property::Transition, Property::Animation].map(|list| style.get(list).clone());
    if motion.is_none() && transitions.compound().or(animations.compound()).is_none() {
        return ends;
    }
    let motion = motion.get_or_insert_default();
    let units = Units { em: style.number(Property::FontSize), ..context.units };
    let mut mixer = Mixer { units, size: element.frame.size, spares: &mut motion.spares };
    if let Some(Compound::Transitions(list)) = transitions.compound().filter(|_| element.is_styled && is_own_change) {
        for (property, timing) in
            list.iter().flat_map(|one| one.properties.iter().map(|&property| (property, one.timing)))
        {
            let (from, to) = (element.style.get(property), style.get(property));
            let running = motion.changes.iter().position(|change| change.property == property);
            let is_animated = motion.runs.iter().any(|run| !run.has_ended && animates(cascade, &run.name, property));
            if !is_animated && running.map_or(from, |index| &motion.changes[index].to) != to {
                motion.changes.retain(|change| change.property != property);
                let change = Change { property, from: from.clone(), to: to.clone(), start_s: now_s, timing };
                motion.changes.extend((from != to && mixer.mix(from, to, 0.5).is_some()).then_some(change));
            }
        }
    }
    motion.changes.retain(|change| {
        let t = ((now_s - change.start_s) as f32 - change.timing.delay_s) / change.timing.duration_s;
        let value = &mut style.values[change.property as usize];
        let goes_on = t < 1.0 && *value == change.to;
        if goes_on {
            *value = mixer.mix_or_flip(&change.from, &change.to, change.timing.easing.at(t));
        } else if t >= 1.0 {
            ends.push(("transitionend", Name::new_static(change.property.definition().name)));
        }
        goes_on
    });
    motion.is_running = !motion.changes.is_empty();

    let animations = if let Some(Compound::Animations(list)) = animations.compound() { &list[..] } else { &[] };
    let step_s = now_s - std::mem::replace(&mut motion.last_s, now_s);
    motion.runs.retain(|run| animations.iter().any(|animation| animation.name == run.name));
    for animation in animations {
        let Some(keyframes) = cascade.keyframes.get(&animation.name) else {
            context.shared.problems.report(
                &animation.place,
                Fault::Missing,
                format!("there is no @keyframes {}", animation.name),
            );
            continue;
        };
        let index = motion.runs.iter().position(|run| run.name == animation.name);
        if index.is_none() {
            motion.runs.push(Run { name: animation.name.clone(), elapsed_s: 0.0, has_ended: false });
        }
        let last = motion.runs.len() - 1;
        let run = &mut motion.runs[index.unwrap_or(last)];
        run.elapsed_s += if index.is_some() && !animation.is_paused { step_s } else { 0.0 };
        let n_runs = (run.elapsed_s - f64::from(animation.timing.delay_s)) / f64::from(animation.timing.duration_s);
        if n_runs >= f64::from(animation.n_runs) && !std::mem::replace(&mut run.has_ended, true) {
            ends.push(("animationend", run.name.clone()));
        }
        motion.is_running |= !run.has_ended;
        if !run.has_ended || animation.stays {
            mixer.sample(style, keyframes, animation, n_runs.clamp(0.0, f64::from(animation.n_runs)), context);
        }
    }
    ends
}

fn animates(cascade: &Cascade, name: &Name, property: Property) -> bool {
    let mut declarations =
        cascade.keyframes.get(name).into_iter().flat_map(|frames| frames.iter()).flat_map(|frame| frame.1.iter());
    declarations.any(|declaration| declaration.sets(property))
}

struct Mixer<'a> {
    units: Units,
    size: Vec2,
    spares: &'a mut Vec<Rc<Compound>>,
}

impl Mixer<'_> {
    fn sample(
        &mut self,
        style: &mut Style,
        keyframes: &Keyframes,
        animation: &Animation,
        n_runs: f64,
        context: &Context,
    ) {
        let n_whole =
            if n_runs == f64::from(animation.n_runs) { (n_runs.ceil() - 1.0).max(0.0) } else { n_runs.floor() };
        let is_backward = animation.alternates && n_whole % 2.0 == 1.0;
        let time = if is_backward { 1.0 - (n_runs - n_whole) } else { n_runs - n_whole } as f32;
        // The key frames on each side of the time. Where there is none, the element's own value is one.
        let mut spans = SmallVec::<[(Property, (f32, Value), Option<(f32, Value)>); 8]>::new();
        for (at, declaration) in
            keyframes.iter().flat_map(|frame| frame.1.iter().map(|declaration| (frame.0, declaration)))
        {
            context.each_value(declaration, style.variables.as_deref(), |property, value| {
                let index = spans.iter().position(|span| span.0 == property).unwrap_or_else(|| {
                    spans.push((property, (0.0, style.get(property).clone()), None));
                    spans.len() - 1
                });
                let key = (at, context.resolve(property, value, self.units.em));
                if at <= time {
                    spans[index].1 = key;
                } else {
                    spans[index].2.get_or_insert(key);
                }
            });
        }
        for (property, (start, from), next) in spans {
            let (end, to) = next.unwrap_or_else(|| (1.0, style.get(property).clone()));
            let t = if end > start { animation.timing.easing.at((time - start) / (end - start)) } else { 0.0 };
            style.values[property as usize] = self.mix_or_flip(&from, &to, t);
        }
    }

    fn mix_or_flip(&mut self, from: &Value, to: &Value, t: f32) -> Value {
        self.mix(from, to, t).unwrap_or_else(|| if t < 0.5 { from } else { to }.clone())
    }

    fn mix(&mut self, from: &Value, to: &Value, t: f32) -> Option<Value> {
        use Keyword::{Hidden, Visible};
        Some(match (from, to) {
            (&Value::Amount(a), &Value::Amount(b)) if a.1 == b.1 || a.0 == 0.0 || b.0 == 0.0 => {
                Value::Amount(Amount(a.0.lerp(b.0, t), if b.0 == 0.0 { a.1 } else { b.1 }))
            }
            (Value::Color(a), Value::Color(b)) => Value::Color(a.mix(*b, t)),
            (Value::Keyword(Visible), Value::Keyword(Hidden)) | (Value::Keyword(Hidden), Value::Keyword(Visible)) => {
                Value::Keyword(Visible)
            }
            _ => {
                let (from, to) = steps(from).zip(steps(to)).filter(|(from, to)| from.len() + to.len() > 0)?;
                let index = self.spares.iter().position(|spare| Rc::strong_count(spare) == 1).unwrap_or_else(|| {
                    self.spares.push(Rc::new(Compound::Transform(Vec::new())));
                    self.spares.len() - 1
                });
                if let Some(Compound::Transform(mixed)) = Rc::get_mut(&mut self.spares[index]) {
                    transforms::mix(from, to, t, &self.units, self.size, mixed);
                }
                Value::Compound(self.spares[index].clone())
            }
        })
    }
}

fn steps(value: &Value) -> Option<&[Step]> {
    match value.compound() {
        Some(Compound::Transform(steps)) => Some(steps),
        _ => (*value == Value::Keyword(Keyword::None)).then_some(&[]),
    }
}
