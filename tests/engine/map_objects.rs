//! The objects of a map as nodes: with an artist's properties, in rooms and copies, and through reloads.

use sente::Code;
use serde_json::json;

use crate::harness::Game;

fn level(objects: &str) -> String {
    format!(
        r#"<map width="2" height="1" tilewidth="16" tileheight="16">
        <tileset firstgid="1" tilewidth="16" tileheight="16"><image source="tile.png"/></tileset>
        <layer name="ground" width="2" height="1"><data encoding="csv">0,0</data></layer>
        <objectgroup>{objects}</objectgroup></map>"#
    )
}

fn object(id: u32, class: &str, x: u32, properties: &[(&str, &str)]) -> String {
    let property = |(name, value): &(&str, &str)| format!(r#"<property name="{name}" value="{value}"/>"#);
    let properties: String = properties.iter().map(property).collect();
    format!(
        r#"<object id="{id}" name="o{id}" type="{class}" x="{x}" width="2" height="2">
        <properties>{properties}</properties></object>"#
    )
}

fn game(script: &str, objects: &[String]) -> Game {
    let script = format!("$.prefab.register('gem', {{ tag: 'pickup', speed: 7, data: {{ worth: 1 }} }}); {script}");
    Game::new(&script).image("tile.png", 16, 16, |_, _| [255, 0, 0, 255]).file("a.tmx", level(&objects.concat()))
}

#[test]
fn a_property_that_does_not_fit_the_attribute_of_its_name_becomes_data() {
    let properties = [("speed", "fast"), ("shape", "star"), ("on", "yes"), ("tags", "red big"), ("team", "blue")];
    for start in ["$.tilemap.load('a.tmx')", "$.room.define('a', 'a.tmx').enter('a')"] {
        game(start, &[object(1, "gem", 0, &properties)]).play(|game| {
            let data = json!({"worth": 1, "speed": "fast", "shape": "star", "on": "yes"});
            assert_eq!(
                game.eval("$('pickup').map((_, gem) => [gem.data(), gem.attr('speed'), gem.attr('tags'), gem.team()])"),
                json!([[data, 7, ["red", "big"], "blue"]])
            );
            assert_eq!(game.take_faults().iter().map(|fault| fault.0).collect::<Vec<_>>(), [Code::BadArgument; 2]);
        });
    }
}

#[test]
fn a_picture_in_a_property_is_relative_to_its_map() {
    let script = "$.tilemap.load('maps/b.tmx'); $.tilemap.create().stamp('maps/b.tmx');
        $.room.define('b', 'maps/b.tmx').enter('b');";
    let map = level(&object(1, "gem", 0, &[("sprite", "../tile.png")])).replace(r#""tile.png""#, r#""../tile.png""#);
    game(script, &[]).file("maps/b.tmx", map).play(|game| {
        assert_eq!(game.eval("$('pickup').map((_, gem) => gem.attr('sprite'))"), json!(vec!["tile.png"; 3]));
    });
}

#[test]
fn a_prefab_that_throws_leaves_no_node_of_a_load_and_doubles_none_in_a_reload() {
    let script = "$.prefab.register('trap', { setup() { throw new Error('sprung'); } });";
    let gems = [object(1, "gem", 0, &[]), object(3, "gem", 8, &[])];
    let files = game(script, &[gems[0].clone(), object(2, "trap", 4, &[]), gems[1].clone()]);
    let (path, trapped) = (files.dir().join("a.tmx"), std::fs::read(files.dir().join("a.tmx")).unwrap());
    files.play(|game| {
        assert_eq!(game.eval("(() => { try { $.tilemap.load('a.tmx'); } catch { return $.count('*'); } })()"), 0);
        std::fs::write(&path, level(&gems.concat())).unwrap();
        game.eval("$.tilemap.load('a.tmx').length");
        std::fs::write(&path, &trapped).unwrap();
        assert_eq!(game.eval("$.reload.file('a.tmx')"), false);
        assert_eq!(game.take_faults().len(), 1);
        std::fs::write(&path, level(&gems.concat())).unwrap();
        assert_eq!(game.eval("[$.reload.file('a.tmx'), $.count('pickup')]"), json!([true, 2]));
    });
}

#[test]
fn a_room_follows_the_objects_of_its_map_through_a_reload() {
    let script = "$.room.define('a', 'a.tmx').enter('a', { traveller: $('<rect>').at(0, 500) });
        $('#o1').move(100, 0); $('#o4').remove();";
    let objects = |shift: u32, last: u32| {
        let [kept, taken] = [1, 4].map(|id| object(id, "gem", 10, &[]));
        let exit = object(6, "exit", 60 + shift, &[("to", "b")]);
        [kept, object(2, "gem", 20 + shift, &[]), object(last, "gem", 30, &[]), taken, object(5, "", shift, &[]), exit]
    };
    let files = game(script, &objects(0, 3));
    files.play(|game| {
        std::fs::write(files.dir().join("a.tmx"), level(&objects(5, 7).concat())).unwrap();
        assert_eq!(
            game.eval(
                "[$.reload.file('a.tmx'), $('pickup').map((_, gem) => `${gem.attr('id')} ${gem.x}`).sort(),
                $.room.marker('o5').x, $('.room-exit').map((_, exit) => exit.x), $.room.state().rooms.a.removed]"
            ),
            json!([true, ["o1 111", "o2 26", "o7 31"], 6, [66], ["a/object-4"]])
        );
    });
}

#[test]
fn a_copy_of_a_map_draws_the_tile_objects_that_no_prefab_took() {
    let script = "$.prefab.register('key', { visible: false }); $.camera.at(32, 8);
        const map = $.tilemap.load('a.tmx'); map.clone(); map.remove();";
    let tile =
        |id, class, x| format!(r#"<object id="{id}" gid="1" type="{class}" x="{x}" y="16" width="16" height="16"/>"#);
    game(script, &[tile(1, "", 0), tile(2, "key", 16)]).with_gpu(64, 16).play(|game| {
        game.frames(2);
        let picture = game.picture();
        assert_eq!([8, 24].map(|x| picture.get_pixel(x, 8).0 == [255, 0, 0, 255]), [true, false]);
    });
}
