//! A local server that behaves as the API documents of Lichess and Chess.com say.
//!
//! One address serves as both sites. It needs only the standard library.
#![allow(dead_code, reason = "each test program uses a part")]

mod chesscom;
mod games;
mod lichess;

use std::{
    collections::{HashMap, HashSet, VecDeque},
    io::{self, BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex, MutexGuard},
    thread,
    time::Duration,
};

const PAGE: &str = "<!DOCTYPE html>\n<html><body>Something is wrong</body></html>\n";

pub struct StandIn {
    url: String,
    state: Arc<Mutex<State>>,
}

#[derive(Clone, Debug)]
pub struct Request {
    pub path: String,
    pub query: HashMap<String, String>,
    /// Names are in lower case.
    pub headers: HashMap<String, String>,
    pub body: String,
}

/// What can happen to one request.
#[derive(Clone, Debug)]
pub enum Mishap {
    /// Nothing does, so that a later request can be hit.
    None,
    /// 429, with the seconds of `Retry-After`.
    TooManyRequests(Option<u64>),
    /// A web page with this status.
    Html(u16),
    /// Status 200 with this text.
    Body(String),
    Redirect(String),
    /// The connection drops after this many bytes of the body.
    Cut(usize),
    /// The body ends after this many bytes, as if that were all.
    CutCleanly(usize),
    /// Silence after this many bytes, until the client hangs up.
    Stall(usize),
}

#[derive(Default)]
struct State {
    /// By short name.
    sources: HashMap<String, Vec<games::Game>>,
    /// The IDs of the tournaments of one broadcast, each with those of its rounds.
    group: Vec<(String, Vec<String>)>,
    closed: HashSet<String>,
    token: Option<String>,
    mishaps: VecDeque<Mishap>,
    requests: Vec<Request>,
    answering: usize,
    overlapped: bool,
}

struct Answer {
    status: u16,
    header: String,
    body: String,
}

impl StandIn {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let state = shared.clone();
                thread::spawn(move || serve(stream, &state));
            }
        });
        Self { url, state }
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    /// The variables that point the command here, and hide the user's own token from it.
    pub fn env(&self) -> [(&str, &str); 3] {
        let url = self.url();
        [("KEMPELEN_LICHESS_URL", url), ("KEMPELEN_CHESSCOM_URL", url), ("LICHESS_TOKEN", "")]
    }

    /// Sets all the games of a source, given by its short name, such as `lichess:alder`.
    ///
    /// Each game has one tag a line, `Event` first. Its time comes from `Date` and `UTCTime`, and
    /// its Chess.com month from `EndDate` if it has one. An event is over when no result is `*`.
    pub fn set_games(&self, source: &str, pgn: &str) {
        self.state().sources.insert(source.to_owned(), games::split(pgn));
    }

    /// Makes one event of these tournaments, each with its rounds. A tournament then has the games
    /// that were set for its rounds, as `lichess:round/ID`.
    pub fn set_group(&self, tournaments: &[(&str, &[&str])]) {
        let own = |&(id, rounds): &(&str, &[&str])| {
            (id.to_owned(), rounds.iter().map(|&round| round.to_owned()).collect())
        };
        self.state().group = tournaments.iter().map(own).collect();
    }

    pub fn close_account(&self, source: &str) {
        self.state().closed.insert(source.to_owned());
    }

    /// Any other token gets 401.
    pub fn accept_token(&self, token: &str) {
        self.state().token = Some(token.to_owned());
    }

    /// One for each of the next requests.
    pub fn suffer(&self, mishaps: impl IntoIterator<Item = Mishap>) {
        self.state().mishaps = mishaps.into_iter().collect();
    }

    /// The requests since this was last asked.
    pub fn take_requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.state().requests)
    }

    pub fn overlapped(&self) -> bool {
        self.state().overlapped
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }
}

impl Answer {
    fn new(status: u16, content_type: &str, body: impl Into<String>) -> Self {
        Self { status, header: format!("Content-Type: {content_type}"), body: body.into() }
    }

    fn json(status: u16, body: impl Into<String>) -> Self {
        Self::new(status, "application/json", body)
    }

    fn page(status: u16) -> Self {
        Self::new(status, "text/html; charset=utf-8", PAGE)
    }

    fn bare(status: u16, header: String) -> Self {
        Self { status, header, body: String::new() }
    }
}

fn serve(mut stream: TcpStream, state: &Mutex<State>) -> io::Result<()> {
    let request = read_request(&stream).ok_or(io::ErrorKind::InvalidData)?;
    let (mishap, answer) = state.lock().unwrap().take_up(request);
    // Long enough for a request made in parallel to be noticed.
    thread::sleep(Duration::from_millis(1));
    state.lock().unwrap().answering -= 1;

    let Answer { status, header, body } = answer;
    let mut out = format!("HTTP/1.1 {status} -\r\n{header}\r\n").into_bytes();
    out.extend(b"Connection: close\r\nTransfer-Encoding: chunked\r\n\r\n");
    let length = match mishap {
        Mishap::Cut(at) | Mishap::CutCleanly(at) | Mishap::Stall(at) => at.min(body.len()),
        _ => body.len(),
    };
    for chunk in body.as_bytes()[..length].chunks(1000) {
        out.extend([format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat());
    }
    if !matches!(mishap, Mishap::Cut(_) | Mishap::Stall(_)) {
        out.extend(b"0\r\n\r\n");
    }
    stream.write_all(&out)?;
    if let Mishap::Stall(_) = mishap {
        io::copy(&mut stream, &mut io::sink())?;
    }
    Ok(())
}

fn read_request(stream: &TcpStream) -> Option<Request> {
    let mut reader = BufReader::new(stream);
    let mut lines = reader.by_ref().lines().map_while(Result::ok);
    let first = lines.next()?;
    let target = first.split(' ').nth(1)?;
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let query = query.split('&').filter_map(|pair| pair.split_once('='));
    let headers = lines.map_while(|line| {
        line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()))
    });
    let headers: HashMap<_, _> = headers.collect();
    let length = headers.get("content-length").map_or(Some(0), |length| length.parse().ok())?;
    Some(Request {
        path: path.to_owned(),
        query: query.map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
        headers,
        body: io::read_to_string(reader.take(length)).ok()?,
    })
}

impl State {
    fn take_up(&mut self, request: Request) -> (Mishap, Answer) {
        self.answering += 1;
        self.overlapped |= self.answering > 1;
        let mishap = self.mishaps.pop_front().unwrap_or(Mishap::None);
        let answer = match &mishap {
            Mishap::TooManyRequests(None) => Answer::page(429),
            Mishap::TooManyRequests(Some(wait)) => {
                Answer::bare(429, format!("Retry-After: {wait}"))
            }
            Mishap::Html(status) => Answer::page(*status),
            Mishap::Body(text) => Answer::new(200, "text/plain", text),
            Mishap::Redirect(url) => Answer::bare(301, format!("Location: {url}")),
            _ if request.path.starts_with("/pub/") => chesscom::answer(self, &request),
            _ => lichess::answer(self, &request),
        };
        self.requests.push(request);
        (mishap, answer)
    }
}
