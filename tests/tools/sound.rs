//! `--wav`, and sound settings from one run to the next.

use crate::Place;

const TONE: &[u8] = include_bytes!("../acceptance/sounds/mid.flac");

fn samples(wav: &[u8]) -> Vec<i16> {
    let data_at = wav.windows(4).position(|name| name == b"data").unwrap() + 8;
    assert_eq!(wav[data_at - 4..data_at], ((wav.len() - data_at) as u32).to_le_bytes(), "the file was completed");
    wav[data_at..].chunks(2).map(|pair| i16::from_le_bytes([pair[0], pair[1]])).collect()
}

fn peak<'a>(samples: impl IntoIterator<Item = &'a i16>) -> f64 {
    (samples.into_iter().map(|&sample| f64::from(sample).abs()).fold(0.0, f64::max) / 327.68).round() / 100.0
}

#[test]
fn the_wav_is_the_whole_run_and_the_same_at_any_frame_rate() {
    let place = Place::new("$.time.after(500, () => $.sound.play('Звуки/тон 1', { pan: 1 }));");
    place.write("game/Звуки/тон 1.flac", TONE);
    let run = "run game --headless --gpu none --seconds 1";
    place.sente(&format!("{run} --wav out/a.wav")).shows(0, &[]);
    place.sente(&format!("{run} --wav out/b.wav --fixed-dt 1/144 --workers 3")).shows(0, &[]);
    assert!(place.read("out/a.wav") == place.read("out/b.wav"));

    let heard = samples(&place.read("out/a.wav"));
    let (before, after) = heard.split_at(2 * 29 * 800);
    assert_eq!(heard.len(), 2 * 48_000);
    assert_eq!([peak(before), peak(after.iter().step_by(2)), peak(&after[400..])], [0.0, 0.0, 0.25]);
    place.sente(&format!("{run} --wav game")).shows(1, &["E_SYSTEM", "cannot write game"]);
}

#[test]
fn a_volume_that_one_run_saves_is_heard_in_the_next() {
    let main = "if (!$.audio.loadSettings()) $.exit(() => $.sound.musicVolume(0.4) && $.audio.saveSettings());";
    let place = Place::new(&format!("{main} $.sound.music('tone');")).with("game/tone.flac", TONE);
    let peaks = [(); 2].map(|()| {
        place.sente("run game --headless --gpu none --frames 9 --wav a.wav").shows(0, &[]);
        peak(&samples(&place.read("a.wav"))[400..])
    });
    assert_eq!(peaks, [0.25, 0.1]);
}
