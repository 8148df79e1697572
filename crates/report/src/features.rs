//! The table of features, as CSV or Parquet.

use std::{io, sync::Arc};

use kempelen_core::Features;
use kempelen_games::{Game, shakmaty::Color};
use parquet::{
    basic::Compression,
    data_type::{ByteArray, ByteArrayType, Int32Type},
    errors::ParquetError,
    file::{properties::WriterProperties, writer::SerializedFileWriter},
    schema::parser::parse_message_type,
};

use crate::row::{as_text, or_blank};

/// A row for each side of each game, held by column.
pub struct FeatureTable {
    rows: usize,
    columns: Vec<(&'static str, Column)>,
}

enum Column {
    Text(Vec<String>),
    Numbers(Vec<Option<i32>>),
}

impl FeatureTable {
    pub fn new(rows: &[(&Game, Color, Features)]) -> FeatureTable {
        let text = |of: fn(&Game, Color) -> String| {
            Column::Text(rows.iter().map(|&(game, side, _)| of(game, side)).collect())
        };
        let numbers = |of: fn(&Game, Color) -> Option<i32>| {
            Column::Numbers(rows.iter().map(|&(game, side, _)| of(game, side)).collect())
        };
        let about = [
            ("index", numbers(|game, _| game.index.try_into().ok())),
            ("side", text(|_, side| side.to_string())),
            ("name", text(|game, side| game.players[side].name.clone())),
            ("opponent", text(|game, side| game.players[!side].name.clone())),
            ("rating", numbers(|game, side| game.players[side].rating.map(i32::from))),
            ("pool", text(|game, _| game.pool.value.to_string())),
            ("speed", text(|game, _| game.speed.value.to_string())),
        ];
        let features = Features::NAMES.into_iter().enumerate().map(|(column, name)| {
            (
                name,
                Column::Numbers(
                    rows.iter().map(|(.., features)| features.values()[column]).collect(),
                ),
            )
        });
        FeatureTable { rows: rows.len(), columns: about.into_iter().chain(features).collect() }
    }

    pub fn to_csv(&self) -> io::Result<Vec<u8>> {
        let mut csv = csv::Writer::from_writer(Vec::new());
        csv.write_record(self.columns.iter().map(|(name, _)| name))?;
        for row in 0..self.rows {
            csv.write_record(self.columns.iter().map(|(_, column)| match column {
                Column::Text(cells) => as_text(&cells[row]),
                Column::Numbers(cells) => or_blank(cells[row]),
            }))?;
        }
        csv.into_inner().map_err(csv::IntoInnerError::into_error)
    }

    pub fn to_parquet(&self) -> Result<Vec<u8>, ParquetError> {
        let fields = self.columns.iter().map(|(name, column)| match column {
            Column::Text(_) => format!("required binary {name} (STRING);"),
            Column::Numbers(_) => format!("optional int32 {name};"),
        });
        let schema =
            parse_message_type(&format!("message features {{ {} }}", fields.collect::<String>()))?;
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        let mut file =
            SerializedFileWriter::new(Vec::new(), Arc::new(schema), Arc::new(properties))?;
        let mut group = file.next_row_group()?;
        for (_, column) in &self.columns {
            let mut writer = group.next_column()?.expect("the schema has every column");
            match column {
                Column::Text(cells) => {
                    let cells: Vec<ByteArray> =
                        cells.iter().map(|cell| cell.as_str().into()).collect();
                    writer.typed::<ByteArrayType>().write_batch(&cells, None, None)?
                }
                Column::Numbers(cells) => {
                    let present: Vec<i16> =
                        cells.iter().map(|cell| cell.is_some().into()).collect();
                    let values: Vec<i32> = cells.iter().flatten().copied().collect();
                    writer.typed::<Int32Type>().write_batch(&values, Some(&present), None)?
                }
            };
            writer.close()?;
        }
        group.close()?;
        file.into_inner()
    }
}
