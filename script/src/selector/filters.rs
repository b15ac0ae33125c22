//! Attribute tests and pseudo-classes.

use std::cmp::Ordering;

use sente_kernel::nodes::Property;
use sente_kernel::{Core, NodeId, Nodes, Row, Vec2, error};

use super::Selectors;
use super::parse::{Filter, Operator, Position, Selector};
use crate::bridge::{Result, Value};
use crate::host::Host;

/// Whether the node's picture covers a point of the world.
pub(crate) fn is_under(nodes: &Nodes, row: Row, point: Vec2) -> bool {
    let pose = nodes.pose(row);
    let within = pose.to_local(point) / nodes.size[row] + nodes.looks.pivot[row];
    let is_drawn = nodes.looks.drawn_alpha(row) > 0.0 && pose.scale.cmpne(Vec2::ZERO).all();
    is_drawn && within.cmpge(Vec2::ZERO).all() && within.cmple(Vec2::ONE).all()
}

fn is_on_screen(core: &Core, row: Row) -> bool {
    let bounds = core.nodes.bounds(row).grown(Vec2::splat(1e-3));
    core.camera.views().any(|view| bounds.overlaps(&view.bounds()))
}

fn builtin(name: &str) -> Option<fn(&Core, Row) -> bool> {
    Some(match name {
        "alive" => |core, row| core.nodes.stats[row].hp > 0.0,
        "dead" => |core, row| core.nodes.stats[row].hp <= 0.0,
        "visible" => |core, row| core.nodes.looks.is_visible(row),
        "hidden" => |core, row| !core.nodes.looks.is_visible(row),
        "onScreen" => is_on_screen,
        "offScreen" => |core, row| !is_on_screen(core, row),
        "picked" => |core, row| {
            let point = core.input.mouse_px().map(|mouse| core.camera.rig_at(mouse).view().to_world(mouse));
            point.is_some_and(|point| is_under(&core.nodes, row, point))
        },
        "paused" => |core, _| core.clock.is_paused(),
        "parent" => |core, row| core.nodes.tree.children(row).any(|child| core.nodes.slots.is_live(child)),
        "empty" => |core, row| !core.nodes.tree.children(row).any(|child| core.nodes.slots.is_live(child)),
        _ => return None,
    })
}

impl Operator {
    /// None is a pair that has no order, such as a number and a word.
    fn accepts(self, ordering: Option<Ordering>) -> bool {
        ordering.map_or(self == Self::NotEqual, |ordering| match self {
            Self::Equal => ordering.is_eq(),
            Self::NotEqual => ordering.is_ne(),
            Self::Less => ordering.is_lt(),
            Self::Greater => ordering.is_gt(),
            Self::AtMost => ordering.is_le(),
            Self::AtLeast => ordering.is_ge(),
        })
    }
}

/// As numbers where both sides can be read as one, and otherwise as text.
fn compare(value: &Value, literal: &str, literal_number: Option<f64>) -> Option<Ordering> {
    match (value.as_text(), value.as_bool()) {
        (Some(text), _) => match (text.parse::<f64>(), literal_number) {
            (Ok(number), Some(literal)) => number.partial_cmp(&literal),
            _ => Some((*text).cmp(literal)),
        },
        (_, Some(flag)) => {
            f64::from(flag).partial_cmp(&literal.parse::<bool>().ok().map(f64::from).or(literal_number)?)
        }
        _ if value.is_nullish() => matches!(literal, "null" | "undefined").then_some(Ordering::Equal),
        _ => value.as_f64()?.partial_cmp(&literal_number?),
    }
}

impl Host {
    /// An unknown pseudo-class is an error even when no node is left to test.
    pub(super) fn check_pseudo_classes(&mut self, selector: &Selector) -> Result<()> {
        selector.0.iter().flatten().flat_map(|compound| &compound.filters).try_for_each(|filter| match filter {
            Filter::Has(inner) | Filter::Not(inner) => self.check_pseudo_classes(inner),
            Filter::Pseudo(name, _)
                if builtin(name).is_none() && !self.state::<Selectors>().custom.contains_key(name) =>
            {
                Err(error!(BadSelector, ":{name} is not a pseudo-class; $.selectors.register adds one").into())
            }
            _ => Ok(()),
        })
    }

    /// `Vec::retain` with a test that may run script.
    pub(crate) fn keep_if(
        &mut self,
        ids: &mut Vec<NodeId>,
        mut test: impl FnMut(&mut Self, NodeId) -> Result<bool>,
    ) -> Result<()> {
        let mut failure = None;
        ids.retain(|&id| failure.is_none() && test(self, id).map_err(|throw| failure = Some(throw)).unwrap_or(false));
        failure.map_or(Ok(()), Err)
    }

    pub(super) fn apply_filter(&mut self, filter: &Filter, ids: &mut Vec<NodeId>) -> Result<()> {
        match filter {
            Filter::Position(position) => {
                let (len, mut indices) = (ids.len() as i64, 0..);
                let is_kept = |index: i64| match *position {
                    Position::At(wanted) => index == wanted || index - len == wanted,
                    Position::Even => index % 2 == 0,
                    Position::Odd => index % 2 == 1,
                };
                ids.retain(|_| indices.next().is_some_and(is_kept));
                Ok(())
            }
            Filter::Not(inner) => self.sift(inner, ids, false),
            Filter::Has(inner) => self.with_list(|host, children| {
                let nodes = &host.world.core.nodes;
                let rows =
                    ids.iter().flat_map(|id| nodes.tree.children(id.row)).filter(|&row| nodes.slots.is_live(row));
                children.extend(rows.map(|row| nodes.slots.id(row)));
                host.sift(inner, children, true)?;
                host.with_set(|host, matched| {
                    matched.add_all(children);
                    ids.retain(|id| host.world.core.nodes.tree.children(id.row).any(|child| matched.contains(child)));
                });
                Ok(())
            }),
            Filter::Pseudo(name, argument) => self.keep_pseudo(name, argument.as_deref(), ids),
            Filter::Attribute(path, comparison) => self.keep_attribute(path, comparison.as_ref(), ids),
        }
    }

    fn keep_pseudo(&mut self, name: &str, argument: Option<&str>, ids: &mut Vec<NodeId>) -> Result<()> {
        if let Some(test) = builtin(name) {
            ids.retain(|id| test(&self.world.core, id.row));
            return Ok(());
        }
        let test = self.state::<Selectors>().custom[name].clone();
        let argument = argument.map_or(Ok(Value::UNDEFINED), Value::string)?;
        self.keep_if(ids, |host, id| {
            let args = [host.raw_node(id)?, argument.clone()];
            Ok(host.call(&test, &Value::UNDEFINED, &args)?.is_truthy())
        })
    }

    fn keep_attribute(
        &mut self,
        path: &str,
        comparison: Option<&(Operator, String)>,
        ids: &mut Vec<NodeId>,
    ) -> Result<()> {
        let literal_number = comparison.and_then(|(_, literal)| literal.parse::<f64>().ok());
        let is_plain = |_: &Property| !self.registry.attributes.contains_key(path);
        if let (Some(property), Some((operator, _)), Some(literal)) =
            (Property::from_name(path).filter(is_plain), comparison, literal_number)
        {
            ids.retain(|id| operator.accepts(self.world.core.nodes.get(id.row, property).partial_cmp(&literal)));
            return Ok(());
        }
        let keys = path.split('.').map(Value::string).collect::<Result<SmallKeys>>()?;
        let name = path.split('.').next().unwrap_or(path);
        self.keep_if(ids, |host, id| {
            let mut value = host.attribute(id.row, name, &keys[0])?;
            for key in &keys[1..] {
                value = host.get_by(&value, key.clone())?;
            }
            Ok(match comparison {
                Some((operator, literal)) => operator.accepts(compare(&value, literal, literal_number)),
                None => !value.is_nullish() && value.as_bool() != Some(false),
            })
        })
    }
}

type SmallKeys = smallvec::SmallVec<[Value; 4]>;
