//! The shown documents as an AccessKit tree, for screen readers.

use accesskit::{Action, ActionData, ActionRequest, Node, NodeId, Role as Kind, Toggled, TreeId, TreeInfo, TreeUpdate};
use slotmap::Key;

use crate::css::selectors::State;
use crate::tree::{Element, Role};
use crate::{Data, Document, DocumentId, ElementId, Name, Ui};

const WINDOW: NodeId = NodeId(0);

/// Sixteen bits for the document, the low sixteen of the element's generation, and its index.
fn node_id(document: DocumentId, element: ElementId) -> NodeId {
    NodeId(document.data().as_ffi() << 48 | element.data().as_ffi() & ((1 << 48) - 1))
}

fn kind_of(element: &Element) -> Kind {
    let word = |name: &str| element.attribute(name).map_or("", Name::as_str);
    match (element.role, element.attribute("role").unwrap_or(&element.tag).as_str()) {
        (Role::Text, _) => Kind::Label,
        (Role::Button | Role::Submit, _) | (_, "button") => Kind::Button,
        (Role::Checkbox, _) => Kind::CheckBox,
        (Role::Radio, _) => Kind::RadioButton,
        (Role::Range, _) => Kind::Slider,
        (Role::Progress, _) => Kind::ProgressIndicator,
        (Role::Select, _) => Kind::ComboBox,
        (Role::Image, _) => Kind::Image,
        (Role::Field, "textarea") => Kind::MultilineTextInput,
        (Role::Field, _) if word("type") == "password" => Kind::PasswordInput,
        (Role::Field, _) => Kind::TextInput,
        (_, "body") => Kind::Document,
        (_, "dialog") => Kind::Dialog,
        (_, "status") => Kind::Status,
        (_, "h1" | "h2" | "h3" | "heading") => Kind::Heading,
        (_, "option") => Kind::ListBoxOption,
        (_, "tabs") => Kind::TabList,
        (_, "tab") => Kind::Tab,
        (_, "panel") => Kind::TabPanel,
        (_, "table") => Kind::Table,
        (_, "tr") => Kind::Row,
        (_, "td" | "th") => Kind::Cell,
        (_, "ul" | "list") => Kind::List,
        (_, "li" | "listitem") => Kind::ListItem,
        _ => Kind::GenericContainer,
    }
}

impl Document {
    /// `labels` are the controls that labels are for, with those labels.
    fn describe(&self, id: ElementId, labels: &[(ElementId, ElementId)], nodes: &mut Vec<(NodeId, Node)>) -> NodeId {
        let (element, kind) = (&self.tree[id], kind_of(&self.tree[id]));
        let mut node = Node::new(kind);
        let is_named_by_text = matches!(kind, Kind::Button | Kind::Tab | Kind::ListBoxOption | Kind::Heading);
        let given =
            ["aria-label", "alt", "placeholder"].iter().find_map(|name| element.attribute(name)).map(Name::to_string);
        let label = labels.iter().find(|label| label.0 == id).map(|label| label.1).or(is_named_by_text.then_some(id));
        if let Some(name) =
            label.map(|label| self.text(label)).filter(|_| element.attribute("aria-label").is_none()).or(given)
        {
            node.set_label(name);
        }
        match (kind, self.value(id)) {
            (Kind::Label, _) => node.set_value(self.text(id)),
            (Kind::Document, _) => node.set_label(self.title()),
            (Kind::Tab | Kind::ListBoxOption, _) => {
                node.set_selected(element.state.intersects(State::SELECTED | State::CHECKED))
            }
            (Kind::CheckBox | Kind::RadioButton, value) => node.set_toggled(Toggled::from(value.is_true())),
            (Kind::Slider | Kind::ProgressIndicator, value) => {
                node.set_numeric_value(value.to_number());
                node.set_min_numeric_value(element.range()[0]);
                node.set_max_numeric_value(element.range()[1]);
            }
            (Kind::ComboBox, _) => node.set_value(self.chosen(id).map(|option| self.text(option)).unwrap_or_default()),
            (Kind::TextInput | Kind::MultilineTextInput, value) => node.set_value(value.to_string()),
            _ => {}
        }
        if let Some(rect) = self.rect(id).filter(|rect| !rect.is_empty()) {
            let [x0, y0, x1, y1] = rect.to_array().map(f64::from);
            node.set_bounds(accesskit::Rect { x0, y0, x1, y1 });
        }
        if self.is_disabled(id) {
            node.set_disabled();
        } else if self.takes_presses(id) || kind == Kind::ListBoxOption {
            let can_be_set = matches!(element.role, Role::Range | Role::Field).then_some(Action::SetValue);
            [Some(Action::Click), self.is_focusable(id).then_some(Action::Focus), can_be_set]
                .into_iter()
                .flatten()
                .for_each(|action| node.add_action(action));
        }
        let is_read = |&&child: &&ElementId| {
            let child = &self.tree[child];
            child.is_visible()
                && (!child.is_part || child.tag == "selectbox")
                && child.attribute("aria-hidden").is_none_or(|word| word != "true")
        };
        let children =
            element.children.iter().filter(is_read).filter(|_| !is_named_by_text && element.role != Role::Field);
        node.set_children(children.map(|&child| self.describe(child, labels, nodes)).collect::<Vec<_>>());
        nodes.push((node_id(self.id, id), node));
        node_id(self.id, id)
    }
}

impl Ui {
    /// The whole tree as of the last update, with bounds on the target. A modal document hides those behind it.
    pub fn access_tree(&self) -> TreeUpdate {
        let (mut nodes, mut window) = (Vec::new(), Node::new(Kind::Window));
        for document in self.reachable().map(|id| &self.documents[id]) {
            let labels = document.tree.descendants(document.root()).filter(|&id| document.tree[id].role == Role::Label);
            let labels: Vec<_> = labels.filter_map(|label| Some((document.labelled(label)?, label))).collect();
            window.push_child(document.describe(document.root(), &labels, &mut nodes));
        }
        let focus = self.key_holder().and_then(|id| Some(node_id(id, self.documents[id].focused()?)));
        let focus = focus.filter(|&focus| nodes.iter().any(|node| node.0 == focus)).unwrap_or(WINDOW);
        nodes.push((WINDOW, window));
        TreeUpdate { nodes, tree: Some(TreeInfo::new(WINDOW)), tree_id: TreeId::ROOT, focus }
    }

    /// Does what a screen reader asks.
    pub fn act(&mut self, request: &ActionRequest) {
        let find = |id: DocumentId| {
            let tree = &self.documents[id].tree;
            Some((id, tree.descendants(tree.root).find(|&element| node_id(id, element) == request.target_node)?))
        };
        let Some((id, element)) = self.reachable().find_map(find) else { return };
        let document = &mut self.documents[id];
        match (request.action, &request.data) {
            _ if document.is_disabled(element) => {}
            (Action::Click, _) => document.click(element),
            (Action::Focus, _) => document.set_focus(Some(element), true),
            (Action::SetValue, Some(ActionData::Value(text))) => document.change(element, Data::from(&**text)),
            (Action::SetValue, Some(ActionData::NumericValue(number))) => {
                document.change(element, Data::Number(*number))
            }
            _ => {}
        }
    }
}
