//! What events do to a model: assignments, calls, and a control's value written back.

use super::expression::{Expression, Statement};
use super::model::Address;
use crate::tree::Role;
use crate::{Data, Details, Document, ElementId, Fault, Notice};

impl Document {
    pub(crate) fn run_statements(&self, id: ElementId, statements: &[Statement], event: &Details) {
        for statement in statements {
            match statement {
                Statement::Assign(target, value) => {
                    match self
                        .evaluate(id, Some(event), |with| Some((with.address(target)?, with.value(value))))
                        .flatten()
                    {
                        Some((address, value)) => self.assign(&address, value),
                        None => self.shared.problems.report(
                            &self.tree[id].place,
                            Fault::Missing,
                            "the model has no such variable to assign to",
                        ),
                    }
                }
                Statement::Call(function, arguments) => {
                    self.evaluate(id, Some(event), |with| {
                        let arguments = arguments.iter().map(|argument| with.value(argument)).collect();
                        self.shared.notify(Notice::Call {
                            model: with.scope.model.clone(),
                            function: function.clone(),
                            arguments,
                        });
                    });
                }
            }
        }
    }

    /// Writes a control's value back, in the type that the variable has.
    pub(crate) fn store_value(&self, id: ElementId, target: &Expression) {
        let Some((address, old)) =
            self.evaluate(id, None, |with| Some((with.address(target)?, with.value(target)))).flatten()
        else {
            return;
        };
        let is_radio = self.tree[id].role == Role::Radio;
        let new = if is_radio {
            Data::Text(self.tree[id].attribute("value").cloned().unwrap_or_default())
        } else {
            self.value(id)
        };
        match (old, new) {
            (Data::Number(_), Data::Text(text)) => {
                text.trim().parse().into_iter().for_each(|number| self.assign(&address, Data::Number(number)))
            }
            (Data::Bool(_), new) => self.assign(&address, Data::Bool(new.is_true())),
            (_, new) => self.assign(&address, new),
        }
    }

    fn assign(&self, address: &Address, value: Data) {
        let mut models = self.shared.models.borrow_mut();
        if models.write(address, value.clone()) {
            let variable = &models.variables[address.variable];
            let path = std::iter::once(Data::Text(variable.name.clone())).chain(address.keys.iter().cloned()).collect();
            self.shared.notify(Notice::Assigned { model: variable.model.clone(), path, value });
        }
    }
}
