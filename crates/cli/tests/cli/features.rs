use parquet::file::reader::SerializedFileReader;

use crate::*;

const GAME: &str = r#"[White "=Alder"] [WhiteElo "1500"] [Black "Birch"]
1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0"#;

#[test]
fn csv_and_parquet_hold_the_same_rows() {
    let folder = tempfile::tempdir().unwrap();
    let [csv, parquet] = ["out.CSV", "out.parquet"].map(|name| {
        let path = folder.path().join(name);
        assert_eq!(run(&["features", "-", "-o", path.to_str().unwrap()], GAME).status, 0);
        path
    });
    let csv = fs::read_to_string(csv).unwrap();
    let lines: Vec<Vec<_>> = csv.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!((lines.len(), lines[0].len()), (3, 37));
    assert_eq!(lines[1][..8], ["1", "white", "'=Alder", "Birch", "1500", "fide", "classical", "4"]);
    assert_eq!([lines[0][25], lines[1][25], lines[2][25]], ["first_blunder", "", "3"]);

    let rows = SerializedFileReader::new(fs::File::open(parquet).unwrap()).unwrap().into_iter();
    let rows: Vec<_> = rows.map(Result::unwrap).collect();
    assert_eq!(rows.len(), 2);
    for (row, line) in rows.iter().zip(&lines[1..]) {
        for ((name, field), (heading, cell)) in row.get_column_iter().zip(lines[0].iter().zip(line))
        {
            let value = field.to_string().replace("null", "").replace('"', "");
            assert_eq!((name.as_str(), value.as_str()), (*heading, cell.trim_start_matches('\'')));
        }
    }
}

#[test]
fn a_bad_output_name_is_refused_before_any_work() {
    assert_eq!(run(&["features", "-", "-o", "out.xlsx"], GAME).status, 2);
    assert_fails(&["features", "-", "-o", "no/such/out.csv"], GAME, "no place for a file");
}
