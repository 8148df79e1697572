//! How a casebook keeps what is bulky.

use serde::{Serialize, de::DeserializeOwned};

use crate::error::{Result, StoreError};

const LEVEL: i32 = 6;

/// A record's tags, which stay readable, and the rest of it.
pub(super) fn split(pgn: &str) -> (&str, Vec<u8>) {
    let (tags, moves) = pgn.split_at(pgn.find("\n\n").unwrap_or(0));
    (tags, compress(moves.as_bytes()))
}

/// A temporary store and an earlier format have all of a record in its text.
pub(super) fn whole(mut text: String, moves: Option<Vec<u8>>) -> Result<String> {
    if let Some(moves) = moves {
        text += str::from_utf8(&decompress(&moves)?).map_err(damaged)?;
    }
    Ok(text)
}

pub(crate) fn pack(value: &impl Serialize) -> Vec<u8> {
    compress(&postcard::to_stdvec(value).expect("it is plain data"))
}

pub(crate) fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    Ok(postcard::from_bytes(&decompress(bytes)?).map_err(damaged)?)
}

fn compress(bytes: &[u8]) -> Vec<u8> {
    zstd::bulk::compress(bytes, LEVEL).expect("memory takes any bytes")
}

fn decompress(bytes: &[u8]) -> Result<Vec<u8>> {
    Ok(zstd::decode_all(bytes).map_err(damaged)?)
}

fn damaged(cause: impl ToString) -> StoreError {
    StoreError::Damaged(cause.to_string())
}
