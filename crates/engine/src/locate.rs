use std::{env, path::PathBuf};

/// Where Debian and Homebrew put Stockfish; often missing from `PATH`.
const PACKAGE_FOLDERS: [&str; 5] = [
    "/usr/games",
    "/usr/local/games",
    "/opt/homebrew/bin",
    "/usr/local/bin",
    "/home/linuxbrew/.linuxbrew/bin",
];

/// The installed Stockfish: the one on `PATH`, else Debian's or Homebrew's.
pub fn find_stockfish() -> Option<PathBuf> {
    which::which("stockfish")
        .or_else(|_| which::which_in("stockfish", env::join_paths(PACKAGE_FOLDERS).ok(), "/"))
        .ok()
}
