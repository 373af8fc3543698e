//! Surveys: which games a table takes, its matrix, LaTeX and plots, and benchmark families.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::encodings::depqbf;
use crate::run::{cbsolve, cbsolve_in};

fn table(arguments: &str) -> String {
    cbsolve(&format!("table {arguments}")).exits(0).stdout
}

fn rows(arguments: &str) -> Vec<Value> {
    let json: Value = serde_json::from_str(&table(&format!("{arguments} --json"))).unwrap();
    json["rows"].as_array().unwrap().clone()
}

fn records(csv: &str) -> Vec<BTreeMap<String, String>> {
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

fn plot(arguments: &str, code: i32) -> String {
    let folder = tempfile::tempdir().unwrap();
    cbsolve_in(folder.path(), &format!("table {arguments} --plot p.svg")).exits(code);
    fs::read_to_string(folder.path().join("p.svg")).unwrap()
}

#[test]
fn rules_and_first_take_lists() {
    let rows = rows("-n 5 -H P3 -F K3 --rules saturation,shared-ban --first red,blocker");
    let games = ["saturation", "shared-ban"]
        .iter()
        .cartesian_product(["red", "blue"]);
    for (row, (rules, first)) in rows.iter().zip_eq(games) {
        let game = format!("solve -n 5 -H P3 -F K3 --rules {rules} --first {first} --json");
        let alone = cbsolve(&game).json();
        assert_eq!(
            (&row["game"], &row["value"]),
            (&alone["game"], &alone["value"])
        );
    }
    cbsolve("table -n 5 -H P3 --first red,green").fails(2, "--first");
}

#[test]
fn connected_graphs_are_listed_once_each() {
    let counts = [2, 3, 4, 5, 6].map(|order| rows(&format!("-n 2 -H connected{order}")).len());
    assert_eq!(counts, [1, 2, 6, 21, 112]);
    cbsolve("table -n 2 -H connected7").fails(2, "2 to 6 vertices");
}

#[test]
fn only_trivial_pairs_and_common_factors_are_left_out() {
    let survey = "-n 5 -H connected2..4;P6 -F connected2..4";
    let (all, kept) = (
        rows(&format!("{survey} --extremal")),
        rows(&format!("{survey} --nontrivial")),
    );
    let possible = all.iter().filter(|row| row["extremal"]["value"] != 0);
    let game = |row: &Value| row["game"].clone();
    assert_eq!(
        kept.iter().map(game).collect_vec(),
        possible.map(game).collect_vec()
    );
    assert_eq!(
        rows("-n 4 -H K3 -F K3 --rules own-ban --nontrivial").len(),
        1
    );
    cbsolve("table -n 4 -H K3 -F K3 --nontrivial").fails(2, "every game is left out");

    let kept = rows("--equation a(x-y)=bz --coefficient a=2..4 --coefficient b=2..3 --coprime");
    let pairs = kept.iter().map(|row| row["coefficients"].clone());
    let expected = [(2, 3), (3, 2), (4, 3)].map(|(a, b)| json!({"a": a, "b": b}));
    assert_eq!(pairs.collect_vec(), expected);
}

#[test]
fn a_matrix_has_each_value_in_its_place() {
    let survey = "-n 6 -H K3;K2;P3 -F P3;K3;P4 --nontrivial";
    let matrix = table(&format!("{survey} --matrix --format csv"));
    assert!(matrix.starts_with("H \\ F,P3,K3,P4\nK3,,,0\n"), "{matrix}");
    let matrix = records(&matrix);
    for row in rows(survey) {
        let line = matrix
            .iter()
            .find(|l| l["H \\ F"] == row["game"]["count"][0]);
        let forbidden = row["game"]["forbid"][0].as_str().unwrap();
        assert_eq!(line.unwrap()[forbidden], row["value"].to_string());
    }
    let equations = "--equation a(x-y)=bz --coefficient a=2..3 --coefficient b=2..3 --coprime";
    let text = table(&format!("{equations} --matrix"));
    assert!(
        text.contains("a \\ b  2  3\n2      .  7\n3      5  .\n"),
        "{text}"
    );
    cbsolve("table -n 4..5 -H K3 --matrix").fails(2, "two options");
    cbsolve(&format!("table {survey} --matrix --json")).fails(2, "a matrix is written as");
}

#[test]
fn latex_has_its_formulas_in_math_mode() {
    let text = table("-n 5 -H P3;K2,3 -F P4 --known --format latex");
    for expected in [
        "$H$ & $n$ & $g(5,H,P_{4})$",
        "$K_{2,3}$ & 5",
        r"$g(n,P_{3},P_{4}) = {\lfloor (n-2)/2\rfloor  \choose 2} + ",
        r"$g(n,H,F) \le  \mathrm{ex}(n,H,F)$",
    ] {
        assert!(text.contains(expected), "no {expected} in {text}");
    }
    let text = table("--equation x1-x2=bz --coefficient b=2..3 --format latex");
    assert!(text.contains("2 & $x_{1}-x_{2}=2z$ & 5"), "{text}");
}

#[test]
fn a_leading_term_is_no_bound() {
    let game = "-n 9..10 -H P4 -F P5 --known";
    let row = &records(&table(&format!("{game} --format csv")))[0];
    let fields = ["value", "known_lower", "known_upper", "leading_lower"].map(|name| &row[name]);
    assert_eq!(fields, ["8", "", "", "13"]);
    assert!(table(game).contains("no bound at this n"));
    let plot = plot(game, 0);
    assert!(plot.contains(">leading term<") && !plot.contains("h10m-5 0V"));
}

#[test]
fn plots_show_lower_bounds_and_spread_a_survey() {
    let arrows = plot("-n 20..21 -H K3 -F K4 --time-limit 0", 3);
    assert_eq!(arrows.matches("v-16").count(), 2, "{arrows}");
    assert!(!arrows.contains("inf") && !arrows.contains("NaN"));

    // All four values are 0, and yet no marker may hide another.
    let survey = plot("-n 4 -H K3;K4 -F P3;P4", 0);
    assert!(survey.contains(">P3</text>") && survey.contains("n = 4"));
    let marks = survey
        .lines()
        .filter(|line| line.starts_with("<path") && line.contains('m'));
    let places = marks.flat_map(|line| line.split('M').skip(2));
    let places = places.map(|mark| mark.split(' ').next().unwrap());
    assert_eq!(places.unique().count(), 4, "{survey}");
}

#[test]
fn a_table_says_who_wins() {
    let games = "-n 2..3 -H K2 --rules avoider-enforcer --first blue";
    let text = table(games);
    assert!(text.contains("1  Avoider wins\n") && text.contains("0  Enforcer wins\n"));
    let csv = records(&table(&format!("{games} --format csv")));
    assert_eq!(csv[1]["outcome"], "Enforcer wins");
    assert_eq!(rows(games)[0]["red_wins"], true);
    assert!(table("-H P3 --rules avoider-enforcer").contains("may win again"));
}

#[test]
fn a_stopped_row_has_a_cheap_upper_bound() {
    let run = cbsolve("table -n 20 -H K3 --time-limit 0.3 --json").exits(3);
    assert_eq!(run.json()["rows"][0]["upper"], 1140);
}

#[test]
fn the_later_papers_are_cited_for_their_games_only() {
    for (game, expected) in [
        ("-H K3", "2510.05811"),
        ("-H K3 -F P6", "2510.05811"),
        ("-H C3 -F K1,4", "2510.05811"),
        ("-H K3 -F K2,2", "2606.15063"),
        ("-H C5 -F C4", "2606.15063"),
        ("-H K3 -F K4", "2401.00386"),
        ("-H K2 -F C5", "2401.00386"),
        ("-H C5 -F C3", "2401.00386"),
        ("-H P3 -F P4 --rules saturation --first blue", "2404.02288"),
        ("-H P3 -F P4 --rules saturation --bias 1:2", ""),
        ("-H K3 -F diamond", ""),
        ("-H K2 -F C4", ""),
        ("-H C4 -F C4", ""),
        ("-H C4 -F C3", ""),
        ("-H K3 -F C4 --first blue", ""),
    ] {
        let row = &rows(&format!("-n 5 {game} --known"))[0];
        let known = row["known"].as_array().unwrap().iter();
        let later = known.filter_map(|known| {
            let number = &known["source"].as_str()?.split_once("arXiv ")?.1[..10];
            assert!(known["agrees"].is_null());
            Some(number)
        });
        assert_eq!(later.collect::<String>(), expected, "{game}");
    }
    let text = table("-n 5 -H K3 -F C4 --known");
    assert!(text.contains("[1] [2]\n") && text.contains("[2] g(n,K3,C4) = Theta(n^(3/2))"));
}

/// Exports a family, and gives its manifest once each file's comment agrees with it.
fn family(folder: &Path, arguments: &str, code: i32) -> Vec<BTreeMap<String, String>> {
    cbsolve_in(folder, &format!("export {arguments} -o family/")).exits(code);
    let manifest = records(&fs::read_to_string(folder.join("family/manifest.csv")).unwrap());
    for record in &manifest {
        let text = fs::read_to_string(folder.join("family").join(&record["file"])).unwrap();
        let expected = Some(record["expected"].as_str()).filter(|word| !word.is_empty());
        assert!(text.contains(&format!(" expected: {}\n", expected.unwrap_or("unknown"))));
    }
    manifest
}

fn agrees_with_manifests(solve: impl Fn(&str) -> bool) {
    for (arguments, formulas) in [
        ("-n 3..5 -H P3;K2 -F P4;K3", 24),
        (
            "-n 4 -H P3 -F K3 --rules saturation,own-ban --first red,blue",
            8,
        ),
        ("-n 3..6 --progression 3", 4),
        ("-n 4..5 -H P3 -F P4 --at-least 2 --encoding direct", 2),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let manifest = family(folder.path(), arguments, 0);
        assert_eq!(
            manifest.iter().map(|r| &r["file"]).unique().count(),
            formulas
        );
        for record in manifest {
            let path = folder.path().join("family").join(&record["file"]);
            let truth = solve(&fs::read_to_string(path).unwrap());
            assert_eq!(truth.to_string(), record["expected"], "{record:?}");
        }
    }
}

#[test]
fn a_family_has_the_answers_that_its_manifest_expects() {
    let solver = cbsolve::Solver::new();
    agrees_with_manifests(|text| solver.solve_formula(&text.parse().unwrap()).unwrap().0);
}

#[test]
#[ignore = "needs depqbf"]
fn depqbf_agrees_with_the_manifest_of_a_family() {
    agrees_with_manifests(depqbf);
}

#[test]
fn a_manifest_lists_only_proved_answers() {
    let expected = |arguments, code| {
        let folder = tempfile::tempdir().unwrap();
        let manifest = family(folder.path(), arguments, code);
        manifest.iter().map(|record| &record["expected"]).join(",")
    };
    assert_eq!(expected("-n 5 -H P3 -F P4 --format qcir", 0), "true,false");
    assert_eq!(expected("-n 5 -H P3 -F P4 --encoding pairing", 0), "true,");
    let hard = "-n 12 -H K3 -F K4 --time-limit 1 --break-symmetry 0 --at-least 9";
    assert_eq!(expected(hard, 3), "");
    cbsolve("export -n 4..5 -H K3").fails(2, "-o DIR");
}

#[test]
fn a_second_family_joins_the_first() {
    let folder = tempfile::tempdir().unwrap();
    let (game, mut before) = ("-n 5 -H P3 -F P4", Vec::new());
    let text = |record: &BTreeMap<String, String>| {
        fs::read_to_string(folder.path().join("family").join(&record["file"])).unwrap()
    };
    for options in [
        "",
        "--counter adder",
        "--break-symmetry 0",
        "--encoding pairing",
        "--encoding pairing --real-turns 1",
        "--format qcir",
        "--rounds 2",
    ] {
        let manifest = family(folder.path(), &format!("{game} {options}"), 0);
        let after = (manifest.iter()).map(|r| [r["file"].clone(), r["expected"].clone(), text(r)]);
        let after = after.collect_vec();
        assert!(after.len() == before.len() + 2 && after.starts_with(&before));
        before = after;
    }
    let again = family(folder.path(), game, 0);
    assert_eq!(again.len(), before.len());
    assert_eq!(again.iter().filter(|r| r["rounds"] == "2").count(), 2);

    let manifest = folder.path().join("family/manifest.csv");
    fs::write(&manifest, "my,own\n").unwrap();
    cbsolve_in(folder.path(), &format!("export {game} -o family")).fails(2, "not the manifest");
    assert_eq!(fs::read_to_string(manifest).unwrap(), "my,own\n");
}

#[test]
fn a_family_takes_lists_and_its_manifest_gives_options_and_sizes() {
    let folder = tempfile::tempdir().unwrap();
    let lists = "--encoding direct,pairing --counter adder,totalizer --break-symmetry 0,2 \
        --real-turns 0..1";
    let manifest = family(
        folder.path(),
        &format!("-n 4 -H P3 -F P4 --at-least 2 {lists}"),
        0,
    );
    let keys = ["encoding", "counter", "break_symmetry", "real_turns"];
    let options = manifest.iter().map(|record| keys.map(|key| &record[key]));
    assert_eq!((manifest.len(), options.unique().count()), (12, 12));
    let manifest = family(folder.path(), "-n 4 -H P3 -F P4 --format qcir", 0);
    for record in manifest {
        let text = fs::read_to_string(folder.path().join("family").join(&record["file"])).unwrap();
        let formula: cbsolve::Formula = text.parse().unwrap();
        let blocks = text.lines().filter(|l| l.starts_with(['a', 'e', 'f']));
        let size = [
            formula.variables,
            formula.clauses,
            blocks.count() as u64 - 1,
        ];
        let listed = ["variables", "clauses", "alternations"].map(|key| record[key].parse());
        assert_eq!(listed, size.map(Ok), "{record:?}");
        assert!(record["file"].ends_with(&record["format"]));
    }
    cbsolve("export -n 4 -H K3 --at-least 1 --counter adder,totalizer").fails(2, "-o DIR");
}

#[test]
fn a_family_carries_a_strategy_for_each_formula() {
    let folder = tempfile::tempdir().unwrap();
    let game = "-n 4 -H P3 -F P4 --encoding corrective,pairing";
    let manifest = family(folder.path(), &format!("{game} --strategies"), 0);
    assert_eq!(manifest.len(), 4);
    for record in &manifest {
        let arguments = format!(
            "verify {} --formula {} --json",
            record["strategy"], record["file"]
        );
        let answer = cbsolve_in(&folder.path().join("family"), &arguments)
            .exits(0)
            .json();
        // Also where only the strategy tells, as for a pairing formula above the value.
        assert_eq!(answer["verdict"].to_string(), record["expected"]);
    }
    // A later run lists a strategy only if its formula has stayed the same.
    assert_eq!(family(folder.path(), game, 0), manifest);
    fs::write(
        folder.path().join("family").join(&manifest[0]["file"]),
        "p cnf 0 0\n",
    )
    .unwrap();
    let listed = family(folder.path(), game, 0)
        .into_iter()
        .map(|r| !r["strategy"].is_empty());
    assert_eq!(listed.collect_vec(), [false, true, true, true]);

    let hard = "-n 7 -H K3 -F K4 --at-least 3 --encoding direct --break-symmetry 0 --time-limit 2";
    let manifest = family(folder.path(), &format!("{hard} --strategies"), 3);
    assert_eq!((manifest.len(), &*manifest[4]["strategy"]), (5, ""));
}
