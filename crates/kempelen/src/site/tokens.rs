//! Who may ask what of a site. Only a hash of each token is kept.

use std::{fmt, str::FromStr};

use jiff::Timestamp;
use rusqlite::Params;
use serde::Serialize;

use super::handle::Site;
use crate::{
    case::Signed,
    error::{Error, Result},
    text::sha256,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// It posts games and signals, reads evidence, and erases accounts.
    Backend,
    /// It reads evidence, and runs cases.
    Moderator,
    /// It reads only the metrics.
    Monitor,
    /// It may do all of that.
    Admin,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Token {
    /// It signs all that its holder does.
    pub name: String,
    pub role: Role,
    /// In UTC, like the next.
    pub created: String,
    pub revoked: Option<String>,
}

impl Role {
    const ALL: [Role; 4] = [Role::Backend, Role::Moderator, Role::Monitor, Role::Admin];
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

impl FromStr for Role {
    type Err = Error;

    fn from_str(text: &str) -> Result<Role> {
        let found = Role::ALL.into_iter().find(|own| own.to_string().eq_ignore_ascii_case(text));
        found.ok_or_else(|| Error::Usage("a role is backend, moderator, monitor or admin".into()))
    }
}

impl Site {
    /// Returns the secret, which cannot be had again.
    pub fn add_token(&self, name: &str, role: Role) -> Result<String> {
        let name = Signed::new(name, "")
            .map_err(|_| Error::Usage("a token needs a short name".into()))?
            .author;
        let secret =
            format!("kempelen_{:032x}{:032x}", rand::random::<u128>(), rand::random::<u128>());
        let row = (&name, role.to_string(), sha256(secret.as_bytes()), now());
        match self.store.change_ledger(|ledger| {
            ledger.run("INSERT OR IGNORE INTO token VALUES (?, ?, ?, ?, NULL)", row)
        })? {
            0 => Err(Error::Refused(format!(
                "there is a token called {name} already; revoke it first"
            ))),
            _ => Ok(secret),
        }
    }

    /// It stops working at once, also in a server that is running.
    pub fn revoke_token(&self, name: &str) -> Result<()> {
        let update = "UPDATE token SET revoked = ? WHERE name = ? AND revoked IS NULL";
        match self.store.change_ledger(|ledger| ledger.run(update, (now(), name)))? {
            0 => Err(Error::Refused(format!("no token called {name} is in force"))),
            _ => Ok(()),
        }
    }

    /// The earliest first.
    pub fn tokens(&self) -> Result<Vec<Token>> {
        self.select_tokens("true", [])
    }

    /// The token in force that has this secret.
    pub fn token(&self, secret: &str) -> Result<Option<Token>> {
        Ok(self.select_tokens("hash = ? AND revoked IS NULL", [sha256(secret.as_bytes())])?.pop())
    }

    fn select_tokens(&self, which: &str, values: impl Params) -> Result<Vec<Token>> {
        self.store.read_ledger(|ledger| {
            let query = format!(
                "SELECT name, role, created, revoked FROM token WHERE {which} ORDER BY rowid"
            );
            let mut query = ledger.connection.prepare_cached(&query)?;
            let tokens = query.query_and_then(values, |row| {
                Ok(Token {
                    name: row.get(0)?,
                    role: row.get::<_, String>(1)?.parse()?,
                    created: row.get(2)?,
                    revoked: row.get(3)?,
                })
            })?;
            tokens.collect()
        })
    }
}

fn now() -> String {
    Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string()
}
