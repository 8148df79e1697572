use std::{fmt, str::FromStr};

/// The page on which Lichess makes a token that may read broadcasts, and nothing else.
pub const TOKEN_PAGE: &str =
    "https://lichess.org/account/oauth/token/create?scopes[]=study:read&description=Kempelen";

/// A personal token for Lichess. It can be neither printed nor serialised.
///
/// ```
/// let token: kempelen_fetch::Token = " lip_Secret123\n".parse()?;
/// assert_eq!(format!("{token:?}"), "Token(..)");
/// # Ok::<(), kempelen_fetch::TokenError>(())
/// ```
#[derive(Clone)]
pub struct Token(String);

/// Text that is no [`Token`]. The message does not repeat it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a Lichess token has only letters, digits and underscores, and begins like lip_")]
#[non_exhaustive]
pub struct TokenError;

impl Token {
    pub(crate) fn header(&self) -> String {
        format!("Bearer {}", self.0)
    }
}

impl FromStr for Token {
    type Err = TokenError;

    fn from_str(text: &str) -> Result<Self, TokenError> {
        let text = text.trim();
        let is_plain = text.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
        if is_plain && !text.is_empty() { Ok(Self(text.to_owned())) } else { Err(TokenError) }
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Token").finish_non_exhaustive()
    }
}
