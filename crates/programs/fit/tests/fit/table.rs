//! Files as people save them.

use anyhow::Result;
use cli::lab::Decimal;
use fit::table::{Hints, Table, columns, decode};
use proptest::prelude::*;

use crate::seeded;

fn read(file: impl AsRef<[u8]>) -> Result<Table> {
    Table::parse(&decode(file.as_ref())?, &["x", "y"], Hints::default())
}

#[test]
fn data_that_happens_to_add_up_is_not_taken_for_totals() {
    let doubling = (0..20).map(|k| f64::from(1 << k)).collect();
    for x in [
        doubling,
        vec![10.0, 20.0, 30.0, 40.0, 100.0],
        vec![0.0, 1.0, 2.0, 3.0],
        vec![-2.0, -1.0, 1.0, 2.0, 0.0],
    ] {
        let rows: String = x.iter().map(|x| format!("{x},{}\n", 3.0 * x)).collect();
        assert_eq!(read(format!("x,y\n{rows}")).unwrap().columns[0], x);
    }
    for rows in [
        "Poor,1,2\nGood,3,6\nAverage,2,4\nBest,4,8",
        "Poor,1,2\nGood,3,6\nAverage,2,5",
        "Ghost,1,217\nHome Alone,2,143\nTotal Recall,3,119",
    ] {
        assert_eq!(
            read(format!("kind,x,y\n{rows}")).unwrap().rows(),
            rows.lines().count()
        );
    }
}

#[test]
fn every_way_of_saving_gives_the_same_numbers() {
    let clean = [[1.0, -2.5], [1234.5, 4.0]];
    for file in [
        "x,y\n1,1234.5\n-2.5,4",
        "x;y\n1;1234,5\n-2,5;4\n",
        "x;y\n1;1234.5\n-2.5;4\n",
        "sep=;\nx;y\n1;1.234,5\n-2,5;4\n",
        "x\ty\n1\t1 234,5\n−2,5\t4\n",
        "x|y\r1|1234.5\r-2.5|4\r",
        "\u{feff}x,y\r\n1,1234.5\r\n-2.5,4\r\n",
        "\"x\",\"y\"\n\"1\",\"1,234.5\"\n\"-2.5\", \"4\"\n",
        "x,y\n1,\"1234,5\"\n\"-2,5\",4\n",
        " Y , X \n 1234.5 , +1 \n4,-25e-1\n",
        "\n\nx,y,\n,,\n1,1234.5,\n  \n\n-2.5,4,,\n",
        "Growth of y, by x; 2024\nRun,7\n\nx,y\n1,1234.5\n-2.5,4\n",
        "# x,y\n1,1234.5\n-2.5,4\n",
        "```csv\nx,y\n1,1234.5\n-2.5,4\n```\n",
        "x,X,y,note\n1,9,1234.5,\"two\nlines\"\n-2.5,9,4\n",
        "x,y\n1%,\"$1,234.50\"\n-2.5 %,$4\n",
        "x;y\n1 €;1.234,5 EUR\n(2,5 €);EUR 4\n",
        "x,y\n£1,1234.5\n-£2.5,4\n",
        "\"x\",\"y\"\n\"1\",1,1234.5\n\"2\",-2.5,4\n",
        "x,y\n0,1.0,1234.5\n1,-2.5,4\n",
        "x\ty\nfirst\t1\t1234.5\nsecond\t-2.5\t4\n",
        "\"x\" \"y\"\n\"one row\" 1 1234.5\n\"another\" -2.5 4\n",
        "Plot of y against x\n   x      y\n   1 1234.5 \n-2.5  \t   4\n",
        "# x y\n1.0e+00 1.2345e+03\n-2.5e+00 4.0e+00\n",
        "'x' 'y'\n1 1234.5\n-2.5 4\n",
        "# a, long, \"note\nx,y\n# run 1\n1,1234.5\r\n#3,\"99\r\n  # 4,5\n-2.5,4\n#",
        "# made with x and y\n#  x  y\n# in m\n1 1234.5\n-2.5 4\n",
        "#,x,y\n1,1,1234.5\n2,-2.5,4\n",
        "note,x,y\n\"a\n#b\",1,1234.5\n\"#c\",-2.5,4\n",
        "note,x,y\n#N/A,1,1234.5\n#REF!,-2.5,4\n",
        "# colours\nc,x,y\n#ff0000,1,1234.5\n# green\n#00ff00,-2.5,4\n",
        "#,x,y\n#1,1,1234.5\n#2,-2.5,4\n",
        "year,x,y\n2001,1,1234.5\n#2002,7,7\n# b,7,7\n#note\n2003,-2.5,4\n",
        "x,y\n1/s,10^3 m\n1,1234.5\n-2.5,4\n",
        "x,y\ns,m\n1,1234.5\n-2.5,4\n",
        "x;y;z\n[1/s];%;\nSmp;Avg;\n1;1234,5;\n-2,5;4;\n",
        "x y\n(s) (m)\n1 1234.5\n-2.5 4\n",
        "kind,x,y\npart,1,1234.5\ntotal,-2.5,4\n",
    ] {
        assert_eq!(read(file).expect(file).columns, clean, "{file}");
    }
    let utf16 = "\u{feff}x\ty\r\n1\t1234.5\r\n-2.5\t4\r\n".encode_utf16();
    assert_eq!(
        read(Vec::from_iter(utf16.flat_map(u16::to_le_bytes)))
            .unwrap()
            .columns,
        clean
    );
    assert_eq!(
        read(b"x,y,\xb0C\n1,1234.5,caf\xe9\n-2.5,4,\n")
            .unwrap()
            .columns,
        clean
    );
}

#[test]
fn rows_with_gaps_are_counted() {
    let table = read("x,y,z\n1,2,NA\n,2,\nNA,2,\n1,n/a,\n1,NaN,\n#N/A,,\n,,3\n,,\n").unwrap();
    assert_eq!((table.rows(), table.left_out), (1, 6));
    let gaps = &["-200".into(), "lost".into()];
    let file = "x;y\n1,5;2\n?;2\n1;***\n-200,0;1\n2;-200\n3; lost\n";
    let table = Table::parse(
        file,
        &["x", "y"],
        Hints {
            gaps,
            ..Hints::default()
        },
    )
    .unwrap();
    assert_eq!((table.rows(), table.left_out), (1, 5));
}

#[test]
fn years_and_an_index_name_columns() {
    for (file, names) in [
        ("By year\nage,2019,2020\n30,1,2\n", "age 2019 2020"),
        ("name,born\nA,1990\nB,1991\n", "name born"),
        ("time,dist\ns,m\n1,2\n", "time dist"),
        ("# Notes, with, many, commas\nyear,v\n1,2\n", "year v"),
        ("# Notes\n# t v\n1 2\n", "t v"),
        ("1990,2000\n1991,2300\n", "column_1 column_2"),
        (",v\n0,1.5\n", "index v"),
        ("a,\"b;c\"\n0,1.5\n", "a b;c"),
        (",0\n0,1.5\n", "index 0"),
        ("\"v\"\n\"1\",1.5\n", "index v"),
        (
            "Growth in the month of May\nday  height\n1  2\n",
            "day height",
        ),
    ] {
        let (found, _): (Vec<_>, Vec<_>) = columns(file).expect(file).into_iter().unzip();
        assert_eq!(found.join(" "), names);
        let last = names.rsplit(' ').next().unwrap();
        assert!(
            Table::parse(file, &[last], Hints::default()).is_ok(),
            "{file}"
        );
    }
}

#[test]
fn near_misses_are_not_numbers() {
    let others = [
        "1 2", "--1", "-", "inf", "1e999", "1,2,3", "0x10", "$5k", "1$2", "$", "(2.5)", "(5$",
        "5 kg",
    ];
    for cell in [
        "13/01/24",
        "13/13/2024",
        "2024-13",
        "2023-02-29",
        "12:30",
        "2011/12",
    ]
    .into_iter()
    .chain(others)
    {
        let error = read(format!("x;y\n1;{cell}\n"))
            .expect_err(cell)
            .to_string();
        assert!(
            error.contains("is not a number") && error.contains("--na"),
            "{error}"
        );
    }
}

#[test]
fn anything_else_is_refused_with_its_place() {
    for (file, message) in [
        (
            "Title\r\n\r\nx,y\r\n1,2\r\n\r\n3,abc\r\n",
            "row 6, column \"y\": \"abc\" is not a number",
        ),
        ("x,y\n,abc\n", "row 2, column \"y\""),
        ("x,y\n5 kg,3 m\n1,2\n", "row 2, column \"x\""),
        ("# a\nx,y\n# b\n1,2\n# c\r\ns,m\n3,4", "row 6, column \"x\""),
        ("id,x,y\nTotal,3,7\na,1,2\nb,2,5\n", "row 2 sums up"),
        ("id,x,y\nTotal sales,3,7\na,1,2\nb,2,5\n", "row 2 sums up"),
        ("id,x,y\na,1,2\nb,2,5\nUK total,3,7\n", "row 4 sums up"),
        ("x,y\n<0.1,~2\n1,2\n", "row 2, column \"x\""),
        ("x,y\n-5 kg,.3 m\n1,2\n", "row 2, column \"x\""),
        ("id,x,y\na,1,2\n#MeToo,3,4\n", "could be a comment or a row"),
        ("id,x,y\nMean,1.5,3.5\na,1,2\nb,2,5\n", "row 2 sums up"),
        (
            "id,x,y\nTotal,3,7\na,1,2\nb,2,5\nTotal,8,2\nc,4,1\nd,4,1",
            "row 2 sums up",
        ),
        (
            "x,y\n01/02/2024,1\n03/02/2024,2\n",
            "its day or its month first",
        ),
        (
            "x,y\n13/02/2024,1\n02/14/2024,2\n",
            "row 3, column \"x\": \"02/14/2024\" has its day",
        ),
        ("x,y\n1,inf\n", "\"inf\" is not a number"),
        ("x,y\n1,1e200\n", "over the limit"),
        ("x,y\n1,\u{1b}[2J\n", "\" [2J\" is not"),
        ("x,y\n1,5,2,5\n", "row 2 has 4 cells, but the header has 2"),
        ("x,y\n1,2\n3\n", "row 3 ends before column \"y\""),
        (
            "x;y\n1,5;2\n3.5;4\n",
            "row 3, column \"x\": \"3.5\" has a decimal point",
        ),
        (
            "x,y\n1,\"1,250\"\n",
            "row 2, column \"y\": \"1,250\" could be 1.25 or 1250",
        ),
        ("x;y\n1;1.250\n", "could be 1.25 or 1250"),
        ("x,y,note\n1,2,\"open\n3,4,b\n", "row 2 opens a quote"),
        ("id,x,y\na,1,2\nb,2,5\nTotal,3,7\n", "row 4 sums up"),
        ("id,x,y\na,1,2\nb,2,5\nAverage,1.5,3.5\n", "row 4 sums up"),
        (
            "x,y\n1,$2\n2,3 €\n",
            "row 3, column \"y\": \"3 €\" is not in the unit of row 2",
        ),
        ("x,y\n1,5%\n2,0.07\n", "not in the unit"),
        ("x,y\n2019,1,250\n2020,2,480\n", "row 2 has 3 cells"),
        ("x y z\n1 2 3\n4   6\n", "row 3 has 2 cells"),
        ("x\ty\n1\t1.250\n2\t2.480\n", "--decimal"),
        ("x,y\n0.5,980\n2,1.250\n", "--decimal"),
        ("x;y\n1;980\n2;1,250\n", "--decimal"),
        ("x,y,z\n1,12.340,\"21,5\"\n", "--decimal"),
        (
            "n;x;y\na;1;2\nb;2;5\nc;3;4\nd;5;9\nSumme;11;20,01\nMittel;2,75;5\n",
            "row 6 sums up",
        ),
        ("\"x, cm\",y\n1,2\n", "write a name without its commas"),
        ("x;y\n1;1\u{fffd}234,5\n", "save the file as \"CSV UTF-8\""),
        ("x,y,x\n1,2,3\n", "2 columns are named \"x\""),
        (
            "Title\na;b\n1,5;2\n",
            "no column \"x\". The columns are \"a\", \"b\"",
        ),
        ("1,2\n3,4\n", "no header"),
        ("x,y\n", "no rows"),
        ("x,y\n1,\n", "column \"y\" has only gaps"),
        ("x,y\n1,\n,2\n", "no row is complete"),
        ("PK\u{3}\u{4}\0\0", "not a text file"),
    ] {
        let error = read(file).expect_err(file).to_string();
        assert!(error.contains(message), "{file}: {error}");
    }
}

#[test]
fn a_doubtful_mark_is_settled_by_another_cell_or_by_the_user() {
    assert_eq!(
        read("x;y\n1;1.250\n0,5;3\n").unwrap().columns[1],
        [1250.0, 3.0]
    );
    assert_eq!(read("x;y\n1;1,250\n").unwrap().columns[1], [1.25]);
    assert_eq!(read("x;y;z\n1;1.250;0,5\n").unwrap().columns[1], [1250.0]);
    assert_eq!(
        read("x,y\n1,1\n2,1.414\n").unwrap().columns[1],
        [1.0, 1.414]
    );
    assert_eq!(
        read("x\ty\n1\t1.250\nNA\t0.5\n").unwrap().columns[1],
        [1.25]
    );
    assert_eq!(
        read("x,y\n1,$980\n2,\"$1,250\"\n").unwrap().columns[1],
        [980.0, 1250.0]
    );
    let told = |mark| {
        let hints = Hints {
            decimal: Some(mark),
            ..Hints::default()
        };
        Table::parse("x\ty\n1\t1,250", &["y"], hints)
            .unwrap()
            .columns
    };
    assert_eq!(
        [told(Decimal::Point), told(Decimal::Comma)],
        [[[1250.0]], [[1.25]]]
    );
}

#[test]
fn a_file_read_in_pieces_keeps_its_order_and_its_row_numbers() {
    let rows: String = (0..200_000).map(|i| format!("{i},0.5,é\r\n")).collect();
    let table = read(format!("x,y,z\r\n{rows}")).unwrap();
    assert!(
        table.columns[0]
            .iter()
            .copied()
            .eq((0..200_000).map(f64::from))
    );
    let error = read(format!("x,y,z\r\n{rows}1,oops,\r\n")).unwrap_err();
    assert!(error.to_string().starts_with("row 200002,"), "{error}");
}

#[test]
fn a_named_gap_is_found_however_the_file_writes_it() {
    for (rows, gap, kept) in [
        ("1;1,5\n2;-9.999", "-9999", vec![1.5]),
        ("1;1.5\n2;-9,999", "-9999", vec![1.5]),
        ("1;1,5\n2;-9999", "-9.999", vec![1.5]),
        ("1;1,5\n2;-9.999,0", "-9999", vec![1.5]),
        ("1;1,5\n2;-9,999", "-9999", vec![1.5, -9.999]),
    ] {
        let hints = Hints {
            gaps: &[gap.into()],
            ..Hints::default()
        };
        let table = Table::parse(&format!("x;y\n{rows}"), &["x", "y"], hints);
        assert_eq!(table.expect(rows).columns[1], kept, "{rows}");
    }
}

#[test]
fn columns_are_found_by_number_and_no_row_is_lost() {
    for file in [
        "1,2\n3,4\n",
        "1\t2\tlow\n3\t4\thigh\n",
        "1,0;2,0\n3,0;4,0\n",
        "My data\n1, 2\n3, 4\n",
        "NA,NA\n1,2\n3,4\n",
        "# Log, with notes, by hand\n# a b\n  1  2  5\n  3  4  5\n",
        "a,b\n1,2\n3,4\n",
        "a,b\ns,m\n1,2\n3,4\n",
        "Report,\n2012,2019\n1,2\n3,4\n",
        "2012,2019\n1,2\n3,4\n",
        "id,2,1\na,2,1\nb,4,3\n",
    ] {
        let table = Table::parse(file, &["1", "2"], Hints::default()).expect(file);
        assert_eq!(table.columns, [[1.0, 3.0], [2.0, 4.0]], "{file}");
    }
    let table = Table::parse("5,6,a\n2,1,b\n7,8,c\n", &["1", "2"], Hints::default());
    assert_eq!(table.unwrap().columns[0], [5.0, 2.0, 7.0]);
}

#[test]
fn a_number_in_a_label_is_not_a_column() {
    for file in [
        "Room 5\t1\t2\nRoom 6\t3\t4\n",
        "Room 5, 1, 2\nRoom 6, 3, 4\n",
        "5 May ; 1 ; 2\n6 May ; 3 ; 4\n",
        "a 1,0 2,0\nb 3,0 4,0\n",
    ] {
        let table = Table::parse(file, &["2", "3"], Hints::default()).expect(file);
        assert_eq!(table.columns, [[1.0, 3.0], [2.0, 4.0]], "{file}");
    }
}

#[test]
fn a_faulty_first_row_is_not_taken_for_a_title() {
    for (file, wanted) in [
        ("New York 1 2\nb 3 4\nc 5 6\n", ["2", "3"]),
        ("1,2,note\n3,4\n5,6\n", ["1", "2"]),
        ("1\n3 4\n5 6\n", ["1", "2"]),
    ] {
        let error = Table::parse(file, &wanted, Hints::default()).expect_err(file);
        assert!(error.to_string().starts_with("row 1 "), "{file}: {error}");
    }
}

/// A spreadsheet shows 2024-01-13 as 45304.
#[test]
fn a_column_settles_the_order_of_its_dates() {
    for dates in [
        ["01/02/2024 12:00", "13/01/2024", "02/02/2024"],
        ["1.2.2024 12:00:00", "13.1.2024", "2.2.2024"],
        ["2/1/2024 12:00 PM", "1/13/2024 0:00", "2/2/2024"],
        ["02-01-2024 12:00", "01-13-2024", "2024-02-02"],
    ] {
        let table = read(format!("x,y\n{},1\n", dates.join(",1\n"))).unwrap();
        assert_eq!(table.columns[0], [45323.5, 45304.0, 45324.0]);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn numbers_come_back_to_the_last_bit(y in prop::collection::vec(-1e9..1e9, 1..9), comma: bool) {
        let rows: String = y.iter().map(|y: &f64| format!("0.5;{y:?}\n")).collect();
        let file = format!("x;y\n{}", rows.replace('.', if comma { "," } else { "." }));
        prop_assert_eq!(&read(file).unwrap().columns[1], &y);
    }

    #[test]
    fn a_column_reads_the_same_whatever_else_is_used(
        cells in prop::collection::vec(prop::sample::select(&["7", "980", "1.250", "1,250", "0.5", "0,5", "NA"][..]), 9),
        between in prop::sample::select(&[",", ";", "\t"][..]),
    ) {
        let row = |cells: &[&str]| format!("\"{}\"\n", cells.join(&format!("\"{between}\"")));
        let file = row(&["x", "y", "z"]) + &String::from_iter(cells.chunks(3).map(row));
        let y = |names: &[&str]| Table::parse(&file, names, Hints::default()).map(|mut t| t.columns.remove(0));
        for beside in [y(&["y", "x"]), y(&["y", "z"])].into_iter().flatten() {
            let alone = y(&["y"]).unwrap();
            prop_assert!(beside.iter().all(|value| alone.contains(value)));
        }
    }

    #[test]
    fn any_text_gives_finite_columns_or_a_message(body in "[xy0-9,;.\" é\r\n-]{0,40}") {
        match read(format!("x,y\n{body}")) {
            Ok(table) => prop_assert!(table.columns.concat().iter().all(|v| v.is_finite())),
            Err(error) => prop_assert!(error.to_string().contains("row"), "{error}"),
        }
    }
}
