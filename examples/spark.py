"""Convert a PGN archive to Parquet on a Spark cluster, then query it.

    pip install . pyspark
    python3 examples/spark.py --master 'local-cluster[2,1,1024]' --shards 4 INPUT OUT_DIR

Each task runs chesstool on one shard, and writes one Parquet file and one file of the games that it
had to skip. Both appear whole or not at all and depend only on the input, so a task may be retried
or run twice. Every worker must have the chesstool package, and see INPUT and OUT_DIR under the same names.
"""

import argparse
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import chesstool
from pyspark.sql import SparkSession

FIELDS = "White,Black,WhiteElo,BlackElo,year,speed,eco,family,result,termination,plies"
QUERY = """
    SELECT family, count(*) AS games, round(avg(plies), 1) AS mean_plies,
           round(avg(CASE result WHEN '1-0' THEN 1 WHEN '1/2-1/2' THEN 0.5 WHEN '0-1' THEN 0 END), 3) AS white_score
    FROM games GROUP BY family ORDER BY games DESC LIMIT 10
"""


def convert_shard(options: argparse.Namespace, shard: int) -> tuple[str, int]:
    """Returns the shard's Parquet file, and how many games it skipped."""
    name = f"{shard:05}-of-{options.shards:05}"
    table, rejects = options.out_dir / f"part-{name}.parquet", options.out_dir / f"rejects-{name}.pgn"

    def run(*arguments: str | Path) -> str:
        # Spark gives a task one core.
        command = [options.chesstool or chesstool.command_path(), "-j", "1", *arguments]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise RuntimeError(f"shard {shard} failed: {done.stderr[-2000:]}")
        return done.stdout

    selection = ["--shard", f"{shard}/{options.shards}", *(["--where", options.where] if options.where else [])]
    outputs = ["--skip-invalid", "--rejects", rejects, "--fields", options.fields, "-o", table]
    run("convert", options.input, *selection, *outputs)
    return str(table), int(run("filter", "--count", rejects))


def absolute(path: str) -> Path:
    """Workers do not start in the driver's folder."""
    return Path(path).resolve()


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("input", type=absolute, help="a PGN file, plain or written by pzstd, or a folder of them")
    parser.add_argument("out_dir", type=absolute)
    parser.add_argument("--master", help="Spark's master URL [default: as Spark is configured]")
    parser.add_argument(
        "--chesstool", type=absolute, help="the command's path [default: that of each worker's package]"
    )
    parser.add_argument("--shards", type=int, default=64)
    parser.add_argument("--where", help="convert only the games that meet this condition")
    parser.add_argument("--fields", default=FIELDS, help="the columns [default: %(default)s]")
    parser.add_argument("--query", help="Spark SQL over the table `games` [default: the commonest openings]")
    options = parser.parse_args()
    if options.shards < 1:
        parser.error("--shards must be at least 1")
    return options


def main() -> None:
    options = parse_options()
    options.out_dir.mkdir(parents=True, exist_ok=True)
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    builder = SparkSession.builder.appName("chesstool")
    with (builder.master(options.master) if options.master else builder).getOrCreate() as spark:
        shards = spark.sparkContext.parallelize(range(1, options.shards + 1), options.shards)
        results = shards.map(partial(convert_shard, options)).collect()
        games = spark.read.parquet(*(table for table, _ in results))
        games.createOrReplaceTempView("games")
        print(f"{games.count()} rows, {sum(skipped for _, skipped in results)} rejects")
        default = QUERY if options.fields == FIELDS else "SELECT * FROM games LIMIT 10"
        spark.sql(options.query or default).show(truncate=False)


if __name__ == "__main__":
    main()
