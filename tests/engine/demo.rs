use crate::harness::Game;

#[test]
fn the_platformer_plays_itself_to_the_goal() {
    let printed = Game::in_folder("examples/platformer").play(|game| {
        game.frames(60 * 45);
        game.printed()
    });
    let [result] = &printed[..] else { panic!("{printed:?}") };
    assert!(result.starts_with("The beacon is lit") && result.ends_with(" 0 falls"), "{result}");
}
