use super::*;

#[test]
fn selectors_match_as_in_css() {
    let body = "<div id='d' class='x y'><p id='a' lang='en-GB'/>text<i id='b'/><p id='c' class='x'>c</p></div>";
    let cases = [
        ("p", "ac"),
        (".x.y > :first-child", "a"),
        ("body .x:not(div)", "c"),
        ("p + i, #nothing", "b"),
        ("#a ~ *", "bc"),
        ("div :nth-child(odd)", "ac"),
        ("p:last-of-type", "c"),
        ("div > :only-of-type", "b"),
        ("[lang|=en]", "a"),
        ("div :empty", "ab"),
        ("body > p", ""),
    ];
    for (selector, wanted) in cases {
        let mut page = Page::new(&format!("i {{ display: block; }} {selector} {{ width: 7px; }}"), body);
        let matched: String = ["a", "b", "c"].into_iter().filter(|id| page.rect(id)[2] == 7).collect();
        assert_eq!((matched.as_str(), page.problems()), (wanted, vec![]), "{selector}");
    }
}

#[test]
fn the_most_specific_rule_wins_and_then_the_last() {
    let style = "p { height: 1px; } #a { background: red; } p.x.x { background: lime; } .x { background: red; } \
        .y { background: red; } .z { background: blue; }";
    let page =
        Page::new(style, "<p id='a' class='x'/><p class='x'/><p class='z y'/><p id='a' style='background: lime'/>");
    assert_eq!(page.fills(), [RED, LIME, BLUE, LIME]);
}

#[test]
fn colours_and_opacity_are_those_of_rcss() {
    let colors = [
        "rgba(255, 0, 0, 128)",
        "rgba(100%, 0%, 0%, 50%)",
        "#ff000080",
        "hsla(0, 100%, 50%, 0.5)",
        "oklch(0.628 0.2577 29.23 / 0.5)",
    ];
    let body: String = colors.iter().map(|color| format!("<p style='background: {color}'/>")).collect();
    let page =
        Page::new("p { height: 1px; }", &format!("{body}<div style='opacity: 0.5'><p style='background: red'/></div>"));
    assert_eq!(page.fills(), [Color([255, 0, 0, 128]); 6]);
}

#[test]
fn variables_inherit_and_media_queries_follow_the_viewport() {
    let style = "body { --tone: red; --tall: 2em; } \
        @media (theme: dark) and (min-width: 700px) { body { --tone: var(--other, blue); } }
        p { background: var(--tone); height: var(--tall); }";
    let mut page = Page::new(style, "<div id='d'><p id='p'/></div>");
    assert_eq!((page.fills(), page.rect("p")[3]), (vec![RED], 20));
    page.ui.set_theme("dark", true);
    page.update();
    assert_eq!(page.fills(), [BLUE]);
    page.ui.set_viewport(Viewport::new(Vec2::new(600.0, 600.0)));
    page.update();
    assert_eq!(page.fills(), [RED]);
    page.with("d", |document, id| document.set_style(id, "--tone", "lime").unwrap());
    assert_eq!(page.fills(), [LIME]);
}

#[test]
fn what_is_wrong_is_told_once_with_its_line_and_the_rest_works() {
    let style = "\np { filter: blur(1px); height: 5px; }\ni { filter: none; width: wide; }\np::before { top: 0; \
        }\np { --a: var(--a); width: var(--a); background: red; }";
    let mut page = Page::new(style, "<p><b></p>\n</u><img src='gone.png'/>");
    let wanted = [
        "6: <b> is never closed",
        "7: </u> closes nothing",
        "3: the property filter is not supported",
        "4: width cannot be 'wide'",
        "5: the selector 'p::before' is not supported",
        "6: 'var(--a)' needs a variable that has no usable value",
        "7: there is no ui/gone.png",
    ];
    assert_eq!(page.problems(), wanted);
    assert_eq!(page.fills(), [RED]);
}

#[test]
fn the_manual_lists_every_property() {
    let manual = include_str!("../../../../docs/rcss.md");
    let sides = [
        "-top-left",
        "-top-right",
        "-bottom-right",
        "-bottom-left",
        "-top",
        "-right",
        "-bottom",
        "-left",
        "-up",
        "-down",
        "-x",
        "-y",
        "-z",
    ];
    for name in sente_ui::property_names() {
        let family =
            sides.iter().find(|side| name.contains(**side)).map_or(name.to_owned(), |side| name.replacen(side, "", 1));
        assert!([name, &family].iter().any(|name| manual.contains(&format!("`{name}`"))), "{name}");
    }
}

#[test]
fn the_built_in_theme_has_no_faults() {
    let controls = "<button>a</button><input/><input type='radio' checked/><input type='checkbox' \
        checked/><select><option>a</option></select>";
    let text = format!(
        "<rml><head><link type='text/rcss' href='@sente/theme.rcss'/></head><body><div \
            class='panel'>{controls}</div></body></rml>"
    );
    let mut page = Page::of_files(&[("ui/page.rml", &text)], &[]);
    assert_eq!((page.problems(), page.quads(Paint::Border).len()), (vec![], 6));
}

#[test]
fn templates_and_sheets_load_from_the_file_that_names_them() {
    let page = "\u{feff}<?xml version='1.0'?>\r\n<rml><head><style>p { background: blue; \
        }</style><link type=text/template href='../Общие окна/window.rml'></head>\r\n<BODY template='window'><p \
        id=own>a &amp; b & c < d</p></BODY></rml>";
    let window = "<template name='window' content='inside'><head><link type='text/rcss' \
        href='look.rcss'/></head><body class='w'><p/><div id='inside'/></body></template>";
    let files = [
        ("ui/page.rml", page),
        ("Общие окна/window.rml", window),
        ("Общие окна/look.rcss", "p, div { display: block; background: red; height: 9px; } .w { width: 50px; }"),
    ];
    let mut page = Page::of_files(&files, &[]);
    assert_eq!((page.problems(), page.fills()), (vec![], vec![BLUE, RED, BLUE]));
    assert_eq!((page.rect("own"), page.text("inside").as_str()), ([0, 9, 50, 9], "a & b & c < d"));
}

#[test]
fn a_font_face_is_used_and_an_unknown_family_is_reported() {
    let style = "@font-face { font-family: Old Book; src: serif.ttf; } #a { font-family: nothing, 'old book'; }
        #b { font-family: sans-serif; } #c { font-family: Gone; }";
    let mut page = Page::new(style, "<i id='a'>illicit</i><i id='b'>illicit</i><i id='c'>illicit</i>");
    let [serif, sans, stand_in] = ["a", "b", "c"].map(|id| page.rect(id)[2]);
    assert!(serif > sans && sans == stand_in, "{serif} {sans} {stand_in}");
    assert_eq!(page.problems(), ["3: the font 'Gone' is not loaded, so the built-in one stands in"]);
}

#[test]
fn a_nine_patch_keeps_its_corners_and_a_fill_uncovers_its_picture() {
    let style = "@spritesheet s { src: wide.png; outer: 0 0 40px 20px; inner: 4px 6px 30px 10px; }
        p { height: 50px; decorator: ninepatch(outer, inner); } progress { width: 200px; fill-image: outer; }";
    let quads = Page::new(style, "<p/><progress value='0.25'/>").quads(Paint::Image);
    assert_eq!([0, 4, 8].map(|index| quads[index].rect.size().to_array()), [[4.0, 6.0], [390.0, 40.0], [6.0, 4.0]]);
    assert_eq!((quads[9].rect.size().x, quads[9].shape[2]), (50.0, 200.0));
}

#[test]
fn boxes_paint_in_stacking_order() {
    let style = "div { height: 10px; } #top { position: relative; z-index: 2; background: red; } \
        #over { position: relative; background: lime; } #plain { background: blue; } #under { z-index: -1; \
        background: white; }";
    let page = Page::new(style, "<div><div id='top'/></div><div id='over'/><div id='plain'/><div id='under'/>");
    assert_eq!(page.fills(), [Color::WHITE, BLUE, LIME, RED]);
}

#[test]
fn sprites_are_cut_from_their_sheet_and_mirrored() {
    let style = "@spritesheet s { src: wide.png; end: 0 0 10px 20px; middle: 10px 0 1px 20px; } p { height: 40px; \
        decorator: tiled-horizontal(end, middle, auto); }";
    let pieces: Vec<_> = Page::new(style, "<p/>")
        .quads(Paint::Image)
        .iter()
        .map(|quad| (quad.rect.min.x, quad.detail[0], quad.detail[2], quad.paint >> 8))
        .collect();
    assert_eq!(pieces, [(0.0, 0.0, 10.0, 7), (20.0, 10.0, 11.0, 7), (380.0, 10.0, 0.0, 7)]);
}

#[test]
fn a_transition_runs_from_where_it_is_and_then_costs_nothing() {
    let mut page = Page::new(
        "p { width: 100px; height: 1px; transition: width 1s linear-in; } .wide { width: 200px; }",
        "<p id='p'/>",
    );
    page.document().listen("p", "transitionend", true);
    page.with("p", |document, id| document.set_class(id, "wide", true));
    page.pass(0.5);
    assert_eq!(page.rect("p")[2], 150);
    page.with("p", |document, id| document.set_class(id, "wide", false));
    page.pass(0.5);
    assert_eq!((page.rect("p")[2], page.events()), (125, vec![]));
    page.pass(0.6);
    assert_eq!((page.rect("p")[2], page.events()), (100, vec!["transitionend p p".to_owned()]));
    let revision = page.list.revision;
    page.pass(1.0);
    assert_eq!(page.list.revision, revision);
}

#[test]
fn an_animation_follows_its_key_frames_and_ends() {
    let style = "@keyframes k { 50% { width: 300px; } to { width: 0; } } p { width: 100px; height: 1px; \
        animation: 2s 2 alternate k; }";
    let mut page = Page::new(style, "<p id='p'/>");
    let widths = [0; 9].map(|_| {
        page.pass(0.5);
        page.rect("p")[2]
    });
    assert_eq!(widths, [200, 300, 150, 0, 150, 300, 200, 100, 100]);
}

#[test]
fn the_pointer_follows_a_transform() {
    let mut page = Page::new(
        "p { width: 100px; height: 20px; margin: 100px; background: blue; transform: rotate(90deg); } \
            p:hover { background: red; }",
        "<p/>",
    );
    page.point(105, 110);
    assert_eq!(page.fills(), [BLUE]);
    page.point(150, 65);
    assert_eq!(page.fills(), [RED]);
}
