use accesskit::{Action, ActionRequest, Role, TreeId};

use super::*;

const SHIFT: Modifiers = Modifiers { shift: true, control: false };

#[test]
fn events_bubble_with_their_target_and_key() {
    let mut page = Page::new(
        "",
        "<div id='list'><p data-key='k1'><b id='in'>text</b></p><button id='off' disabled>x</button></div>",
    );
    for id in ["list", "in", "#document"] {
        page.document().listen(id, "click", true);
    }
    page.click("in");
    assert_eq!(page.events(), ["click in in k1", "click list in k1", "click #document in k1"]);
    page.click("off");
    assert_eq!(page.events(), [""; 0]);
}

#[test]
fn a_press_that_ends_elsewhere_is_no_click() {
    let mut page = Page::new("p { height: 20px; }", "<p id='a'/><p id='b'/>");
    ["a", "b"].into_iter().for_each(|id| _ = page.document().listen(id, "click", true));
    page.point(5, 5);
    assert!(page.ui.wants_pointer());
    page.button(true);
    page.point(5, 25);
    page.button(false);
    page.point(5, 100);
    assert_eq!((page.events(), page.ui.wants_pointer()), (vec![], false));
}

#[test]
fn arrows_move_the_focus_by_place_and_tab_by_order() {
    let body = "<p><button id='a'/><button id='b' style='nav-down: #c'/></p><p><button id='c'/><button \
        disabled/><button id='e'/></p><button style='display: none'/>";
    let mut page = Page::new("button { display: inline-block; width: 50px; height: 20px; }", body);
    let keys = [Key::Down, Key::Right, Key::Up, Key::Down, Key::Right, Key::Tab, Key::Down, Key::Up];
    let visited = keys.map(|key| {
        page.press(&[key]);
        page.focused()
    });
    assert_eq!(visited, ["a", "b", "b", "c", "e", "a", "c", "a"]);
    page.press_with(Key::Tab, SHIFT);
    assert_eq!(page.focused(), "e");
}

#[test]
fn the_focus_scrolls_into_view() {
    let rows: String = (0..9).map(|row| format!("<button id='r{row}'/>")).collect();
    let mut page = Page::new(
        "div { height: 50px; overflow: auto; } button { display: block; height: 20px; }",
        &format!("<div>{rows}</div><button id='after'/>"),
    );
    page.press(&[Key::Down; 6]);
    assert_eq!((page.focused().as_str(), page.rect("r5")[1]), ("r5", 30));
}

#[test]
fn a_modal_document_takes_all_input_and_gives_the_focus_back() {
    let mut page = Page::new("button { display: block; height: 20px; }", "<button id='a'/><button id='b'/>");
    page.document().listen("b", "click", true);
    page.press(&[Key::Down, Key::Down]);
    page.files.0.insert("over.rml".into(), source("body { top: 400px; }", "<button autofocus>x</button>"));
    let over = page.ui.open("over.rml", &mut page.files).unwrap();
    page.ui.show(over, Showing { takes_keys: false, is_modal: true }, &mut page.files);
    page.press(&[Key::Confirm]);
    page.click("b");
    assert_eq!((page.focused().as_str(), page.events()), ("", vec![]));
    page.ui.close(over);
    page.press(&[Key::Confirm]);
    assert_eq!(page.events(), ["click b b"]);
}

#[test]
fn a_form_gathers_its_controls() {
    let body = "<form id='f'><label id='l'><input type='checkbox' name='c' value='yes'/>tick</label>
        <input type='radio' name='r' value='1' checked/><input id='r2' type='radio' name='r' value='2'/>
        <input id='range' type='range' name='v' min='0' max='1' step='0.1'/>
        <select id='s' name='s'><option value='x'>X</option><option disabled>Y</option><option \
        id='z'>Z</option></select>
        <input id='go' type='submit' value='Go'/></form>";
    let mut page = Page::new("", body);
    page.document().listen("f", "submit", true);
    ["l", "r2"].into_iter().for_each(|id| page.click(id));
    page.press(&[Key::Tab, Key::Right, Key::Right, Key::Right, Key::Tab, Key::Confirm, Key::Down, Key::Confirm]);
    page.click("go");
    let fields = [("c", "yes".into()), ("r", "2".into()), ("v", Data::Number(0.3)), ("s", "Z".into())];
    let [Notice::Event { details, .. }] = &page.notices()[..] else { panic!("not one submit") };
    assert_eq!(details.value, Data::Map(fields.map(|(name, value)| (name.into(), value)).into()));
}

#[test]
fn sliders_selects_and_tabs_follow_the_pointer() {
    let body = "<input id='range' type='range' style='width: 116px'/><p><select id='s'><option>X</option><option \
        id='y'>Y</option></select></p>
        <tabset id='tabs'><tab>A</tab><panel>first</panel><tab id='second'>B</tab><panel>second</panel></tabset>";
    let mut page = Page::new("", body);
    ["range", "s", "y", "second"].into_iter().for_each(|id| page.click(id));
    assert_eq!(["range", "s", "tabs"].map(|id| page.value(id)), [50.0.into(), "Y".into(), 1.0.into()]);
    assert_eq!(page.text("tabs"), "ABsecond");
}

#[test]
fn a_progress_bar_fills_from_its_side() {
    let mut page = Page::new(
        "progress { display: block; width: 10px; height: 100px; } fill { background: red; }",
        "<progress id='p' direction='top' max='4' value='1'/>",
    );
    assert_eq!(page.quads(Paint::Fill)[0].rect.min.y, 75.0);
    page.with("p", |document, id| document.set_value(id, &3.0.into()));
    assert_eq!(page.quads(Paint::Fill)[0].rect.min.y, 25.0);
}

#[test]
fn a_field_edits_by_grapheme_with_selection_clipboard_and_composition() {
    let mut page = Page::new("", "<input id='f' maxlength='12' autofocus/>");
    page.ui.type_text("привет e\u{301}\n");
    page.press(&[Key::Backspace, Key::Backspace, Key::Home]);
    [Key::Right; 3].into_iter().for_each(|key| page.press_with(key, SHIFT));
    page.press(&[Key::Cut, Key::End, Key::Paste]);
    assert_eq!(page.value("f"), "ветпри".into());

    page.ui.compose("ni");
    page.update();
    assert_eq!(
        (page.value("f"), page.ui.caret().unwrap().min.x.round()),
        ("ветпри".into(), (8.0 * CHARACTER_PX).round())
    );
    page.ui.type_text("0123456789");
    page.point(13, 10);
    page.button(true);
    page.press(&[Key::Delete]);
    assert_eq!(page.value("f"), "вепри012345".into());
}

#[test]
fn a_password_is_neither_shown_nor_copied() {
    let mut page = Page::new("", "<input id='f' type='password' value='abc' autofocus/>");
    page.press(&[Key::SelectAll, Key::Copy, Key::Home]);
    let glyphs = page.quads(Paint::Glyph);
    assert!(glyphs.len() == 3 && glyphs.iter().all(|glyph| glyph.rect.size().y == glyphs[0].rect.size().y));
    assert_eq!(*page.ui.clipboard(), "");
}

#[test]
fn a_text_area_has_lines_and_keeps_the_caret_in_view() {
    let mut page = Page::new("", "<textarea id='t' rows='2' autofocus>one</textarea>");
    for line in ["two", "three"] {
        page.press(&[Key::Confirm]);
        page.ui.type_text(line);
    }
    page.update();
    assert_eq!(page.with("t", |document, id| document.scroll(id).0.y), 20.0);
    page.press(&[Key::Up, Key::Backspace, Key::Up, Key::Home, Key::Delete]);
    assert_eq!(
        (page.value("t"), page.with("t", |document, id| document.scroll(id).0.y)),
        ("ne\ntw\nthree".into(), 0.0)
    );
}

#[test]
fn elements_drag_and_handles_move() {
    let style = "p { height: 20px; } #a { drag: drag-drop; } handle { display: block; height: 20px; }";
    let mut page = Page::new(style, "<p id='a'/><p id='b'/><handle id='h' move_target='#document'/>");
    [("a", "dragstart"), ("a", "click"), ("b", "dragdrop")]
        .into_iter()
        .for_each(|(id, event)| _ = page.document().listen(id, event, true));
    for (from, to) in [((5, 5), (5, 30)), ((5, 45), (35, 95))] {
        page.point(from.0, from.1);
        page.button(true);
        page.point(to.0, to.1);
        page.button(false);
    }
    assert_eq!(
        (page.events(), page.rect("h")),
        (vec!["dragstart a a".to_owned(), "dragdrop b b".to_owned()], [30, 90, 400, 20])
    );
}

#[test]
fn a_screen_reader_gets_names_and_states_and_can_act() {
    let mut page = Page::new(
        "",
        "<label><input id='box' type='checkbox' autofocus/> Music</label><button style='display: none'>Hidden</button>",
    );
    let tree = page.ui.access_tree();
    let (id, node) = tree.nodes.iter().find(|(_, node)| node.role() == Role::CheckBox).unwrap();
    assert_eq!((node.label(), node.toggled(), tree.focus), (Some("Music"), Some(false.into()), *id));
    assert!(tree.nodes.iter().all(|(_, node)| node.role() != Role::Button));
    page.ui.act(&ActionRequest { action: Action::Click, target_tree: TreeId::ROOT, target_node: *id, data: None });
    assert_eq!(page.value("box"), Data::Bool(true));
}
