//! Where a site's API is, and what is sent with each request to it.

use std::{net::IpAddr, sync::Arc, time::Duration};

use ureq::{
    Agent, Body, Proxy,
    http::{Request, Response, Uri},
    tls::{RootCerts, TlsConfig},
};

use crate::{FetchError, Token};

/// Windows holds the certificates with which a school's or a firm's network inspects traffic.
const ROOT_CERTIFICATES: RootCerts =
    if cfg!(windows) { RootCerts::PlatformVerifier } else { RootCerts::WebPki };
const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);

pub(crate) struct RemoteServer {
    /// Scheme, host and port. No request goes anywhere else.
    origin: String,
    /// The path under which the API lies, usually empty.
    pub root: String,
    token: Option<Token>,
    agent: Agent,
}

impl RemoteServer {
    pub fn new(
        variable: &'static str,
        address: &str,
        token: Option<Token>,
        timeout: Duration,
    ) -> Result<Self, FetchError> {
        let wrong = |problem| Err(FetchError::Setting { variable, problem });
        let uri: Uri = address.parse().unwrap_or_default();
        let (Some(scheme @ ("http" | "https")), Some(authority), false) =
            (uri.scheme_str(), uri.authority(), address.contains(['@', '?', '#']))
        else {
            return wrong("is not an address of the form https://HOST");
        };
        let is_local = is_loopback(authority.host());
        if token.is_some() && scheme == "http" && !is_local {
            return wrong("must begin with https, since the token would travel in the clear");
        }
        #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds quickly")]
        let cryptography = Arc::new(rustls::crypto::ring::default_provider());
        let config = Agent::config_builder()
            .tls_config(
                TlsConfig::builder()
                    .root_certs(ROOT_CERTIFICATES)
                    .unversioned_rustls_crypto_provider(cryptography)
                    .build(),
            )
            .proxy(Proxy::try_from_env().filter(|_| !is_local))
            .user_agent(user_agent())
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_resolve(Some(CONNECT_TIMEOUT))
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_per_read(Some(timeout))
            .timeout_per_write(Some(timeout));
        Ok(Self {
            origin: format!("{scheme}://{authority}"),
            root: uri.path().trim_end_matches('/').to_owned(),
            token,
            agent: config.build().into(),
        })
    }

    pub fn has_token(&self) -> bool {
        self.token.is_some()
    }

    /// A GET, or with a body a POST. `path` begins with a slash, so it cannot change the host.
    pub fn send(
        &self,
        path: &str,
        accept: &str,
        body: Option<&str>,
    ) -> Result<Response<Body>, ureq::Error> {
        let mut request = Request::get(format!("{}{path}", self.origin)).header("Accept", accept);
        if let Some(token) = &self.token {
            request = request.header("Authorization", token.header());
        }
        match body {
            Some(body) => self
                .agent
                .run(request.method("POST").header("Content-Type", "text/plain").body(body)?),
            None => self.agent.run(request.body(())?),
        }
    }

    /// The path to which a redirect leads, if it stays on this server.
    pub fn path_of<'a>(&self, location: &'a str) -> Option<&'a str> {
        let path = location.strip_prefix(&self.origin).unwrap_or(location);
        (path.starts_with('/') && !path.starts_with("//")).then_some(path)
    }
}

/// Both sites ask for a way to reach a program's makers, which is the package's `repository`.
fn user_agent() -> String {
    let address = match env!("CARGO_PKG_REPOSITORY") {
        "" => String::new(),
        address => format!("; +{address}"),
    };
    let version = env!("CARGO_PKG_VERSION");
    format!("kempelen/{version} (chess analysis; downloads finished games{address})")
}

fn is_loopback(host: &str) -> bool {
    host == "localhost"
        || host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}
