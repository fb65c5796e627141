"""The functions give what the program gives."""

import html
import json
import pickle
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import nearside


def program(*words):
    return subprocess.run(["nearside", *words], capture_output=True, text=True, check=False)


def json_of(*words):
    return json.loads(program(*words, "--json", "-").stdout)


def test_a_run_is_that_of_the_command_line():
    result = nearside.run(
        "spu", script=Path("scan.spu"), on="coproc", set={"ssd": {"channels": np.int64(8)}}
    )
    words = ["spu", "--script", "scan.spu", "--on", "coproc", "--set", "ssd.channels=8"]
    assert result.json == json_of(*words)
    assert result.time_s == result["time_s"] > 0
    joules = result.components["active_j"].sum() + result.components["idle_j"].sum()
    assert joules == pytest.approx(result.energy_j)
    assert pickle.loads(pickle.dumps(result)).json == result.json
    page = program(*words, "--report", "-").stdout
    assert result.report("page.html").html == Path("page.html").read_text() == page
    assert html.escape(page) in result._repr_html_()


def test_a_comparison_has_a_row_for_each_placement():
    table = nearside.compare("spu", script="scan.spu")
    runs = json_of("spu", "--script", "scan.spu", "--compare")["runs"]
    assert isinstance(table, pd.DataFrame)
    assert list(table.index) == ["host", "controller", "coproc"]
    assert list(table["time_s"]) == [run["time_s"] for run in runs]
    assert list(table["speedup"]) == [runs[0]["time_s"] / run["time_s"] for run in runs]
    assert not table["hypothetical"].any()
    assert "Run it on the" in pickle.loads(pickle.dumps(table)).report().html


def test_a_dict_is_the_same_system_as_its_file_and_its_paths_start_here():
    Path("mine.toml").write_text('extends = "newport"\nssd.channels = 4\ndrive.price = 900\n')
    Path("rack.toml").write_text(
        'extends = ["server"]\nhost.clock = { value = "2GHz", source = "assumed" }\n'
        '[drives.smart]\nlike = "mine.toml"\ncount = 2\n[drives.idle]\nlike = "pcie4-tlc"\n'
    )
    system = {
        "extends": ("server",),
        "host.clock": {"value": "2GHz", "source": "assumed"},
        "drives": {"smart": {"like": Path("mine.toml"), "count": np.int8(2)}},
        "drives.idle.like": "pcie4-tlc",
    }
    result = nearside.run(config=system, script="scan.spu")
    assert result.json == json_of("run", "--config", "rack.toml", "--script", "scan.spu")
    assert result.data == "smart"
    assert result.cost["system"] == 1800
    with pytest.raises(nearside.InputError, match="'host.clock' clashes"):
        nearside.run(config={"host.clock": "1GHz", "host": {"clock": "2GHz"}})


def test_a_refusal_has_the_programs_message():
    with pytest.raises(nearside.InputError) as refusal:
        nearside.run("spu", set={"ssd.chanels": 8})
    assert str(refusal.value) == program("spu", "--set", "ssd.chanels=8").stderr.strip()
    with pytest.raises(nearside.InputError, match="--workloda"):
        nearside.run("spu", workloda="spmv")
    with pytest.raises(nearside.InputError, match="a list of values"):
        nearside.sweep("spu", vary={"on": "host"})
    with pytest.raises(nearside.InputError, match="ssd.chanels"):
        nearside.sweep("spu", vary={"ssd.chanels": [1, 2]})
    with pytest.raises(nearside.SimulationError, match="No space left"):
        nearside.run("spu", script="scan.spu", latency="/dev/full")


@pytest.mark.parametrize(
    "call",
    [
        nearside.run,
        nearside.compare,
        lambda **options: nearside.sweep(vary={"seed": [1, 2]}, **options),
        lambda **options: nearside.explain(keys=["host.clock"], **options),
        lambda **options: nearside.breakeven(vary={"host.cores": (1, 2)}, **options),
        lambda **options: nearside.search(vary={"host.cores": [1, 2]}, **options),
    ],
)
def test_a_warning_is_given_once_and_from_the_callers_line(call):
    system = {"extends": "spu", "switches.spare.like": "pcie4-switch"}
    with pytest.warns(nearside.NearsideWarning, match="nothing is attached") as caught:
        call(config=system, script="scan.spu")
    assert [each.filename for each in caught] == [__file__]


def test_a_sweep_keeps_the_values_as_given_and_goes_on_from_its_folder():
    odd = "-a, 'b' #[c.spu"
    Path(odd).write_text(Path("scan.spu").read_text())
    vary = {"script": ["scan.spu", odd], "ssd.channels": range(2, 6, 2), "coproc.clock": ["1GHz"]}
    table = nearside.sweep("spu", vary=vary, out="runs")
    assert list(table["script"]) == ["scan.spu", "scan.spu", odd, odd]
    assert list(table["ssd.channels"]) == [2, 4, 2, 4]
    alone = nearside.run("spu", script=odd, set={"ssd.channels": 4, "coproc.clock": "1GHz"})
    assert table["energy_j"][3] == alone.energy_j
    assert "A sweep of" in table.report().html

    written = {path: path.stat().st_mtime_ns for path in Path("runs/points").glob("*.json")}
    pd.testing.assert_frame_equal(nearside.sweep("spu", vary=vary, out="runs"), table)
    assert written == {path: path.stat().st_mtime_ns for path in written}


def test_a_point_that_fails_has_a_row_and_a_warning():
    with pytest.warns(nearside.NearsideWarning, match="1 of the points failed"):
        table = nearside.sweep("spu", script="scan.spu", vary={"ssd.channels": [0, 2]})
    assert list(table["status"]) == ["failed", "ok"]
    assert list(table["time_s"].isna()) == [True, False]


def test_a_break_even_is_that_of_the_formula():
    # 32 coprocessors at 6 cycles a word keep up with a link of 3 GB/s at 140.6 MHz.
    found = nearside.breakeven(
        "spu",
        script="scan.spu",
        vary={"coproc.clock": ("50MHz", "500MHz")},
        placements=["host", "coproc"],
        metric="time",
    )
    assert list(found.crossings["value"]) == [pytest.approx(3e9 / 4 * 6 / 32, rel=0.02)]
    assert set(found.runs["placement"]) == {"host", "coproc"}
    assert html.escape(found.verdict) in found.report().html


def test_an_explanation_has_its_ranking_and_its_draws():
    found = nearside.explain(
        "spu",
        script="scan.spu",
        keys=["ssd.read_time", "ssd.bus_bandwidth"],
        draws=8,
        ranges={"coproc.clock": ("20MHz", "2GHz")},
    )
    assert list(found.parameters.index) == ["ssd.bus_bandwidth", "ssd.read_time"]
    energies = found.draws.pivot(index="draw", columns="placement", values="energy_j")
    saving = energies["host"] / energies["coproc"]
    assert found.odds.loc[("energy", "coproc"), "gain.low"] == pytest.approx(saving.quantile(0.05))


def test_a_calibration_is_a_system(source):
    runs = source / "tests/fuzz/seeds/fio/drive.json"
    assert nearside.calibrate("jobs") == program("calibrate", "jobs").stdout
    drive = nearside.calibrate("drive", [runs], capacity="960GB")
    assert drive.toml == program("calibrate", "drive", runs, "--capacity", "960GB").stdout
    check = nearside.calibrate("check", runs, config=drive)
    errors = (check.runs["simulated.iops"] / check.runs["measured.iops"] - 1).abs()
    assert check.mean_iops_error == pytest.approx(errors.mean())


def test_a_sweeps_page_is_never_that_of_a_later_sweep():
    def sweep(**more):
        return nearside.sweep(
            "spu", script="scan.spu", vary={"ssd.dies": nearside.Range(1, 2)}, **more
        )

    first, kept = sweep(), sweep(out="runs")
    page = first.report()
    Path("scan.spu").write_text(Path("scan.spu").read_text().replace("8MiB", "1MiB"))
    assert sweep().report() != page
    assert first.report() == page
    assert json.loads(Path(first["result"][0]).read_text())["time_s"] == first["time_s"][0]
    sweep(out="runs")
    with pytest.raises(nearside.Error, match="no longer holds this sweep"):
        kept.report()
