//! The commands, with a teacher of random weights.

use std::fs;
use std::path::Path;

use anyhow::Result;
use clap::Parser;
use sente_go_bot::net::{Features, Model, Shape, Symmetry};
use sente_go_rules::{Board, Move, Rng, Scoring};
use tempfile::TempDir;

use crate::Cli;
use crate::sample::Sample;
use crate::shard::{Part, Shard};

fn teacher() -> Model {
    Model::random(Shape { n_channels: 16, n_pooled: &[0], n_head_channels: 16, n_hidden: 8 }, 1)
}

/// From random play, each with another symmetry.
pub fn samples(size: u8, count: u8) -> Vec<Sample> {
    let sample = |index: u8| {
        let (mut board, mut rng) = (Board::new(size).unwrap(), Rng::new(index.into()));
        for _ in 0..usize::from(size).pow(2) / 2 {
            let points = board.legal_points();
            let point = points.iter().nth(rng.below(points.len())).unwrap();
            board.play(Move::play(board.to_play(), point)).unwrap();
        }
        let features = Features { symmetry: Symmetry(index + 3), ..Features::new(&board, 6.5, Scoring::Area) };
        Sample { label: teacher().evaluate(&features), features }
    };
    (0..count).map(sample).collect()
}

/// `@` stands for the folder.
fn run(dir: &Path, line: &str) -> Result<()> {
    let words = line.split(' ').map(|word| word.strip_prefix('@').map_or(word.into(), |name| dir.join(name)));
    let cli = Cli::try_parse_from(["sente-go-train".into()].into_iter().chain(words))?;
    // A thread can belong to only one pool of workers in its life.
    std::thread::spawn(move || cli.run()).join().unwrap()
}

fn labelled() -> TempDir {
    let dir = TempDir::new().unwrap();
    fs::write(dir.path().join("teacher"), teacher().to_bytes()).unwrap();
    run(dir.path(), "label --data @data --teacher @teacher --size 5 --positions 1").unwrap();
    dir
}

fn count(dir: &Path) -> usize {
    [Part::Training, Part::HeldOut].map(|part| Shard::open(dir, 5, part).unwrap().n_samples).iter().sum()
}

#[test]
fn a_sample_survives_its_bytes() {
    for sample in [2, 9, 19].into_iter().flat_map(|size| samples(size, 3)) {
        let (size, mut bytes) = (sample.features.size, Vec::new());
        sample.write(&mut bytes);
        assert_eq!(bytes.len(), Sample::n_bytes(size));
        let (Sample { features, label }, old) = (Sample::read(&bytes, size), sample.label);
        assert_eq!(Features { symmetry: sample.features.symmetry, ..features }, sample.features);
        assert_eq!((label.win_rate, label.score, label.lead), (old.win_rate, old.score, old.lead));
        let mut shares = label.policy.into_iter().zip(old.policy).chain([(label.pass, old.pass)]);
        assert!(shares.all(|(new, old)| (new - old).abs() < 0.07 * old + 1e-6));
        assert!(label.ownership.iter().zip(old.ownership).all(|(new, old)| (new - old).abs() < 0.004));
    }
}

#[test]
fn labelling_goes_on_after_a_torn_record_as_if_it_had_not_stopped() {
    let dir = labelled();
    let (dir, shard) = (dir.path(), |data: &str| dir.path().join(data).join("5-training.shard"));
    let target = count(&dir.join("data")) + 1;
    fs::write(shard("data"), [fs::read(shard("data")).unwrap(), vec![7; 20]].concat()).unwrap();
    run(dir, &format!("label --data @data --teacher @teacher --size 5 --positions {target} --workers 1")).unwrap();
    run(dir, &format!("label --data @whole --teacher @teacher --size 5 --positions {target} --workers 3")).unwrap();
    assert!(count(&dir.join("data")) >= target);
    assert!(fs::read(shard("data")).unwrap() == fs::read(shard("whole")).unwrap());
}

#[test]
fn positions_come_from_records() {
    let dir = labelled();
    let dir = dir.path();
    fs::write(dir.join("game.sgf"), "(;SZ[5]AB[aa][ba][ca][da]AW[ae][be][ce][de];W[cc];B[bc])").unwrap();
    run(dir, "label --data @from --teacher @teacher --size 5 --positions 1 --sgf @ --sgf-percent 100").unwrap();
    let shard = Shard::open(&dir.join("from"), 5, Part::Training).unwrap();
    let n_stones =
        |index| shard.sample(index).unwrap().features.planes[1..3].iter().map(|set| set.len()).sum::<usize>();
    // A few branch off before the set-up stones.
    assert!((0..shard.n_samples).filter(|&index| (8..14).contains(&n_stones(index))).count() > shard.n_samples * 2 / 3);
}

#[test]
fn a_run_in_pieces_equals_a_run_in_one_on_any_number_of_workers() {
    let dir = labelled();
    let train = |rest: &str| run(dir.path(), &format!("train --data @data --slices 5,5,5 --steps 8 {rest}")).unwrap();
    let read = |name: &str| fs::read(dir.path().join(name)).unwrap();
    train("--run @whole --blocks 2 --channels 32 --workers 1");
    train("--run @pieces --blocks 2 --channels 32 --workers 2 --pause-at 3");
    assert!(read("whole/network.bin") != read("pieces/network.bin"));
    train("--run @pieces --workers 3");
    assert!(read("whole/checkpoint") == read("pieces/checkpoint"));
    assert!(read("whole/network.bin") == read("pieces/network.bin"));
    assert_eq!(Model::load(&dir.path().join("pieces/network.bin")).unwrap().name, "b2c32");
}

#[test]
fn bad_input_is_named() {
    let dir = labelled();
    let (dir, train) = (dir.path(), "train --data @data --steps 1 --run @run --slices");
    let check = |line: &str, cause: &str| {
        let message = format!("{:#}", run(dir, line).unwrap_err());
        assert!(message.contains(cause), "{line}: {message}");
    };
    check(&format!("{train} 9"), "9-training.shard");
    check(&format!("{train} 5 --channels 40"), "E_MODEL_SHAPE");
    check(&format!("{train} 5 --channels 128"), "the limit is 3000000");
    check(&format!("{train} 5 --rate NaN"), "--rate");
    check("label --data @data --teacher @teacher --size 5 --positions 1 --sgf @data", "no .sgf files");
    run(dir, &format!("{train} 5 --blocks 1 --channels 32")).unwrap();
    check(&format!("{train} 5 --blocks 2"), "holds a b1c32");
    let bytes = fs::read(dir.join("run/checkpoint")).unwrap();
    for length in [0, 25, 30, bytes.len() - 1, bytes.len() - 4] {
        fs::write(dir.join("run/checkpoint"), &bytes[..length]).unwrap();
        check(&format!("{train} 5"), "checkpoint");
    }
    fs::write(dir.join("data/5-training.shard"), "something else entirely").unwrap();
    check(&format!("{train} 5"), "not a shard");
}
