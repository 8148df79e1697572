//! What earlier versions stored still opens whole.

use crate::{stand_in::StandIn, *};

pub fn sample(name: &str) -> Vec<u8> {
    let bytes =
        fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../kempelen/tests/stored").join(name))
            .unwrap();
    if name.ends_with(".zst") { zstd::decode_all(&bytes[..]).unwrap() } else { bytes }
}

fn sandbox_with(samples: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with(&[("two.pgn", &event_games()[..2].concat())]);
    samples.iter().for_each(|name| sandbox.write(name.trim_end_matches(".zst"), sample(name)));
    sandbox
}

#[test]
fn a_download_is_brought_up_to_date() {
    let (sites, mut sandbox) = (StandIn::start(), sandbox_with(&["download-1.pgn"]));
    sandbox.env = sites.env().map(|(name, value)| (name.into(), value.into())).into();
    sites.set_games("lichess:alder", &fetch::online(fetch::LICHESS, 2).replace("600+0", "60+0"));
    assert!(
        sandbox
            .run("fetch lichess:alder --speeds bullet -o download-1.pgn")
            .err
            .contains("now has 3 games")
    );
    assert!(sites.take_requests().iter().any(|request| request.query.contains_key("since")));
}

#[test]
fn chessgans_data_set_network_and_checkpoint_are_used() {
    let sandbox = sandbox_with(&["gan-data-1.pgn", "gan-network-1.safetensors.zst"]);
    let played = sandbox
        .run("lab play gan-network-1.safetensors gan-network-1.safetensors --games 1 -o game.pgn");
    assert!(sandbox.text("game.pgn").contains("1. "), "{}", played.err);

    fs::create_dir(sandbox.directory.path().join("run")).unwrap();
    sandbox.write("run/checkpoint.safetensors", sample("gan-checkpoint-1.safetensors.zst"));
    sandbox.write(
        "run.toml",
        "data = 'gan-data-1.pgn'\nsteps = 3\nblocks = 0\nchannels = 32\nbatch = 16\n",
    );
    sandbox.run("lab gan train run.toml -o run");
    // The stored run's second step had this loss.
    assert!(
        sandbox.text("run/curves.csv").contains("2,8.4878"),
        "{}",
        sandbox.text("run/curves.csv")
    );
}

#[test]
fn a_bank_keeps_its_answers() {
    let sandbox = Sandbox::with(&[("event.pgn", &event_games().concat())]);
    fs::create_dir(sandbox.directory.path().join("bank")).unwrap();
    for name in ["adviser-1.bank", "judge-1.bank"] {
        sandbox.write(&format!("bank/{name}"), sample(name));
    }
    let table = sandbox.run("lab evaluate budgets event.pgn --bank bank --no-engine").out;
    assert!(table.contains("| over the board, under 2000 | 2 | 2000:2 | "), "{table}");
}
