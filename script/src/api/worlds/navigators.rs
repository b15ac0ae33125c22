//! `.navigateTo` and its kin, and the events that end a journey.

use sente_action::navigation::{Ending, Goal, Navigator};
use sente_kernel::{Row, Store, Vec2};

use super::navigation::{grid_of, id_of, path_value, read_path_option};
use crate::api::behaviours::options::for_options;
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Event, Host, Moment, Selection};

const DEFAULT_AVOID_PX: f32 = 48.0;

/// What each journey calls when it ends, with the event's name and data.
#[derive(Default)]
struct Listeners(Store<Value>);

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.internal(&[("navigate", navigate)])?;
    api.methods(&[
        ("stopNav", |host, call| host.write_each(call, |host, row| stop(host, row).map(drop))),
        ("repath", |host, call| {
            host.write_each(call, |host, row| {
                host.world.action.navigation.navigators.get_mut(row).into_iter().for_each(|it| it.is_due = true);
                Ok(())
            })
        }),
        ("isNavigating", |host, call| {
            let row = host.first_quietly(&Selection::this(call)?);
            Ok(row.is_some_and(|row| host.world.action.navigation.navigators.contains(row)).into())
        }),
        ("navPath", |host, call| {
            let (row, world) = (host.first(call)?, &mut host.world);
            let navigation = &mut world.action.navigation;
            if row.and_then(|row| navigation.navigators.get(row)).is_some_and(|navigator| navigator.is_due) {
                navigation.plan(&world.core.nodes, &host.jobs);
            }
            path_value(row.and_then(|row| navigation.navigators.get(row)).map_or(&[], |navigator| &navigator.path))
        }),
        ("navTarget", |host, call| {
            let navigator = host.first(call)?.and_then(|row| host.world.action.navigation.navigators.get(row));
            navigator.map_or(Ok(Value::NULL), |navigator| target_value(host, navigator.goal))
        }),
    ])?;
    api.at(Moment::AfterTickJobs, announce_endings);
    api.on_forget(|host, row| _ = host.state::<Listeners>().0.remove(row));
    Ok(())
}

fn target_value(host: &Host, goal: Goal) -> Result {
    goal.pos(&host.world.core.nodes).map_or(Ok(Value::NULL), Value::point)
}

/// `(target, options, grid, listener)`, on the nodes.
fn navigate(host: &mut Host, call: &Call) -> Result {
    let goal = match call[0].is_object() && Selection::of(&call[0]).is_none() {
        true => Goal::Point(host.point(&call[0])?),
        false => host.live_target_row(&call[0]).map(|row| Goal::Node(host.world.core.nodes.slots.owner(row)))?,
    };
    let (mut navigator, mut avoids, mut avoid_px) = (Navigator::new(id_of(&call[2])?, goal), false, DEFAULT_AVOID_PX);
    for_options(host, &call[1], "navigateTo", |_, given| {
        match given.name {
            "speed" => navigator.speed_px_s = given.amount()?,
            "stopDistance" => navigator.stop_px = given.amount()?,
            "repathEvery" => navigator.review_ticks = sente_action::ticks(given.limit()?),
            "repathTolerance" => navigator.tolerance_px = given.amount()?,
            "avoid" => avoids = given.is_on(),
            "avoidRadius" => avoid_px = given.amount()?,
            "onArrive" | "onBlocked" => {}
            _ => return read_path_option(&given, &mut navigator.options),
        }
        Ok(true)
    })?;
    grid_of(host, &call[2])?;
    navigator.avoid_px = if avoids { avoid_px } else { 0.0 };
    host.write_each(call, |host, row| {
        host.drive(row, true, |controller| controller.guide_px_s = Some(Vec2::ZERO))?;
        let (world, mut navigator) = (&mut host.world, navigator.clone());
        if world.physics.colliders.body(row).is_some() {
            navigator.options.girth_px =
                world.physics.colliders.plain_box(&world.core.nodes, row).size().max_element() / 2.0;
        }
        world.action.navigation.navigators.insert(row, navigator);
        host.state::<Listeners>().0.insert(row, call[3].clone());
        Ok(())
    })
}

fn stop(host: &mut Host, row: Row) -> Result<Option<(Navigator, Value)>> {
    let Some(navigator) = host.world.action.navigation.navigators.remove(row) else { return Ok(None) };
    host.drive(row, false, |controller| controller.guide_px_s = None)?;
    Ok(Some((navigator, host.state::<Listeners>().0.remove(row).unwrap_or_default())))
}

fn announce_endings(host: &mut Host) -> Result<()> {
    for index in 0..host.world.action.navigation.ended.len() {
        let navigation = &host.world.action.navigation;
        let Some(&node) = navigation.ended.get(index).filter(|&&node| host.world.core.nodes.slots.holds(node)) else {
            continue;
        };
        // An earlier handler may have sent it somewhere else.
        let Some(ending) = navigation.navigators.get(node.row).and_then(|navigator| navigator.ending) else { continue };
        let Some((navigator, listener)) = stop(host, node.row)? else { continue };
        let reason = match ending {
            Ending::Arrived => None,
            Ending::NoPath => Some("no-path"),
            Ending::NoTarget => Some("no-target"),
            Ending::NoGrid => Some("no-grid"),
        };
        let data = |host: &mut Host| {
            let detail = match reason {
                Some(reason) => (atom!("reason"), Value::string(reason)?),
                None => (atom!("path"), path_value(&navigator.path)?),
            };
            Value::object([(atom!("target"), target_value(host, navigator.goal)?), detail])
        };
        let name = if reason.is_some() { "blocked" } else { "arrive" };
        host.emit(Event::on(node.row, name), data)?;
        if listener.is_function() {
            let args = [Value::string(name)?, host.wrap(node.row)?, data(host)?];
            host.run(&listener, &Value::UNDEFINED, &args);
        }
    }
    Ok(())
}
