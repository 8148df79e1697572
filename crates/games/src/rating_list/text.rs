//! Streams a list's text, and cuts it into cells in the way that its first lines suggest.

use std::{
    io::{self, BufRead, BufReader, Read},
    iter,
};

use super::{
    cell,
    column::ListOptions,
    error::{ListError, MAX_BYTES},
    fixed_width,
    table::{self, MAX_COLUMNS, NumberedCells, TOP, Tables},
    trf, xml,
};

const SEPARATORS: [u8; 4] = *b";\t|,";
/// The layout is judged by this many bytes.
const HEAD: u64 = 128 << 10;
/// No line of a list is longer, nor any text between XML tags.
const MAX_LINE: usize = 1 << 20;

enum TextLayout {
    /// Without `escapes`, a doubled quote ends a cell: the Canadian list has stray ones.
    Separated {
        separator: u8,
        escapes: bool,
    },
    FixedWidth(Vec<usize>),
    Trf,
}

type Lines<'a> = Box<dyn Iterator<Item = Result<NumberedCells, ListError>> + 'a>;

pub(super) fn read(bytes: &mut (dyn Read + Send), tables: &mut Tables) -> Result<(), ListError> {
    let decoded = tables.options.encoding.decode(bytes);
    let mut text = Checked { text: decoded, total: 0, line: 0, after_return: false };
    let mut head = Vec::new();
    text.by_ref().take(HEAD).read_to_end(&mut head)?;
    let mut text = BufReader::new(head.chain(text));
    if head.trim_ascii().starts_with(b"<") {
        return xml::read(&mut text, tables);
    }
    let layout = TextLayout::of(&spaced(&String::from_utf8_lossy(&head)), tables.options);
    let splits_names = matches!(layout, TextLayout::Separated { separator: b',', .. });
    tables.read(&mut layout.records(&mut text), splits_names)
}

impl TextLayout {
    fn of(head: &str, options: &ListOptions) -> Self {
        let lines: Vec<_> = head.lines().take(TOP).collect();
        if lines.iter().any(|line| trf::is_player(line)) {
            return Self::Trf;
        }
        let separated = SEPARATORS.into_iter().flat_map(|separator| {
            [true, false].map(|escapes| Self::Separated { separator, escapes })
        });
        let layouts = separated.chain(fixed_width::starts(&lines, options).map(Self::FixedWidth));
        let quality = |layout: &Self| {
            let mut head = head.as_bytes();
            let top: Vec<_> = layout.records(&mut head).map_while(Result::ok).take(TOP).collect();
            table::quality(&top, options)
        };
        // Of equals, the last would win.
        layouts.rev().max_by_key(quality).unwrap_or(Self::Trf)
    }

    fn records<'a>(&'a self, text: &'a mut dyn BufRead) -> Lines<'a> {
        let numbered = |text: &'a mut dyn BufRead| {
            (1..).zip(text.lines()).map(|(number, line)| Ok((number, spaced(&line?))))
        };
        match self {
            &Self::Separated { separator, escapes } => separated(text, separator, escapes),
            Self::FixedWidth(starts) => Box::new(numbered(text).map(|line| {
                line.map(|(number, line)| (number, fixed_width::cells(&line, starts)))
            })),
            Self::Trf => match trf::records(numbered(text)) {
                Ok(records) => Box::new(records.into_iter().map(Ok)),
                Err(error) => Box::new(iter::once(Err(error))),
            },
        }
    }
}

/// Text that was copied from a web page is padded with no-break spaces.
fn spaced(text: &str) -> String {
    text.replace('\u{a0}', " ")
}

fn separated<'a>(text: &'a mut dyn BufRead, separator: u8, escapes: bool) -> Lines<'a> {
    let mut format = csv::ReaderBuilder::new();
    format.has_headers(false).flexible(true).delimiter(separator).double_quote(escapes);
    // No text has a null, so a cell that runs on into this one has a quote left open.
    let mut reader = format.from_reader(text.chain(&b"\n\0"[..]));
    let mut record = csv::StringRecord::new();
    Box::new(iter::from_fn(move || {
        match reader.read_record(&mut record).map_err(csv::Error::into_kind) {
            Ok(false) => return None,
            Ok(true) => {}
            Err(csv::ErrorKind::Io(cause)) => return Some(Err(cause.into())),
            Err(_) => return Some(Err(ListError::NotText)),
        }
        // A record's own position lies before any empty lines, so this counts back from its end.
        let breaks = record.as_slice().matches('\n').count() as u64;
        let line = reader.position().line() - breaks;
        if record.as_slice().ends_with("\n\0") {
            return Some(Err(ListError::Row { line, problem: "a quote is not closed".into() }));
        }
        Some(Ok((line - 1, record.iter().take(MAX_COLUMNS).map(cell::tidy).collect())))
    }))
}

/// Ends every line with a line feed, and fails on what is no text or too much of it.
struct Checked<R> {
    text: R,
    total: u64,
    line: usize,
    after_return: bool,
}

impl<R: Read> Read for Checked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let (count, mut kept) = (self.text.read(buffer)?, 0);
            self.total += count as u64;
            if self.total > MAX_BYTES {
                return Err(io::Error::other(ListError::TooLarge));
            }
            for at in 0..count {
                let byte = buffer[at];
                self.line = if matches!(byte, b'\n' | b'\r' | b'>') { 0 } else { self.line + 1 };
                if byte == 0 || self.line > MAX_LINE {
                    return Err(io::Error::other(ListError::NotText));
                }
                if !(self.after_return && byte == b'\n') {
                    buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                    kept += 1;
                }
                self.after_return = byte == b'\r';
            }
            if kept > 0 || count == 0 {
                return Ok(kept);
            }
        }
    }
}
