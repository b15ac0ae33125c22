//! Hit points. Every change is announced at once, with its source. Death removes nothing.

use sente_kernel::nodes::Motion;
use sente_kernel::{Row, Vec2};

use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Event, Host, Selection, unbounded};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.methods(&[
        ("health", health),
        ("hp", hp),
        ("alive", alive),
        ("damage", damage),
        ("heal", heal),
        ("kill", kill),
        ("invulnerable", invulnerable),
        ("respawn", respawn),
    ])
}

#[derive(Clone, Copy)]
pub(super) struct Blow {
    pub source: Option<Row>,
    pub killer: Option<Row>,
    pub is_lethal: bool,
}

/// The nodes whose lethal `hit` is being told, and whose `death` is still to come.
#[derive(Default)]
struct Dying(Vec<Row>);

impl Dying {
    fn take(&mut self, row: Row) -> bool {
        self.0.iter().rposition(|&dying| dying == row).map(|index| self.0.remove(index)).is_some()
    }
}

/// Lets `tell` send the events of hit points that are already lost, then sends the one `death` if that is due.
pub(super) fn announce_hit(
    host: &mut Host,
    row: Row,
    blow: Blow,
    tell: impl FnOnce(&mut Host) -> Result<()>,
) -> Result<()> {
    let event = |name| Event::on(row, name).from(blow.source);
    if !blow.is_lethal {
        return tell(host);
    }
    host.state::<Dying>().take(row);
    host.state::<Dying>().0.push(row);
    let told = tell(host);
    // A handler may have healed it, and may then have killed it again.
    if !host.state::<Dying>().take(row) || host.world.core.nodes.stats[row].hp > 0.0 {
        return told;
    }
    told?;
    super::animation::cancel_attacks(host, row).and(["death", "dead"].into_iter().try_for_each(|name| {
        host.emit(event(name), |host| {
            Value::object([(atom!("killer"), super::combat::node_or_null(host, blow.killer)?)])
        })
    }))
}

fn change_hp(host: &mut Host, row: Row, hp: f64, source: Option<Row>) -> Result<()> {
    let hp = hp.max(0.0);
    let before = std::mem::replace(&mut host.world.core.nodes.stats[row].hp, hp);
    let event = |name| Event::on(row, name).from(source);
    let with_hp = |key, amount: f64| Value::object([(key, amount.into()), (atom!("hp"), hp.into())]);
    if hp < before {
        let blow = Blow { source, killer: source, is_lethal: hp == 0.0 };
        announce_hit(host, row, blow, |host| host.emit(event("hit"), |_| with_hp(atom!("damage"), before - hp)))?;
    } else if hp > before {
        host.emit(event("heal"), |_| with_hp(atom!("amount"), hp - before))?;
        if before == 0.0 {
            host.emit(event("respawn"), |_| Value::object([(atom!("hp"), hp.into())]))?;
        }
    }
    Ok(())
}

fn read_hp(host: &mut Host, call: &Call) -> Result {
    Ok(host.read_first(call, |host, row| host.world.core.nodes.stats[row].hp)?.into())
}

fn health(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return read_hp(host, call);
    }
    let hp = unbounded(&call[0], "the health")?.max(0.0);
    host.write_each(call, |host, row| {
        let stats = &mut host.world.core.nodes.stats[row];
        (stats.hp, stats.max_hp) = (hp, hp);
        Ok(())
    })
}

fn hp(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return read_hp(host, call);
    }
    let hp = unbounded(&call[0], "the health")?.max(0.0);
    host.write_each(call, |host, row| {
        let stats = &mut host.world.core.nodes.stats[row];
        if stats.max_hp > 0.0 {
            return change_hp(host, row, hp, None);
        }
        (stats.hp, stats.max_hp) = (hp, hp);
        Ok(())
    })
}

fn alive(host: &mut Host, call: &Call) -> Result {
    let (row, nodes) = (host.first_quietly(&Selection::this(call)?), &host.world.core.nodes);
    Ok(row.is_some_and(|row| nodes.slots.is_live(row) && nodes.stats[row].hp > 0.0).into())
}

/// Whoever dealt the blow may be long gone, as a shooter often is.
fn source_of(host: &mut Host, source: &Value) -> Result<Option<Row>> {
    let selection = host.selection(source)?;
    Ok(host.first_quietly(&selection))
}

fn damage(host: &mut Host, call: &Call) -> Result {
    let (amount, source) = (unbounded(&call[0], "the damage")?.max(0.0), source_of(host, &call[1])?);
    host.write_each(call, |host, row| {
        let (stats, now_s) = (host.world.core.nodes.stats[row], host.world.core.clock.game_s());
        if stats.invulnerable_until_s > now_s + 1e-9 { Ok(()) } else { change_hp(host, row, stats.hp - amount, source) }
    })
}

fn heal(host: &mut Host, call: &Call) -> Result {
    let amount = unbounded(&call[0], "the amount")?.max(0.0);
    host.write_each(call, |host, row| {
        let stats = host.world.core.nodes.stats[row];
        change_hp(host, row, (stats.hp + amount).min(stats.max_hp.max(stats.hp)), None)
    })
}

fn kill(host: &mut Host, call: &Call) -> Result {
    let source = source_of(host, &call[0])?;
    host.write_each(call, |host, row| change_hp(host, row, 0.0, source))
}

fn invulnerable(host: &mut Host, call: &Call) -> Result {
    let now_s = host.world.core.clock.game_s();
    if call.args.is_empty() {
        let until_s = host.read_first(call, |host, row| host.world.core.nodes.stats[row].invulnerable_until_s)?;
        return Ok((until_s > now_s + 1e-9).into());
    }
    let until_s = now_s + unbounded(&call[0], "the time")? / 1000.0;
    host.write_each(call, |host, row| {
        host.world.core.nodes.stats[row].invulnerable_until_s = until_s;
        Ok(())
    })
}

fn respawn(host: &mut Host, call: &Call) -> Result {
    let point = if call[0].is_nullish() { None } else { Some(host.xy(call)?) };
    host.write_each(call, |host, row| {
        if let Some(point) = point {
            host.world.core.nodes.set_pos(row, point, Motion::Teleport);
            host.world.physics.colliders.set_velocity(row, Vec2::ZERO);
            host.world.action.controllers.interruptions.stop(row);
        }
        change_hp(host, row, host.world.core.nodes.stats[row].max_hp, None)
    })
}
