use sente::Code;
use serde_json::json;

use crate::harness::{Game, check};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

/// Tile 1 is red and tile 2 is blue, 16 px each.
fn with_tiles(game: Game, path: &str) -> Game {
    game.image(path, 32, 16, |x, _| if x < 16 { RED } else { BLUE })
}

/// Six cells by four. Tile 1 has a box, and the top row and left column are empty.
fn with_level(script: &str) -> Game {
    let level = r#"<map version="1.10" orientation="orthogonal" width="6" height="4" tilewidth="16" tileheight="16">
      <properties><property name="music" value="cave"/></properties>
      <tileset firstgid="1" tilewidth="16" tileheight="16" tilecount="2" columns="2">
        <image source="tiles.png" width="32" height="16"/>
        <tile id="0"><objectgroup><object width="16" height="16"/></objectgroup></tile></tileset>
      <layer name="ground" width="6" height="4"><data encoding="csv">0,0,0,0,0,0, 0,0,2,0,0,0, 0,0,0,0,0,0, 0,1,1,1,1,1</data></layer>
      <objectgroup name="things"><object id="1" name="start" type="spawn" x="32" y="0" width="16" height="8"/><object id="2"/></objectgroup>
    </map>"#;
    with_tiles(Game::new(script), "maps/tiles.png").file("maps/one.tmx", level)
}

#[test]
fn every_form_of_data_gives_the_same_map() {
    check(
        r"
        const expected = [[1, 0, 2], [0, 3, 0]], flat = [1, -1, 2, 0, 3, 0];
        const typed = [Int8Array, Int16Array, Int32Array, Float32Array].map((List) => ({ data: List.from(flat), mapW: 3 }));
        for (const options of [
          { data: [[1, null, 2], [0, 3]] },
          { data: expected.map((row) => Uint8Array.from(row)) },
          { data: ['#.2', ' я'], legend: { '#': 1, я: 3 } },
          { data: '\n102\r\n030\n' },
          { data: flat, mapH: 2 },
          { layers: [{ data: expected }] },
          ...typed,
        ]) {
          const map = $('<tilemap>', options);
          equal([map.tilesData(), map.size()], [expected, { w: 96, h: 64 }], JSON.stringify(options));
        }
        equal($.tilemap.fromASCII(['#.'], { '#': 7 }).tilesList(), [{ x: 0, y: 0, id: 7, layer: 0 }]);
        equal($.tilemap.create({ mapW: 2, mapH: 1 }).fill(4).tilesData(), [[4, 4]]);
        ",
    );
}

#[test]
fn cells_and_pixels_convert_under_origin_padding_and_scale() {
    check(
        "
        const map = $.tilemap.create({ data: ['12'], tile: 10, origin: [-5, 3], pad: [1, 0, 1, 1], padTile: 9, x: 100,
            y: 50 });
        equal(map.tilesData(), [[9, 1, 2, 9], [9, 9, 9, 9]]);
        equal([map.tileAt(-5, 3), map.tileAt(0, 0), map.tileAt(1e12, -1e12)], [1, 0, 0]);
        equal($.tilemap.tileToPixel(map, -5, 3), { x: 95, y: 45 });
        map.scale(2);
        equal($.tilemap.pixelToTile(map, 79, 49), { tx: -6, ty: 3 });
        near($.tilemap.geometry(map), { x: 60, y: 30, w: 80, h: 40, cols: 4, rows: 2, origin: [-6, 3] });
        ",
    );
}

#[test]
fn solid_rules_hold_for_later_edits() {
    check(
        "
        const solids = (map) => [0, 1, 2].map((x) => +map.solidAt(x, 0)).join('');
        const make = (solid, tiles) => $('<tilemap>', { data: ['123'], solid, tiles });
        equal(solids(make()), '000');
        equal(solids(make(true).setTile(1, 0, 0).setTile(2, 0, 40)), '101');
        equal(solids(make([2, 9]).setTile(0, 0, 9)), '110');
        equal(solids(make([1], { 1: { solid: false }, 2: { oneWay: true }, 3: { solid: true, shape: 'none' } })), '010');
        equal(solids(make([2]).collisions(false).setTile(0, 0, 2)), '000');
        equal(solids(make([2]).collisions(false).collisions(true)), '010');
        equal(solids(make().collisions(true)), '111');
        equal(solids(make(true).setTile(0, 0, 3).attr('solid', [3])), '101');
        let last = 0;
        const judged = make((x, y, id) => x <= last || id === 7);
        equal(solids(judged.setTile(2, 0, 7)), '101');
        last = 1;
        equal(solids(judged.fill(1).rebuild()), '110');
        ",
    );
}

#[test]
fn layers_are_named_by_index_or_name() {
    check(
        "
        const map = $('<tilemap>', { legend: { a: 5 }, layers: [{ data: ['aa'] },
            { name: 'walls', data: ['0', '2'], solid: true }] });
        map.setTile(0, 0, 900);
        equal([map.tileAt(0, 1), map.tileAt(0, 1, 'walls'), map.solidAt(0, 1), map.solidAt(0, 0)], [0, 2, true, false]);
        equal(map.tileLayer('walls').fill(1).tilesData(), [[1, 1], [1, 1]]);
        equal(map.clearTiles(1).tilesList().map(({ id }) => id), [900, 5]);
        equal(map.clearTiles().tilesList(), []);
        throws('E_UNKNOWN_NAME', () => map.tileAt(0, 0, 2));
        equal(map.attr('layers', [{ data: ['a'] }]).tilesData(), [[5]]);
        ",
    );
}

#[test]
fn shapes_are_described_and_merged() {
    check(
        "
        const tiles = { 2: { shape: [-5, 0, 5, 5], tags: ['ice'] }, 3: { oneWay: true, occluder: false } };
        const map = $('<tilemap>', { data: ['1132', '1140'], tile: 10, solid: true, tiles, x: 20, y: 10 });
        const { id, full, rects } = map.shapeAt(3, 0);
        equal([id, full, rects, map.shapeAt(0, 0).full], [2, false, [[-5, 0, 5, 5]], true]);
        equal($.tilemap.rectsOf(map).map(Object.values), [[0, 0, 20, 20], [20, 0, 10, 10], [30, 5, 10, 5], [20, 10, 10, 10]]);
        equal($.tilemap.occludersOf(map.setTile(2, 1, 0)).map(Object.values), [[0, 0, 20, 20], [30, 5, 10, 5]]);
        equal([$.tilemap.cellQuery(map, 3, 0).tags, $.tilemap.cellQuery(map, 3, 1), $.tilemap.tileDef(map, 3).oneWay],
            [['ice'], null, true]);
        equal([$.tilemap.shapesOf(map).length, map.collisionMerge(true).collisionResult().created], [6, 3]);
        ",
    );
}

#[test]
fn bad_options_are_refused_and_leave_no_node() {
    check(
        "
        const row = new Uint8Array(100_000);
        for (const [code, options] of [
          ['E_BAD_NUMBER', { data: [[1, NaN]] }],
          ['E_BAD_NUMBER', { data: [[1.5]] }],
          ['E_BAD_NUMBER', { data: [Uint32Array.of(1, 4e9)] }],
          ['E_BAD_NUMBER', { data: ['1'], tile: 0 }],
          ['E_BAD_ARGUMENT', { data: [1, 2] }],
          ['E_BAD_ARGUMENT', { data: [1, 2, 3], mapW: 1, mapH: 2 }],
          ['E_BAD_ARGUMENT', { data: 7 }],
          ['E_BAD_ARGUMENT', { data: ['1'], solid: 'yes' }],
          ['E_BAD_ARGUMENT', { data: ['1'], legend: { wall: 1 } }],
          ['E_BAD_ARGUMENT', { data: ['1'], tiles: { 1: { oneway: true } } }],
          ['E_BAD_ARGUMENT', { data: ['1'], pad: -1 }],
          ['E_BAD_SHAPE', { data: ['1'], tiles: { 1: { shape: [4, 0, 0, 4] } } }],
          ['E_UNKNOWN_NAME', { data: ['1'], tiles: { 1: { visual: { source: 'trees' } } } }],
          ['E_LIMIT', { mapW: 1e9, mapH: 1e9 }],
          ['E_LIMIT', { data: Array(100_000).fill(row) }],
          ['E_LIMIT', { data: ['1'], pad: 1e9 }],
          ['E_LIMIT', { data: ['1'], origin: [2e9, 0] }],
          ['E_LIMIT', { data: ['1'], tiles: { 4000000000: {} } }],
          ['E_BAD_NUMBER', { data: ['1'], tileset: { frames: 0 } }],
          ['E_LIMIT', { data: ['1'], autotile: { base: 4e9 } }],
          ['E_UNSUPPORTED', { data: ['1'], version: 2 }],
        ]) throws(code, () => $('<tilemap>', options));
        throws('E_MISSING_ASSET', () => $.tilemap.load('gone.tmx'));
        equal($.count('tilemap'), 0);
        throws('E_BAD_ARGUMENT', () => $('<rect>').autotile({}));
        throws('E_BAD_ARGUMENT', () => $('<rect>').setTile(0, 0, 1));
        ",
    );
}

#[test]
fn a_solid_function_may_change_its_own_map() {
    check(
        "
        const layered = $('<tilemap>', { layers: [{ data: ['1'] }, { data: ['11'] }] });
        throws('E_BAD_ARGUMENT', () => layered.collisions(() => layered.attr('layers', [{ data: ['1'] }]), 1));
        const doomed = $('<tilemap>', { data: ['1'] });
        doomed.collisions(() => doomed.remove());
        ok(!doomed.exists());
        ",
    );
}

#[test]
fn faults_that_have_a_fallback_are_logged() {
    let script = "$('<tilemap>', { src: 'gone.png', data: ['1'] });
        const map = $('<tilemap>', { src: 'tiles.png', tile: 16, data: ['13'] });
        map.setTile(5, 0, 1);";
    let faults = with_tiles(Game::new(script), "tiles.png").play(|game| game.take_faults());
    assert_eq!(faults, [(Code::MissingAsset, 1), (Code::BadArgument, 2), (Code::BadArgument, 3)]);
}

#[test]
fn a_tiled_map_keeps_the_files_origin() {
    with_level(
        "
        const map = $.tilemap.load('maps/one.tmx', { id: 'level' });
        equal([map.pos(), map.size(), $.count('#level')], [{ x: 56, y: 40 }, { w: 80, h: 48 }, 1]);
        equal([map.solidAt(1, 3), map.solidAt(2, 1), map.properties()], [true, false, { music: 'cave' }]);
        equal(['start', 'spawn', 'things', 'none', undefined].map((name) => map.objects(name).length), [1, 1, 2, 0, 2]);
        near(map.objects('start')[0], { x: 32, y: 0, cx: 40, cy: 4 });
        map.setTile(0, 0, 1);
        equal([map.solidAt(0, 0), map.pos(), $.tilemap.tileToPixel(map, 0, 0)], [true, { x: 48, y: 32 }, { x: 8, y: 8 }]);
        throws('E_BAD_ARGUMENT', () => map.setTile(0, 0, 3));
        for (const [solid, expected] of [[true, [true, true]], [false, [false, false]], [[2], [false, true]],
            [(x) => x > 1, [false, true]]]) {
          const other = $.tilemap.load('maps/one.tmx', { solid });
          equal([other.solidAt(1, 3), other.solidAt(2, 1)], expected);
        }
        ",
    )
    .check();
}

#[test]
fn a_body_stands_on_a_tiled_map_until_its_tile_goes() {
    with_level(
        "
        const map = $.tilemap.load('maps/one.tmx');
        const hero = $('<player>', { x: 40, y: 0, w: 12, h: 24 });
        await ticks(30);
        near(hero.y, 36, 0.1);
        map.setTile(2, 3, 0);
        await ticks(30);
        ok(hero.y > 100);
        ",
    )
    .check();
}

#[test]
fn a_json_map_finds_its_picture_beside_it() {
    let script = "
        const map = $.tilemap.load('maps/a.tilemap.json');
        equal([map.pos(), map.solidAt(1, 0), map.hasClass('room')], [{ x: 16, y: 8 }, true, true]);
        for (const [name, code] of [['cut', 'E_BAD_ASSET'], ['odd', 'E_BAD_NUMBER']]) {
          const path = `${name}.tilemap.json`;
          equal(throws(code, () => $.tilemap.load(path)).file, path);
        }
        throws('E_BAD_ASSET', () => $.tilemap.load('a.tmj'));";
    with_tiles(Game::new(script), "maps/tiles.png")
        .file(
            "maps/a.tilemap.json",
            r#"{"version": 1, "src": "tiles.png", "tile": 16, "data": ["12"], "solid": [2], "class": "room"}"#,
        )
        .file("cut.tilemap.json", r#"{"data": ["#)
        .file("odd.tilemap.json", r#"{"data": [[0.5]]}"#)
        .file("a.tmj", r#"{"type": "map"}"#)
        .check();
}

#[test]
fn tiles_and_visuals_are_drawn_in_their_cells() {
    let script = "
        const tiles = { 3: { visual: { source: 'big', tx: 1, scale: 0.5 } } };
        $('<tilemap>', { src: 'tiles.png', tile: 16, data: ['2130'], tiles, sources: { big: 'tiles.png' } });
        $.gfx.color('#000');";
    let picture = with_tiles(Game::new(script), "tiles.png").with_gpu(64, 16).play(|game| {
        game.frames(1);
        game.picture()
    });
    let black = [0, 0, 0, 255];
    let seen = [(8, 8), (24, 8), (40, 12), (40, 4), (56, 8)].map(|(x, y)| picture.get_pixel(x, y).0);
    assert_eq!(seen, [BLUE, RED, BLUE, black, black]);
}

fn write_level(game: &Game, tiles: &str, door_x: u32) {
    let level = format!(
        r#"<map width="3" height="1" tilewidth="16" tileheight="16"><tileset firstgid="1" source="a.tsx"/>
        <layer name="ground" width="3" height="1"><data encoding="csv">{tiles}</data></layer>
        <objectgroup><object id="1" type="coin" x="1"/><object id="2" type="coin" x="{door_x}"/></objectgroup></map>"#
    );
    std::fs::write(game.dir().join("a.tmx"), level).unwrap();
}

fn write_tileset(game: &Game, top: u32) {
    let tileset = format!(
        r#"<tileset tilewidth="16" tileheight="16"><image source="tiles.png"/>
        <tile id="0"><objectgroup><object y="{top}" width="16" height="4"/></objectgroup></tile></tileset>"#
    );
    std::fs::write(game.dir().join("a.tsx"), tileset).unwrap();
}

#[test]
fn a_reload_swaps_a_map_and_keeps_what_the_game_did_to_it() {
    let script = "
        $.prefab.register('coin', { tag: 'pickup' });
        const map = $.tilemap.load('a.tmx').move(0, 100).setTile(0, 0, 2).tileLayerOptions(0, { opacity: 0.4 });
        const rooms = $.tilemap.create().at(0, 200);
        for (const x of [0, 3]) rooms.stamp('./a.tmx', x, 0, { flipX: x > 0, spawn: false });
        $('pickup').eq(0).move(500, 0);
        let nReloads = 0;
        map.on('reload', () => nReloads++);
        globalThis.state = () => [
          map.tilesData()[0], rooms.tilesData()[0].join(''), $.world.raycast(24, 0, 24, 150).point.y,
          $('pickup').map((_, coin) => coin.x), map.tileLayerOptions(0).opacity, nReloads, $.count('tilemap'),
        ];";
    let files = with_tiles(Game::new(script), "tiles.png");
    write_level(&files, "1,1,0", 20);
    write_tileset(&files, 2);
    files.play(|game| {
        game.frames(1);
        assert_eq!(game.eval("state()"), json!([[2, 1], "110011", 102, [501, 20], 0.4, 0, 2]));
        write_level(&files, "1,1,2", 30);
        assert_eq!(
            game.eval("[$.reload.file('a.tmx'), state()]"),
            json!([true, [[2, 1, 2], "112211", 102, [501, 30], 0.4, 1, 2]])
        );
        write_tileset(&files, 9);
        let good = json!([[2, 1, 2], "112211", 109, [501, 30], 0.4, 2, 2]);
        assert_eq!(game.eval("[$.reload.file('a.tsx'), state()]"), json!([true, good]));
        write_level(&files, "1,1,77", 40);
        assert_eq!(game.eval("[$.reload.file('a.tmx'), state()]"), json!([false, good]));
        assert_eq!(game.take_faults(), [(Code::BadAsset, 2)]);
    });
}
