"""Spark with two executor processes on this machine, against one process without Spark."""

import datetime
import shutil
import sys

import pytest

from spacy_tempjoint import make_doc, to_dict

pyspark = pytest.importorskip("pyspark.sql", reason="needs the spark extra")
pytestmark = pytest.mark.skipif(not shutil.which("java"), reason="Spark needs Java")

GOOD = [
    (i, f"The mill closed on Friday after it flooded in {1990 + i}. Ünal will reopen it.", date)
    for i, date in enumerate(["2023-06-14", None, "14 June 2023", "2023-06-14T09:30:00"] * 2)
]


@pytest.fixture(scope="module")
def spark():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_LOCAL_HOSTNAME", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        settings = {
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.ui.enabled": "false",
        }
        builder = pyspark.SparkSession.builder.master("local-cluster[2,1,1024]")
        with builder.config(map=settings).getOrCreate() as session:
            yield session


def extract(spark, rows, schema="id int, text string, date string", **options):
    from spacy_tempjoint.spark import extract_frame

    frame = extract_frame(spark.createDataFrame(rows, schema).repartition(4), **options)
    return sorted((row.asDict(recursive=True) for row in frame.collect()), key=lambda r: r["id"])


def test_rows_equal_the_single_process_output_and_bad_ones_have_an_error(spark, nlp):
    bad = [(90, None, None), (91, "It fell.", "01/02/2024"), (92, "It fell on 03/04/2021.", None)]
    *rows, no_text, bad_date, warned = extract(spark, GOOD + bad)
    for row, (id_, text, date) in zip(rows, GOOD, strict=True):
        expected = to_dict(
            nlp(make_doc(nlp, text, date and date.replace("14 June 2023", GOOD[0][2])))
        )
        del expected["format"], expected["text"], expected["fluents"]
        assert expected["tlinks"]
        assert row == expected | {"id": id_, "warnings": [], "error": None}
    assert "string" in no_text["error"] and no_text["events"] is None
    assert "Set date_order" in bad_date["error"]
    assert warned["error"] is None and "Set date_order" in warned["warnings"][0]


def test_other_columns_and_settings(spark):
    rows = [(1, "It fell on 03/04/2021 and reopened yesterday.", datetime.date(2023, 6, 14))]
    options = {"text_column": "body", "date_column": "sent", "date_order": "dmy"}
    (row,) = extract(spark, rows, "id int, body string, sent date", **options)
    assert [time["value"] for time in row["timexes"]] == ["2021-04-03", "2023-06-13"]
    with pytest.raises(ValueError, match="scheme"):
        extract(spark, GOOD, scheme="other")
