use super::*;

fn list(items: impl IntoIterator<Item = Data>) -> Data {
    Data::List(items.into_iter().collect())
}

fn item(name: &str, count: f64) -> Data {
    Data::Map([("name".into(), name.into()), ("count".into(), count.into())].into())
}

#[test]
fn expressions_are_those_of_rmlui() {
    let variables = [("n", 7.0.into()), ("s", "Ab".into()), ("items", list([item("a", 1.0), item("b", 2.5)]))];
    let cases = [
        ("1 + n * 2 - -1", "16"),
        ("n / 3", "2.333"),
        ("n / 3 | format(1)", "2.3"),
        ("format(n, 2, true) + 'x'", "7x"),
        ("n + s | to_upper", "7AB"),
        ("n<10 && !(s == 'Ab') ? 'yes' : 'it\\'s not'", "it's not"),
        ("n == '7'", "1"),
        ("items[items.size - 1].count | round", "3"),
        ("items[5].name", ""),
    ];
    for (expression, wanted) in cases {
        let mut page = Page::with_data("", &format!("<p id='p' data-model='m'>{{{{ {expression} }}}}</p>"), &variables);
        assert_eq!((page.text("p").as_str(), page.problems()), (wanted, vec![]), "{expression}");
    }
}

#[test]
fn bound_text_stays_text() {
    let name = "<b id='in'>{{ secret }}</b> &amp;";
    let mut page = Page::with_data(
        "",
        "<div data-model='m'><p id='p'>{{ name }}</p><p id='q'/><p id='r'/></div>",
        &[("name", name.into()), ("secret", "x".into())],
    );
    page.with("q", |document, id| document.set_text(id, name));
    page.with("r", |document, id| document.set_markup(id, &sente_ui::escape(name)).unwrap());
    assert_eq!(["p", "q", "r"].map(|id| page.text(id)), [name; 3]);
    assert_eq!(page.document().find("in"), None);
}

#[test]
fn attributes_classes_and_styles_follow_the_model() {
    let body = "<div data-model='m'><p data-if='hp > \
        0' id='bar' data-class-low='hp < 30' data-style-width=\"hp + '%'\" data-attr-title='hp'/></div>";
    let mut page =
        Page::with_data("p { height: 5px; background: lime; } .low { background: red; }", body, &[("hp", 50.0.into())]);
    assert_eq!((page.rect("bar")[2], page.fills()), (200, vec![LIME]));
    page.set("hp", 10.0);
    assert_eq!((page.rect("bar")[2], page.fills()), (40, vec![RED]));
    assert_eq!(page.with("bar", |document, id| document.attribute(id, "title").cloned()), Some("10".into()));
    page.set("hp", 0.0);
    assert_eq!(page.fills(), []);
}

#[test]
fn loops_grow_shrink_and_nest_and_leave_nothing_behind() {
    let body = "<div id='all' data-model='m'>[<p data-for='row, y : rows'><i \
        data-for='row'>{{y}}.{{it_index}}={{it}};</i></p>]</div>";
    let mut page = Page::with_data("", body, &[("rows", list([]))]);
    let n_elements = page.document().n_elements();
    page.set("rows", list([list(["a".into(), "b".into()]), list(["c".into()])]));
    assert_eq!(page.text("all"), "[ 0.0=a;0.1=b; 1.0=c;]");
    page.set("rows", list([list(["z".into()])]));
    assert_eq!(page.text("all"), "[ 0.0=z;]");
    page.set("rows", list([]));
    assert_eq!(page.document().n_elements(), n_elements);
}

#[test]
fn events_and_controls_write_back() {
    let body = "<div data-model='m'><p data-for='it : items' data-attr-id='it.name' data-event-click='it.count = \
        it.count + 1; sell(it_index, it.name)'>{{it.count}}</p>
        <input id='field' data-value='n'/><input id='box' type='checkbox' data-checked='on'/><p id='shown'>{{ n * 2 \
        }} {{ on }}</p></div>";
    let mut page = Page::with_data(
        "",
        body,
        &[("items", list([item("a", 1.0), item("b", 5.0)])), ("n", 1.0.into()), ("on", Data::Bool(false))],
    );
    page.click("b");
    let assigned = Notice::Assigned {
        model: "m".into(),
        path: vec!["items".into(), 1.0.into(), "count".into()],
        value: 6.0.into(),
    };
    assert_eq!(
        page.notices(),
        [
            assigned,
            Notice::Call { model: "m".into(), function: "sell".into(), arguments: vec![1.0.into(), "b".into()] }
        ]
    );
    assert_eq!(page.text("b"), "6");

    page.click("box");
    page.click("field");
    for typed in [".", "5"] {
        page.ui.type_text(typed);
        page.update();
    }
    assert_eq!((page.text("shown").as_str(), page.ui.variable("m", "n")), ("3 1", Some(1.5.into())));
}

#[test]
fn aliases_name_parts_of_a_model_and_markup_is_bound_too() {
    let body = "<div id='d' data-model='m' data-alias-last='items[1]'><p data-rml='markup'/>
        <p data-visible='last.count > 2' data-attrif-title='last.count' id='p'>{{ last.name }}</p></div>";
    let items = |count| list([item("a", 1.0), item("b", count)]);
    let mut page = Page::with_data("", body, &[("items", items(3.0)), ("markup", "<b>{{ last.count }}</b>".into())]);
    let state = |document: &mut Document, id| (document.rect(id).is_some(), document.attribute(id, "title").is_some());
    assert_eq!((page.text("d").as_str(), page.with("p", state)), ("3 b", (true, true)));
    page.set("items", items(0.0));
    assert_eq!((page.text("d").as_str(), page.with("p", state)), ("0 b", (false, false)));
}

#[test]
fn a_bad_expression_or_name_is_reported_where_it_is() {
    let mut page = Page::new("", "<div data-model='m'><p>{{ 1 + }}</p>\n<p data-if='nobody'/></div>");
    assert_eq!(
        page.problems(),
        ["2: cannot read '1 +': expected a name at ''", "3: the model 'm' has no variable 'nobody' yet"]
    );
}
