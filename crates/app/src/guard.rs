//! Lets in only the browser that the app opened, and only from the app's own page.
//!
//! The address that opens the browser shows in the list of processes, so its ticket works once, and
//! is exchanged for a cookie. Browsers send cookies to every port of a host, so this one is bound to
//! a random path as well, which no other local server knows.

use std::{
    net::SocketAddr,
    sync::{Arc, Mutex},
};

use axum::{
    extract::{Request, State},
    http::{HeaderValue, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};
use subtle::ConstantTimeEq;

use crate::lock;

const HEADERS: [(&str, &str); 6] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; connect-src 'self'; \
         img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("cache-control", "no-store"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
];

const REFUSAL: &str = "Kempelen lets in only the browser that it opened. To open it again, press \
    Enter in Kempelen's window, or start Kempelen anew.";

/// The secrets of one run.
pub struct Entrance {
    host: String,
    path: String,
    cookie: String,
    ticket: Mutex<Option<String>>,
}

impl Entrance {
    pub(crate) fn new(address: SocketAddr) -> Entrance {
        let cookie = format!("kempelen={}", secret());
        Entrance { host: address.to_string(), path: secret(), cookie, ticket: Mutex::default() }
    }

    /// One that lets one browser in. Any earlier one that was not used no longer does.
    pub fn new_address(&self) -> String {
        let ticket = lock(&self.ticket).insert(format!("ticket={}", secret())).clone();
        format!("http://{}{}/?{ticket}", self.host, self.base())
    }

    /// How every path begins.
    pub(crate) fn base(&self) -> String {
        format!("/{}", self.path)
    }

    fn is_from_own_page(&self, request: &Request) -> bool {
        let value = |name| request.headers().get(name).map(HeaderValue::as_bytes);
        let is_own = |origin: &[u8]| origin.strip_prefix(b"http://") == Some(self.host.as_bytes());
        // Another name for this address could be anyone's.
        value("host") == Some(self.host.as_bytes())
            && value("origin").map_or(request.method().is_safe(), is_own)
            && value("sec-fetch-site").is_none_or(|site| site == b"same-origin" || site == b"none")
    }

    fn has_cookie(&self, request: &Request) -> bool {
        let lines = request.headers().get_all(header::COOKIE).iter();
        let mut cookies = lines.flat_map(|line| line.as_bytes().split(|&byte| byte == b';'));
        cookies.any(|cookie| cookie.trim_ascii().ct_eq(self.cookie.as_bytes()).into())
    }

    fn redeems_ticket(&self, request: &Request) -> bool {
        let query = request.uri().query().unwrap_or_default().as_bytes();
        lock(&self.ticket).take_if(|ticket| ticket.as_bytes().ct_eq(query).into()).is_some()
    }
}

pub(crate) async fn admit(
    State(entrance): State<Arc<Entrance>>,
    request: Request,
    next: Next,
) -> Response {
    let is_own = entrance.is_from_own_page(&request);
    let response = if is_own && entrance.redeems_ticket(&request) {
        // It outlasts a closed browser, and is of no use after this run.
        let (cookie, path) = (&entrance.cookie, entrance.base());
        let cookie = format!("{cookie}; Path={path}/; Max-Age=2592000; HttpOnly; SameSite=Strict");
        ([(header::SET_COOKIE, cookie)], next.run(request).await).into_response()
    } else if is_own && entrance.has_cookie(&request) {
        next.run(request).await
    } else {
        (StatusCode::FORBIDDEN, REFUSAL).into_response()
    };
    protect(response)
}

/// Keeps a page from running any script but its own, and from being kept or framed.
pub(crate) fn protect(mut response: Response) -> Response {
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn secret() -> String {
    format!("{:032x}", rand::random::<u128>())
}
