//! From a table to a formula to a paper: `--fit`, `--formula`, LaTeX and TikZ.

use serde_json::json;

use crate::run::{cbsolve, cbsolve_in};

fn table(arguments: &str) -> String {
    cbsolve(&format!("table {arguments}")).exits(0).stdout
}

#[test]
fn the_papers_formula_for_p3_and_p4_is_found_from_twelve_on() {
    let folder = tempfile::tempdir().unwrap();
    let run = |more: &str| {
        let line = format!("table -H P3 -F P4 --store store --json {more}");
        cbsolve_in(folder.path(), &line).exits(0).json()
    };
    let papers = "--formula 'C(floor((n-2)/2),2) + C(ceil((n-2)/2),2)'";
    let found = run(&format!("-n 4..20 --fit {papers}"));
    assert_eq!(found["fit"]["formula"], "floor((n - 3)^2/4)");
    assert_eq!(found["fit"]["from"], 12);
    assert_eq!(
        found["rows"][7]["formula"],
        json!({ "value": 16, "agrees": false })
    );
    assert_eq!(
        found["rows"][8]["formula"],
        json!({ "value": 20, "agrees": true })
    );

    // The two are one function, also before they hold.
    let again = run(&format!("-n 4..20 --formula {}", found["fit"]["formula"]));
    for row in 0..17 {
        assert_eq!(again["rows"][row]["formula"], found["rows"][row]["formula"]);
    }
    assert_eq!(run("-n 4..19 --fit")["fit"], json!(null));
}

#[test]
fn a_fit_is_in_the_last_number_that_varies_and_is_called_a_conjecture() {
    let text = table("-n 2..10 -H K2 -F P3 --rounds 1 --first red,blue --fit");
    assert!(
        text.contains("Conjecture for first = red, from 9 rows: for n >= 2, the value is 1.\n"),
        "{text}"
    );
    assert!(
        text.contains("Conjecture for first = blue, from 8 rows: for n >= 3,"),
        "{text}"
    );
    for (arguments, expected) in [
        (
            "--equation x=ay --coefficient a=2..8 --bias 2:1",
            "for a >= 2, the least n is a.",
        ),
        ("-H K2 -F P3 --at-least 1..2", "No simple formula fits"),
        (
            "-n 9 --equation x=y --rules constructor-blocker --bias 1:8..14",
            "for b >= 8, the value is 1.",
        ),
        (
            "--equation x=y --rules constructor-blocker --at-least 1..6",
            "for K >= 1, the least n is 2K - 1.",
        ),
        (
            "--host S1..S9 -H K2",
            "for n >= 2, the value is floor(n/2).",
        ),
        (
            "-n 2,4,6,8,10,12 --equation x=y --rules constructor-blocker",
            "for n = 2, 4, ..., the value is n/2.",
        ),
    ] {
        let text = table(&format!("{arguments} --fit"));
        assert!(text.contains(expected), "{text}");
    }
    let csv = cbsolve("table --host S1..S9 -H K2 --fit --format csv").exits(0);
    assert!(csv.stderr.contains("Conjecture") && csv.stdout.lines().count() == 10);
    cbsolve("table -n 5 -H K2;P3 --fit").fails(2, "a fit needs a range");
}

#[test]
fn a_formula_stands_beside_each_value() {
    let game = "-n 3..5 -H K2 --formula 'n(n-1)/(4b(5-n))'";
    assert!(table(game).contains("3         2  3/4 *\n4         3  3\n5         5  undefined\n"));
    let csv = table(&format!("{game} --format csv"));
    assert!(csv.contains("formula_value,formula_agrees\n") && csv.ends_with("5,5,5,,\n"));
    let open = cbsolve("table -n 30 -H K3 --formula 9 --time-limit 0 --json").exits(3);
    assert_eq!(
        open.json()["rows"][0]["formula"],
        json!({ "value": 9, "agrees": null })
    );
    cbsolve("table -n 3..5 -H K2 --formula 2k").fails(2, "no letter k; they have b, n");
    cbsolve("table -n 3..5 -H K2 --formula --json").fails(2, "write --known");
}

#[test]
fn latex_names_the_quantity_and_sets_intervals() {
    for (arguments, heading) in [
        (
            "-n 4..5 -H P3 -F P4 --extremal",
            r"$g(n,P_{3},P_{4})$ & $\mathrm{ex}(n,P_{3},P_{4})$ \\",
        ),
        (
            "-n 4 -H K2;P3 --bias 1:2 --first blue",
            r"$g(4,H,\emptyset)$ at bias 1:2, Blocker first \\",
        ),
        (
            "-H K2 --at-least 1..2",
            r"least $n$ with $g(n,K_{2},\emptyset) \ge K$ \\",
        ),
        (
            "-n 4 -H K2 -F K3 --rules saturation",
            r"saturation value \\",
        ),
        (
            "-n 3..4 -H K2;P3 --matrix",
            r"\multicolumn{3}{c}{$g(n,H,\emptyset)$} \\",
        ),
    ] {
        let text = table(&format!("{arguments} --format latex"));
        assert!(text.contains(heading), "{text}");
    }
    let open = cbsolve(
        "table -n 30 -H K3 --rules maker-breaker,constructor-blocker --time-limit 0 --format latex",
    );
    let text = open.exits(3).stdout;
    assert!(
        text.contains("$[0,1]$") && text.contains(r"$[0,\infty)$") && !text.contains(".."),
        "{text}"
    );
}

#[test]
fn a_matrix_can_be_turned() {
    let games = "-n 3..4 -H K2;P3 --format csv";
    assert_eq!(
        table(&format!("{games} --matrix")),
        "H \\ n,3,4\nK2,2,3\nP3,1,3\n"
    );
    assert_eq!(
        table(&format!("{games} --across H")),
        "n \\ H,K2,P3\n3,2,1\n4,3,3\n"
    );
    cbsolve(&format!("table {games} --across bias")).fails(2, "choose from H, n");
}

#[test]
fn a_plot_is_also_tikz() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| cbsolve_in(folder.path(), line);
    run("table -n 2..4 -H K2 --formula n --plot plot.tex").exits(0);
    let tikz = std::fs::read_to_string(folder.path().join("plot.tex")).unwrap();
    // The values 1, 2 and 3, on axes from 2 to 4 and from 0 to 4.
    assert!(
        tikz.contains("(0.000,1.500) -- (5.000,3.000) -- (10.000,4.500);"),
        "{tikz}"
    );
    assert!(tikz.contains(r"{$g(n,K_{2},\emptyset)$}") && tikz.contains("{formula}"));
    run("table -n 2..4 -H K2 --plot plot.dot").fails(2, "with .svg or .tex");
}
