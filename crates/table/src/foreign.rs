//! Formats that are not read. Each is named, with a way to turn it into one that is.

use crate::Problem;

struct Format {
    name: &'static str,
    opens: fn(&[u8]) -> bool,
    advice: &'static str,
}

/// Advice to read a file into a pandas frame, and to save that.
macro_rules! in_python {
    ($frame:literal) => {
        concat!("in Python, run ", $frame, ".to_csv('table.csv', index=False)")
    };
}

const FORMATS: &[Format] = &[
    Format {
        name: "a Stata file",
        opens: |start| start.starts_with(b"<stata_dta>") || matches!(start, [102..=115, 1 | 2, 1, 0, ..]),
        advice: in_python!("pandas.read_stata(FILE)"),
    },
    Format {
        name: "an SPSS file",
        opens: |start| start.starts_with(b"$FL2@(#)") || start.starts_with(b"$FL3@(#)"),
        advice: in_python!("pyreadstat.read_sav(FILE)[0]"),
    },
    Format {
        name: "a SAS data set",
        opens: |start| start.starts_with(b"\0\0\0\0\0\0\0\0\0\0\0\0\xc2\xea\x81\x60"),
        advice: in_python!("pandas.read_sas(FILE, format='sas7bdat', encoding='infer')"),
    },
    Format {
        name: "a SAS transport file",
        opens: |start| start.starts_with(b"HEADER RECORD*******LIB"),
        advice: in_python!("pyreadstat.read_xport(FILE)[0]"),
    },
    Format {
        name: "an RDS file",
        opens: |start| start.starts_with(b"X\n\0\0\0"),
        advice: "in R, run write.csv(readRDS(FILE), 'table.csv')",
    },
    Format {
        name: "an RData file",
        opens: |start| start.starts_with(b"RDX2\nX\n") || start.starts_with(b"RDX3\nX\n"),
        advice: "in R, run write.csv(get(load(FILE)[1]), 'table.csv')",
    },
    Format {
        name: "an HDF5 file",
        opens: |start| start.starts_with(b"\x89HDF\r\n"),
        advice: "open it with the library that wrote it, such as pandas.read_hdf(FILE) or \
                 anndata.read_h5ad(FILE).to_df() in Python, and save the frame with .to_csv('table.csv')",
    },
    Format {
        name: "an ARFF file",
        opens: is_arff,
        advice: in_python!(
            "pandas.DataFrame(scipy.io.arff.loadarff(FILE)[0]).map(lambda cell: cell.decode() if \
             isinstance(cell, bytes) else cell)"
        ),
    },
    Format {
        name: "a LIBSVM file",
        opens: is_libsvm,
        advice: in_python!(
            "X, y = sklearn.datasets.load_svmlight_file(FILE); \
             pandas.DataFrame(X.toarray()).add_prefix('x').assign(y=y)"
        ),
    },
    Format {
        name: "a Matrix Market file",
        opens: |start| start.starts_with(b"%%MatrixMarket"),
        advice: in_python!("pandas.DataFrame(scipy.sparse.coo_array(scipy.io.mmread(FILE)).toarray())"),
    },
    Format {
        name: "a NumPy array",
        opens: |start| start.starts_with(b"\x93NUMPY"),
        advice: in_python!("pandas.DataFrame(numpy.load(FILE))"),
    },
    Format {
        name: "a pickle",
        opens: |start| matches!(start, [0x80, 2..=5, ..]),
        advice: concat!("if you trust it, ", in_python!("pandas.read_pickle(FILE)")),
    },
    Format {
        name: "a MATLAB file",
        opens: |start| start.starts_with(b"MATLAB 5.0 MAT-file") || start.starts_with(b"MATLAB 7.3 MAT-file"),
        advice: "in MATLAB, load it and save the table with writetable",
    },
    Format {
        name: "a SQLite database",
        opens: |start| start.starts_with(b"SQLite format 3\0"),
        advice: "run sqlite3 -csv -header FILE 'select * from TABLE' > table.csv",
    },
    Format {
        name: "an ORC file",
        opens: |start| start.starts_with(b"ORC") && start.contains(&0),
        advice: in_python!("pandas.read_orc(FILE)"),
    },
    Format {
        name: "an Avro file",
        opens: |start| start.starts_with(b"Obj\x01"),
        advice: "in Python, run polars.read_avro(FILE).write_csv('table.csv')",
    },
    Format {
        name: "a Feather file of version 1",
        opens: |start| start.starts_with(b"FEA1\0"),
        advice: in_python!("pandas.read_feather(FILE)"),
    },
    Format {
        name: "a file of JSON lines",
        opens: |start| start.starts_with(b"{\"") && memchr::memmem::find(start, b"\n{\"").is_some(),
        advice: in_python!("pandas.read_json(FILE, lines=True)"),
    },
    Format { name: "a JSON file", opens: is_json, advice: in_python!("pandas.read_json(FILE)") },
    Format {
        name: "an HTML or XML file",
        opens: |start| {
            ["<?xml ", "<html", "<!doctype "].iter().any(|tag| opens_with(start.trim_ascii_start(), tag))
        },
        advice: "open it in a spreadsheet program, and save the table as CSV",
    },
    Format { name: "a PDF", opens: |start| start.starts_with(b"%PDF-"), advice: "find the table as CSV" },
    Format {
        name: "a tar archive",
        opens: |start| start.get(257..262) == Some(b"ustar") && start[..257].contains(&0),
        advice: "unpack it with tar -xf FILE",
    },
    Format {
        name: "a 7-Zip archive",
        opens: |start| start.starts_with(b"7z\xbc\xaf"),
        advice: "unpack it with 7z x FILE",
    },
    Format {
        name: "compressed with bzip2",
        opens: |start| matches!(start, [b'B', b'Z', b'h', _, b'1', b'A', ..]),
        advice: "run bzip2 -dc FILE > table.csv",
    },
    Format {
        name: "compressed with xz",
        opens: |start| start.starts_with(b"\xfd7zXZ"),
        advice: "run xz -dc FILE > table.csv",
    },
    Format {
        name: "compressed twice",
        opens: |start| matches!(start, [0x1f, 0x8b, ..] | [0x28, 0xb5, 0x2f, 0xfd, ..]),
        advice: "unpack it once",
    },
];

/// The problem with a file that starts so, if its format is known.
pub(crate) fn recognise(start: &[u8]) -> Option<Problem> {
    let format = FORMATS.iter().find(|format| (format.opens)(start))?;
    Some(Problem::OtherFormat { format: format.name, advice: format.advice })
}

fn opens_with(text: &[u8], word: &str) -> bool {
    text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
}

fn first_line_past_comments(start: &[u8], comment_mark: u8) -> &[u8] {
    let mut lines = start.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    lines.find(|line| line.first().is_some_and(|&first| first != comment_mark)).unwrap_or_default()
}

fn is_arff(start: &[u8]) -> bool {
    let line = first_line_past_comments(start, b'%');
    opens_with(line, "@relation ") || opens_with(line, "@relation\t")
}

/// A label, and then pairs such as `3:0.5`.
fn is_libsvm(start: &[u8]) -> bool {
    let line = String::from_utf8_lossy(first_line_past_comments(start, b'#'));
    let is_number = |word: &str| word.parse::<f64>().is_ok();
    let is_pair = |word: &str| {
        word.split_once(':').is_some_and(|(key, value)| (key == "qid" || is_number(key)) && is_number(value))
    };
    match &line.split(' ').take(4).collect::<Vec<_>>()[..] {
        [label, pairs @ ..] => {
            is_number(label) && !pairs.is_empty() && pairs.iter().all(|word| is_pair(word))
        }
        [] => false,
    }
}

fn is_json(start: &[u8]) -> bool {
    let marks: Vec<u8> = start.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(3).collect();
    matches!(marks[..], [b'{', b'"', _] | [b'[', b'{', b'"'] | [b'[', b'[', b'"' | b'-' | b'0'..=b'9'])
}
