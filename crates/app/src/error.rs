use axum::{
    http::StatusCode,
    response::{IntoResponse, Response},
};

pub type Result<T> = std::result::Result<T, Refusal>;

/// For a panic.
pub const FAULT: &str = "Kempelen has a fault; its window or log tells where";

/// Why a request was not done, in words for the page.
pub struct Refusal(pub StatusCode, pub String);

impl Refusal {
    pub fn new(why: impl Into<String>) -> Refusal {
        Refusal(StatusCode::UNPROCESSABLE_ENTITY, why.into())
    }

    pub fn missing(what: &str) -> Refusal {
        Refusal(StatusCode::NOT_FOUND, format!("there is no such {what}"))
    }
}

impl<E: Into<kempelen::Error>> From<E> for Refusal {
    fn from(error: E) -> Refusal {
        Refusal::new(error.into().reason())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, self.1).into_response()
    }
}
