//! A site's lists as rows.

use super::row::{Row, or_blank};
use crate::site::{Label, Token};

impl Row for Token {
    const FIELDS: &[&str] = &["name", "role", "created", "revoked"];
    const HEADINGS: &[&str] = &["Name", "Role", "Created", "Revoked"];

    fn cells(&self) -> Vec<String> {
        vec![
            self.name.clone(),
            self.role.to_string(),
            self.created.clone(),
            or_blank(self.revoked.as_ref()),
        ]
    }
}

impl Row for Label {
    const FIELDS: &[&str] = &[
        "account",
        "decision",
        "under_appeal",
        "decided_at",
        "moderator",
        "level",
        "p_value",
        "score",
    ];
    const HEADINGS: &[&str] = &["Account", "Decision", "Time", "Moderator", "Level then"];

    fn cells(&self) -> Vec<String> {
        [&self.account, &self.decision, &self.decided_at, &self.moderator, &self.level]
            .map(String::clone)
            .into()
    }
}
