//! Taking transitions. Each runs to its end: an order that reaches a machine meanwhile waits its turn.
//!
//! Any call into script may end the machine, so it is fetched afresh after each.

use std::sync::Arc;

use sente_animation::clips::Shelf;
use sente_animation::machines::{Chart, Role, StateId, Transition, Trigger};
use sente_kernel::clock::Domain;
use sente_kernel::diagnostics::Severity;
use sente_kernel::error;
use smallvec::SmallVec;

use crate::api::animation::{Request, own_player, play, settled};
use crate::api::assets::clip_for;
use crate::bridge::{Result, Value, atom};
use crate::host::{Event, Host};

/// Of transitions that cause each other, in one machine or across several.
const MAX_CHAIN: u32 = 64;

pub(super) enum Order {
    /// An event and its data.
    Send(Value, Value),
    Go(StateId, Value),
    /// Whatever transition this step sets off.
    Step,
}

/// The numbers that `machine.js` knows them by.
#[derive(Clone, Copy)]
enum Hook {
    Guard,
    Action,
    Exit,
    Enter,
    Update,
    Changed,
}

#[derive(Default)]
struct Traffic {
    waiting: Vec<(u64, Order)>,
    /// How many machines are in a transition, one inside another.
    depth: u32,
    due: Vec<u64>,
}

/// What set a transition off.
struct Cause<'a> {
    id: u64,
    chart: &'a Chart,
    event: &'a Value,
    data: &'a Value,
}

impl Cause<'_> {
    /// None if it threw, which has been logged.
    fn call(&self, host: &mut Host, hook: Hook, index: usize) -> Option<Value> {
        let hear = host.get(&host.registry.internal.clone(), atom!("onMachine")).ok()?;
        let args = [self.id.into(), (hook as u32).into(), index.into(), self.data.clone(), self.event.clone()];
        host.run(&hear, &Value::UNDEFINED, &args)
    }

    /// The first transition that `triggers` picks and that may be taken now, with where it leads.
    fn choose(&self, host: &mut Host, triggers: impl Fn(&Host, &Transition) -> bool) -> Option<(usize, StateId)> {
        for (index, transition) in self.chart.transitions.iter().enumerate() {
            let machine = host.world.machines.get(self.id).filter(|machine| !machine.has_failed)?;
            let is_pointless =
                !transition.reenters && transition.to.is_some_and(|to| machine.steps_in(Some(to)).is_some());
            if is_pointless || !machine.allows(transition, &host.world.clips) || !triggers(host, transition) {
                continue;
            }
            // A guard gives the state to go to, or anything else to refuse.
            let to = match transition.has_guard {
                true => self.call(host, Hook::Guard, index).and_then(|to| to.as_f64()).map(|to| to as StateId),
                false => transition.to,
            };
            if let Some(to) = to.filter(|&to| usize::from(to) < self.chart.states.len()) {
                return Some((index, to));
            }
        }
        None
    }

    fn choose_for_event(&self, host: &mut Host, name: &str) -> Option<(usize, StateId)> {
        let named = self.chart.find_event(name).map(Trigger::Event);
        self.choose(host, |_, it| it.trigger == Trigger::AnyEvent || Some(it.trigger) == named)
    }

    /// Sends the machine to its error state, in place of whatever was waiting. Without one, `halts` stops it.
    fn fail(&self, host: &mut Host, halts: bool) -> Result<()> {
        let Some(machine) = host.world.machines.get_mut(self.id) else { return Ok(()) };
        let refuge = self.chart.on_error.filter(|&refuge| machine.steps_in(Some(refuge)).is_none());
        if refuge.is_none() && !halts {
            return Ok(());
        }
        machine.has_failed = true;
        let waiting = &mut host.state::<Traffic>().waiting;
        waiting.retain(|(id, _)| *id != self.id);
        waiting.extend(refuge.map(|refuge| (self.id, Order::Go(refuge, Value::UNDEFINED))));
        self.stop_clip(host)
    }

    fn take(&self, host: &mut Host, index: Option<usize>, to: StateId) -> Result<()> {
        let transition = index.map(|index| &self.chart.transitions[index]);
        if let (Some(index), Some(Transition { has_action: true, .. })) = (index, transition)
            && self.call(host, Hook::Action, index).is_none()
        {
            return self.fail(host, true);
        }
        let Some(machine) = host.world.machines.get(self.id) else { return Ok(()) };
        let (path, role) = (self.chart.path_through(to), machine.role);
        let old: SmallVec<[StateId; 8]> = machine.path.iter().map(|&(state, _)| state).collect();
        let (n_shared, from, leaf) = (machine.n_shared(&path), old.last().copied(), path[path.len() - 1]);

        let mut is_sound = self.call_each(host, Hook::Exit, old[n_shared..].iter().rev());
        if let (Some(from), Role::Visual) = (from, role) {
            self.announce(host, "stateExit", from, (atom!("next"), Some(leaf)))?;
        }
        let event = match transition.map(|transition| transition.trigger) {
            Some(Trigger::Event(event)) => self.chart.events.get(usize::from(event)).cloned(),
            _ => self.event.as_text().map(|name| Arc::from(&*name)),
        };
        let Some(machine) = host.world.machines.get_mut(self.id) else { return Ok(()) };
        machine.commit(&path, event.clone());

        let with_clip = |path: &[StateId]| path.iter().rposition(|&state| self.chart.state(state).clip.is_some());
        let depth = with_clip(&path);
        if depth != with_clip(&old) || depth.is_some_and(|depth| depth >= n_shared) {
            self.show(host, depth.map(|depth| path[depth]), transition)?;
        }
        is_sound &= self.call_each(host, Hook::Enter, path[n_shared..].iter());
        match (role, from) {
            (Role::Visual, _) => self.announce(host, "stateEnter", leaf, (atom!("prev"), from))?,
            (Role::Behaviour, Some(from)) => {
                self.call_each(host, Hook::Changed, [from].iter());
                self.announce_change(host, from, leaf, event)?;
            }
            (Role::Behaviour, None) => {}
        }
        if is_sound { Ok(()) } else { self.fail(host, false) }
    }

    /// Gives false if one threw. The others still run.
    fn call_each<'a>(&self, host: &mut Host, hook: Hook, states: impl Iterator<Item = &'a StateId>) -> bool {
        let mut is_sound = true;
        for &state in states {
            if host.world.machines.get(self.id).is_some_and(|machine| machine.is_watched) {
                is_sound &= self.call(host, hook, state.into()).is_some();
            }
        }
        is_sound
    }

    fn stop_clip(&self, host: &mut Host) -> Result<()> {
        let machine = host.world.machines.get(self.id);
        let Some((row, run)) = machine.and_then(|it| Some((it.row(&host.world.core.nodes)?, it.run))) else {
            return Ok(());
        };
        settled(host, |host| {
            host.world.clips.stop(&mut host.world.core.nodes, own_player(row), 0.0, |playback| playback.run == run);
            Ok(())
        })
    }

    /// Plays a state's clip. One that cannot play is logged, and the transition goes on without it.
    fn show(&self, host: &mut Host, state: Option<StateId>, transition: Option<&Transition>) -> Result<()> {
        let state = state.map(|state| self.chart.state(state));
        let Some((name, wish)) = state.and_then(|state| Some((&state.name, state.clip.as_ref()?))) else {
            return self.stop_clip(host);
        };
        let machine = host.world.machines.get(self.id);
        let Some((row, clock)) = machine.and_then(|it| Some((it.row(&host.world.core.nodes)?, it.clock))) else {
            return Ok(());
        };
        let shown = settled(host, |host| {
            let request = Request {
                speed: wish.speed,
                looping: wish.looping,
                clock: Some(clock).filter(|&clock| clock != Domain::Simulation),
                restarts: !transition.is_some_and(|transition| transition.keeps_clip),
                fade_ms: transition.and_then(|transition| transition.fade_ms).unwrap_or(wish.fade_ms),
                ..Request::new(clip_for(host, Some(row), Shelf::Node, &wish.name)?)
            };
            let run = play(host, own_player(row), Some(row), &request)?;
            host.world.machines.get_mut(self.id).into_iter().for_each(|machine| machine.run = run);
            Ok(())
        });
        let Err(throw) = shown else { return Ok(()) };
        let mut error = host.explain(throw);
        error.message = format!("{}, clip of '{name}': {}", self.chart.name, error.message);
        if error.place.is_some() {
            host.log(Severity::Error, error)
        } else {
            host.report(error)
        }
        self.stop_clip(host)
    }

    fn name_of(&self, state: Option<StateId>) -> Result {
        state.map_or(Ok(Value::NULL), |state| Value::string(&self.chart.state(state).name))
    }

    fn emit(&self, host: &mut Host, name: &str, data: impl FnOnce(Value) -> Result) -> Result<()> {
        let nodes = &host.world.core.nodes;
        let Some(row) = host.world.machines.get(self.id).and_then(|machine| machine.row(nodes)) else { return Ok(()) };
        let id = nodes.slots.id(row);
        host.emit(Event::on(row, name), |host| data(host.raw_node(id)?))
    }

    fn announce(
        &self,
        host: &mut Host,
        name: &str,
        state: StateId,
        (key, other): (crate::bridge::Atom, Option<StateId>),
    ) -> Result<()> {
        self.emit(host, name, |node| {
            Value::object([
                (atom!("state"), self.name_of(Some(state))?),
                (key, self.name_of(other)?),
                (atom!("node"), node),
            ])
        })
    }

    fn announce_change(&self, host: &mut Host, from: StateId, to: StateId, event: Option<Arc<str>>) -> Result<()> {
        self.emit(host, "state:change", |_| {
            Value::object([
                (atom!("machine"), Value::string(&self.chart.label)?),
                (atom!("from"), self.name_of(Some(from))?),
                (atom!("to"), self.name_of(Some(to))?),
                (atom!("event"), event.map_or(Ok(Value::NULL), |event| Value::string(&event))?),
            ])
        })
    }
}

pub(super) fn can(host: &mut Host, id: u64, name: &str, event: &Value, data: &Value) -> bool {
    let Some(chart) = host.world.machines.get(id).map(|machine| machine.chart.clone()) else { return false };
    Cause { id, chart: &chart, event, data }.choose_for_event(host, name).is_some()
}

/// Gives whether a transition was taken.
fn obey(host: &mut Host, id: u64, chart: &Chart, order: &Order) -> Result<bool> {
    let (null, undefined) = (Value::NULL, Value::UNDEFINED);
    let cause = match order {
        Order::Send(event, data) => Cause { id, chart, event, data },
        Order::Go(_, data) => Cause { id, chart, event: &null, data },
        Order::Step => Cause { id, chart, event: &null, data: &undefined },
    };
    let chosen = match order {
        Order::Go(state, _) => return cause.take(host, None, *state).map(|()| true),
        Order::Send(event, _) => event.as_text().and_then(|name| cause.choose_for_event(host, &name)),
        Order::Step => {
            let latched = host.world.machines.get_mut(id).map(|it| std::mem::take(&mut it.latched)).unwrap_or_default();
            cause.choose(host, |host, transition| {
                host.world.machines.get(id).is_some_and(|it| it.triggers(transition, &latched, &host.world.clips))
            })
        }
    };
    chosen.map_or(Ok(false), |(index, to)| cause.take(host, Some(index), to).map(|()| true))
}

/// Gives whether a transition was taken, or true if the order has to wait.
pub(super) fn command(host: &mut Host, id: u64, order: Order) -> Result<bool> {
    let depth = host.state::<Traffic>().depth;
    let Some(machine) = host.world.machines.get_mut(id) else { return Ok(false) };
    let chart = machine.chart.clone();
    let endless = |state| {
        let (machine, state) = (&chart.name, &chart.state(state).name);
        error!(Limit, "{machine}: more than {MAX_CHAIN} transitions caused each other; it rests in '{state}'")
    };
    if machine.is_busy {
        host.state::<Traffic>().waiting.push((id, order));
        return Ok(true);
    } else if depth == MAX_CHAIN {
        return Err(endless(machine.leaf()).into());
    }
    machine.is_busy = true;
    host.state::<Traffic>().depth += 1;

    let mut result = obey(host, id, &chart, &order);
    let mut n_taken = 1;
    while result.is_ok() {
        let waiting = &mut host.state::<Traffic>().waiting;
        let Some(index) = waiting.iter().position(|(waiter, _)| *waiter == id) else { break };
        let (_, next) = waiting.remove(index);
        if n_taken == MAX_CHAIN {
            let error = endless(host.world.machines.get(id).map_or(chart.initial, |machine| machine.leaf()));
            host.report(error);
            break;
        }
        n_taken += 1;
        result = obey(host, id, &chart, &next).and(result);
    }
    let traffic = host.state::<Traffic>();
    traffic.waiting.retain(|(waiter, _)| *waiter != id);
    traffic.depth -= 1;
    host.world.machines.get_mut(id).into_iter().for_each(|machine| machine.is_busy = false);
    result
}

/// `update` hooks, from the root down, and then at most one transition.
fn step_one(host: &mut Host, id: u64) -> Result<()> {
    let Some(machine) = host.world.machines.get(id) else { return Ok(()) };
    let (chart, n_changes) = (machine.chart.clone(), machine.n_changes);
    let cause = Cause { id, chart: &chart, event: &Value::NULL, data: &Value::UNDEFINED };
    for depth in 0.. {
        let Some(machine) = host.world.machines.get(id).filter(|it| it.n_changes == n_changes) else { return Ok(()) };
        let Some(&(state, _)) = machine.path.get(depth) else { break };
        if chart.state(state).has_update && cause.call(host, Hook::Update, state.into()).is_none() {
            let is_safe = |refuge| host.world.machines.get(id).is_none_or(|it| it.steps_in(Some(refuge)).is_some());
            if let Some(refuge) = chart.on_error.filter(|&refuge| !is_safe(refuge)) {
                return command(host, id, Order::Go(refuge, Value::UNDEFINED)).map(drop);
            }
        }
    }
    command(host, id, Order::Step).map(drop)
}

pub(super) fn step(host: &mut Host, moves: impl Fn(Domain) -> bool) -> Result<()> {
    let mut due = std::mem::take(&mut host.state::<Traffic>().due);
    let world = &mut host.world;
    world.machines.step(moves, &world.core.nodes, &world.clips, &mut due);
    let result = due.drain(..).try_for_each(|id| step_one(host, id));
    host.state::<Traffic>().due = due;
    result
}
