from pathlib import Path

import pytest

SCAN = """
param size = 8MiB
param operations = 6
pipeline size from flash to host
    kernel_perform loops operations passes 2%
end
"""


@pytest.fixture(autouse=True)
def in_a_folder_with_a_script(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("scan.spu").write_text(SCAN)


@pytest.fixture
def source():
    return Path(__file__).resolve().parents[3]
