use sente_kernel::Code;
use sente_kernel::random::Rng;

use super::*;
use crate::Sounds;

const SWEEPS: [(&str, &[u8]); 3] = [
    ("sweep.flac", include_bytes!("sounds/sweep.flac")),
    ("sweep.ogg", include_bytes!("sounds/sweep.ogg")),
    ("sweep.mp3", include_bytes!("sounds/sweep.mp3")),
];

#[test]
fn every_format_gives_the_same_frames_at_the_same_places() {
    let [lossless, lossy @ ..] = SWEEPS.map(|(name, bytes)| open(name, bytes));
    let rising = |frame: usize| (frame as f64 / 16e3).mul_add(100.0, 100.0) * frame as f64 / 16e3;
    let exact = lossless.decoded().unwrap();
    assert!(exact[0].iter().enumerate().all(|(at, &is)| (f64::from(is) - 0.4 * (TAU * rising(at)).sin()).abs() < 1e-4));
    for sound in lossy {
        assert_eq!((sound.n_frames, sound.rate_hz, sound.n_planes), (40_001, 16_000, 2), "{}", sound.path);
        for (plane, exact) in sound.decoded().unwrap().iter().zip(exact.iter()) {
            // A shift of one frame would give 0.05.
            let errors: Vec<_> = plane.iter().zip(exact).map(|(a, b)| a - b).collect();
            assert!(rms(&errors) < 0.02, "{}: {}", sound.path, rms(&errors));
        }
    }
}

#[test]
fn a_stream_is_the_same_as_memory_through_any_loop_seek_and_pitch() {
    let mut rng = Rng::new(5);
    for (name, bytes) in SWEEPS.into_iter().cycle().take(24) {
        let sound = open(name, bytes);
        let start_s = rng.range(0.0, 0.4);
        let looped_s = [None, Some((start_s, start_s + 0.001)), Some((start_s, 9.0))][rng.below(3)];
        let play = Play { looped_s, offset_s: rng.range(0.0, 2.0), pitch: rng.range(0.5, 8.0), ..Play::default() };
        let (position_s, pitch) = (rng.range(0.0, 2.4), rng.range(0.5, 8.0));
        let [streamed, held] = [true, false].map(|streams| {
            let mut rig = Rig::new();
            let channel = rig.play(&sound, Play { streams: Some(streams), ..play });
            let before = rig.hear(3);
            rig.audio.set_pitch(channel, pitch);
            rig.audio.seek(channel, position_s).unwrap();
            // A stream has nothing from before the place where it starts, and that is under the fade.
            let after = rig.hear(40).map(|side| side[1200..].to_vec());
            [before.map(|side| side[480..].to_vec()), after]
        });
        assert!(rms(&held[0][0]) > 0.01 || looped_s.is_some(), "{name} is silent");
        assert!(streamed == held, "{name}, looped {looped_s:?}");
    }
}

#[test]
fn surround_folds_to_stereo_and_wild_floats_are_tamed() {
    let sound = wav(8000, &[&[0.1], &[0.2], &[0.3], &[1.0], &[0.0], &[0.1]]);
    let planes = sound.decoded().unwrap();
    assert!((planes[0][0] - 0.312).abs() < 1e-3 && (planes[1][0] - 0.483).abs() < 1e-3, "{planes:?}");
    let wild = wav(8000, &[&[f32::NAN, f32::INFINITY, -1e30, 0.5]]);
    assert_eq!(wild.decoded().unwrap()[0], [0.0, 16.0, -16.0, 0.5]);
}

#[test]
fn what_cannot_play_says_why() {
    let refusal = |bytes: &[u8]| Sound::open("a.ogg", bytes.into()).err().unwrap();
    assert!(refusal(b"").message.contains("empty"));
    assert!(refusal(b"version https://git-lfs.github.com/spec/v1\n").message.contains("LFS"));
    assert_eq!(refusal(&wav_bytes(8000, &[&[]])).code, Code::BadAsset);
    assert_eq!(refusal(&wav_bytes(500, &[&[0.0]])).code, Code::Unsupported);
    assert_eq!(refusal(&[7; 5000]).place.as_ref().unwrap().file, "a.ogg");
}

#[test]
fn a_file_that_is_cut_short_plays_what_it_has_with_a_warning() {
    let whole = wav_bytes(44_100, &[&sine(100.0, 44_100)]);
    let mut sounds = Sounds::default();
    for (name, bytes) in SWEEPS.into_iter().chain([("a.wav", &whole[..])]) {
        assert!(sounds.insert(name, Sound::open(name, bytes.into())).is_none(), "{name}");
        let n_frames = sounds.get(name).unwrap().unwrap().n_frames;
        let warning = sounds.insert(name, Sound::open(name, bytes[..bytes.len() * 9 / 10].into()));
        // An MP3 is only a run of packets, with no end to miss.
        assert_eq!(warning.is_some_and(|warning| warning.code == Code::BadAsset), name != "sweep.mp3", "{name}");
        assert!(sounds.get(name).unwrap().unwrap().n_frames < n_frames, "{name}");
    }
}

#[test]
fn a_wav_whose_writer_got_its_sizes_wrong_is_whole() {
    let whole = wav_bytes(8000, &[&sine(100.0, 8000)]);
    let data_at = whole.windows(4).position(|name| name == b"data").unwrap();
    for (riff, data) in [(36, 0), (u32::MAX, u32::MAX), (0x7fff_f024, 0x7fff_f000), (32_000, 32_000), (99_999, 32_000)]
    {
        let (mut bytes, mut sounds) = (whole.clone(), Sounds::default());
        bytes[4..8].copy_from_slice(&u32::to_le_bytes(riff));
        bytes[data_at + 4..data_at + 8].copy_from_slice(&u32::to_le_bytes(data));
        assert!(sounds.insert("a.wav", Sound::open("a.wav", bytes)).is_none(), "{riff}");
        assert_eq!(sounds.get("a.wav").unwrap().unwrap().decoded().unwrap()[0], sine(100.0, 8000), "{riff}");
    }
}

#[test]
fn damaged_files_are_refused_or_play_within_range() {
    let (mut rng, whole) = (Rng::new(9), wav_bytes(8000, &[&sine(100.0, 8000)[..900]]));
    let (mut n_refused, mut n_played) = (0, 0);
    for (name, bytes) in SWEEPS.into_iter().chain([("a.wav", &whole[..])]).cycle().take(400) {
        let mut bytes = bytes[..bytes.len().min(6000)].to_vec();
        for _ in 0..1 + rng.below(6) {
            let reach = [64, 400, bytes.len()][rng.below(3)];
            bytes[rng.below(reach)] = rng.next_u32() as u8;
        }
        let Ok(sound) = Sound::open(name, bytes) else {
            n_refused += 1;
            continue;
        };
        let mut rig = Rig::new();
        rig.play(&Arc::new(sound), Play { looped_s: FOR_EVER, ..Play::default() });
        assert!(rig.hear_left(2).iter().all(|sample| sample.abs() <= 1.0));
        n_played += 1;
    }
    assert!(n_refused > 20 && n_played > 20, "{n_refused} refused, {n_played} played");
}
