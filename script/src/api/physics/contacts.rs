//! Delivers the tick's contacts, to both sides.

use sente_physics::{Contact, Phase};

use super::areas::identify;
use crate::api::combat;
use crate::bridge::{Result, Value, atom};
use crate::host::{Api, Event, Host, Moment};

pub(super) fn install(api: &mut Api) {
    api.at(Moment::AfterTickJobs, combat::deliver_hits);
    api.at(Moment::AfterTickJobs, deliver);
    api.at(Moment::AfterTickJobs, combat::deliver_stops);
}

fn deliver(host: &mut Host) -> Result<()> {
    for index in 0..host.world.physics.contacts.events().len() {
        let contact = host.world.physics.contacts.events()[index];
        let [a, b] = contact.rows;
        if !host.may_hear(a) && !host.may_hear(b) {
            continue;
        }
        // A handler may have closed or removed an area since the pass. What has begun still gets its end.
        let is_stale = |&id| host.world.physics.areas.get(id).is_some_and(|area| !area.is_as_passed());
        let (kind, name, sensor_name) = match contact.phase {
            Phase::Retracted => continue,
            Phase::Stay if contact.areas.iter().any(is_stale) => continue,
            Phase::Begin if contact.is_sensor && contact.areas.iter().any(is_stale) => {
                host.world.physics.contacts.retract(index);
                continue;
            }
            Phase::Begin => ("begin", "collide", Some("sensor:enter")),
            Phase::Impact => ("hit", "impact", None),
            Phase::Stay => ("stay", "stay", None),
            Phase::End => ("end", "separate", Some("sensor:leave")),
        };
        for name in [Some(name), sensor_name.filter(|_| contact.is_sensor)].into_iter().flatten() {
            for (side, row, other) in [(0, a, b), (1, b, a)] {
                host.emit(Event::on(row, name).from(Some(other)), |host| data(host, &contact, kind, side))?;
            }
        }
    }
    Ok(())
}

fn data(host: &mut Host, contact: &Contact, kind: &str, side: usize) -> Result {
    let (row, other) = (contact.rows[side], contact.rows[1 - side]);
    let [area, role, owner] = identify(host, row, contact.areas[side])?;
    let [other_area, other_role, other_owner] = identify(host, other, contact.areas[1 - side])?;
    let numbers = contact.surface.map(|(point, normal)| [point.x, point.y, normal.x, normal.y]);
    let [x, y, nx, ny] = numbers.map_or([Value::NULL; 4], |numbers| numbers.map(Value::from));
    Value::object([
        (atom!("kind"), Value::string(kind)?),
        (atom!("self"), host.wrap(row)?),
        (atom!("other"), host.wrap(other)?),
        (atom!("x"), x),
        (atom!("y"), y),
        (atom!("nx"), nx),
        (atom!("ny"), ny),
        (atom!("speed"), if contact.phase == Phase::End { 0.0 } else { contact.speed_px_s }.into()),
        (atom!("sensor"), contact.is_sensor.into()),
        (atom!("hasPoint"), numbers.is_some().into()),
        (atom!("hasNormal"), numbers.is_some().into()),
        (atom!("selfArea"), area),
        (atom!("otherArea"), other_area),
        (atom!("selfRole"), role),
        (atom!("otherRole"), other_role),
        (atom!("selfOwner"), owner),
        (atom!("otherOwner"), other_owner),
    ])
}
