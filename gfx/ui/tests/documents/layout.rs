use sente_ui::{Aspect, Edges};

use super::*;

fn check(style: &str, body: &str, wanted: &[(&str, [i32; 4])]) {
    let mut page = Page::new(style, body);
    assert_eq!(page.problems(), [""; 0]);
    wanted.iter().for_each(|&(id, rect)| assert_eq!(page.rect(id), rect, "#{id}"));
}

#[test]
fn margins_collapse_between_siblings_only() {
    let style = "div { height: 10px; margin: 20px 0; } #b { margin-top: 30px; height: auto; } #c { width: 50%; \
        margin: 5px auto; }";
    let wanted = [("a", [0, 20, 400, 10]), ("b", [0, 60, 400, 20]), ("c", [100, 65, 200, 10])];
    check(style, "<div id='a'/><div id='b'><div id='c'/></div>", &wanted);
}

#[test]
fn sizes_follow_box_sizing_and_limits() {
    let style = "div { width: 100px; height: 50px; padding: 5px; border: 2px red; } #b { box-sizing: border-box; } \
        #c { max-width: 10%; min-height: 60px; }";
    check(
        style,
        "<div id='a'/><div id='b'/><div id='c'/>",
        &[("a", [0, 0, 114, 64]), ("b", [0, 64, 100, 50]), ("c", [0, 114, 54, 74])],
    );
}

#[test]
fn text_wraps_at_spaces_and_as_the_style_says() {
    let lines = |style: &str, text: &str| {
        Page::new(&format!("p {{ width: 62px; {style} }}"), &format!("<p id='p'>{text}</p>")).rect("p")[3] / 20
    };
    assert_eq!(lines("", "aaaa bbbbb"), 1);
    assert_eq!(lines("", "  aaaa \n bbbbbb  "), 2);
    assert_eq!(lines("", "aaaaaaaaaaaaaaaaaaaaaaaaa"), 1);
    assert_eq!(lines("", "a<br/><br/>b"), 3);
    assert_eq!(lines("word-break: break-word", "a aaaaaaaaaaaaaaaaaaaaaaaaa"), 4);
    assert_eq!(lines("word-break: break-all", "a aaaaaaaaaaaaaaaaaaaaaaaaa"), 3);
    assert_eq!(lines("white-space: nowrap", "aaaa bbbbbb cccc"), 1);
    assert_eq!(lines("white-space: pre", "a\n\nb cccccccccccccc"), 3);
    assert_eq!(lines("", "一二三四五六七八九十一二三四五"), 2);
}

#[test]
fn inline_boxes_align_and_shrink_to_their_content() {
    let style = "p { text-align: right; } b { display: inline-block; padding: 0 5px; } i { display: inline-block; \
        width: 10px; height: 50px; vertical-align: top; }";
    check(
        style,
        "<p id='p'><b id='b'> ab cd </b><i id='i'/></p>",
        &[("p", [0, 0, 400, 50]), ("b", [350, 0, 40, 20]), ("i", [390, 0, 10, 50])],
    );
}

#[test]
fn floats_stack_and_lines_go_round_them() {
    let style = "i { float: left; width: 150px; height: 30px; } #r { float: right; height: 50px; } \
        #clear { clear: both; height: 1px; } b { display: inline-block; width: 90px; height: 5px; \
        vertical-align: top; }";
    let wanted = [
        ("a", [0, 0, 150, 30]),
        ("r", [250, 0, 150, 50]),
        ("beside", [150, 0, 90, 5]),
        ("c", [0, 30, 150, 30]),
        ("clear", [0, 60, 400, 1]),
    ];
    check(style, "<i id='a'/><i id='r'/><p><b id='beside'/></p><i id='c'/><div id='clear'/>", &wanted);
}

#[test]
fn absolute_boxes_find_their_containing_block() {
    let style = "#o { position: relative; left: 7px; margin: 10px; padding: 10px; height: 100px; } \
        i { position: absolute; height: 10px; width: 20px; }
        #a { right: 0; bottom: 0; } #b { left: 10px; right: 10px; top: 0; width: auto; } #m { inset: 0; \
        margin: auto; }";
    let wanted =
        [("a", [377, 120, 20, 10]), ("b", [27, 10, 360, 10]), ("s", [27, 40, 20, 10]), ("m", [197, 65, 20, 10])];
    check(style, "<div id='o'><div><p>x</p><i id='a'/><i id='b'/><i id='s'/><i id='m'/></div></div>", &wanted);
}

#[test]
fn flex_items_grow_wrap_and_centre() {
    let style = "#row { display: flex; gap: 10px; align-items: center; height: 40px; } #a { flex: 1; height: 10px; } \
        #b { flex: 3; align-self: stretch; }
        #wrap { display: flex; flex-wrap: wrap; justify-content: center; } #wrap i { width: 300px; height: 5px; }";
    let body = "<div id='row'><i id='a'/><i id='b'/>12345</div><div id='wrap'><i/><i id='d'/></div>";
    check(style, body, &[("a", [0, 15, 87, 10]), ("b", [97, 0, 262, 40]), ("d", [50, 45, 300, 5])]);
}

#[test]
fn tables_take_widths_from_the_first_row_and_span() {
    let style = "table { display: table; gap: 10px; } tr { display: table-row; } td { display: table-cell; }";
    let body = "<table id='t'><tr><td id='a' rowspan='2' style='width: 80px'>a</td><td id='b'>b<br/>b</td><td \
        style='width: 200%'/></tr><tr id='r'><td id='c' colspan='2'>c</td></tr></table>";
    let wanted = [
        ("t", [0, 0, 400, 70]),
        ("a", [0, 0, 80, 70]),
        ("b", [90, 0, 100, 40]),
        ("r", [0, 50, 400, 20]),
        ("c", [90, 50, 310, 20]),
    ];
    check(style, body, &wanted);
}

#[test]
fn images_keep_their_ratio() {
    let body = "<img id='a' src='wide.png'/><img id='b' src='wide.png' style='width: 80px'/><img id='c' \
        src='/ui/wide.png' style='max-height: 5px'/>";
    check("img { display: block; }", body, &[("a", [0, 0, 40, 20]), ("b", [0, 20, 80, 40]), ("c", [0, 60, 10, 5])]);
}

#[test]
fn a_long_list_scrolls_and_paints_only_what_is_in_view() {
    let style = "#list { height: 100px; overflow: auto; } p { height: 20px; background: red; } \
        scrollbarvertical { width: 10px; } sliderbar { background: blue; min-height: 10px; }";
    let rows: String = (0..1000).map(|row| format!("<p id='r{row}'>{row}</p>")).collect();
    let mut page = Page::new(style, &format!("<div id='list'>{rows}</div>"));
    assert_eq!(page.rect("r1"), [0, 20, 390, 20]);
    page.point(50, 50);
    assert!(page.ui.wheel(Vec2::new(0.0, 1e6)));
    assert_eq!(page.rect("r999"), [0, 80, 390, 20]);
    page.update();
    assert_eq!(page.fills(), [RED, RED, RED, RED, RED, BLUE]);
    assert_eq!(page.quads(Paint::Fill)[5].rect.min, Vec2::new(390.0, 90.0));
    assert_eq!(page.quads(Paint::Glyph).len(), 15);

    page.point(395, 95);
    page.button(true);
    page.point(395, 50);
    assert_eq!(page.with("list", |document, list| document.scroll(list).0.y), 9950.0);
}

#[test]
fn a_list_in_a_flex_column_keeps_its_scroll_when_a_row_changes() {
    let style = "body { display: flex; flex-direction: column; } #list { overflow: auto; } #tall { height: 1000px; }";
    let mut page = Page::new(style, "<p id='head'>a<br/>b</p><div id='list'><p id='tall'/></div>");
    page.with("list", |document, list| document.scroll_by(list, Vec2::Y * 500.0));
    page.with("tall", |document, id| document.set_text(id, "changed"));
    assert_eq!((page.rect("head")[3], page.rect("tall")[1]), (40, -460));
    page.with("tall", |document, id| document.set_style(id, "height", "300px").unwrap());
    assert_eq!(page.rect("tall")[1], 0);
}

#[test]
fn a_logical_size_and_safe_margins_hold_on_narrow_and_wide_windows() {
    let mut page = Page::new(
        "body { width: 100%; height: 100%; } i { position: absolute; right: 0; bottom: 0; width: 100px; \
            height: 50dp; }",
        "<i id='i'/>",
    );
    let safe_margins = Edges::new([20.0; 4]);
    let cases = [
        ((960.0, 720.0), Aspect::Expand, [870, 668, 75, 38]),
        ((3360.0, 1440.0), Aspect::Expand, [3120, 1300, 200, 100]),
        ((960.0, 720.0), Aspect::Keep, [870, 593, 75, 38]),
        ((3360.0, 1440.0), Aspect::Keep, [2760, 1300, 200, 100]),
    ];
    for (size, aspect, wanted) in cases {
        page.ui.set_viewport(Viewport {
            logical_size: Some(Vec2::new(1280.0, 720.0)),
            aspect,
            safe_margins,
            ..Viewport::new(size.into())
        });
        page.update();
        assert_eq!(page.rect("i"), wanted, "{size:?} {aspect:?}");
    }
}

#[test]
fn an_ellipsis_ends_what_does_not_fit() {
    let page = Page::new(
        "p { width: 40px; white-space: nowrap; overflow: hidden; text-overflow: ellipsis; }",
        "<p>abcdefghijkl</p>",
    );
    assert_eq!(page.quads(Paint::Glyph).len(), (40.0 / CHARACTER_PX) as usize);
}
