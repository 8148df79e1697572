//! Asking a site politely, and making sense of its failures.

use std::{
    io::{self, BufRead, BufReader, Read},
    time::Duration,
};

use serde::de::DeserializeOwned;
use ureq::{Body, http::Response};

use crate::{FetchError, Notice, download::Download, error::LICHESS, server::RemoteServer};

const WAIT: Duration = Duration::from_secs(60);
const LONGEST_WAIT: Duration = Duration::from_secs(15 * 60);
const MAX_WAITS: usize = 3;
const MAX_REDIRECTS: usize = 3;
const MAX_JSON: u64 = 256 << 20;
const MAX_STREAM: u64 = 16 << 30;

pub(crate) struct ChessSite {
    pub name: &'static str,
    pub server: RemoteServer,
    pub sleep: fn(Duration),
}

impl ChessSite {
    /// `None` if the site has nothing at this path.
    pub fn json<T: DeserializeOwned>(
        &self,
        path: &str,
        download: &Download,
    ) -> Result<Option<T>, FetchError> {
        let Some(body) = self.request(path, "application/json", None, MAX_JSON, download)? else {
            return Ok(None);
        };
        serde_json::from_reader(body).map_err(|error| match error {
            _ if error.is_io() => self.broken(error.into()),
            _ if error.is_eof() => self.cut_short("its JSON stops midway"),
            _ => self.unexpected("an answer that is not the JSON of its API"),
        })
    }

    /// `None` if the site has nothing at this path. A body makes the request a POST.
    pub fn pgn(
        &self,
        path: &str,
        body: Option<&str>,
        download: &Download,
    ) -> Result<Option<impl BufRead + use<>>, FetchError> {
        self.request(path, "application/x-chess-pgn", body, MAX_STREAM, download)
    }

    fn request(
        &self,
        path: &str,
        accept: &str,
        body: Option<&str>,
        limit: u64,
        download: &Download,
    ) -> Result<Option<BufReader<Limited>>, FetchError> {
        let response = self.send_with_retries(path, accept, body, download.progress)?;
        match response.status().as_u16() {
            200 => {}
            404 | 410 => return Ok(None),
            401 | 403 if self.server.has_token() => return Err(FetchError::Token),
            status @ (401 | 403) if self.name == LICHESS => {
                return Err(FetchError::NoToken { status });
            }
            401 | 403 => return Err(self.unexpected(format!("a refusal ({})", response.status()))),
            _ => return Err(self.unexpected(format!("an error ({})", response.status()))),
        }
        let is_html = response.body().mime_type() == Some("text/html");
        let mut body = BufReader::new(Limited(response.into_body().into_reader().take(limit)));
        let start = body.fill_buf().map_err(|cause| self.broken(cause))?;
        if is_html || start.trim_ascii().starts_with(b"<") {
            return Err(self.unexpected("a web page (HTML)"));
        }
        Ok(Some(body))
    }

    /// The first answer that neither redirects nor asks to wait.
    fn send_with_retries(
        &self,
        path: &str,
        accept: &str,
        body: Option<&str>,
        progress: &dyn Fn(Notice),
    ) -> Result<Response<Body>, FetchError> {
        let mut path = format!("{}{path}", self.server.root);
        let (mut waits, mut redirects) = (0, 0);
        loop {
            let response = self.server.send(&path, accept, body).map_err(|cause| {
                FetchError::Unreachable { site: self.name, cause: cause.to_string() }
            })?;
            let header = |name| response.headers().get(name)?.to_str().ok();
            match response.status().as_u16() {
                429 => {
                    let asked = header("Retry-After").and_then(|seconds| seconds.parse().ok());
                    let wait = WAIT.max(Duration::from_secs(asked.unwrap_or(0)));
                    if waits == MAX_WAITS || wait > LONGEST_WAIT {
                        return Err(FetchError::TooManyRequests { site: self.name });
                    }
                    drop(response);
                    waits += 1;
                    progress(Notice::Waiting(wait));
                    (self.sleep)(wait);
                }
                301 | 302 | 303 | 307 | 308 if redirects < MAX_REDIRECTS => {
                    redirects += 1;
                    let next = header("Location").and_then(|url| self.server.path_of(url));
                    path =
                        next.ok_or_else(|| self.unexpected("a redirect to another host"))?.into();
                }
                _ => return Ok(response),
            }
        }
    }

    /// Why a body could not be read to its end.
    pub fn broken(&self, cause: io::Error) -> FetchError {
        match cause.kind() {
            io::ErrorKind::FileTooLarge => self.unexpected("an answer of absurd size"),
            _ => self.cut_short(cause),
        }
    }

    pub fn cut_short(&self, cause: impl ToString) -> FetchError {
        FetchError::CutShort { site: self.name, cause: cause.to_string() }
    }

    pub fn unexpected(&self, found: impl Into<String>) -> FetchError {
        FetchError::Unexpected { site: self.name, found: found.into() }
    }

    pub fn missing(&self, download: &Download, is_closed: bool) -> FetchError {
        let (site, asked) = (self.name, download.source.clone());
        if is_closed {
            FetchError::Closed { site, asked }
        } else {
            FetchError::Unknown { site, asked }
        }
    }
}

/// Fails at its limit, where `Take` would feign an end. ureq's own limit counts packed bytes.
struct Limited(io::Take<ureq::BodyReader<'static>>);

impl Read for Limited {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.0.limit() == 0 {
            Err(io::ErrorKind::FileTooLarge.into())
        } else {
            self.0.read(buffer)
        }
    }
}
