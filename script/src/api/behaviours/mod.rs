//! `.patrol`, `.chase`, `.lifetime` and `.projectile`, each also an attribute, and the events of all that steers.

mod notices;
pub(super) mod options;
mod shots;
mod walkers;

use sente_kernel::Row;

use crate::bridge::{Call, Result, Value};
use crate::host::{Api, Attribute, Host, Moment};

/// Installed after contacts and hits, so that a node hears of what it struck before it expires.
pub(super) fn install(api: &mut Api) -> Result<()> {
    api.methods(&[
        ("patrol", |host, call| {
            start(host, call, walkers::patrol_from, |host, row, patrol| {
                walkers::set_patrol(host, row, patrol, &call[0])
            })
        }),
        ("chase", walkers::chase),
        ("projectile", |host, call| start(host, call, shots::flight_from, shots::set_flight)),
        ("lifetime", shots::lifetime),
    ])?;
    let mut attribute = |name, get, set| api.attribute(name, Attribute { get: Some(get), set });
    attribute("patrol", walkers::is_patrolling, |host, row, value| {
        walkers::patrol_from(host, value).and_then(|patrol| walkers::set_patrol(host, row, patrol, value))
    });
    attribute("chase", walkers::is_chasing, |host, row, value| {
        walkers::chase_from(host, value, &Value::UNDEFINED).and_then(|chase| walkers::set_chase(host, row, chase))
    });
    attribute("projectile", shots::is_flying, |host, row, value| {
        shots::flight_from(host, value).and_then(|flight| shots::set_flight(host, row, flight))
    });
    attribute("lifetime", shots::ms_left, |host, row, value| {
        shots::lifetime_from(host, value).and_then(|n_ticks| shots::set_lifetime(host, row, n_ticks))
    });
    api.at(Moment::AfterTickJobs, notices::deliver);
    Ok(())
}

/// Reads the options once, for all the nodes.
fn start<T: Clone>(
    host: &mut Host,
    call: &Call,
    read: fn(&mut Host, &Value) -> Result<T>,
    set: impl Fn(&mut Host, Row, T) -> Result<()>,
) -> Result {
    let behaviour = read(host, &call[0])?;
    host.write_each(call, |host, row| set(host, row, behaviour.clone()))
}
