use std::{
    env::{self, consts::EXE_SUFFIX},
    path::{Path, PathBuf},
};

/// Where Debian and Homebrew put Stockfish; often missing from `PATH`.
const PACKAGE_FOLDERS: [&str; 5] = [
    "/usr/games",
    "/usr/local/games",
    "/opt/homebrew/bin",
    "/usr/local/bin",
    "/home/linuxbrew/.linuxbrew/bin",
];

/// The installed Stockfish: the one beside this program, else on `PATH`, else Debian's or Homebrew's.
pub fn find_stockfish() -> Option<PathBuf> {
    let program = env::current_exe().ok();
    let beside = program.as_deref().and_then(Path::parent).and_then(|folder| {
        stockfish_in(folder).or_else(|| stockfish_in(&folder.join("stockfish")))
    });
    beside
        .or_else(|| which::which("stockfish").ok())
        .or_else(|| which::which_in("stockfish", env::join_paths(PACKAGE_FOLDERS).ok(), "/").ok())
}

/// Its makers' downloads have names such as `stockfish-windows-x86-64-avx2.exe`. A build for AVX2
/// gives the same answers sooner, and crashes on a processor that lacks it.
fn stockfish_in(folder: &Path) -> Option<PathBuf> {
    let is_named = |name: &str| {
        let stem = name.to_lowercase().strip_suffix(EXE_SUFFIX).map(str::to_owned);
        let is_packed =
            |stem: &str| [".zip", ".tar", ".gz", ".txt"].iter().any(|end| stem.ends_with(end));
        stem.is_some_and(|stem| stem.starts_with("stockfish") && !is_packed(&stem))
    };
    let entries = folder.read_dir().ok()?.flatten();
    let named = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_named));
    let programs = named.filter_map(|entry| which::which(entry.path()).ok());
    let has_avx2 = cfg_select! {
        target_arch = "x86_64" => is_x86_feature_detected!("avx2"),
        _ => false,
    };
    programs.min_by_key(|path| (needs_avx2(path) != has_avx2, path.as_os_str().len(), path.clone()))
}

fn needs_avx2(program: &Path) -> bool {
    program.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().contains("avx2"))
}

#[cfg(all(test, unix, target_arch = "x86_64"))]
mod tests {
    use std::{fs::File, os::unix::fs::OpenOptionsExt};

    #[test]
    fn of_two_builds_the_one_for_this_processor_is_taken() {
        let folder = tempfile::tempdir().unwrap();
        let [plain, fast] = ["stockfish", "stockfish-avx2"].map(|name| folder.path().join(name));
        for path in [&plain, &fast] {
            File::options().create_new(true).write(true).mode(0o755).open(path).unwrap();
        }
        let suited = if is_x86_feature_detected!("avx2") { fast } else { plain };
        assert_eq!(super::stockfish_in(folder.path()), Some(suited));
    }
}
