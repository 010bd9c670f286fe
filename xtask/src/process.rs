//! Finding and running other programs.

use std::env;
use std::ffi::OsStr;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

use crate::{Result, workspace};

pub fn announce(step: impl Display) {
    eprintln!("==> {step}");
}

/// A command that runs in the root of the checkout.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(workspace::root());
    command
}

pub fn cargo(arguments: &str) -> Command {
    let mut cargo = command("cargo");
    cargo.args(arguments.split_whitespace());
    cargo
}

pub fn find_on_path(name: &str) -> Option<PathBuf> {
    let suffixes: &[&str] = if cfg!(windows) { &[".exe", ".cmd"] } else { &[""] };
    env::split_paths(&env::var_os("PATH")?)
        .flat_map(|folder| {
            let named = move |suffix| folder.join(format!("{name}{suffix}"));
            suffixes.iter().map(named)
        })
        .find(|file| file.is_file())
}

/// The first word of `program --version` that looks like a version, less any leading `v`.
pub fn version_of(program: &Path) -> Option<String> {
    let mut asking = command(program);
    let answer = asking.arg("--version").stderr(Stdio::null()).read().ok()?;
    answer
        .split_whitespace()
        .map(|word| word.trim_start_matches('v'))
        .find(|word| word.starts_with(|first: char| first.is_ascii_digit()))
        .map(String::from)
}

pub fn major_version_of(program: &Path) -> Option<u32> {
    version_of(program)?.split('.').next()?.parse().ok()
}

/// Runs a command to its end, and names it in the error if it fails.
pub trait Run {
    fn run(&mut self) -> Result;
    fn read(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result {
        let status = self.status().map_err(|error| failure(self, error))?;
        require_success(self, status)
    }

    fn read(&mut self) -> Result<String> {
        let output = self.output().map_err(|error| failure(self, error))?;
        eprint!("{}", String::from_utf8_lossy(&output.stderr));
        require_success(self, output.status)?;
        Ok(String::from_utf8(output.stdout)?.trim().to_owned())
    }
}

fn require_success(command: &Command, status: ExitStatus) -> Result {
    if status.success() { Ok(()) } else { Err(failure(command, status).into()) }
}

fn failure(command: &Command, cause: impl Display) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    let words: Vec<_> = words.map(OsStr::to_string_lossy).collect();
    format!("`{}` failed: {cause}", words.join(" "))
}
