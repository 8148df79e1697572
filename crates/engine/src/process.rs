//! A child process that talks in lines, cannot block its owner, and dies with it.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    path::Path,
    process::{Child, ChildStdin, ChildStdout, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    thread,
    time::{Duration, Instant},
    vec,
};

use crate::Fault;

/// These bound the memory that a babbling program can take.
const LONGEST_LINE: u64 = 16 * 1024;
const LONGEST_BURST: usize = 64;
const UNREAD_BURSTS: usize = 16;
/// How long a program has to quit before it is killed.
const GRACE: Duration = Duration::from_millis(500);

pub(crate) struct Process {
    child: Child,
    input: ChildStdin,
    bursts: Receiver<Vec<String>>,
    unread: vec::IntoIter<String>,
    patience: Duration,
    deadline: Instant,
    #[cfg(unix)]
    _reaper: Reaper,
}

impl Process {
    /// Starts `program`, which then has `patience` to answer each command in full.
    pub fn spawn(program: &Path, patience: Duration) -> io::Result<Process> {
        let mut command = Command::new(program);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        #[cfg(unix)]
        let _reaper = Reaper::adopt(&mut command)?;
        let mut child = command.spawn()?;
        let input = child.stdin.take().expect("the input is piped");
        let output = child.stdout.take().expect("the output is piped");
        let (sender, bursts) = mpsc::sync_channel(UNREAD_BURSTS);
        thread::Builder::new().spawn(move || forward_lines(output, &sender))?;
        Ok(Process {
            child,
            input,
            bursts,
            unread: vec::IntoIter::default(),
            patience,
            deadline: Instant::now(),
            #[cfg(unix)]
            _reaper,
        })
    }

    pub fn send(&mut self, command: &str) -> Result<(), Fault> {
        self.deadline = Instant::now() + self.patience;
        self.input.write_all(format!("{command}\n").as_bytes()).map_err(|_| Fault::Quit)
    }

    pub fn receive(&mut self) -> Result<String, Fault> {
        loop {
            if let Some(line) = self.unread.next() {
                return Ok(line);
            }
            // Checked first, because a program that prints without end never makes us wait.
            let time_left = self.deadline.checked_duration_since(Instant::now());
            self.unread = match time_left.map(|left| self.bursts.recv_timeout(left)) {
                Some(Ok(burst)) => burst.into_iter(),
                Some(Err(RecvTimeoutError::Disconnected)) => return Err(Fault::Quit),
                _ => return Err(Fault::Hung(self.patience)),
            };
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // An engine that is killed may leave its shared memory behind, as Stockfish 18 does. Its
        // output ends when it has quit.
        self.patience = self.patience.min(GRACE);
        if self.send("quit").is_ok() {
            while self.receive().is_ok() {}
        }
        // Either call fails only if the child is gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Sends lines on in bursts, since waking a thread for each costs more than parsing. An
/// `info` line ends no answer, so it can wait.
fn forward_lines(output: ChildStdout, sender: &SyncSender<Vec<String>>) {
    let mut output = BufReader::with_capacity(64 * 1024, output);
    let (mut line, mut burst) = (Vec::new(), Vec::new());
    while let Ok(1..) = output.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line) {
        burst.push(String::from_utf8_lossy(&line).trim().to_owned());
        let can_wait = line.starts_with(b"info") && burst.len() < LONGEST_BURST;
        line.clear();
        if !can_wait && sender.send(std::mem::take(&mut burst)).is_err() {
            return;
        }
    }
}

/// A shell that waits for its input to close and then kills its process group.
///
/// The system closes that pipe however we end, even by `SIGKILL`, when no destructor runs. The
/// group takes in the real engine behind a wrapper script too.
#[cfg(unix)]
struct Reaper(Child);

#[cfg(unix)]
impl Reaper {
    fn adopt(command: &mut Command) -> io::Result<Reaper> {
        use std::os::unix::process::CommandExt;

        let shell = Command::new("/bin/sh")
            .args(["-c", "read -r _; kill -KILL 0"])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        command.process_group(shell.id().cast_signed());
        Ok(Reaper(shell))
    }
}

#[cfg(unix)]
impl Drop for Reaper {
    fn drop(&mut self) {
        // Closing its input would not do while a fork of this program holds the pipe open too.
        let _ = self.0.stdin.as_mut().map(|input| input.write_all(b"\n"));
        let _ = self.0.wait();
    }
}
