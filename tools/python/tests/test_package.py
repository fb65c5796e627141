"""Installing it, finding the program, stopping it, and the manual's examples."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import nbclient
import nbformat
import pytest
from traitlets.config import Config

import nearside

ENDLESS = 'script="scan.spu", set={"script.size": "4GiB"}'


def run(*words, **more):
    return subprocess.run(words, check=True, capture_output=True, text=True, **more).stdout


def pip(*words):
    run(sys.executable, "-m", "pip", *words, "--no-index", "--no-deps", "--no-build-isolation")


def test_it_installs_from_a_wheel_and_from_git(source):
    shutil.copytree(source / "tools/python", "clone/tools/python")
    git = ["git", "-C", "clone", "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "test"]):
        run(*git, *words)
    url = f"git+{Path('clone').absolute().as_uri()}#subdirectory=tools/python"
    pip("install", "--target=from-git", url)
    pip("wheel", "--wheel-dir=wheels", "./clone/tools/python")
    pip("install", "--target=from-wheel", *Path("wheels").glob("nearside-*.whl"))
    shutil.rmtree("clone")

    for folder in ("from-git", "from-wheel"):
        code = "import nearside; print(nearside.__file__, nearside.run('spu', script='scan.spu'))"
        printed = run(sys.executable, "-c", code, env=os.environ | {"PYTHONPATH": folder})
        assert f"{folder}/nearside/__init__.py <Result on coproc" in printed
        assert Path(folder, "nearside/py.typed").exists()


def test_it_says_if_the_program_is_missing_or_of_another_version(monkeypatch):
    monkeypatch.setenv("PATH", os.getcwd())
    with pytest.raises(nearside.ProgramError, match="not on the PATH"):
        nearside.run("spu")
    Path("nearside").write_text("#!/bin/sh\necho nearside 1.0.0\n")
    Path("nearside").chmod(0o755)
    with pytest.raises(nearside.ProgramError, match=rf"{nearside.__version__}.*nearside 1\.0\.0"):
        nearside.run("spu")


def members_of(session):
    found = []
    for path in Path("/proc").glob("[0-9]*"):
        try:
            if os.getsid(int(path.name)) == session:
                found.append((path / "comm").read_text().strip())
        except OSError:
            continue
    return found


@pytest.mark.parametrize(
    ("call", "progress"),
    [
        (f"sweep('spu', vary={{'seed': range(999)}}, {ENDLESS})", b" of 999 done"),
        (f"search('spu', vary={{'seed': range(999)}}, {ENDLESS})", b" of 100 designs tried"),
    ],
    ids=["sweep", "search"],
)
def test_long_work_shows_progress_and_ctrl_c_stops_it_all(call, progress):
    # As in a notebook, Python lives on after the interruption.
    code = f"""
import signal, nearside
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    nearside.{call}
except KeyboardInterrupt:
    print('stopped', flush=True)
    input()
"""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", code], start_new_session=True, **pipes) as python:
        shown = b""
        while progress not in shown:
            block = python.stderr.read1()
            assert block, shown
            shown += block
        while "nearside-spu" not in members_of(python.pid):
            time.sleep(0.01)
        python.send_signal(signal.SIGINT)
        assert python.stdout.readline() == b"stopped\n"
        # The kernel kills a sweep's simulations when the sweep ends, which takes a moment.
        deadline = time.monotonic() + 10
        while len(members_of(python.pid)) > 1 and time.monotonic() < deadline:
            time.sleep(0.01)
        assert len(members_of(python.pid)) == 1
        python.communicate(b"\n")


@pytest.mark.parametrize(
    ("page", "written"), [("python.md", "knn.html"), ("search.md", "review.html")]
)
def test_the_manuals_examples_run(source, page, written):
    Path("configs").symlink_to(source / "configs")
    text = (source / "docs/guide" / page).read_text()
    for code in re.findall(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        run(sys.executable, "-Werror::UserWarning", "-c", code)
    assert "<title>" in Path(written).read_text()


def test_the_example_notebook_runs(source, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", os.getcwd())
    notebook = nbformat.read(source / "docs/example/study.ipynb", as_version=4)
    settings = Config({"KernelManager": {"transport": "ipc"}})
    nbclient.NotebookClient(notebook, config=settings).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    pages = [output.get("data", {}).get("text/html", "") for output in outputs]
    assert any("<iframe" in page and "designs tried, the least time" in page for page in pages)
    assert [each["text"] for each in outputs if "Warning" in each.get("text", "")] == []
    assert "draws of the uncertain values together" in Path("odds.html").read_text()
