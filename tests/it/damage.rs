//! Certificates that are cut, damaged, oversized or not certificates at all.

use std::io::{Read, Write};

use cbsolve::{Certified, Error, ErrorKind, Solver};
use flate2::{Compression, read::MultiGzDecoder, write::GzEncoder};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use crate::run::cbsolve_in;

const HEAD: &[u8] = b"cbsolve certificate\n\x01";
const END: &[u8] = &[1, 0];
const GAME: &[u8] = br#"{"version":1,"n":3,"progression":2,"red":[],"blue":[]}"#;
/// With the three cells free and Red to move, the score is at least 0, and that is settled.
const TRIVIAL_STEP: &[u8] = &[12, 4, 0, 0, 1, 7, 0, 0, 1, 0, 0, 0, 0];

fn fixtures() -> Vec<Vec<u8>> {
    let folder = |version| std::fs::read_dir(format!("tests/fixtures/certificates-v{version}"));
    let entries = [1, 2]
        .into_iter()
        .flat_map(|version| folder(version).unwrap());
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().unwrap() == "cert");
    paths.sort();
    paths
        .iter()
        .map(|path| std::fs::read(path).unwrap())
        .collect()
}

fn gzip(parts: &[&[u8]]) -> Vec<u8> {
    let mut out = GzEncoder::new(Vec::new(), Compression::default());
    parts.iter().for_each(|part| out.write_all(part).unwrap());
    out.finish().unwrap()
}

fn game_record() -> Vec<u8> {
    [&[GAME.len() as u8 + 1, 1], GAME].concat()
}

fn verify(bytes: &[u8]) -> Result<Certified, Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Solver::new().verify(&file)
}

#[track_caller]
fn refused(bytes: &[u8], kind: ErrorKind, cause: &str) {
    let error = verify(bytes).unwrap_err();
    assert!(
        error.kind() == kind && error.to_string().contains(cause),
        "{error:?}"
    );
}

#[test]
fn the_manuals_example_is_accepted() {
    // Red claims 1, and wins at once after either reply.
    let after = [
        21, 4, 1, 1, 0, 1, 6, 0, 1, 1, 0, 0, 1, 1, 0, 2, 1, 1, 0, 1, 2, 0,
    ];
    let start = [19, 4, 0, 0, 1, 7, 0, 0, 1, 0, 0, 1, 1, 0, 1, 1, 0, 1, 1, 0];
    let file = gzip(&[HEAD, &game_record(), &after, &start, &[2, 2, 1], END]);
    assert_eq!(verify(&file).unwrap().bounds().value(), Some(1));
}

#[test]
fn every_cut_is_noticed() {
    let file = &fixtures()[0];
    (0..10).for_each(|length| refused(&file[..length], ErrorKind::BadInput, "not a certificate"));
    (10..file.len()).for_each(|length| refused(&file[..length], ErrorKind::Failed, "cut short"));
    refused(
        &gzip(&[HEAD, &game_record(), TRIVIAL_STEP]),
        ErrorKind::Failed,
        "cut short",
    );
}

#[test]
fn a_flipped_bit_is_noticed_or_changes_nothing() {
    let file = &fixtures()[0];
    let original = format!("{:?}", verify(file).unwrap());
    for place in 0..file.len() {
        let mut damaged = file.clone();
        damaged[place] ^= 1 << (place % 8);
        match verify(&damaged) {
            Ok(certified) => assert_eq!(format!("{certified:?}"), original),
            Err(error) => {
                let causes = ["damaged", "cut short", "not a certificate"];
                assert!(
                    causes.iter().any(|c| error.to_string().contains(c)),
                    "{error}"
                );
            }
        }
    }
}

#[test]
fn garbled_records_under_a_right_checksum_never_change_a_value() {
    let mut rng = SmallRng::seed_from_u64(1);
    for file in fixtures() {
        let (mut plain, original) = (Vec::new(), verify(&file).unwrap());
        MultiGzDecoder::new(&file[..])
            .read_to_end(&mut plain)
            .unwrap();
        for _ in 0..crate::fuzz::rounds() / 12 {
            let mut garbled = plain.clone();
            for _ in 0..rng.random_range(1..4) {
                let place = rng.random_range(HEAD.len()..garbled.len());
                match rng.random_range(0..8) {
                    0 => drop(garbled.remove(place)),
                    1 => garbled.insert(place, rng.random()),
                    2 => garbled[place] = rng.random(),
                    _ => garbled[place] ^= 1 << rng.random_range(0..3),
                }
            }
            let Ok(certified) = verify(&gzip(&[&garbled])) else {
                continue;
            };
            for (got, truth) in certified.games().zip(original.games()) {
                let value = truth
                    .bounds()
                    .value()
                    .filter(|_| got.game() == truth.game());
                let fits = |value| {
                    got.bounds().lower() <= value && got.bounds().upper().is_none_or(|u| value <= u)
                };
                assert!(value.is_none_or(fits), "{got:?}");
            }
        }
    }
}

#[test]
fn malformed_files_say_what_is_wrong() {
    use ErrorKind::{BadInput, Failed};
    let game = game_record();
    refused(b"p cnf 1 1\n1 0\n", BadInput, "not a certificate");
    refused(
        &gzip(&[b"some other file, compressed"]),
        BadInput,
        "not a certificate",
    );
    refused(&gzip(&[b"tiny"]), BadInput, "not a certificate");
    refused(
        &gzip(&[b"cbsolve certificate\n\x04"]),
        BadInput,
        "version 4",
    );
    refused(&gzip(&[HEAD, END]), BadInput, "no game");
    refused(
        &gzip(&[HEAD, TRIVIAL_STEP, END]),
        Failed,
        "does not start with a game",
    );
    refused(
        &gzip(&[HEAD, &[3, 1, b'{', b'}'], END]),
        Failed,
        "the game is malformed",
    );
    refused(&gzip(&[HEAD, &game, END, END]), Failed, "after its end");
    for (record, cause) in [
        (&[0][..], "an empty record"),
        (&[0xff; 10], "length is malformed"),
        (&[1, 99], "step 1 is malformed: it has an unknown tag"),
        (&[2, 5, 0], "step 1 is malformed: it ends too soon"),
        (&[5, 5, 0, 0, 0, 0], "bytes left over"),
        (&[2, 2, 0], "cites no earlier step"),
        (&[2, 2, 2], "cites no earlier step"),
        (&[3, 5, 0xff, 0x7f], "too long"),
        (
            &[6, 2, 0xff, 0xff, 0xff, 0xff, 0x7f],
            "a number is too large",
        ),
        (&[5, 6, 1, 1, 0xff, 0x7f], "a cell number is too large"),
        (
            &[5, 6, 1, 0, 0, 1],
            "step 1, a link, is rejected: a cited step is of the wrong kind",
        ),
    ] {
        refused(
            &gzip(&[HEAD, &game, TRIVIAL_STEP, record, END]),
            Failed,
            cause,
        );
    }
}

#[test]
fn oversized_files_are_refused_early() {
    let (start, kind) = (gzip(&[HEAD, &game_record()]), ErrorKind::TooLarge);
    let then = |member: Vec<u8>, times| [start.clone(), member.repeat(times)].concat();
    refused(
        &then(gzip(&[&[0xff, 0xff, 0xff, 0xff, 0x7f, 4]]), 1),
        kind,
        "the limit is 16 MiB",
    );
    // A game of 200 MiB of spaces, and then a hundred million sound steps.
    let spaces = gzip(&[&vec![b' '; 1 << 20]]).repeat(200);
    refused(
        &[then(gzip(&[&[0x80, 0x80, 0x80, 100, 1]]), 1), spaces].concat(),
        kind,
        "expands too much",
    );
    refused(
        &then(gzip(&[&TRIVIAL_STEP.repeat(100_000)]), 1000),
        kind,
        "expands too much",
    );
    refused(
        &then(gzip(&[&game_record().repeat(5000)]), 1),
        kind,
        "more than 4096 games",
    );
}

#[test]
fn the_command_exits_with_1_for_a_rejected_file_and_2_for_no_certificate() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments| cbsolve_in(folder.path(), arguments);
    let mut too_bold = TRIVIAL_STEP.to_vec();
    too_bold[11] = 2;
    let file = gzip(&[HEAD, &game_record(), TRIVIAL_STEP, &too_bold, END]);
    std::fs::write(folder.path().join("wrong"), file).unwrap();
    run("verify wrong").fails(1, "wrong: step 1, a position, is rejected");
    let json = run("verify wrong --json").exits(1).json();
    assert!(json["valid"] == false && json["lower"].is_null(), "{json}");
    assert!(
        json["reason"].as_str().unwrap().contains("step 1"),
        "{json}"
    );

    std::fs::write(folder.path().join("empty"), "").unwrap();
    run("verify empty").fails(2, "not a certificate");
    run("verify missing").fails(2, "cannot read missing");
    run("verify .").fails(2, "no .cert file");
}
