//! Seeded random documents.

use sente_ui::limits::MAX_DEPTH;

use super::*;

const TAGS: [&str; 13] = [
    "div",
    "div",
    "p",
    "span",
    "span",
    "button",
    "input",
    "input type='range'",
    "select",
    "option",
    "textarea",
    "progress",
    "img src='wide.png'",
];
const LOOKS: [&str; 30] = [
    "display: none",
    "display: block",
    "display: inline-block",
    "display: flex",
    "display: flex; flex-direction: column",
    "display: inline-flex; flex-wrap: wrap",
    "display: table",
    "display: table-row",
    "display: table-cell",
    "float: left",
    "float: right; width: 30%",
    "clear: both",
    "position: relative; left: 5px",
    "position: absolute",
    "position: absolute; right: 10px; top: 10%",
    "overflow: scroll; height: 40px",
    "overflow: hidden; text-overflow: ellipsis; white-space: nowrap",
    "width: 50px",
    "height: 50%",
    "flex: 1",
    "padding: 3px; border: 1px blue",
    "margin: -4px 5px",
    "font-size: 1.5em",
    "text-align: center",
    "vertical-align: top",
    "white-space: pre-wrap; word-break: break-word",
    "transform: rotate(10deg)",
    "z-index: 1; opacity: 0.5",
    "visibility: hidden",
    "box-shadow: red 30px 30px 5px",
];
const TEXTS: [&str; 5] = ["a", " some words to wrap ", "wide_wide_wide_wide", "ffi ё́ 漢字\n x", " "];

struct Dice(u64);

impl Dice {
    fn below(&mut self, n: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % n
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn markup(&mut self, depth: usize, n_ids: &mut usize) -> String {
        let child = |_| {
            if depth == 0 || self.below(4) == 0 {
                return self.pick(&TEXTS).to_owned();
            }
            *n_ids += 1;
            let (tag, id, classes) = (self.pick(&TAGS), *n_ids, [0; 2].map(|_| self.below(LOOKS.len() + 9)));
            let name = tag.split(' ').next().unwrap();
            format!(
                "<{tag} id='e{id}' class='c{} c{}'>{}</{name}>",
                classes[0],
                classes[1],
                self.markup(depth - 1, n_ids)
            )
        };
        (0..3).map(child).collect()
    }
}

fn sheet() -> String {
    let rules: String = LOOKS.iter().enumerate().map(|(index, look)| format!(".c{index} {{ {look} }}\n")).collect();
    format!(
        "* {{ background: #0808; }} scrollbarvertical {{ width: 5px; }} .c31 > \
            span, .c32 + *, .c33 :nth-child(2) {{ padding: 2px; }} {rules}"
    )
}

/// Each quad with the rows that it names, and not their indexes.
fn with_rows(list: &DrawList) -> Vec<(Quad, [[f32; 4]; 3])> {
    let rows = |quad: &Quad| [quad.space, quad.clip, quad.data].map(|row| list.table[row as usize]);
    list.quads.iter().map(|quad| (Quad { space: 0, clip: 0, data: 0, ..*quad }, rows(quad))).collect()
}

#[test]
fn a_changed_document_draws_as_a_new_one_would() {
    let mut failures = Vec::new();
    // The last four change an option that is chosen and hidden.
    for seed in (0..300).chain([1975, 2321, 3557, 4880]) {
        let (mut dice, mut n_ids) = (Dice(seed), 0);
        let body = dice.markup(3, &mut n_ids);
        let mut changes = Vec::new();
        let mut page = Page::new(&sheet(), &body);
        let apply = |document: &mut Document, &(id, class, text): &(usize, usize, Option<&str>)| match (
            document.find(&format!("e{id}")),
            text,
        ) {
            (Some(id), Some(text)) => document.set_text(id, text),
            (Some(id), None) => {
                document.set_class(id, &format!("c{class}"), !document.has_class(id, &format!("c{class}")))
            }
            (None, _) => {}
        };
        for step in 0..12 {
            changes.push((
                dice.below(n_ids + 1),
                dice.below(LOOKS.len() + 4),
                (dice.below(5) == 0).then(|| dice.pick(&TEXTS)),
            ));
            apply(page.document(), &changes[step]);
            page.update();

            // The same fonts and glyphs, and no layout before the changes.
            let (changed, mut fresh_list) = (page.id, DrawList::default());
            let fresh = page.ui.open("ui/page.rml", &mut page.files).unwrap();
            changes.iter().for_each(|change| apply(page.ui.document(fresh).unwrap(), change));
            page.ui.hide(changed);
            page.ui.show(fresh, Showing::default(), &mut page.files);
            page.ui.update(&mut page.files, &mut fresh_list);
            page.ui.close(fresh);
            page.ui.show(changed, Showing::default(), &mut page.files);
            page.update();
            let [old, new] = [&page.list, &fresh_list].map(with_rows);
            if old != new {
                let quads = old.iter().zip(&new).find(|(old, new)| old != new);
                failures.push(format!("seed {seed}: {changes:?} in {body}: {quads:?}"));
                break;
            }
        }
    }
    failures.sort_by_key(String::len);
    assert!(failures.is_empty(), "{} differ, such as {:#?}", failures.len(), &failures[..failures.len().min(5)]);
}

#[test]
fn damaged_text_and_wild_input_cause_no_panic() {
    let more = "@media (min-width: 1px) { @keyframes k { to { transform: scale(0) skew(90deg); top: 1e30px; } } } \
        p { animation: 1s k; font-effect: glow(1px red);
        decorator: repeating-radial-gradient(0 0, red, blue 0), text('x'), ninepatch(wide.png, wide.png, 1); \
        transition: all 1s; --v: var(--w, 1px); left: var(--v); }";
    let bound = "<div data-model='m'><p data-for='x : xs' data-event-click='x = xs; \
        f(ev.x)'>{{ x[0] ? -x : 'a' | format(99) }}</p><tabset><tab>a</tab><panel/></tabset></div>";
    let keys = [
        Key::Tab,
        Key::Down,
        Key::Left,
        Key::Confirm,
        Key::Backspace,
        Key::End,
        Key::Up,
        Key::SelectAll,
        Key::Cancel,
        Key::PageDown,
    ];
    for seed in 0..200 {
        let mut dice = Dice(seed);
        let mut parts = [sheet() + more, dice.markup(2, &mut 0) + bound].map(|text| text.chars().collect::<Vec<_>>());
        for _ in 0..12 {
            let part = &mut parts[dice.below(2)];
            let at = dice.below(part.len());
            part[at] = dice.pick(&['<', '>', '{', '}', '(', ')', '\'', '9', '-', ' ', '/', ';', '&', 'я', '%']);
        }
        let [style, body] = parts.map(String::from_iter);
        let mut page = Page::with_data(&style, &body, &[("xs", Data::List([1.0.into(), "b".into()].into()))]);
        for _ in 0..30 {
            match dice.below(5) {
                0 => page.point(dice.below(300) as i32, dice.below(150) as i32),
                1 => page.button(dice.below(2) == 0),
                2 => page.ui.type_text(dice.pick(&TEXTS)),
                _ => page.ui.key_down(dice.pick(&keys), "", Modifiers { shift: dice.below(3) == 0, control: false }),
            }
            page.pass(0.1);
        }
        assert!(
            page.list.quads.iter().all(|quad| quad.rect.min.is_finite() && quad.rect.max.is_finite()),
            "seed {seed}"
        );
    }
}

#[test]
fn depth_is_limited_and_costs_no_more_than_it_must() {
    for look in
        LOOKS.into_iter().chain(["float: left; width: 1e9%; margin-left: -1e9%", "overflow: auto; height: 110%"])
    {
        let body = format!("{}deep{}", "<div>".repeat(MAX_DEPTH - 5), "</div>".repeat(MAX_DEPTH - 5));
        assert_eq!(
            Page::new(&format!("scrollbarvertical {{ width: 1px; }} div {{ {look} }}"), &body).problems(),
            [""; 0],
            "{look}"
        );
    }
    let mut files = Files([("deep.rml".to_owned(), source("", &"<div>".repeat(100_000)))].into());
    let refused = Ui::new(Viewport::new(Vec2::ONE)).open("deep.rml", &mut files).unwrap_err();
    assert_eq!(refused.fault, sente_ui::Fault::Limit);
}
