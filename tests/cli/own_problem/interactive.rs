//! The interactor says a number, and wants its double.

use crate::support::{Folder, Run};

const ASK: &str = r#"read n < "$1"; echo "$n"; read reply"#;
const DOUBLE: &str = "read n; echo $((n * 2))";

fn play(table: &str, interactor: &str, candidate: &str, flags: &str) -> Run {
    let folder = Folder::new();
    folder.write("config.toml", format!("[problems.double]\ninteractor = 'ask.sh'\n{table}"));
    folder.write("cases/double/one/input.txt", "21\n");
    folder.script("ask.sh", &format!("#!/bin/sh\n{interactor}\n"));
    folder.script("check.sh", "#!/bin/sh\n[ \"$(cat \"$2\")\" = 42 ]\n");
    folder.script("candidate.sh", &format!("#!/bin/sh\n{candidate}\n"));
    folder.run(&format!("test candidate.sh -p double --json - {flags}"))
}

#[test]
fn the_verdict_follows_who_failed_first_in_both_conventions() {
    for (table, right, wrong) in [("", 0, 1), ("convention = 'icpc'", 42, 43)] {
        let interactor =
            format!(r#"{ASK}; [ "$reply" = $((n * 2)) ] && exit {right}; exit {wrong}"#);
        for (candidate, verdict) in [
            (DOUBLE, "AC"),
            ("read n; echo 0", "WA"),
            ("exit 0", "WA"),
            ("echo 0; exit 3", "WA"),
            ("echo 0; sleep 20", "WA"),
            ("exit 3", "RE"),
            ("read n; echo $((n * 2)); exit 3", "RE"),
        ] {
            let run = play(table, &interactor, candidate, "-t 10");
            assert_eq!(run.verdicts(), [format!("one:{verdict}")], "{table} {candidate}");
        }
    }
}

#[test]
fn a_deadlock_is_too_slow_with_a_hint_to_flush() {
    let run = play("", &format!("{ASK} || exit 1"), "read n; read more", "--wall-time 1");
    assert_eq!(run.exits(1).says("flush").verdicts(), ["one:TLE"]);
}

#[test]
fn a_failure_shows_the_exchange() {
    let run = play("", &format!("{ASK}; exit 1"), "read n; echo 41", "-t 10");
    run.exits(1).says("< 21").says("> 41");
}

#[test]
fn a_broken_interactor_outweighs_whatever_the_candidate_did() {
    for candidate in [DOUBLE, "exit 3"] {
        let run = play("", &format!("{ASK}; exit 9"), candidate, "-t 10");
        assert_eq!(
            run.exits(2).says("the interactor ask.sh exited with code 9").verdicts(),
            ["one:JE"]
        );
    }
}

#[test]
fn a_partial_score_needs_a_clean_end() {
    let interactor = format!("{ASK}; echo points 0.5 >&2; exit 7");
    for (candidate, score) in [(DOUBLE.to_owned(), 50.0), (format!("{DOUBLE}; exit 3"), 0.0)] {
        let report = play("", &interactor, &candidate, "-t 10").exits(1).json();
        assert_eq!(report["submissions"][0]["score"], score);
    }
}

#[test]
fn a_checker_judges_the_interactors_log() {
    let interactor = format!(r#"{ASK}; echo "$reply" > "$2""#);
    play("checker = 'check.sh'", &interactor, DOUBLE, "-t 10").exits(0);
    play("checker = 'check.sh'", &interactor, "read n; echo 41", "-t 10").exits(1);
}
