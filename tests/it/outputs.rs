//! No output takes the place of an input, of another output or of a log.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use crate::run::{Run, cbsolve_in};

const GRAPH: &str = "0 1\n1 2\n";

fn shell(folder: &Path, arguments: &str) -> Run {
    let line = format!("\"$0\" {arguments}");
    let mut sh = Command::new("sh");
    sh.args(["-c", &line, env!("CARGO_BIN_EXE_cbsolve")]);
    sh.current_dir(folder).output().unwrap().into()
}

#[test]
fn an_output_that_is_an_input_is_refused_under_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::write(at("in.svg"), GRAPH).unwrap();
    symlink("in.svg", at("soft.svg")).unwrap();
    fs::hard_link(at("in.svg"), at("hard.svg")).unwrap();
    fs::create_dir(at("below")).unwrap();
    for output in ["in.svg", "soft.svg", "hard.svg", "below/../in.svg"] {
        for arguments in [
            "solve -n 4 -H in.svg --certificate",
            "solve -n 4 -H K2 -F in.svg --checkpoint",
            "solve --host in.svg -H K2 --at-least 2 --drat",
            "solve -n 4 -H - < in.svg --certificate",
            "least-n -H in.svg --certificate",
            "bound -n 9 -H in.svg --hubs 1 --certificate",
            "table -n 3..4 -H 'K2;in.svg' -o",
            "table -n 3..4 -H in.svg --plot",
            "export -n 4 -H in.svg --at-least 1 -o",
            "compare -n 4 -H in.svg -o",
            "compare -n 4 -H K2 --solver 'sh in.svg' --plot",
            "explain -n 4 -H in.svg --picture",
            "explore in.svg -o",
            "unfold in.svg -o",
        ] {
            shell(folder.path(), &format!("{arguments} {output}")).fails(2, "same file as");
            assert_eq!(
                fs::read_to_string(at("in.svg")).unwrap(),
                GRAPH,
                "{arguments}"
            );
        }
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 4);
}

#[test]
fn files_in_a_folder_are_outputs_and_inputs_too() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| cbsolve_in(folder.path(), arguments);
    let read = |name: &str| fs::read(folder.path().join(name)).unwrap();
    for (name, arguments) in [
        ("slurm.sh", "split -n 4 -H slurm.sh -o ."),
        ("manifest.csv", "export -n 3..4 -H manifest.csv -o ."),
    ] {
        fs::write(folder.path().join(name), GRAPH).unwrap();
        run(arguments).exits(2);
        assert_eq!(read(name), GRAPH.as_bytes());
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);

    let stored = run("table -n 4 -H P3 --store . --json").exits(0).json();
    let certificate = stored["rows"][0]["certificate"].as_str().unwrap();
    run(&format!("table -n 3..4 -H P3 --store . -o {certificate}")).fails(2, "same file as");

    run("split -n 4..5 -H P3 -o work").exits(0);
    run("job work 1-2").exits(0);
    for name in ["work/jobs.json", "work/results/1.cert"] {
        let before = read(name);
        for option in ["-o", "--certificate"] {
            run(&format!("merge work {option} {name}")).fails(2, "same file as");
        }
        assert_eq!(read(name), before);
    }
    run("merge work -o work/merged.cert").fails(2, "same file as");
}

#[test]
fn two_outputs_at_one_path_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    symlink("out.svg", folder.path().join("link.svg")).unwrap();
    for arguments in [
        "solve -n 4 -H K2 --certificate out.svg --checkpoint ./out.svg",
        "table -n 4 -H K2 -o out.svg --plot link.svg",
        "compare -n 4 -H K2 -o link.svg --plot out.svg",
        "explain -n 4 -H K2 --picture out.svg --picture ./out.svg",
        "solve -n 4 -H K2 --certificate log >> log",
    ] {
        shell(folder.path(), arguments).fails(2, "same file as");
        assert!(!folder.path().join("out.svg").exists());
    }
    shell(
        folder.path(),
        "table -n 4 -H K2 -o /dev/null --plot /dev/null",
    )
    .exits(0);
}

#[test]
fn an_output_to_a_descriptor_joins_its_stream() {
    let folder = tempfile::tempdir().unwrap();
    let table = "table -n 4 -H K2 --format csv";
    let rows = shell(folder.path(), &format!("{table} | wc -l")).stdout;
    let rows: usize = rows.trim().parse().unwrap();
    for output in ["/dev/stdout >>", "/dev/stderr 2>>", "/dev/fd/3 3>>"] {
        fs::write(folder.path().join("log"), "earlier\n").unwrap();
        shell(folder.path(), &format!("{table} -o {output} log")).exits(0);
        let log = fs::read_to_string(folder.path().join("log")).unwrap();
        assert!(
            log.starts_with("earlier\n") && log.lines().count() == 1 + rows,
            "{log}"
        );
    }
}
