//! The manual keeps up with the product.

use std::env;

use clap::Arg;

use crate::*;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

#[test]
fn the_reference_is_that_of_the_command() {
    let (path, page) = (root().join("docs/reference.md"), reference());
    if env::var_os("UPDATE_REFERENCE").is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == page,
        "docs/reference.md is stale; write it anew with `UPDATE_REFERENCE=1 scripts/test the_reference`"
    );
}

fn reference() -> String {
    let mut program = kempelen_cli::command().disable_help_subcommand(true);
    program.build();
    let about = program.get_long_about().unwrap().to_string();
    let mut page = format!(
        "# Reference\n\n<!-- Generated from the command's definitions by crates/cli/tests/cli/manual.rs. -->\n\n\
         {}\n\nMost commands have examples under `--help`. [Output](output.md) lists the fields of JSON and CSV.\n\n\
         ## Commands\n\n| Command | What it does |\n|---|---|\n",
        about.rsplit("\n\n").next().unwrap()
    );
    // Each option's row, with the commands that take it.
    let mut options: Vec<(String, Vec<String>)> = Vec::new();
    for (name, command) in commands(&program) {
        let shown = || command.get_arguments().filter(|arg| !arg.is_hide_set());
        let needed = shown().filter(|arg| arg.is_positional() || arg.is_required_set());
        let usage: String = needed.map(|arg| format!(" {arg}")).collect();
        page += &format!("| `{name}{usage}` | {} |\n", command.get_about().unwrap());
        for row in shown().filter(|arg| !arg.is_positional() && arg.get_id() != "help").map(row) {
            match options.iter_mut().find(|(known, _)| *known == row) {
                Some((_, names)) => names.push(name.clone()),
                None => options.push((row, vec![name.clone()])),
            }
        }
    }
    page += "\n## Options\n\nOptions are grouped by the commands that take them. Those of `lab` are under `--help`.\n";
    while let Some((_, names)) = options.first().cloned() {
        page += &format!("\n### {}\n\n", names.join(", "));
        page.extend(options.extract_if(.., |(_, own)| *own == names).map(|(row, _)| row));
    }
    page
}

/// Each command, and in place of a group such as `casebook` its members.
fn commands(program: &clap::Command) -> Vec<(String, &clap::Command)> {
    let mut all = Vec::new();
    for command in program.get_subcommands() {
        let name = command.get_name();
        all.extend((!command.has_subcommands()).then(|| (name.to_owned(), command)));
        all.extend(command.get_subcommands().map(|it| (format!("{name} {}", it.get_name()), it)));
    }
    all
}

fn row(option: &Arg) -> String {
    let short = option.get_short().map_or(String::new(), |letter| format!("`-{letter}`, "));
    let help = option.get_help().unwrap_or_else(|| panic!("{option} has no help"));
    let mut row = format!("- {short}`{option}`: {}", help.to_string().replace('*', "`*`"));
    if !option.get_action().takes_values() {
        return row + "\n";
    }
    if let [default] = option.get_default_values() {
        row += &format!(" [default: {}]", default.display());
    }
    for value in option.get_possible_values() {
        let help = value.get_help().map_or(String::new(), |help| format!(": {help}"));
        row += &format!("\n  - `{}`{help}", value.get_name());
    }
    row + "\n"
}

#[test]
fn the_page_on_output_names_every_field() {
    fn check(value: &Value, page: &str) {
        value.as_array().into_iter().flatten().for_each(|item| check(item, page));
        for (field, inner) in value.as_object().into_iter().flatten() {
            assert!(page.contains(&format!("`{field}`")), "docs/output.md lacks `{field}`");
            check(inner, page);
        }
    }

    let page = fs::read_to_string(root().join("docs/output.md")).unwrap();
    let sandbox = Sandbox::with(&[("games.pgn", &games_of(HELPED).concat())]);
    for job in ["screen --history", "rate --per-game", "predict", "games"] {
        check(&sandbox.json(&format!("{job} games.pgn --no-engine")), &page);
    }
    // The library's tests have searched this pupil's games.
    check(&json(&["coach", EVENT, "--player", "Oak*"], ""), &page);
}

#[test]
fn every_relative_link_leads_to_a_file_and_heading() {
    let mut broken = Vec::new();
    for page in pages(&root()) {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            if !target.exists() || !anchor.is_empty() && !has_heading(&target, anchor) {
                broken.push(format!("{}: {link}", page.strip_prefix(root()).unwrap().display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

/// A page under `src` is a template, whose links hold where it is written to.
fn pages(folder: &Path) -> Vec<PathBuf> {
    let within = |path: PathBuf| match path.file_name().unwrap().to_string_lossy() {
        name if name.starts_with('.') || ["target", "src"].contains(&&*name) => Vec::new(),
        name if name.ends_with(".md") => vec![path.clone()],
        _ if path.is_dir() && !path.is_symlink() => pages(&path),
        _ => Vec::new(),
    };
    fs::read_dir(folder).unwrap().flat_map(|entry| within(entry.unwrap().path())).collect()
}

/// By GitHub's rule for the anchor of a heading.
fn has_heading(page: &Path, anchor: &str) -> bool {
    let text = fs::read_to_string(page).unwrap();
    text.lines().filter(|line| line.starts_with('#')).any(|line| {
        let words = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "") == anchor
    })
}
