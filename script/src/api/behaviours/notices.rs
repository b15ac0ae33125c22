//! Delivers what controllers and behaviours did on the tick.

use sente_action::behaviours::Turn;
use sente_action::{Expiry, Notice};
use sente_kernel::nodes::Owner;

use crate::bridge::{Result, Value, atom};
use crate::host::{Event, Host};

pub(super) fn deliver(host: &mut Host) -> Result<()> {
    for index in 0..host.world.action.notices.len() {
        let Some(&sente_action::Event { node, notice }) = host.world.action.notices.get(index) else { break };
        match notice {
            _ if !is_there(host, node) => {}
            Notice::Expire(expiry) => expire(host, node, expiry)?,
            _ => announce(host, node, notice)?,
        }
    }
    Ok(())
}

fn is_there(host: &Host, node: Owner) -> bool {
    host.world.core.nodes.slots.holds(node)
}

fn expire(host: &mut Host, node: Owner, expiry: Expiry) -> Result<()> {
    // A handler may give the node more time, or another flight.
    let is_due = |host: &Host| match expiry {
        _ if !is_there(host, node) => false,
        Expiry::Time => host.world.action.lifetimes.n_ticks_left(node.row) == Some(0),
        _ => host.world.action.flights.is_over(node.row),
    };
    if is_due(host) {
        announce(host, node, Notice::Expire(expiry))?;
    }
    if is_due(host) {
        host.release_or_remove(node)?;
    }
    Ok(())
}

fn announce(host: &mut Host, node: Owner, notice: Notice) -> Result<()> {
    let (name, other) = match notice {
        Notice::Jump { .. } => ("jump", None),
        Notice::Land { floor, .. } => ("land", Some(floor)),
        Notice::Fire => ("fire", None),
        Notice::Turn { .. } => ("turn", None),
        Notice::Spot(target) => ("spot", Some(target)),
        Notice::Lose(target) => ("lose", Some(target)),
        Notice::Reach(target) => ("reach", Some(target)),
        Notice::Bounce { .. } => ("bounce", None),
        Notice::Expire(_) => ("expire", None),
    };
    let other = other.filter(|&other| is_there(host, other)).map(|other| other.row);
    host.emit(Event::on(node.row, name).from(other), |host| match notice {
        Notice::Jump { speed_px_s, is_in_air } => {
            Value::object([(atom!("force"), speed_px_s.into()), (atom!("air"), is_in_air.into())])
        }
        Notice::Land { speed_px_s, .. } => {
            Value::object([(atom!("speed"), speed_px_s.into()), (atom!("floor"), host.wrap_some(other)?)])
        }
        Notice::Fire => Value::object([]),
        Notice::Turn { direction, turn } => {
            let (reason, waypoint) = match turn {
                Turn::Edge => ("edge", Value::NULL),
                Turn::Wall => ("wall", Value::NULL),
                Turn::Range => ("range", Value::NULL),
                Turn::Waypoint(index) => ("waypoint", index.into()),
            };
            let reason = (atom!("reason"), Value::string(reason)?);
            Value::object([(atom!("direction"), direction.into()), reason, (atom!("waypoint"), waypoint)])
        }
        Notice::Spot(_) | Notice::Lose(_) | Notice::Reach(_) => {
            Value::object([(atom!("target"), host.wrap_some(other)?)])
        }
        Notice::Bounce { normal, n_left } => {
            let n_left = if n_left > u32::MAX / 2 { f64::INFINITY } else { n_left.into() };
            Value::object([
                (atom!("nx"), normal.x.into()),
                (atom!("ny"), normal.y.into()),
                (atom!("left"), n_left.into()),
            ])
        }
        Notice::Expire(expiry) => {
            let reason = match expiry {
                Expiry::Time => "time",
                Expiry::Range => "range",
                Expiry::Wall => "wall",
                Expiry::Body => "body",
            };
            Value::object([(atom!("reason"), Value::string(reason)?)])
        }
    })
}
