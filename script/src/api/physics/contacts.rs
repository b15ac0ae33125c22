//! Delivers the tick's contacts, to both sides.

use sente_kernel::Row;
use sente_physics::{Contact, Phase};

use crate::bridge::{Result, Value, atom};
use crate::host::{Api, Event, Host, Moment};

pub(super) fn install(api: &mut Api) {
    api.at(Moment::AfterTickJobs, deliver);
}

fn deliver(host: &mut Host) -> Result<()> {
    for index in 0..host.world.physics.contacts.events().len() {
        let contact = host.world.physics.contacts.events()[index];
        let [a, b] = contact.rows;
        if !host.may_hear(a) && !host.may_hear(b) {
            continue;
        }
        let (kind, name, sensor_name) = match contact.phase {
            Phase::Begin => ("begin", "collide", Some("sensor:enter")),
            Phase::Impact => ("hit", "impact", None),
            Phase::Stay => ("stay", "stay", None),
            Phase::End => ("end", "separate", Some("sensor:leave")),
        };
        for name in [Some(name), sensor_name.filter(|_| contact.is_sensor)].into_iter().flatten() {
            for (row, other) in [(a, b), (b, a)] {
                host.emit(Event::on(row, name).from(Some(other)), |host| data(host, &contact, kind, row, other))?;
            }
        }
    }
    Ok(())
}

fn data(host: &mut Host, contact: &Contact, kind: &str, row: Row, other: Row) -> Result {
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
    ])
}
