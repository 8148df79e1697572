//! The commands themselves are tested as `kempelen lab`, with the tests of that program.

use std::process::Command;

#[test]
fn it_runs_by_itself_under_the_name_that_the_manual_uses() {
    let done = Command::new(env!("CARGO_BIN_EXE_kempelen-lab")).arg("train").output().unwrap();
    assert_eq!(done.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&done.stderr).contains("Usage: kempelen lab train"));
}
