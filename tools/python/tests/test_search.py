"""A search against the sweep of the same grid."""

import json
import shutil
import subprocess
from pathlib import Path

import optuna
import pytest

import nearside

GRID = {
    "ssd.channels": [2, 4, 8, 16, 32],
    "coproc.cores": [1, 2, 4, 8, 16],
    "coproc.clock": ["50MHz", "100MHz", "200MHz", "400MHz"],
}
SCAN = {"script": "scan.spu", "set": {"coproc.static_power": "10mW"}}


def test_it_finds_the_sweeps_best_in_a_fifth_of_the_runs():
    points = nearside.sweep("spu", vary=GRID, **SCAN)
    for share in (0.4, 0.8):
        watts = points["peak_w"].quantile(share)
        found = nearside.search("spu", vary=GRID, at_most={"peak_w": watts}, jobs=2, **SCAN)
        assert len(found.table) == len(points) // 5
        assert found.best.time_s == points["time_s"][points["peak_w"] <= watts].min()
        assert found.best.peak_w <= watts
    assert nearside.run("spu", **found.options).json == found.best.json
    assert "Of the 20 designs tried, the least time (peak power at most" in found.report().html


def test_a_front_has_just_the_designs_that_none_beats():
    found = nearside.search("spu", vary=GRID, minimize=["time_s", "average_w"], runs=12, **SCAN)
    costs = list(zip(found.table["time_s"], found.table["average_w"], strict=True))
    unbeaten = {
        a for a in costs if not any(b != a and b[0] <= a[0] and b[1] <= a[1] for b in costs)
    }
    assert list(zip(found.front["time_s"], found.front["average_w"], strict=True)) == sorted(
        unbeaten
    )
    assert f"{len(unbeaten)} are on the front" in found.report().html


def test_it_goes_on_where_it_stopped_and_repeats_what_is_out_of_date():
    def search(out, runs):
        return nearside.search("spu", vary=GRID, runs=runs, out=out, jobs=2, **SCAN)

    search("stopped", 6)
    kept = {path: path.stat().st_mtime_ns for path in Path("stopped").glob("**/points/*.json")}
    resumed, whole = search("stopped", 10), search("whole", 10)
    assert resumed.table[list(GRID)].equals(whole.table[list(GRID)])
    assert len(kept) == 6
    assert kept == {path: path.stat().st_mtime_ns for path in kept}

    Path("scan.spu").write_text(Path("scan.spu").read_text().replace("8MiB", "16MiB"))
    assert (search("stopped", 6).table["pages_read"] == 2 * whole.table["pages_read"][0]).all()


def test_another_question_is_not_led_by_the_runs_of_an_earlier_one():
    def tried(out, **goal):
        found = nearside.search("spu", vary=GRID, runs=10, out=out, **goal, **SCAN)
        return found.table[list(GRID)]

    fastest = tried("used", minimize="time_s")
    thriftiest = tried("used", minimize="average_w")
    assert thriftiest.equals(tried("fresh", minimize="average_w"))
    assert not thriftiest.equals(fastest)


def test_a_budget_counts_each_choices_price_and_a_plain_drive_runs_nothing():
    kinds = {
        "plain": {"drive.like": "pcie4-tlc", "drive.price": 100},
        "smart": {"drive": {"like": "smartssd", "price": 1500}},
    }
    question = {"config": "csd-array", "script": "scan.spu", "at_most": {"cost.system": 3000}}
    question["set"] = {"host.price": 0, "pcie.switch.price": 0}
    vary = {"kind": kinds, "drive.count": nearside.Range(2, 3), "on": ["drive"]}
    found = nearside.search(vary=vary, **question)
    assert found.design == {"kind": "smart", "drive.count": 2, "on": "drive"}
    assert sorted(found.table["cost.system"]) == [200, 300, 3000, 4500]
    assert found.table["out"].str.contains("runs no programs").sum() == 2
    assert nearside.compare(**found.options | {"on": None}).time_s["drive"] == found.best.time_s

    del question["set"]["host.price"]
    with pytest.warns(nearside.NearsideWarning, match="leaves out what has no price: host$"):
        assert "has no price: host" in nearside.search(vary=vary, **question).report().html

    del kinds["plain"]["drive.price"]
    with pytest.raises(nearside.InputError, match="some designs have no price"):
        nearside.search(vary=vary, **question)


def test_its_options_give_the_best_run_again_whatever_becomes_of_the_callers():
    system = {"extends": "spu", "ssd": {"channels": 4}}
    found = nearside.search(
        config=system,
        script="scan.spu",
        on="host",
        vary={"ssd.dies": nearside.Range(1, 3), "drive.chunk_size": nearside.Range(8, 999, "KiB")},
        minimize="ssd.dies",
        at_most={"time_s": 1},
    )
    system["ssd"]["channels"] = 1
    assert found.design["ssd.dies"] == 1
    assert nearside.run(**found.options).json == found.best.json


def test_duckdb_is_asked_no_more_for_many_designs_than_for_one(monkeypatch):
    if not (duckdb := shutil.which("duckdb")):
        pytest.skip("it needs DuckDB")
    subprocess.run([duckdb, "-c", "COPY (FROM range(1000) r(i)) TO 't.parquet'"], check=True)
    Path("sum.sql").write_text("SELECT sum(i) FROM t")
    Path("counting").write_text(f'#!/bin/sh\necho >> "{Path.cwd()}/calls"; exec "{duckdb}" "$@"')
    Path("counting").chmod(0o755)
    monkeypatch.setenv("NEARSIDE_DUCKDB", "./counting")
    query = {"workload": "sql", "input": "t.parquet", "set": {"workload.query": "sum.sql"}}
    nearside.run(config="server", **query)
    calls = Path("calls").read_text()
    nearside.search(config="server", vary={"host.cores": nearside.Range(1, 5)}, **query)
    assert Path("calls").read_text() == 2 * calls


def test_refused_designs_are_passed_over_and_mistakes_are_raised():
    def search(vary, **more):
        return nearside.search("spu", vary=vary, script="scan.spu", **more)

    with pytest.warns(nearside.NearsideWarning, match="1 of the 3 designs could not run"):
        assert search({"ssd.channels": [0, 2, 4]}).design == {"ssd.channels": 4}
    with pytest.raises(nearside.InputError, match="ssd.channels"):
        search({"ssd.chanels": [2, 4]})
    with pytest.raises(nearside.InputError, match="Try: peak_w"):
        search({"ssd.channels": [2, 4]}, at_most={"peak": 400})
    with pytest.raises(nearside.InputError, match="must be a number"):
        search({"ssd.channels": [2, 4]}, at_most={"peak_w": "400W"})
    with pytest.warns(nearside.NearsideWarning, match="peak_w is over 0.1"):
        found = search({"ssd.channels": [2, 4]}, at_most={"peak_w": 0.1}, out="none")
    with pytest.raises(nearside.Error, match="None of the 2 designs qualifies"):
        _ = found.best
    assert "none qualifies" in found.report().html
    assert json.loads(Path("none/search.json").read_text())["search"]["best"] == []


@pytest.mark.parametrize("sampler", [None, optuna.samplers.TPESampler(seed=1)])
def test_ranges_too_many_to_list_and_other_samplers(sampler):
    # The slowest design that still meets a deadline lies just under it.
    found = nearside.search(
        "spu",
        script="scan.spu",
        on="host",
        vary={
            "pcie.bandwidth": nearside.Range(0.5, 8, "GB/s"),
            "host.clock": nearside.Range(2, 4, "GHz"),
        },
        maximize="time_s",
        at_most={"time_s": 4e-3},
        runs=14,
        sampler=sampler,
    )
    assert len(found.table) == 14
    assert (0.9 if sampler is None else 0) * 4e-3 < found.best.time_s <= 4e-3
