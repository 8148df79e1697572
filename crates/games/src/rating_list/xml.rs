//! XML with a `player` element for each row, whose children or attributes are the cells.

use std::{io::BufRead, iter};

use quick_xml::{Reader, XmlVersion, escape::resolve_predefined_entity, events::Event};

use super::{
    cell,
    error::ListError,
    table::{MAX_COLUMNS, NumberedCells, TOP, Tables},
};

pub(super) fn read(text: &mut dyn BufRead, tables: &mut Tables) -> Result<(), ListError> {
    let reader = Reader::from_reader(text);
    let mut players = Players { reader, headings: Vec::new(), line: 1, depth: 0 };
    players.reader.config_mut().expand_empty_elements = true;
    // A field that the first player lacks still needs its heading.
    let top = iter::from_fn(|| players.next().transpose()).take(TOP);
    let top = top.collect::<Result<Vec<_>, _>>()?;
    let top = iter::once((1, players.headings.clone())).chain(top).map(Ok);
    tables.read(&mut top.chain(iter::from_fn(|| players.next().transpose())), false)
}

struct Players<'a> {
    reader: Reader<&'a mut dyn BufRead>,
    headings: Vec<String>,
    line: u64,
    /// How many elements are open.
    depth: usize,
}

impl Players<'_> {
    fn next(&mut self) -> Result<Option<NumberedCells>, ListError> {
        let (mut buffer, mut text) = (Vec::new(), String::new());
        let mut record: Option<NumberedCells> = None;
        loop {
            buffer.clear();
            let event = self.reader.read_event_into(&mut buffer).map_err(damaged)?;
            self.line += event.matches('\n').count() as u64;
            match event {
                Event::Start(tag) => {
                    self.depth += 1;
                    text.clear();
                    if is_player(tag.local_name().as_ref()) {
                        let cells = &mut record.insert((self.line, Vec::new())).1;
                        for attribute in tag.attributes() {
                            let attribute = attribute.map_err(damaged)?;
                            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
                            self.set(cells, attribute.key.0, &value.map_err(damaged)?);
                        }
                    }
                }
                Event::End(tag) => {
                    self.depth = self.depth.saturating_sub(1);
                    match &mut record {
                        Some(_) if is_player(tag.local_name().as_ref()) => return Ok(record),
                        Some((_, cells)) => self.set(cells, tag.local_name().as_ref(), &text),
                        None => {}
                    }
                    text.clear();
                }
                Event::Text(part) => text += &part,
                Event::CData(part) => text += &part,
                Event::GeneralRef(name) => match name.resolve_char_ref().map_err(damaged)? {
                    Some(letter) => text.push(letter),
                    None => text += resolve_predefined_entity(&name).unwrap_or_default(),
                },
                Event::Eof if self.depth > 0 => return Err(damaged("it stops midway")),
                Event::Eof => return Ok(None),
                _ => {}
            }
        }
    }

    fn set(&mut self, cells: &mut Vec<String>, heading: &str, value: &str) {
        let known = self.headings.iter().position(|known| known == heading);
        let column = known.unwrap_or(self.headings.len());
        if column < MAX_COLUMNS {
            self.headings.extend(known.is_none().then(|| heading.to_owned()));
            cells.resize(self.headings.len(), String::new());
            cells[column] = cell::tidy(value);
        }
    }
}

fn is_player(element: &str) -> bool {
    element.eq_ignore_ascii_case("player")
}

fn damaged(cause: impl ToString) -> ListError {
    ListError::damaged("XML", cause)
}
