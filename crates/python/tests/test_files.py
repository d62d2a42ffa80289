"""The command line on files that other libraries wrote, and those libraries on the files that it writes."""

import datetime
import decimal
import json
import re
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet as pq
import pyreadstat
import pytest
import scipy.io
import scipy.sparse
import sklearn.datasets
from deltalake import DeltaTable, write_deltalake
from pandas.testing import assert_frame_equal
from tables import mixed, planted

from shadowsel import BorutaSelector

ROWS = 60


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def select(shadowsel_command):
    """Gives the result, and the notes."""

    def run(path, *flags):
        done = shadowsel_command(
            "select", path, "--target=y", "--format=json", "--trees=20", *flags, succeeds=True
        )
        return json.loads(done.stdout), done.stderr

    return run


def accepted(result):
    return [feature["name"] for feature in result["features"] if feature["decision"] == "accepted"]


def table(rows=ROWS, seed=0):
    X, y = planted(rows, noise=1, seed=seed)
    return X.assign(y=y)


TYPED = {
    "zoned": pa.array(1577836800_123456789 + np.arange(ROWS), pa.timestamp("ns", "Asia/Tokyo")),
    "day": pa.array([datetime.date(1, 1, 1), None, datetime.date(9999, 12, 31)] * 20),
    "clock": pa.array([datetime.time(13, minute) for minute in range(ROWS)]),
    "took": pa.array([datetime.timedelta(hours=hours) for hours in range(ROWS)]),
    "whole": pa.array(np.arange(ROWS) * 1.0),
    "huge": pa.array([2**63 + row for row in range(ROWS)], pa.uint64()),
    "money": pa.array([decimal.Decimal("12345678901234567.89") + row for row in range(ROWS)]),
    "single": pa.array(np.float32(np.arange(ROWS) / 7)),
    "byte": pa.array(np.arange(ROWS) + 190, pa.uint8()),
    "region": pa.array(["NA", "EU", None, ""] * 15),
    "zip": pa.array(["00501", "02134", "2134"] * 20),
    "grade": pa.DictionaryArray.from_arrays(
        pa.array([0, 1, 2] * 20, pa.int8()), ["low", "mid", "high"], ordered=True
    ),
}


@pytest.mark.parametrize("write", [pq.write_table, pyarrow.feather.write_feather])
def test_a_subset_keeps_every_type(write, select):
    given = pa.table({**table(), **TYPED})
    write(given, "t")
    for name in ("out.parquet", "out.csv"):
        select("t", "--keep", ",".join(TYPED), "--subset", name)
    assert pq.read_table("out.parquet").select(list(TYPED)).equals(given.select(list(TYPED)))
    text = pd.read_csv("out.csv", dtype=str, keep_default_na=False).iloc[0]
    assert pd.Timestamp(text.zoned) == TYPED["zoned"][0].as_py()
    assert text[["day", "huge", "money", "zip"]].tolist() == [
        "0001-01-01",
        str(2**63),
        "12345678901234567.89",
        "00501",
    ]


@pytest.mark.parametrize("write", [pd.DataFrame.to_parquet, pd.DataFrame.to_feather])
def test_a_typed_file_gives_the_result_of_its_frame(write, select):
    X, y = mixed()
    random = np.random.default_rng(0)
    X = X.assign(
        region=random.choice(["NA", "EU", None], len(X)), zip=random.choice(["02134", "2134"], len(X))
    )
    X = X.assign(
        spelled=X.noise.round(1).astype(str), took=pd.to_timedelta(random.integers(9, size=len(X)), unit="h")
    )
    y = (y + X.region.isna() + (X.zip == "2134")).rename("y")
    write(X.assign(y=y), "t")
    result, _ = select("t")
    assert result == json.loads(BorutaSelector(trees=20).fit(X, y).to_json())
    assert {"region", "zip"} <= set(accepted(result))


@pytest.mark.parametrize("names", [["patient"], [None], ["site", "visit"], [None, None]], ids=repr)
def test_a_frames_index_is_no_feature_and_stays_the_index(names, select):
    frame = table().sort_values("y")
    levels = [np.arange(ROWS) ** 2 // (1 + 99 * level) for level in range(len(names))]
    frame.index = (
        pd.MultiIndex.from_arrays(levels, names=names) if names[1:] else pd.Index(levels[0], name=names[0])
    )
    frame.to_parquet("t")
    result, notes = select("t", "--subset", "out.parquet")
    assert [feature["name"] for feature in result["features"]] == ["n0", "a", "b"] and "row IDs" in notes
    assert_frame_equal(pd.read_parquet("out.parquet"), frame[["a", "b", "y"]])


def test_labels_keep_their_types_in_the_order_of_the_table(select):
    frame = table().set_axis(pd.Index([f"s{row}" for row in range(ROWS)], name="id"))
    frame.drop(columns="y").to_parquet("t")
    frame.y.astype(np.float32).to_frame()[::-1].to_parquet("labels")
    select("t", "--labels", "labels", "--subset", "out.parquet")
    assert_frame_equal(pd.read_parquet("out.parquet"), frame[["a", "b", "y"]].astype({"y": np.float32}))


def test_a_folder_gives_the_rows_that_pyarrow_reads(select, tmp_path):
    for seed, name in enumerate(
        ["region=EU/000000_0", "region=NA/part-1.parquet.gzip", "_temporary/part-2.parquet"]
    ):
        (tmp_path / "t" / name).parent.mkdir(parents=True)
        table(seed=seed).to_parquet(tmp_path / "t" / name)
    theirs = pd.read_parquet("t")
    (tmp_path / "t/README").write_text("notes")
    _, notes = select("t", "--keep", "region", "--subset", "out.parquet")
    assert_frame_equal(
        pd.read_parquet("out.parquet"), theirs[["a", "b", "y", "region"]].astype({"region": str})
    )
    assert '"README", "_temporary"' in notes


def test_a_delta_table_gives_only_its_live_rows(select, shadowsel_command, tmp_path):
    frame = table(200).assign(site=["New York", "Oslo"] * 100)
    write_deltalake("t", frame.assign(y=frame.n0), partition_by=["site"])
    write_deltalake("t", frame, mode="overwrite")
    DeltaTable("t").delete("a > 1")
    live = DeltaTable("t").to_pandas()
    result, _ = select("t", "--keep", "site", "--subset", "out.parquet")
    assert accepted(result) == ["a", "b"] and result["rows"] == len(live) < 200
    assert sorted(pd.read_parquet("out.parquet").site) == sorted(live.site)
    assert select("t/site=Oslo")[0]["rows"] == (live.site == "Oslo").sum()

    DeltaTable("t").create_checkpoint()
    (tmp_path / f"t/_delta_log/{0:020}.json").unlink()
    follow_advice(shadowsel_command("select", "t", "--target=y").stderr)
    assert select("table.parquet")[0]["rows"] == len(live)


def test_merged_cells_give_the_result_of_the_csv(select):
    frame = table(120).assign(site=np.repeat(list("pqr"), 40), visit=np.tile(np.arange(40), 3))
    frame = frame.assign(y=frame.y + 5 * (frame.site == "q")).round(4).set_index(["site", "visit"])
    frame.to_excel("t.xlsx")
    frame.to_csv("t.csv")
    assert select("t.xlsx")[0] == select("t.csv")[0]
    assert "site" in accepted(select("t.xlsx")[0])


def workbook(rows, merges=(), last_format=None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for merge in merges:
        book.active.merge_cells(merge)
    for cell in list(book.active.columns)[-1][1:] if last_format else ():
        cell.number_format = last_format
    book.save("t.xlsx")


@pytest.mark.parametrize(
    ("header", "merges", "names"),
    [
        ([["inputs", None, None, "outcome"], ["n0", "a", "b", "y"]], ["A1:C1"], ["n0", "a", "b"]),
        ([["n0", "size", None, "y"], [None, "a", "b", None]], ["A1:A2", "B1:C1", "D1:D2"], ["n0", "a", "b"]),
        (
            [["p", None, "q", "y"], ["low", "high", "low", None]],
            ["A1:B1", "D1:D2"],
            ["p low", "p high", "q low"],
        ),
        ([["A survey", None, None, None], ["n0", "a", "b", "y"]], ["A1:D1"], ["n0", "a", "b"]),
    ],
)
def test_two_rows_of_names(header, merges, names, select):
    workbook([*header, *table().to_numpy().tolist()], merges)
    result, _ = select("t.xlsx")
    assert ([feature["name"] for feature in result["features"]], result["rows"]) == (names, ROWS)


def test_a_label_merged_across_the_samples_of_a_transposed_sheet(select):
    label = ["y", "ill", *[None] * 29, "well", *[None] * 29]
    workbook([["gene", *range(ROWS)], label, ["a", *np.sort(table().a)]], ["B2:AE2", "AF2:BI2"])
    result, _ = select("t.xlsx", "--transpose")
    assert (result["rows"], accepted(result)) == (ROWS, ["a"])


def test_hours_past_a_day_and_codes_in_a_workbook(select):
    frame = table().assign(zip=["02134", "2134"] * 30, took=np.arange(ROWS) / 32)
    workbook([list(frame), *frame.to_numpy().tolist()], last_format="h:mm")
    select("t.xlsx", "--keep", "zip,took", "--subset", "out.parquet")
    subset = pd.read_parquet("out.parquet")
    assert subset.zip.tolist() == frame.zip.tolist()
    assert ((subset.took - pd.Timestamp(0)) / pd.Timedelta(days=1)).tolist() == frame.took.tolist()


@pytest.mark.parametrize("name", ["t.csv.zip", "t.csv.gz", "t.csv.zst", "t.parquet.zip", "t.arrows"])
def test_compressed_files_and_streams(name, select):
    frame = table()
    frame.to_csv("t.csv", index=False)
    if name == "t.csv.zst":
        with pa.CompressedOutputStream(name, "zstd") as out:
            out.write(frame.to_csv(index=False).encode())
    elif name == "t.parquet.zip":
        with zipfile.ZipFile(name, "w") as archive:
            archive.writestr("folder/t.parquet", frame.to_parquet())
            archive.writestr("__MACOSX/folder/._t.parquet", "")
    elif name == "t.arrows":
        polars.from_pandas(frame).write_ipc_stream(name, compression="zstd")
    else:
        frame.to_csv(name, index=False)
    assert select(name)[0] == select("t.csv")[0]


def follow_advice(message):
    modules = {
        "numpy": np,
        "pandas": pd,
        "polars": polars,
        "pyreadstat": pyreadstat,
        "scipy": scipy,
        "sklearn": sklearn,
    }
    exec(re.search("in Python, run (.*)", message)[1], {**modules, "FILE": "t", "FOLDER": "t"})


def write_arff(frame):
    columns = "".join(f"@attribute {name} numeric\n" for name in frame)
    Path("t").write_text(
        f"% a comment\n@RELATION t\n{columns}@data\n{frame.to_csv(header=False, index=False)}"
    )


def write_binary(write):
    with open("t", "wb") as out:
        write(out)


FOREIGN = {
    "a Stata file": lambda frame: frame.to_stata("t", write_index=False),
    "Stata": lambda frame: frame.to_stata("t", write_index=False, version=118),
    "SPSS": lambda frame: pyreadstat.write_sav(frame, "t"),
    "SAS transport": lambda frame: pyreadstat.write_xport(frame, "t"),
    "ARFF": write_arff,
    "LIBSVM": lambda frame: sklearn.datasets.dump_svmlight_file(frame.iloc[:, :3], frame.y, "t"),
    "Matrix Market": lambda frame: write_binary(lambda out: scipy.io.mmwrite(out, frame.to_numpy())),
    "NumPy": lambda frame: write_binary(lambda out: np.save(out, frame.to_numpy())),
    "pickle": lambda frame: frame.to_pickle("t"),
    "ORC": lambda frame: frame.to_orc("t"),
    "Avro": lambda frame: polars.from_pandas(frame).write_avro("t"),
    "a JSON file": lambda frame: frame.to_json("t", orient="records", indent=2),
    "JSON lines": lambda frame: frame.to_json("t", orient="records", lines=True),
}


@pytest.mark.parametrize("name", FOREIGN)
def test_another_format_is_named_and_its_advice_works(name, shadowsel_command):
    FOREIGN[name](table())
    refusal = shadowsel_command("select", "t", "--target=y").stderr
    assert name in refusal
    follow_advice(refusal)
    np.testing.assert_allclose(pd.read_csv("table.csv"), table(), atol=1e-8)
