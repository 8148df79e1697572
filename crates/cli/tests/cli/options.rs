//! That each option reaches the library, and each output its guard.

use crate::*;

const SCREEN: &str = "screen --no-engine";

fn rounds(count: usize) -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    for number in 1..=count {
        sandbox.write(
            &format!("{number}.pgn"),
            round(number).replace("????.??.??", &format!("202{number}.05.01")),
        );
    }
    sandbox
}

fn page(sandbox: &Sandbox, name: &str) -> Value {
    let html = sandbox.text(name);
    let data = html.split_once("type=\"application/json\">").unwrap().1;
    serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap()
}

fn entry<'a>(page: &'a Value, label: &str) -> &'a str {
    let found = list(&page["record"], "entries").iter().find(|entry| entry[0] == label);
    found.unwrap_or_else(|| panic!("no {label}"))[1].as_str().unwrap()
}

#[test]
fn an_anonymised_run_names_nobody_in_its_messages() {
    let sandbox = rounds(2);
    sandbox.write("list.csv", "Name,Rating\nAnn Alder,1800\nNed Nobody,1500");
    sandbox
        .write("birch.pgn", "[White \"Alder, A.\"] [Black \"Birch, Ben\"] 1. e4 e5 1-0\n\n1. e5 *");
    let run = sandbox.run(&format!(
        "{SCREEN} 1.pgn 2.pgn birch.pgn --ratings list.csv --anonymise --player '*' --player Cedra"
    ));
    assert!(run.err.contains("a run without --anonymise shows them"));
    let text = (run.out + &run.err).to_lowercase();
    assert!(
        ["alder", "birch", "cedar", "ned nobody"].iter().all(|name| !text.contains(name)),
        "{text}"
    );
}

#[test]
fn a_casebook_is_filled_picked_from_and_corrected() {
    let sandbox = rounds(3);
    let games = |options: &str| {
        number(
            &player(&sandbox.json(&format!("{SCREEN} --casebook book {options}")), "Alder, Ann")["games"],
        )
    };
    sandbox.fails(&format!("{SCREEN} --casebook book"), "there is no such file");
    assert!(
        sandbox
            .run("casebook add book 1.pgn 2.pgn --event League")
            .err
            .contains("Added 10 games to book; 0 known")
    );
    assert_eq!(
        ["3.pgn --since 2023", "3.pgn --event Cup --current", "--event League", "--max 5"]
            .map(games),
        [1.0, 3.0, 2.0, 1.0]
    );
    assert_eq!(
        list(
            &sandbox.json(&format!(
                "{SCREEN} 1.pgn 2.pgn --event 'simulated classical round-robin' --max 1"
            )),
            "players"
        )
        .len(),
        4
    );

    sandbox.run("casebook drop book --event cup");
    assert!(sandbox.run("casebook add book 3.pgn").err.contains("dropped before"));
    assert!(sandbox.run("casebook undo book").err.contains("Took back the drop of 5 games"));
    assert!(sandbox.run("casebook withdraw book 1").err.contains("5 games from 1.pgn"));
    let log = sandbox.json("casebook log book");
    assert!(log["entries"][0]["in_force"] == false && log["entries"][1]["name"] == "2.pgn");
    assert_eq!(games(""), 2.0);
    sandbox.run("casebook undo book");
    sandbox.run("casebook merge book 'Oak, Omar' --into 'Oakley, Omar'");
    sandbox.run("casebook split book 'Alder, Ann' --game 1 --as 'Alder, Anna'");
    sandbox.run("casebook erase book 'Rowan, Rita'");
    assert_eq!(list(&sandbox.json("casebook players book"), "players").len(), 10);
    assert_eq!(sandbox.json("casebook games book")["games"][0]["white"], "Alder, Anna");
    assert_eq!(
        sandbox.run("casebook export book --player 'Oakley*'").out.matches("Oakley").count(),
        3
    );

    sandbox.fails(&format!("{SCREEN} book"), "--casebook");
    sandbox.fails(&format!("{SCREEN} 1.pgn --casebook book --chosen picked"), "without --casebook");
}

#[test]
fn shards_are_merged_with_a_rating_list_of_its_own_encoding_and_columns() {
    let sandbox = rounds(2);
    sandbox.write("list.csv", b"Name;Rating;F\xf6rbund;Junior\nAlder, Ann;1500;1720;yes");
    (1..=2).for_each(|n| {
        drop(sandbox.run(&format!("evidence {n}.pgn --no-engine -o shards/{n}.parquet")))
    });
    let list = "--ratings list.csv --ratings-encoding windows-1252 --ratings-column rating=Förbund";
    let merged = sandbox.json(&format!("merge shards {list}"));
    assert_eq!(merged, sandbox.json(&format!("{SCREEN} 1.pgn 2.pgn {list}")));
    assert!(
        player(&merged, "Alder, Ann")["junior"] == true
            && merged["basis"]["notes"].to_string().contains("Förbund")
    );
    sandbox.fails("merge shards --pool fide", "to `kempelen evidence`");
}

#[test]
fn a_case_file_repeats_itself() {
    let sandbox = rounds(3);
    sandbox.write("list.csv", "Name,Rating,Junior\nMechanical Turk,1400,yes");
    let options = "--ratings list.csv --pool lichess --from-move 5 --chosen all";
    sandbox.run(&format!(
        "{SCREEN} 1.pgn 2.pgn 3.pgn {options} --player 'Turk*' --case-file case.html"
    ));
    let case = page(&sandbox, "case.html");
    assert!(entry(&case, "Version").ends_with(env!("CARGO_PKG_VERSION")));

    let panel = Sandbox::with(&[("games.pgn", case["record"]["pgn"].as_str().unwrap())]);
    let command = entry(&case, "To repeat it").strip_prefix("kempelen").unwrap();
    panel.run(&format!("{command} --case-file case.html"));
    let again = page(&panel, "case.html");
    for label in
        ["SHA-256 of the games", "Model", "Calibration", "Settings", "How they were chosen"]
    {
        assert_eq!(entry(&again, label), entry(&case, label));
    }
    for part in ["finding", "about", "level"] {
        assert_eq!(again["players"][0][part], case["players"][0][part]);
    }
}

#[test]
fn no_command_writes_over_games_or_a_casebook() {
    let sandbox = rounds(2);
    sandbox.run("casebook add book 1.pgn");
    // The lab would replace games that it had simulated.
    let (book, games) = (sandbox.bytes("book"), round(2).replace("Simulated", "Club"));
    for (name, bytes) in [("book.parquet", book.clone()), ("games.parquet", games.into())] {
        sandbox.write(name, &bytes);
        for command in [
            "screen 1.pgn --report",
            "rate 1.pgn --annotate",
            "coach 1.pgn --player A* --case-file",
            "screen 1.pgn --anonymise --name-key",
            "calibrate 1.pgn -o",
            "features 1.pgn -o",
            "evidence 1.pgn -o",
            "lab openings 1.pgn -o",
            "lab train 1.pgn -o",
            "lab calibrate 1.pgn -o",
            "lab calibrate 1.pgn -o new --likelihoods",
            "lab recalibrate 1.pgn -o",
            "lab styles 1.pgn --bank . -o",
            "lab classifier 1.pgn -o",
            "lab evaluate moves 1.pgn --plot",
            "lab simulate A:1500 B:1500 -o",
            "lab seasons -o",
            "lab play human:1500 human:1600 -o",
        ] {
            sandbox.fails(&format!("{command} {name}"), "would be overwritten");
        }
    }
    sandbox.fails("fetch lichess:alder -o book", "would be overwritten");
    sandbox.fails("screen 1.pgn --casebook new --report new", "named twice");
    sandbox.fails("features 1.pgn -o no/such/out.csv", "no place for a file");
    assert!(sandbox.bytes("book") == book);
    assert_eq!(sandbox.files(), ["1.pgn", "2.pgn", "book", "book.parquet", "games.parquet"]);
}

#[test]
fn policy_takes_positions_as_arguments_from_a_file_or_from_standard_input() {
    const KINGS: &str = "8/8/4k3/8/8/4K3/4P3/8 w - - 0 1";
    let sandbox = Sandbox::with(&[("positions.txt", &format!("\u{feff}{KINGS}\r\n\r\n"))]);
    let expected = json(&["policy", KINGS, "--no-engine", "--rating", "1100,2100"], "");
    assert_eq!(list(&expected, "moves").len(), 2 * 7);
    assert_eq!(json(&["policy", "-", "--no-engine", "--rating", "1100,2100"], KINGS), expected);
    assert_eq!(sandbox.json("policy positions.txt --no-engine --rating 1100,2100"), expected);
    assert!(
        sandbox
            .run("policy positions.txt --format csv")
            .out
            .starts_with("index,fen,rating,pool,speed,uci,san,probability\n1,")
    );
    assert!(sandbox.run("policy positions.txt --pool fide").out.contains("Kd4"));
    sandbox.fails("policy missing.txt", "cannot read missing.txt");
}

#[test]
fn wrong_usage_has_its_own_status() {
    for line in [
        "coach -",
        "features - -o out.xlsx",
        "screen - --triage --effort quick",
        "screen --casebook book --current",
    ] {
        assert_eq!(finish(Sandbox::with(&[]).start(line)).status, 2, "{line}");
    }
}

#[test]
fn every_shell_gets_completions_and_every_users_command_has_examples() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(run(&["completions", shell], "").out.contains("case-file"), "{shell}");
    }
    let commands = "screen rate coach fetch casebook evidence merge calibrate predict policy features games uci";
    for command in commands.split(' ') {
        assert!(
            run(&[command, "--help"], "").out.contains(&format!("  kempelen {command}")),
            "{command}"
        );
    }
}
