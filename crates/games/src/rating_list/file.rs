//! Tells text, workbooks and zip files apart by their first bytes.

use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use super::{
    column::{Column, ListOptions},
    error::{ListError, MAX_BYTES, MAX_WORKBOOK},
    row::ListRow,
    table::Tables,
    text, workbook,
};
use crate::file_name::is_hidden;

/// Gives each row to `take`, and returns the columns that were used.
pub(super) fn read(
    bytes: &mut (dyn Read + Send),
    options: &ListOptions,
    take: &mut dyn FnMut(ListRow),
) -> Result<Vec<Column>, ListError> {
    let mut tables = Tables { options, take, columns: Vec::new(), rows: 0 };
    read_any(bytes, &mut tables, 0)?;
    Ok(tables.columns)
}

fn read_any(
    bytes: &mut (dyn Read + Send),
    tables: &mut Tables,
    depth: usize,
) -> Result<(), ListError> {
    let mut head = Vec::new();
    bytes.take(4).read_to_end(&mut head)?;
    let mut bytes = head.chain(bytes);
    match &head[..] {
        // A zip may hold a workbook, which is a zip too, but no other zip.
        b"PK\x03\x04" => read_zip(&mut bytes, tables, depth),
        b"\xd0\xcf\x11\xe0" => {
            let mut whole = Vec::new();
            if bytes.take(MAX_WORKBOOK + 1).read_to_end(&mut whole)? as u64 > MAX_WORKBOOK {
                return Err(ListError::TooLarge);
            }
            any_of(workbook::xls(Cursor::new(whole), tables)?)
        }
        _ => text::read(&mut bytes, tables),
    }
}

fn read_zip(bytes: &mut dyn Read, tables: &mut Tables, depth: usize) -> Result<(), ListError> {
    // A zip's table of contents is at its end.
    let mut copy = tempfile::tempfile()?;
    if io::copy(&mut bytes.take(MAX_BYTES + 1), &mut copy)? > MAX_BYTES {
        return Err(ListError::TooLarge);
    }
    let damaged = |cause| ListError::damaged("zip", cause);
    let mut archive = ZipArchive::new(&copy).map_err(damaged)?;
    let is_workbook = archive.index_for_name("xl/workbook.xml").is_some();
    if depth > 0 && !is_workbook {
        return Err(ListError::NotText);
    }
    let limit = if is_workbook { MAX_WORKBOOK } else { MAX_BYTES };
    let sizes =
        (0..archive.len()).map(|index| archive.by_index_raw(index).map(|it| u128::from(it.size())));
    if sizes.sum::<Result<u128, _>>().map_err(damaged)? > limit.into() {
        return Err(ListError::TooLarge);
    }
    if is_workbook {
        return any_of(workbook::xlsx(&copy, tables)?);
    } else if archive.index_for_name("mimetype").is_some() {
        return Err(ListError::NotText);
    }
    let paths = archive.file_names().map(|path| path.map(|path| path.to_string()));
    let paths = paths.collect::<Result<Vec<_>, _>>().map_err(damaged)?;
    let is_file = |path: &str| !path.ends_with('/') && !path.split(['/', '\\']).any(is_hidden);
    let members = paths.iter().enumerate().filter(|(_, path)| is_file(path));
    any_of(members.map(|(index, _)| {
        read_any(&mut archive.by_index(index).map_err(damaged)?, tables, depth + 1)
    }))
}

/// Sheets and files that are no lists may stand beside those that are.
fn any_of(parts: impl IntoIterator<Item = Result<(), ListError>>) -> Result<(), ListError> {
    use ListError::{Empty, NoHeadings, NoNames, NoSuchColumn, NotText};

    let mut outcome = Err(NoHeadings);
    for part in parts {
        match part {
            Ok(()) => outcome = Ok(()),
            Err(NoHeadings | NotText) => {}
            Err(Empty | NoNames(_) | NoSuchColumn { .. }) => outcome = outcome.or(part),
            Err(_) => return part,
        }
    }
    outcome
}
