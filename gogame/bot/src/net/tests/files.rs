use std::io::{self, Write};
use std::sync::Arc;

use flate2::Compression;
use flate2::write::GzEncoder;
use sente_go_rules::{Rng, Scoring};

use super::{random_board, small_model};
use crate::net::{Evaluator, Features, Model, ModelCode, Network, Shape};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn refusal(bytes: &[u8]) -> ModelCode {
    Model::read(bytes).map(|_| ()).unwrap_err().code
}

fn edited(old: &str, new: &str) -> Vec<u8> {
    let bytes = small_model(1).to_bytes();
    let at = bytes.windows(old.len()).position(|window| window == old.as_bytes()).unwrap();
    [&bytes[..at], new.as_bytes(), &bytes[at + old.len()..]].concat()
}

#[test]
fn a_model_survives_a_round_trip_packed_or_not() {
    let model = small_model(1);
    assert!(Model::read(&model.to_bytes()[..]).unwrap() == model);
    assert!(Model::read(&gzip(&model.to_bytes())[..]).unwrap() == model);
}

#[test]
fn bad_files_are_refused_with_their_cause() {
    let good = small_model(1).to_bytes();
    for bytes in [&[][..], b"(;GM[1] SZ[9]) ", &[0xff; 99], &good[..good.len() / 2], &[&good[..], b"more"].concat()] {
        assert_eq!(refusal(bytes), ModelCode::Format);
    }
    assert_eq!(refusal(&gzip(&good)[..1000]), ModelCode::Read);
    for (old, new, code) in [
        ("@BIN@", "0.25 ", ModelCode::Format),
        ("trunk 2", "trunk -1", ModelCode::Format),
        (" 8 22 19", " 14 22 19", ModelCode::Unsupported),
        ("gpool_block", "nested_bottleneck_block", ModelCode::Unsupported),
        ("3 3 32 32 1 1", "3 3 32 32 2 2", ModelCode::Unsupported),
        ("trunk 2", "trunk 4000000000", ModelCode::Limit),
        ("5 5 22 32", "5 5 22 4000000000", ModelCode::Limit),
        ("3 3 32 32", "3 3 16 64", ModelCode::Shape),
        ("1e-20", "-7", ModelCode::Shape),
    ] {
        assert_eq!(refusal(&edited(old, new)), code, "{new}");
    }
    let missing = Model::load("no such model.bin.gz".as_ref()).map(|_| ()).unwrap_err();
    assert!(missing.code == ModelCode::Read && missing.to_string().contains("no such model.bin.gz"));
}

#[test]
fn endless_files_and_bombs_stop_at_the_limit() {
    assert_eq!(Model::read(io::repeat(b' ')).map(|_| ()).unwrap_err().code, ModelCode::Limit);
    assert_eq!(refusal(&gzip(&vec![0; 1 << 20]).repeat(1000)), ModelCode::Limit);
}

#[test]
fn damaged_files_fail_or_still_give_answers_in_range() {
    let shape = Shape { n_channels: 16, n_pooled: &[0], n_head_channels: 16, n_hidden: 4 };
    let (good, mut rng) = (Model::random(shape, 1).to_bytes(), Rng::new(1));
    let features = [Features::new(&random_board(5, 10, 1), 0.5, Scoring::Area)];
    let mut n_loaded = 0;
    for _ in 0..300 {
        let mut bytes = good.clone();
        for _ in 0..rng.below(100) {
            bytes[rng.below(good.len())] = rng.next_u32() as u8;
        }
        let Ok(model) = Model::read(&bytes[..]) else { continue };
        let seen = Evaluator::new(Arc::new(Network::new(model).unwrap())).evaluate(&features)[0].clone();
        assert!((seen.policy.iter().sum::<f32>() + seen.pass - 1.0).abs() < 1e-4);
        assert!((0.0..=1.0).contains(&seen.win_rate) && seen.lead.is_finite() && seen.score.is_finite());
        assert!(seen.ownership.iter().all(|owner| owner.abs() <= 1.0));
        n_loaded += 1;
    }
    assert!((30..270).contains(&n_loaded), "{n_loaded}");
}
