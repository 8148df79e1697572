//! Who is asking, what they may do, and how often. A handler names what it needs as its first argument.

use std::{
    collections::HashMap,
    marker::PhantomData,
    sync::{Arc, Mutex},
    time::Duration,
};

use axum::{
    extract::FromRequestParts,
    http::{StatusCode, header::AUTHORIZATION, request::Parts},
};
use jiff::Timestamp;
use kempelen::site::{Allowance, Role, Token};

use super::service::Service;
use crate::{error::Refusal, lock};

/// For each token: the requests a second, and for how long they can be saved up.
const RATE: (f64, Duration) = (200.0, Duration::from_secs(10));

/// The holder of a token whose role has the right `R`.
pub struct May<R>(pub Token, pub PhantomData<R>);

pub trait Right {
    /// Beside an admin.
    const ROLES: &[Role];
}

/// Standings, the queue, evidence and labels.
pub struct Read;
/// Games, signals and erasures.
pub struct Post;
pub struct Moderate;
pub struct ReadMetrics;

impl Right for Read {
    const ROLES: &[Role] = &[Role::Backend, Role::Moderator];
}

impl Right for Post {
    const ROLES: &[Role] = &[Role::Backend];
}

impl Right for Moderate {
    const ROLES: &[Role] = &[Role::Moderator];
}

impl Right for ReadMetrics {
    const ROLES: &[Role] = &[Role::Monitor];
}

/// By the tokens' names.
#[derive(Default)]
pub struct Rates(Mutex<HashMap<String, Allowance>>);

impl Rates {
    fn admits(&self, token: &Token) -> bool {
        let (mut all, now) = (lock(&self.0), Timestamp::now());
        let own = all.entry(token.name.clone()).or_insert(Allowance::new(RATE.0, RATE.1));
        own.is_left(now).then(|| own.spend(1.0, now)).is_some()
    }
}

impl<R: Right> FromRequestParts<Arc<Service>> for May<R> {
    type Rejection = Refusal;

    async fn from_request_parts(
        parts: &mut Parts,
        service: &Arc<Service>,
    ) -> Result<Self, Refusal> {
        let refuse = |status, why: &str| Err(Refusal(status, why.into()));
        let header =
            parts.headers.get(AUTHORIZATION).and_then(|own| own.to_str().ok()?.split_once(' '));
        let Some((_, secret)) = header.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        else {
            return refuse(
                StatusCode::UNAUTHORIZED,
                "send a token, as in `Authorization: Bearer TOKEN`",
            );
        };
        let secret = secret.trim().to_owned();
        match service.with(move |site, _| site.token(&secret)).await? {
            None => refuse(StatusCode::UNAUTHORIZED, "that token is unknown, or was revoked"),
            Some(token) if !service.rates.admits(&token) => refuse(
                StatusCode::TOO_MANY_REQUESTS,
                "this token asks too often; try again in a second",
            ),
            Some(token) if token.role == Role::Admin || R::ROLES.contains(&token.role) => {
                Ok(May(token, PhantomData))
            }
            Some(token) => {
                refuse(StatusCode::FORBIDDEN, &format!("a {}'s token may not do that", token.role))
            }
        }
    }
}
